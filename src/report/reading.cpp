#include "report/reading.hpp"

#include "base/errors.hpp"
#include "base/work_ahead.hpp"

namespace vbench {
namespace {
namespace fs = std::filesystem;

constexpr std::string_view journal_suffix = ".journal";

bool is_present(const Path& path) {
  std::error_code out_of_reach;
  return fs::exists(path, out_of_reach);
}

// Reading a FIFO or a device would wait for ever.
bool is_special(const Path& path) { return is_present(path) && !fs::is_regular_file(path); }

// Those that hold anything, the older first.
std::vector<Path> journals_of(const Path& report) {
  if (is_special(report)) return {};
  std::vector<Path> journals{journal_of(report)};
  if (fs::is_symlink(report)) journals.insert(journals.begin(), journal_beside(report));
  std::erase_if(journals, [](const Path& journal) {
    std::error_code absent;
    return !is_special(journal) && (fs::file_size(journal, absent) == 0 || absent);
  });
  return journals;
}

std::string read_journal(const Path& journal) {
  if (is_special(journal))
    throw UserError("{}: this journal is not a regular file; move it away", journal.string());
  try {
    return read_file(journal, max_report_bytes);
  } catch (const UserError&) {
    if (is_present(journal)) throw;
    return {};  // its run has just ended
  }
}

// The report that a folder's entry is, or is the journal of.
std::optional<Path> report_of(Path entry) {
  const bool is_journal = entry.extension() == journal_suffix;
  if (is_journal) entry.replace_extension();
  if (lower(entry.extension().string()) != ".json" || is_special(entry)) return std::nullopt;
  if (is_journal && (is_present(entry) || !report_exists(entry))) return std::nullopt;
  return entry;
}

}  // namespace

Path journal_beside(const Path& report) { return Path(report).concat(journal_suffix); }
Path journal_of(const Path& report) { return journal_beside(resolved(report)); }

bool report_exists(const Path& path) { return fs::exists(path) || !journals_of(path).empty(); }

Report read_report(const Path& path) {
  // Read first: a run that ends meanwhile clears its journal only after the report holds all of it.
  Strings journals;
  for (const Path& journal : journals_of(path)) journals.push_back(read_journal(journal));
  std::optional<std::ifstream> in;
  if (journals.empty() || is_present(path)) in = open_input(path, max_report_bytes);
  try {
    std::optional<Report> report = in ? std::optional(parse_report(*in)) : std::nullopt;
    for (const auto& journal : journals) {
      if (!report || !report->complete) report = fold_journal(std::move(report), journal);
    }
    return std::move(report).value();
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
      if (const auto report = report_of(entry.path())) found.push_back(*report);
    }
    if (found.empty()) throw UserError("{}: the folder holds no *.json report", path.string());
    std::ranges::sort(found);
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

void read_each(const std::vector<Path>& files,
               const std::function<void(const Path&, const std::function<Report()>&)>& take) {
  work_ahead(
      files.size(), [&](std::size_t index) { return read_report(files[index]); },
      [&](std::size_t index, std::future<Report>& report) {
        take(files[index], [&] { return report.get(); });
      });
}

Report read_and_merge(const std::vector<Path>& files, Tagged tagged, Strings& unreadable,
                      Strings& incomplete) {
  std::optional<Merger> merger;
  read_each(files, [&](const Path& file, const std::function<Report()>& read) {
    try {
      Report report = read();
      if (!report.complete)
        incomplete.push_back(file.string() +
                             " is incomplete: it is still running, or was cut short");
      if (merger) {
        merger->add(std::move(report));
      } else {
        merger.emplace(std::move(report), tagged);
      }
    } catch (const UserError& error) {
      unreadable.emplace_back(error.what());
    } catch (const fs::filesystem_error& error) {
      unreadable.push_back(fmt::format("{}: cannot read it: {}; check the path", file.string(),
                                       error.code().message()));
    }
  });
  return merger ? std::move(merger->report()) : Report{};
}

}  // namespace vbench
