#include "loop/cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/crc.hpp>
#include <random>
#include <vbench/errors.hpp>

#include "base/environment.hpp"
#include "base/errors.hpp"
#include "base/process.hpp"
#include "base/signals.hpp"
#include "build_info.hpp"

namespace vbench::loop {
namespace {
namespace fs = std::filesystem;

constexpr double most_seconds_to_compile = 600;
constexpr std::uintmax_t max_module_bytes = 1'000'000'000;

std::string key_of(std::string_view text) {
  boost::crc_optimal<64, 0x42f0e1eba9ea3693ULL, ~0ULL, ~0ULL, true, true> crc;
  crc.process_bytes(text.data(), text.size());
  return fmt::format("{:016x}", crc.checksum());
}

Path cache_folder() {
  if (const auto own = environment_text("VBENCH_CACHE")) return fs::absolute(*own);
  if (const auto caches = environment_text("XDG_CACHE_HOME"))
    return fs::absolute(*caches) / "vbench";
  if (const auto home = environment_text("HOME")) return Path(*home) / ".cache/vbench";
  throw Refused("there is no place for the loop's build; set VBENCH_CACHE to a folder of your own");
}

// An install may have moved to a machine that has the same compiler elsewhere.
std::optional<Path> find_compiler(const Recipe& recipe) {
  if (const auto named = environment_text(recipe.variable.c_str())) return find_program(*named);
  for (const Path& place : {shipped_folder() / recipe.compiler, Path(recipe.compiler).filename()}) {
    if (auto found = find_program(place)) return found;
  }
  return std::nullopt;
}

// Without running it, which would cost more than all the rest.
std::string stamp_of(const Path& compiler) {
  const Path real = fs::canonical(compiler);
  return key_of(fmt::format("{} {} {}", real.string(), fs::file_size(real),
                            fs::last_write_time(real).time_since_epoch().count()));
}

// The record is written last, and holds the module's checksum and then its compiler.
Path record_of(const Path& module) { return Path(module).concat(".txt"); }

std::optional<Built> cached(const Path& module) {
  if (!fs::is_regular_file(record_of(module)) || !fs::is_regular_file(module)) return std::nullopt;
  const Strings record = split(read_file(record_of(module), max_module_bytes), '\n');
  if (record.size() != 2 || record[0] != key_of(read_file(module, max_module_bytes)))
    return std::nullopt;
  return Built{module, record[1], true};
}

// A compute node needs no compiler for what a login node has built.
std::optional<Built> cached_by_any(const Path& entry, const Recipe& recipe) {
  std::error_code absent;
  for (const auto& file : fs::directory_iterator(entry, absent)) {
    if (file.path().extension() != recipe.module_suffix) continue;
    if (auto found = cached(file.path())) return found;
  }
  return std::nullopt;
}

// Each file appears by a rename, so the lock only saves work, and may fail.
Descriptor waited_for_lock(const Path& entry) {
  Descriptor lock(open((entry / "lock").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE));
  struct flock whole_file {};
  whole_file.l_type = F_WRLCK;
  fcntl(lock.get(), F_OFD_SETLKW, &whole_file);
  return lock;
}

std::string line_with(const std::string& text, std::initializer_list<const char*> words) {
  const Strings lines = split(text, '\n');
  for (const char* word : words) {
    for (const auto& line : lines) {
      if (line.find(word) != std::string::npos) return line;
    }
  }
  return lines.empty() ? "it gave no message" : lines.front();
}

void write_text(const Path& path, std::string_view text) {
  std::ofstream out(path, std::ios::binary);
  if (!(out << text << std::flush)) fail_to_write(path);
}

Built compile(const Recipe& recipe, const Path& compiler, const Path& module) {
  std::random_device random;
  const Path entry = module.parent_path();
  const Path stem = entry / fmt::format("draft-{:08x}{:08x}", random(), random());
  const Path source = Path(stem).concat(recipe.source_suffix);
  const TemporaryFile drafts[] = {{source, TemporaryFile::Removed::always},
                                  {stem, TemporaryFile::Removed::always}};
  write_text(source, recipe.source);
  Strings words{compiler, source, "-o", stem};
  std::ranges::copy(shell_words(recipe.flags), std::back_inserter(words));
  const Finished finished = run_to_end({words}, most_seconds_to_compile);
  const Path kept_source = entry / ("loop" + recipe.source_suffix);
  fs::rename(source, kept_source);
  if (finished.exit_code != 0 || !fs::exists(stem)) {
    throw Skipped(fmt::format("{} could not build {}: {:.300}; {}, or name another compiler in {}",
                              compiler.string(), kept_source.string(),
                              line_with(finished.errors + finished.output, {"error", "fatal"}),
                              recipe.remedy, recipe.variable));
  }
  const std::string checksum = key_of(read_file(stem, max_module_bytes));
  const std::string version =
      line_with(run_to_end({{compiler, "--version"}}, most_seconds_to_compile).output, {"release"});
  fs::rename(stem, module);
  write_text(stem, fmt::format("{}\n{}\n", checksum, version));
  fs::rename(stem, record_of(module));
  return {module, version, false};
}

Built find_or_compile(const Recipe& recipe) {
  const Path entry = cache_folder() / key_of(fmt::format("{}\n{}\n{}", build::processor,
                                                         recipe.flags, recipe.source));
  const auto compiler = find_compiler(recipe);
  if (!compiler) {
    if (auto found = cached_by_any(entry, recipe)) return *found;
    throw Skipped(
        fmt::format("a loop needs a compiler, and {} was not found; {}, or name another in {}",
                    environment_text(recipe.variable.c_str()).value_or(recipe.compiler),
                    recipe.remedy, recipe.variable));
  }
  const Path module = entry / (stamp_of(*compiler) + recipe.module_suffix);
  if (auto found = cached(module)) return *found;
  create_parent_folders(module);
  const Descriptor lock = waited_for_lock(entry);
  if (auto found = cached(module)) return *found;
  try {
    return compile(recipe, *compiler, module);
  } catch (const Skipped&) {
    if (auto found = cached_by_any(entry, recipe)) return *found;
    throw;
  }
}

}  // namespace

Path shipped_folder() { return plugin_folder() / "loops"; }

Built build_module(const Recipe& recipe) {
  const auto refusal = [](const std::exception& error) {
    return Refused(fmt::format(
        "the loop's build failed: {}; VBENCH_CACHE names another folder for it", error.what()));
  };
  try {
    return find_or_compile(recipe);
  } catch (const UserError& error) {
    throw refusal(error);
  } catch (const std::system_error& error) {
    throw refusal(error);
  }
}

}  // namespace vbench::loop
