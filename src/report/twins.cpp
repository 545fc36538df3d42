#include "report/twins.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "report/conditions.hpp"

namespace vbench {
namespace {

// The names that some lack, or that have several values.
Strings differing_names(const std::vector<Labels>& all) {
  std::set<std::string> names;
  for (const Labels& labels : all) {
    Labels unlike;
    std::ranges::set_symmetric_difference(labels, all.front(), std::inserter(unlike, unlike.end()));
    for (const auto& [name, value] : unlike) names.insert(name);
  }
  return {names.begin(), names.end()};
}

// Among the measurements of each system, since another build differs in its plugins anyway.
Strings differing_traits(const std::vector<const Result*>& twins) {
  std::map<std::string, std::vector<Labels>> by_system;
  for (const Result* twin : twins) {
    if (twin->ok()) by_system[twin->system].push_back(traits_of(*twin));
  }
  Strings names;
  for (const auto& [system, traits] : by_system) {
    for (const auto& name : differing_names(traits)) append_new(names, name);
  }
  return names;
}

bool only_systems_tell_apart(const std::vector<const Result*>& twins) {
  std::map<const Labels*, std::string> system_by_tags;
  return std::ranges::any_of(twins, [&](const Result* twin) {
    return system_by_tags.try_emplace(&*twin->tags, twin->system).first->second != twin->system;
  });
}

}  // namespace

Twins::Twins(const Report& report) {
  using Key = std::pair<std::string_view, std::string_view>;
  std::vector<std::pair<Key, const Result*>> sorted;
  sorted.reserve(report.results.size());
  for (const Result& result : report.results) {
    if (result.status != Status::skipped)
      sorted.emplace_back(Key(report.system_of(result).node, result.id), &result);
  }
  std::ranges::sort(sorted);
  Group group;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    group.push_back(sorted[i].second);
    if (i + 1 < sorted.size() && sorted[i + 1].first == sorted[i].first) continue;
    if (group.size() > 1) {
      label(group);
      choose_among(report, group);
    }
    group.clear();
  }
}

void Twins::label(const Group& twins) {
  Strings differences = differing_traits(twins);
  if (only_systems_tell_apart(twins)) differences.emplace_back("system");
  for (const auto& name : differences) append_new(differences_, name);
  std::vector<Labels> tags;
  for (const Result* twin : twins) tags.push_back(*twin->tags);
  const Strings tag_names = differing_names(tags);
  for (const Result* twin : twins) {
    Strings parts;
    for (const auto& name : differences) {
      if (const auto value = value_of(*twin, name))
        parts.push_back(fmt::format("{}={}", name, *value));
    }
    for (const auto& [name, value] : *twin->tags) {
      if (contains(tag_names, name)) parts.push_back(fmt::format("{}={}", name, value));
    }
    labels_[twin] = join(parts);
  }
}

void Twins::choose_among(const Report& report, const Group& twins) {
  const auto merit = [](const Result* twin) {
    return std::tuple(twin->method_number(), twin->rounds(), twin);
  };
  std::map<std::string, const Result*> chosen;
  for (const Result* twin : twins) {
    if (!twin->ok()) continue;
    const auto [best, is_first] = chosen.try_emplace(report.hardware_of(*twin), twin);
    if (is_first) continue;
    passed_over_.insert(merit(twin) > merit(best->second) ? std::exchange(best->second, twin)
                                                          : twin);
  }
}

Result::Text Twins::value_of(const Result& result, const std::string& difference) {
  if (difference == "system") return result.system;
  const Labels traits = result.ok() ? traits_of(result) : Labels{};
  const auto found = traits.find(difference);
  return found == traits.end() ? Result::Text() : found->second;
}

std::string Twins::label_of(const Result& result) const {
  const auto found = labels_.find(&result);
  return found == labels_.end() ? "" : found->second;
}

std::size_t likeness(const Result& left, const Result& right) {
  Labels common;
  const auto into_common = std::inserter(common, common.end());
  std::ranges::set_intersection(traits_of(left), traits_of(right), into_common);
  std::ranges::set_intersection(*left.tags, *right.tags, into_common);
  return common.size() + (left.system == right.system ? 1 : 0);
}

}  // namespace vbench
