#include "report/declarations.hpp"

#include "report/notes.hpp"

namespace vbench {
namespace {

Json list_in(const Json& object, const char* key) {
  const Json& note = note_in(object, key);
  return note.is_array() ? note : Json::array();
}

}  // namespace

Declarations declared_in(const Json& notes) {
  Declarations declared;
  for (const Json& gain : list_in(notes, "gains")) {
    declared.gains.push_back({note_text(gain, "name"), note_text(gain, "axis"),
                              note_text(gain, "from"), note_text(gain, "to"),
                              note_text(gain, "metric") == "total"});
  }
  for (const Json& note : list_in(notes, "version_notes")) {
    if (note.is_string()) declared.version_notes.push_back(note.get<std::string>());
  }
  if (note_text(notes, "reach") == "native") declared.reach = Reach::native;
  if (note_text(notes, "reach") == "portable") declared.reach = Reach::portable;
  declared.textbook = note_text(notes, "textbook");
  return declared;
}

const Gain* Declarations::own(const Gain& usual) const {
  const auto found = std::ranges::find(gains, usual.name, &Gain::name);
  return found == gains.end() ? nullptr : &*found;
}

std::vector<Gain> every_usual_gain() {
  return {usual_gains::tuning(), usual_gains::pinning(), usual_gains::overlap()};
}

SystemDeclarations::SystemDeclarations(const System& system)
    : usual_{every_usual_gain(), {"driver", "mpi", "cuda_runtime", "instruction_set"}} {
  const Json backends = Json::parse(system.json).value("backends", Json::object());
  for (const auto& [name, notes] : backends.items()) {
    Declarations declared = declared_in(notes);
    if (declared.gains.empty()) declared.gains = usual_.gains;
    if (declared.version_notes.empty()) declared.version_notes = usual_.version_notes;
    by_backend_[name] = std::move(declared);
  }
}

const Declarations& SystemDeclarations::of(const std::string& backend) const {
  const auto found = by_backend_.find(backend);
  return found == by_backend_.end() ? usual_ : found->second;
}

const Declarations& ReportDeclarations::of(const Result& result) {
  const auto known = by_system_.find(result.system);
  if (known != by_system_.end()) return known->second.of(result.backend);
  return by_system_.emplace(result.system, report_.system_of(result))
      .first->second.of(result.backend);
}

bool ReportDeclarations::is_textbook(const Result& result) {
  const Declarations& declared = of(result);
  if (!declared.textbook.empty() && result.axis("variant") == declared.textbook) return true;
  const Gain* tuning = declared.own(usual_gains::tuning());
  return tuning != nullptr && result.axis(tuning->axis) == tuning->from;
}

}  // namespace vbench
