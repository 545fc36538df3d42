#include "report/reading.hpp"

#include <sstream>

#include "base/errors.hpp"
#include "base/json.hpp"
#include "report/codec.hpp"
#include "report/merge.hpp"
#include "report/streaming_parser.hpp"

namespace vbench {
namespace {
namespace fs = std::filesystem;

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

// The schema may come last, and explains a bad entry better than the entry does.
Json parse_entries(std::istream& in, Merger& merger, std::optional<std::string>& first_fault) {
  return parse_in_pieces(in, [&](const std::string& section, const std::string& key, Json entry) {
    if (first_fault) return;
    try {
      if (section == "systems") {
        merger.add(key, decode_system(entry));
      } else {
        merger.add(decode_result(std::move(entry)));
      }
    } catch (const UserError& error) {
      first_fault = fmt::format("in '{}', {}; was the file edited?", section, error.what());
    }
  });
}

void check_systems(const Report& report) {
  for (const Result& result : report.results) {
    if (!report.systems.contains(result.system)) {
      throw UserError("{} names the system '{}', which the report lacks; was the file edited?",
                      result.id, result.system);
    }
  }
}

// Each line has the shape of a report's `systems` or `results`.
Report fold_journal(Report report, std::istream& journal) {
  Merger merger(std::move(report));
  std::size_t number = 0;
  // A last line without its newline was torn by a kill or a full disk.
  for (std::string line; std::getline(journal, line) && !journal.eof();) {
    ++number;
    if (trim(line).empty()) continue;
    std::istringstream in(line);
    std::optional<std::string> fault;
    try {
      parse_entries(in, merger, fault);
    } catch (const UserError& error) {
      fault = error.what();
    }
    if (fault)
      throw UserError("line {} of its journal is damaged ({}); delete that line", number, *fault);
  }
  check_systems(merger.report());
  return std::move(merger.report());
}

}  // namespace

Path journal_of(const Path& report) { return report.string() + ".journal"; }

Report parse_report(std::istream& in) {
  Merger merger({});
  std::optional<std::string> fault;
  Json heading = parse_entries(in, merger, fault);
  check_schema(heading);
  if (fault) throw UserError("{}", *fault);
  decode_heading(std::move(heading), merger.report());
  check_systems(merger.report());
  return std::move(merger.report());
}

Report read_report(const Path& path) {
  // Opened first: a run that ends meanwhile removes it only after the report holds all of it.
  std::ifstream journal(journal_of(path), std::ios::binary);
  auto in = open_input(path, max_report_bytes);
  try {
    Report report = parse_report(in);
    if (report.complete || !journal) return report;
    return fold_journal(std::move(report), journal);
  } catch (const UserError& error) {
    throw UserError("{}: {}", path.string(), error.what());
  }
}

std::vector<Path> report_files(const Strings& files_and_folders) {
  std::vector<Path> files;
  for (const Path path : files_and_folders) {
    if (!fs::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    std::vector<Path> found;
    for (const auto& entry : fs::recursive_directory_iterator(path)) {
      if (lower(entry.path().extension().string()) == ".json" && !entry.is_directory())
        found.push_back(entry.path());
    }
    if (found.empty()) throw UserError("{}: the folder holds no *.json report", path.string());
    std::ranges::sort(found);
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

Report read_and_merge(const std::vector<Path>& files, Strings& unreadable, Strings& incomplete) {
  std::optional<Merger> merger;
  for (const Path& file : files) {
    try {
      Report report = read_report(file);
      if (!report.complete)
        incomplete.push_back(file.string() +
                             " is incomplete: it is still running, or was cut short");
      if (merger) {
        merger->add(std::move(report));
      } else {
        merger.emplace(std::move(report));
      }
    } catch (const UserError& error) {
      unreadable.emplace_back(error.what());
    }
  }
  return merger ? std::move(merger->report()) : Report{};
}

}  // namespace vbench
