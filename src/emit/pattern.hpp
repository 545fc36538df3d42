// The patterns in share/models, from which programs are written. docs/architecture.md has their
// few directives.
#pragma once

#include <map>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"

namespace vbench::emit {

using Values = std::map<std::string, std::string>;

struct Fields {
  Values values;
  std::map<std::string, std::vector<Values>> lists;

  // A condition is a list of one item, or of none.
  void set_if(const std::string& name, bool holds) { lists[name].resize(holds ? 1 : 0); }
};

class Pattern {
 public:
  // What it includes lies under `folder` too.
  Pattern(const Path& folder, const Path& file) { read(folder, file); }

  // The words after `@has`, and each axis with its values after `@offers`.
  [[nodiscard]] const Strings& traits() const { return traits_; }
  [[nodiscard]] const std::map<std::string, Strings>& offers() const { return offers_; }
  // Those of its code, outside comments, strings and directives.
  [[nodiscard]] std::set<std::string> identifiers() const;

  [[nodiscard]] std::string filled_with(const Fields& fields) const;

 private:
  void read(const Path& folder, const Path& file);

  Strings lines_, traits_;
  std::map<std::string, Strings> offers_;
};

}  // namespace vbench::emit
