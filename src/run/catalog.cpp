#include "run/catalog.hpp"

#include "base/environment.hpp"
#include "base/errors.hpp"
#include "report/declarations.hpp"
#include "run/launcher.hpp"
#include "run/worker_link.hpp"
#include "worker/protocol.hpp"

namespace vbench {
namespace {
namespace fs = std::filesystem;

constexpr double most_seconds_to_describe = 60;
constexpr std::uintmax_t max_plugin_bytes = 4'000'000'000;
constexpr std::string_view file_prefix = "libvbench_";

std::string name_from_file(const Path& path) {
  std::string name = lower(path.stem().string());
  if (name.starts_with(file_prefix)) name.erase(0, file_prefix.size());
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, '-');
  return name;
}

// Names become parts of ids and of comma-separated, lower-case lists.
std::string checked_name(const std::string& name) {
  if (name.empty() || name == "all" ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-.") != std::string::npos) {
    throw UserError("'{}' cannot be a name; use lower-case letters, digits, '-', '_' and '.'",
                    name);
  }
  return name;
}

OwnAxis own_axis_from(const Json& notes) {
  OwnAxis axis{checked_name(notes.value("name", "")), notes.value("values", Strings{})};
  if (find_axis(axis.name) != nullptr)
    throw UserError("its axis '{}' is already one of vbench's; list it in `axes`, or rename it",
                    axis.name);
  if (axis.values.empty())
    throw UserError("its axis '{}' has no values; list them, the default first", axis.name);
  for (const auto& value : axis.values) checked_name(value);
  return axis;
}

Description description_from(const Json& notes) {
  const auto list = [](const Json& object, const char* key) {
    return object.value(key, Strings{});
  };
  Description d{checked_name(notes.value("name", "")),
                notes.value("summary", ""),
                list(notes, "ops"),
                list(notes, "types"),
                list(notes, "axes"),
                {},
                list(notes, "transfers"),
                notes.value("baseline", 0) != 0,
                {notes.value("launcher", ""),
                 notes.value("environment", std::map<std::string, std::string>{}),
                 list(notes, "slurm_plugins"), notes.value("gpu_a_rank", 0) != 0}};
  for (const Json& variant : notes.value("variants", Json::array())) {
    d.variants.push_back(
        {checked_name(variant.value("name", "")), list(variant, "axes"), list(variant, "ops")});
  }
  d.gains = declared_in(notes).gains;
  d.textbook = notes.value("textbook", "");
  d.runs_loops = notes.value("runs_loops", 0) != 0;
  if (d.variants.empty()) d.variants.push_back({"tuned"});
  d.variants.front().ops.clear();  // the default serves every op
  for (const auto& transfer : d.transfers) checked_name(transfer);
  for (const Json& axis : notes.value("own_axes", Json::array()))
    d.own_axes.push_back(own_axis_from(axis));
  return d;
}

}  // namespace

std::vector<BuiltInBackend> built_in_backends() {
  std::vector<BuiltInBackend> backends;
  for (const auto& line : split(read_file(plugin_folder() / "backends.txt", 1'000'000), '\n'))
    backends.push_back({line.substr(0, line.find(':')), trim(line.substr(line.find(':') + 1))});
  return backends;
}

Catalog::Catalog(Settings settings, bool elsewhere)
    : settings_(std::move(settings)), elsewhere_(elsewhere) {
  add_installed();
  for (const auto& path : settings_.plugins) {
    if (!fs::is_regular_file(path))
      throw UserError("--plugin: {} is not a file; check the path", path);
    Entry entry;
    entry.info.name = name_from_file(path);
    entry.info.path = fs::absolute(path);
    ask_description(entry);
    plugin_names_.push_back(entry.info.name);
    add(std::move(entry));
  }
}

Catalog::~Catalog() = default;

void Catalog::add(Entry entry) {
  const std::string name = entry.info.name;
  append_new(names_, name);
  entries_[name] = std::move(entry);
}

