#include "report/parsing.hpp"

#include "base/errors.hpp"
#include "base/json.hpp"
#include "report/codec.hpp"
#include "report/conditions.hpp"
#include "report/merge.hpp"
#include "report/splitter.hpp"

namespace vbench {
namespace {

// Takes text, and gives its systems and results as they stand there.
class Entries {
 public:
  Entries()
      : splitter_([this](Section section, const std::string& key, std::string_view json) {
          take(section, key, json);
        }) {}
  Entries(const Entries&) = delete;
  Entries& operator=(const Entries&) = delete;

  void feed(std::string_view text) { splitter_.feed(text); }
  Json heading() { return splitter_.finish(); }
  // The schema may come last, and explains a bad entry better than the entry does.
  Report& checked() {
    if (first_fault_) throw UserError("{}", *first_fault_);
    return found_;
  }

 private:
  void take(Section section, const std::string& key, std::string_view json) {
    if (first_fault_) return;
    try {
      if (section == Section::systems) {
        found_.systems[key] = decode_system(parse_json(json));
      } else {
        found_.results.push_back(decode_result(json));
      }
    } catch (const UserError& error) {
      const std::string entry = section == Section::systems
                                    ? fmt::format("the system '{}'", key)
                                    : fmt::format("result {}", found_.results.size() + 1);
      first_fault_ = fmt::format("in {}, {}; was the file edited?", entry, error.what());
    }
  }

  Splitter splitter_;
  Report found_;
  std::optional<std::string> first_fault_;
};

void check_schema(const Json& heading) {
  constexpr std::string_view prefix = "vbench/";
  const auto field = heading.find("schema");
  const std::string schema =
      field != heading.end() && field->is_string() ? field->get<std::string>() : "";
  const auto version = schema.starts_with(prefix)
                           ? to_number<unsigned>(schema.substr(prefix.size())).value_or(0)
                           : 0;
  if (version == 0)
    throw UserError(R"(not a vbench report: it lacks "schema": "vbench/{}")",
                    report_format_version);
  if (version > report_format_version) {
    throw UserError(
        "its schema {} is newer than the vbench/{} that this release reads; upgrade vbench", schema,
        report_format_version);
  }
}

void check_sections(const Json& heading, const Report& report) {
  for (const char* name : {"complete", "systems", "results"}) {
    if (!heading.contains(name) || heading[name].is_null())
      throw UserError("the field '{}' is missing", name);
  }
  if (!heading["systems"].is_object() || heading["systems"].size() != report.systems.size() ||
      !heading["results"].is_array() || heading["results"].size() != report.results.size()) {
    throw UserError("'systems' must be an object of objects, and 'results' an array of objects");
  }
}

// Gives older results their conditions, while their system still is that of their run.
void tie_to_systems(std::vector<Result>& results, const std::map<std::string, System>& systems) {
  std::pair<const System*, Json> parsed;
  for (Result& result : results) {
    const auto system = systems.find(result.system);
    if (system == systems.end()) {
      throw UserError("{} names the system '{}', which the report lacks; was the file edited?",
                      result.id, result.system);
    }
    if (!result.ok() || !result.conditions_implied) continue;
    if (parsed.first != &system->second)
      parsed = {&system->second, Json::parse(system->second.json)};
    result.conditions = conditions_of(result, parsed.second);
  }
}

// The first release's journal names a system without describing it, if no worker started.
System system_known_by_key(const std::string& key) {
  return decode_system({{"node", key.substr(0, key.rfind('-'))}});
}

void fold_line(std::string_view line, bool has_report, Merger& merger) {
  Entries entries;
  entries.feed(line);
  const Json heading = entries.heading();
  Report& found = entries.checked();
  if (!has_report && heading.contains("sweeps")) decode_heading(heading, merger.report());
  for (auto& [key, system] : found.systems) merger.add(key, std::move(system));
  for (const Result& result : found.results) {
    if (!has_report && !merger.systems().contains(result.system))
      merger.add(result.system, system_known_by_key(result.system));
  }
  tie_to_systems(found.results, merger.systems());
  for (Result& result : found.results) merger.add_round(std::move(result));
}

}  // namespace

Report parse_report(std::istream& in) {
  Entries entries;
  std::array<char, 65536> chunk;
  // A pipe has no size to check beforehand.
  for (std::uintmax_t bytes = 0; in.read(chunk.data(), chunk.size()).gcount() > 0;) {
    const auto count = static_cast<std::size_t>(in.gcount());
    if ((bytes += count) > max_report_bytes)
      throw UserError("it is larger than the limit of {}; split it",
                      format_bytes(max_report_bytes));
    entries.feed({chunk.data(), count});
  }
  Json heading = entries.heading();
  check_schema(heading);
  Report& report = entries.checked();
  check_sections(heading, report);
  decode_heading(std::move(heading), report);
  tie_to_systems(report.results, report.systems);
  return std::move(Merger(std::move(report)).report());
}

Report fold_journal(std::optional<Report> report, std::string_view journal) {
  const bool has_report = report.has_value();
  Merger merger(std::move(report).value_or(Report{}));
  // A last line without its newline was torn by a kill or a full disk.
  for (std::size_t number = 1, end = 0; (end = journal.find('\n')) != journal.npos; ++number) {
    const std::string line = trim(journal.substr(0, end));
    journal.remove_prefix(end + 1);
    try {
      if (!line.empty()) fold_line(line, has_report, merger);
    } catch (const UserError& error) {
      throw UserError("line {} of its journal is damaged ({}); delete that line", number,
                      error.what());
    }
  }
  return std::move(merger.report());
}

}  // namespace vbench
