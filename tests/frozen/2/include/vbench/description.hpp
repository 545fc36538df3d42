// What a backend tells vbench about itself and about a case.
#pragma once

#include <vbench/abi.h>

#include <map>
#include <string>
#include <type_traits>
#include <vbench/ops.hpp>
#include <vector>

namespace vbench {

// Facts for the report. A key is a path such as "devices/0/name".
class Notes {
 public:
  explicit Notes(const vbench_notes& sink) : sink_(sink) {}

  void set(const std::string& key, const std::string& value) {
    sink_.text(sink_.context, key.c_str(), value.c_str());
  }
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  void set(const std::string& key, Number value) {
    sink_.number(sink_.context, key.c_str(), static_cast<double>(value));
  }
  void append(const std::string& key, const std::string& value) { set(key + "/-", value); }
  void warn(const std::string& text) { append("warnings", text); }

 private:
  const vbench_notes& sink_;
};

// Of a table of ops or types.
template <class Table>
std::vector<std::string> names_of(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const auto& entry : table) names.emplace_back(entry.name);
  return names;
}

struct Variant {
  std::string name;
  // Read by this variant, beyond the backend's own. "grid-shape" is `grid`, but only values such
  // as 4x4, which Case::axis() gives.
  std::vector<std::string> axes = {};
  std::vector<std::string> ops = {};  // empty: all of the backend's
};

// An axis of the backend's own, which users set with `--set NAME=V1,V2` and Case::axis gives back.
struct OwnAxis {
  std::string name;
  std::vector<std::string> values;  // the first is the default
};

// For `vbench analyze`: what going from one value of an axis to another buys.
struct Gain {
  std::string name;
  std::string axis;
  std::string from;
  std::string to;
  bool whole_job = false;  // or compute alone

  bool operator==(const Gain&) const = default;
};

// The gains that most backends share. One that declares none is taken to have these.
namespace usual_gains {
inline Gain tuning() { return {"tuning", "variant", "naive", "tuned"}; }
inline Gain pinning() { return {"pinning", "transfer", "pageable", "pinned", true}; }
inline Gain overlap() { return {"overlap", "transfer", "pinned", "overlap", true}; }
}  // namespace usual_gains

// How to start the ranks of a backend that reads the "ranks" axis. Any backend may set variables.
struct Launcher {
  std::string command = {};  // "-n RANKS" and the worker are appended
  std::map<std::string, std::string> environment = {};
  std::vector<std::string> slurm_plugins = {};  // values for `srun --mpi`, best first
  bool gpu_a_rank = false;  // then `--ranks max` is one for each GPU, and open() notes `own_gpu`
};

// For `vbench analyze`, which sets each portable model beside the native one on the same device.
enum class Reach { unsaid, native, portable };

struct Description {
  std::string name;
  std::string summary = {};
  std::vector<std::string> ops = names_of(all_ops);
  std::vector<std::string> types = names_of(all_types);
  // Those of vbench's axes that it obeys, such as block, cache, device, ranks and threads.
  std::vector<std::string> axes = {};
  std::vector<Variant> variants = {{"tuned"}};  // the first is the default
  std::vector<std::string> transfers = {};      // likewise
  bool baseline = false;                        // speed-ups are given over this backend
  Launcher launcher = {};
  std::vector<OwnAxis> own_axes = {};
  std::vector<Gain> gains = {};
  // Which notes of open() name software, so that a comparison shows their changes.
  std::vector<std::string> version_notes = {};
  bool runs_loops = false;
  Reach reach = Reach::unsaid;
  // The variant for STREAM's figure, if that is not the one that tuning starts from.
  std::string textbook = {};

  void write_to(Notes& notes) const {
    const auto list = [&](const std::string& key, const std::vector<std::string>& values) {
      for (const auto& value : values) notes.append(key, value);
    };
    notes.set("name", name);
    notes.set("summary", summary);
    notes.set("baseline", baseline ? 1 : 0);
    notes.set("runs_loops", runs_loops ? 1 : 0);
    if (reach != Reach::unsaid) notes.set("reach", reach == Reach::native ? "native" : "portable");
    if (!textbook.empty()) notes.set("textbook", textbook);
    notes.set("compiler", __VERSION__);
#ifdef VBENCH_BUILD_FLAGS
    notes.set("flags", VBENCH_BUILD_FLAGS);
#endif
    list("ops", ops);
    list("types", types);
    list("axes", axes);
    list("transfers", transfers);
    for (std::size_t i = 0; i < variants.size(); ++i) {
      const std::string key = "variants/" + std::to_string(i);
      notes.set(key + "/name", variants[i].name);
      list(key + "/axes", variants[i].axes);
      list(key + "/ops", variants[i].ops);
    }
    for (std::size_t i = 0; i < own_axes.size(); ++i) {
      const std::string key = "own_axes/" + std::to_string(i);
      notes.set(key + "/name", own_axes[i].name);
      list(key + "/values", own_axes[i].values);
    }
    for (std::size_t i = 0; i < gains.size(); ++i) {
      const std::string key = "gains/" + std::to_string(i);
      notes.set(key + "/name", gains[i].name);
      notes.set(key + "/axis", gains[i].axis);
      notes.set(key + "/from", gains[i].from);
      notes.set(key + "/to", gains[i].to);
      notes.set(key + "/metric", gains[i].whole_job ? "total" : "compute");
    }
    list("version_notes", version_notes);
    notes.set("launcher", launcher.command);
    if (launcher.gpu_a_rank) notes.set("gpu_a_rank", 1);
    list("slurm_plugins", launcher.slurm_plugins);
    for (const auto& [key, value] : launcher.environment) notes.set("environment/" + key, value);
  }
};

}  // namespace vbench