void Catalog::add_installed() {
  const Path folder = plugin_folder();
  for (const auto& [name, absence] : built_in_backends()) {
    Entry entry;
    entry.info.name = name;
    entry.info.load_error = absence;
    entry.described = true;
    add(std::move(entry));
  }
  std::vector<Path> libraries{fs::directory_iterator(folder), fs::directory_iterator()};
  std::ranges::sort(libraries);
  for (const Path& library : libraries) {
    if (library.extension() != ".so") continue;
    Entry entry;
    entry.info.name = name_from_file(library);
    entry.info.path = library;
    add(std::move(entry));
  }
}

std::unique_ptr<WorkerLink> Catalog::start_describer(const Path& path) const {
  return std::make_unique<WorkerLink>(
      Command{{executable_path(), "worker", "describe", path}, {}, settings_.verbose},
      std::min(settings_.sampling.timeout, most_seconds_to_describe));
}

void Catalog::ask_description(Entry& entry) const {
  entry.described = true;
  try {
    const Json notes = start_describer(entry.info.path)->greeting();
    static_cast<Description&>(entry.info) = description_from(notes);
    Json build = {{"path", entry.info.path},
                  {"fingerprint", fingerprint_of(read_file(entry.info.path, max_plugin_bytes))},
                  {"compiler", notes.value("compiler", "")},
                  {"flags", notes.value("flags", "")}};
    for (const char* declared : {"gains", "version_notes", "reach", "textbook"}) {
      if (notes.contains(declared)) build[declared] = notes[declared];
    }
    entry.build = dump(build);
  } catch (const Interrupted&) {
    throw;
  } catch (const WorkerLost& lost) {
    entry.info.load_error = lost.what();
    entry.info.load_status = lost.status;
  } catch (const std::exception& error) {
    entry.info.load_error = error.what();
  }
}

const BackendInfo& Catalog::describe(const std::string& name) {
  Entry& entry = entries_.at(name);
  if (!entry.described) {
    ask_description(entry);
    entry.info.name = name;
  }
  return entry.info;
}

Json Catalog::build_notes(const std::string& name) { return Json::parse(entries_.at(name).build); }

Json Catalog::probe(const std::string& name) {
  const BackendInfo& backend = describe(name);
  if (backend.load_error) return {{"unavailable", *backend.load_error}};
  try {
    return greeting_of(backend, settings_);
  } catch (const WorkerLost& error) {
    return {{"unavailable", error.what()}};
  }
}

std::optional<DeviceCounts> Catalog::device_counts(const std::string& name) {
  auto& devices = entries_.at(name).devices;
  if (!devices && !elsewhere_) {
    const Json notes = probe(name);
    devices = {notes.value("devices", Json::array()).size(),
               notes.value("cpu_devices", Json::array()).size()};
  }
  return devices;
}

std::optional<std::string> Catalog::build_loop(const CaseSpec& spec) {
  constexpr double most_seconds_to_build = 1200;
  try {
    start_describer(describe(spec.backend).path)
        ->ask({{"case", spec}, {"build", true}}, most_seconds_to_build);
    return std::nullopt;
  } catch (const WorkerLost& error) {
    return error.what();
  }
}

Footprint Catalog::footprint(const CaseSpec& spec, unsigned ranks) {
  const BackendInfo& backend = describe(spec.backend);
  if (backend.load_error || backend.lack_for(spec)) return {0, 0};
  Entry& entry = entries_.at(spec.backend);
  try {
    if (!entry.describer) entry.describer = start_describer(entry.info.path);
    const Json answer =
        entry.describer->ask({{"case", spec}, {"ranks", ranks}}, most_seconds_to_describe);
    return {answer["first_rank"].get<std::uint64_t>(), answer["other_rank"].get<std::uint64_t>()};
  } catch (const WorkerLost& error) {
    throw UserError("cannot tell how much memory {} needs: {}", spec.id, error.what());
  }
}

}  // namespace vbench
