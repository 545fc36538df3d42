#include "report/joined_system.hpp"

#include "base/json.hpp"
#include "report/codec.hpp"

namespace vbench {
namespace {

void keep_if_agreed(Json& ours, const Json& theirs, const std::string& key) {
  if (!theirs.contains(key)) return;
  ours[key] = !ours.contains(key) || ours[key] == theirs[key] ? theirs[key] : Json();
}

bool has_object(const Json& json, const std::string& key) {
  return json.contains(key) && json[key].is_object();
}

void join_backends(Json& ours, const Json& theirs) {
  if (!ours.is_object()) ours = Json::object();
  for (const auto& [name, notes] : theirs.items()) {
    if (!has_object(ours, name) || !notes.is_object()) {
      ours.emplace(name, notes);
      continue;
    }
    for (const auto& note : notes.items()) keep_if_agreed(ours[name], notes, note.key());
  }
}

}  // namespace

System joined(const System& first, const System& second) {
  Json ours = Json::parse(first.json);
  const Json theirs = Json::parse(second.json);
  if (second.gpus.size() > first.gpus.size()) ours["gpus"] = theirs["gpus"];
  for (const char* setting : {"allowed_cpus", "cpu_quota", "governor", "huge_pages", "kernel"})
    keep_if_agreed(ours, theirs, setting);
  if (has_object(ours, "environment") && has_object(theirs, "environment")) {
    std::erase_if(ours["environment"].get_ref<Json::object_t&>(), [&](const auto& variable) {
      return theirs["environment"].value(variable.first, Json()) != variable.second;
    });
  }
  if (has_object(theirs, "backends")) join_backends(ours["backends"], theirs["backends"]);
  System system = decode_system(ours);
  system.joined = true;
  return system;
}

}  // namespace vbench
