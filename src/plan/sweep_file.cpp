#include "plan/sweep_file.hpp"

#include <toml++/toml.h>
#include <sstream>

#include "base/environment.hpp"
#include "base/errors.hpp"
#include "plan/flags.hpp"

namespace vbench {
namespace {

constexpr std::uintmax_t max_sweep_bytes = 32'000'000;
// The library follows dotted keys by recursion, without a limit of its own.
constexpr std::ptrdiff_t max_dots_in_a_key = 64;

UserError error_at(const toml::source_region& where, const std::string& message) {
  return UserError("line {}: {}", where.begin.line, message);
}

std::string text_of(const toml::node& value, const std::string& key) {
  if (const auto* text = value.as_string()) return text->get();
  if (const auto* whole = value.as_integer()) return std::to_string(whole->get());
  if (const auto* real = value.as_floating_point()) return fmt::format("{}", real->get());
  if (const auto* truth = value.as_boolean()) return truth->get() ? "true" : "false";
  throw error_at(value.source(), fmt::format("'{}' takes text, a number or a list of them", key));
}

Strings values_in(const toml::node& value, const FlagInfo& flag) {
  if (flag.kind == FlagKind::toggle && !value.is_boolean()) {
    throw error_at(value.source(), fmt::format("'{}' takes true or false", flag.name));
  }
  Strings values;
  if (const auto* tags = value.as_table();
      tags != nullptr && contains(Strings{"tag", "let"}, flag.name)) {
    for (const auto& [key, text] : *tags)
      values.push_back(fmt::format("{}={}", key.str(), text_of(text, flag.name)));
  } else if (const auto* axes = value.as_table();
             axes != nullptr && flag.kind == FlagKind::named_axes) {
    for (const auto& [key, list] : *axes)
      values.push_back(
          fmt::format("{}={}", key.str(), join(values_in(list, *find_flag("n")), ",")));
  } else if (const auto* list = value.as_array()) {
    if (flag.kind == FlagKind::setting)
      throw error_at(value.source(), fmt::format("'{}' takes one value, not a list", flag.name));
    for (const auto& item : *list) values.push_back(text_of(item, flag.name));
  } else {
    values.push_back(text_of(value, flag.name));
  }
  return values;
}

Flags flags_in(const toml::table& table, bool only_axes) {
  const auto allowed = [&](const FlagInfo& flag) { return !only_axes || flag.sets_axes(); };
  Flags flags;
  for (const auto& [key, value] : table) {
    const std::string name = replace_all(lower(key.str()), "_", "-");
    if (name == "sweep" && !only_axes) continue;
    const FlagInfo* flag = find_flag(name);
    if (flag == nullptr || !allowed(*flag)) {
      Strings names;
      for (const FlagInfo& known : run_flags()) {
        if (allowed(known)) names.emplace_back(known.name);
      }
      throw error_at(key.source(), fmt::format("'{}' is not a key{}; choose from {}", key.str(),
                                               only_axes ? " of [[sweep]]" : "", join(names)));
    }
    if (!flags.emplace(name, values_in(value, *flag)).second) {
      throw error_at(key.source(), fmt::format("'{}' is given twice; keep one", name));
    }
  }
  return flags;
}

// Just past the comment or string that starts at `start`.
std::size_t end_of_text(std::string_view toml, std::size_t start) {
  const char mark = toml[start];
  if (mark == '#') return std::min(toml.find('\n', start), toml.size());
  const std::string triple(3, mark);
  const std::string quotes = toml.substr(start).starts_with(triple) ? triple : std::string(1, mark);
  std::size_t at = start + quotes.size();
  while (at < toml.size() && !toml.substr(at).starts_with(quotes))
    at += mark == '"' && toml[at] == '\\' ? 2 : 1;
  // A long string may end in quotes of its own.
  return std::min(toml.find_first_not_of(mark, at), toml.size());
}

void check_key_depth(std::string_view toml) {
  std::ptrdiff_t dots = 0;
  for (std::size_t at = 0; at < toml.size();) {
    const char c = toml[at];
    at = c == '#' || c == '"' || c == '\'' ? end_of_text(toml, at) : at + 1;
    dots = c == ',' || c == '=' || c == '\n' ? 0 : dots + (c == '.' ? 1 : 0);
    if (dots > max_dots_in_a_key)
      throw UserError("a key is nested deeper than {} levels", max_dots_in_a_key);
  }
}

std::vector<Flags> parse_sweeps(const std::string& text, const Path& folder) {
  check_key_depth(text);
  const toml::table top = toml::parse(text);
  if (top.empty())
    throw UserError("it sets nothing; add keys such as op = \"triad\", or leave out --config");
  Flags common = flags_in(top, false);
  if (const auto plugins = common.find("plugin"); plugins != common.end()) {
    for (auto& plugin : plugins->second)
      plugin = std::filesystem::absolute(folder / plugin).lexically_normal();
  }
  std::vector<Flags> sweeps;
  for (const auto& [key, value] : top) {
    if (lower(key.str()) != "sweep") continue;
    if (!value.is_array_of_tables())
      throw error_at(key.source(), "write each part as a [[sweep]] table");
    for (const auto& part : *value.as_array())
      sweeps.push_back(layered(common, flags_in(*part.as_table(), true)));
  }
  if (sweeps.empty()) sweeps.push_back(common);
  return sweeps;
}

}  // namespace

std::vector<Flags> read_sweep_file(const Path& path) {
  const std::string text = read_file(path, max_sweep_bytes);
  try {
    return parse_sweeps(text, path.parent_path());
  } catch (const toml::parse_error& error) {
    throw UserError(
        R"({}: line {}: {}; a sweep file is UTF-8 TOML, with text in quotes: n = "1e3..1e8")",
        path.string(), error.source().begin.line, error.description());
  } catch (const UserError& error) {
    throw UserError("{}: {}", path.string(), error.what());
  }
}

std::string format_sweep_file(const std::vector<Flags>& sweeps) {
  toml::table top;
  toml::array parts;
  for (const Flags& flags : sweeps) {
    toml::table part;
    for (const auto& [name, values] : flags) {
      const FlagKind kind = find_flag(name)->kind;
      toml::table& table = find_flag(name)->sets_axes() && sweeps.size() > 1 ? part : top;
      if (kind == FlagKind::toggle) {
        table.insert(name, is_on(flags, name));
      } else if (kind == FlagKind::setting) {
        table.insert(name, value_of(flags, name));
      } else {
        toml::array list;
        for (const auto& value : values) list.push_back(value);
        table.insert(name, std::move(list));
      }
    }
    parts.push_back(std::move(part));
  }
  if (sweeps.size() > 1) top.insert("sweep", std::move(parts));
  std::ostringstream text;
  text << top << '\n';
  return text.str();
}

Strings preset_names() {
  Strings names;
  std::error_code not_installed;
  for (const auto& entry :
       std::filesystem::directory_iterator(data_folder() / "presets", not_installed)) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

Path preset_path(const std::string& name) {
  const Strings names = preset_names();
  if (!contains(names, lower(name)))
    throw UserError("--preset: '{}' is not a preset; choose from {}", name, join(names));
  return data_folder() / "presets" / (lower(name) + ".toml");
}

}  // namespace vbench
