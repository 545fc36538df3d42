// Cuts a report's text into its systems and results as it arrives, so that neither the whole text
// nor its whole tree is ever held.
#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace vbench {

enum class Section { other, systems, results };

class Splitter {
 public:
  // `key` is a system's, and `json` is one object that nothing has parsed yet.
  using EntryHandler =
      std::function<void(Section section, const std::string& key, std::string_view json)>;

  explicit Splitter(EntryHandler handle) : handle_(std::move(handle)) {}

  // These two throw UserError for what is not one JSON object.
  void feed(std::string_view text);
  // The report, with a null in the place of each entry.
  nlohmann::json finish();

 private:
  void see(char mark);
  void open(char bracket);
  void close();
  [[nodiscard]] std::string last_key() const;

  EntryHandler handle_;
  std::string rest_, entry_;
  std::size_t depth_ = 0;
  std::size_t key_start_ = 0;  // in `rest_`
  std::size_t key_end_ = 0;
  Section section_ = Section::other;
  bool has_begun_ = false;
  bool in_string_ = false;
  bool escaped_ = false;
};

}  // namespace vbench
