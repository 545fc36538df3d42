#include "report/streaming_parser.hpp"

#include "base/errors.hpp"
#include "base/json.hpp"

namespace vbench {
namespace {

// The library's own callback parser takes quadratic time on long arrays of objects.
class Builder {
 public:
  explicit Builder(const EntryHandler& handle) : handle_(handle) {}

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(Json::number_integer_t value) { return add(value); }
  bool number_unsigned(Json::number_unsigned_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(std::move(value)); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) { return open(Json::array()); }
  bool key(std::string& name) {
    open_.back().key = std::move(name);
    return true;
  }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  static bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                          const Json::exception& error) {
    const std::string_view text = error.what();
    if (text.find("end of input") != std::string_view::npos &&
        text.find("unexpected end") != std::string_view::npos) {
      throw UserError("the file is empty or cut short; copy or record it again");
    }
    throw UserError("not JSON, or cut short ({:.200}); a report is UTF-8 JSON",
                    text.substr(text.find("] ") + 2));
  }

  Json take_root() { return std::move(open_.front().value); }

 private:
  struct Container {
    Json value;
    std::string key;
  };

  [[noreturn]] static void not_an_object() {
    throw UserError("not a vbench report, which is a JSON object");
  }

  bool open(Json container) {
    if (open_.empty() && !container.is_object()) not_an_object();
    if (open_.size() >= max_report_nesting) {
      throw UserError("nested deeper than the limit of {} levels; is it a vbench report?",
                      max_report_nesting);
    }
    open_.push_back({std::move(container), {}});
    return true;
  }

  bool close() {
    if (open_.size() == 1) return true;
    Json finished = std::move(open_.back().value);
    open_.pop_back();
    const std::string& section = open_.front().key;
    if (open_.size() == 2 && finished.is_object() &&
        (section == "systems" || section == "results")) {
      handle_(section, open_.back().key, std::move(finished));
      return true;
    }
    return add(std::move(finished));
  }

  bool add(Json value) {
    if (open_.empty()) not_an_object();
    auto& [parent, name] = open_.back();
    if (parent.is_array()) {
      parent.push_back(std::move(value));
    } else {
      parent[name] = std::move(value);
    }
    return true;
  }

  const EntryHandler& handle_;
  std::vector<Container> open_;
};

}  // namespace

Json parse_in_pieces(std::istream& in, const EntryHandler& handle) {
  Builder builder(handle);
  Json::sax_parse(in, &builder);
  return builder.take_root();
}

}  // namespace vbench
