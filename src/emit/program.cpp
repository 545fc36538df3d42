#include "emit/program.hpp"

#include "base/environment.hpp"
#include "base/errors.hpp"
#include "emit/fields.hpp"
#include "plan/flags.hpp"
#include "plan/sweep_file.hpp"
#include "system/binding.hpp"
#include "system/limits.hpp"

namespace vbench::emit {
namespace {

void require_model(const std::string& backend) {
  Strings models;
  for (const Flags& option : read_sweep_file(models_folder() / "options.toml")) {
    for (const auto& name : values_of(option, "backend")) append_new(models, name);
  }
  if (!contains(models, backend))
    throw UserError("--backend: there is no program for '{}'; choose one of {}", backend,
                    join(models));
}

// By the name of the file that each gives. A model's own replace the common ones.
std::map<std::string, Pattern> patterns_of(const std::string& backend) {
  std::map<std::string, Pattern> patterns;
  for (const Path& folder : {Path(backend), Path("common")}) {
    for (const auto& file : std::filesystem::directory_iterator(models_folder() / folder))
      patterns.try_emplace(file.path().stem(), models_folder(), folder / file.path().filename());
  }
  return patterns;
}

// The first that is offered is the default.
std::string chosen_value(const JobSpec& job, const std::string& backend, const std::string& axis,
                         const Strings& offered) {
  const std::string usual = offered.empty() ? find_axis(axis)->fallback : offered.front();
  std::string value = job.flags.contains(axis) ? job.axis(axis) : usual;
  if (value == usual || contains(offered, value)) return value;
  throw UserError("--{}: the program for {} has no '{}'; {}", axis, backend, value,
                  offered.empty() ? "leave the flag out" : "choose from " + join(offered));
}

// For the script that runs it here.
Values placement_of(const JobSpec& job) {
  const unsigned cpus = usable_cpus(current_affinity().size());
  const auto count = [&](const char* axis, unsigned fallback) {
    return to_number<unsigned>(job.axis(axis)).value_or(fallback);
  };
  const unsigned ranks_of_threads = count("ranks", std::min(2U, cpus));
  return {
      {"device", job.axis("device")},
      {"threads", std::to_string(count("threads", cpus))},
      {"ranks", std::to_string(count("ranks", cpus))},
      {"ranks_of_threads", std::to_string(ranks_of_threads)},
      {"threads_a_rank", std::to_string(count("threads", std::max(1U, cpus / ranks_of_threads)))}};
}

}  // namespace

Path models_folder() { return data_folder() / "models"; }

Program program_for(const JobSpec& job, const std::string& backend) {
  require_model(backend);
  const auto patterns = patterns_of(backend);
  std::set<std::string> taken;
  std::map<std::string, Strings> offers;
  Strings traits;
  for (const auto& [name, pattern] : patterns) {
    if (name.ends_with("pp") || name.ends_with(".cu")) taken.merge(pattern.identifiers());
    offers.insert(pattern.offers().begin(), pattern.offers().end());
    traits.insert(traits.end(), pattern.traits().begin(), pattern.traits().end());
  }
  Program program;
  Fields fields = fields_of(job, taken, program.warnings);
  fields.values["backend"] = backend;
  fields.values.merge(placement_of(job));
  for (const char* axis : {"transfer", "launch"})
    fields.values[axis] = chosen_value(job, backend, axis, offers[axis]);
  for (const auto& trait : traits) fields.set_if(trait, true);
  for (const auto& [name, pattern] : patterns) program.files[name] = pattern.filled_with(fields);
  return program;
}

}  // namespace vbench::emit
