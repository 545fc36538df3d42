#include "analysis/findings.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/questions.hpp"

namespace vbench {
namespace {

// Of the nodes or GPUs that measured a case, the middle one stands for all.
Results typical_results(const Results& all) {
  Results typical;
  for (auto& [id, same] : group_by(all, [](const Result& result) { return result.id; })) {
    std::ranges::sort(same, {},
                      [](const Result* result) { return result->time(result->main_phase()); });
    typical.push_back(same[(same.size() - 1) / 2]);
  }
  return typical;
}

Analysis analyze_machine(const Report& report, const Results& all) {
  Analysis analysis;
  Strings hardware;
  std::set<std::string> systems;
  for (const Result* result : all) {
    append_new(hardware, report.hardware_of(*result));
    systems.insert(result->system);
  }
  analysis.machine = join(hardware);
  analysis.systems.assign(systems.begin(), systems.end());
  const Results results = typical_results(all);
  // Weak scaling lands on sizes of its own, where it has no rivals.
  Results strong = results;
  std::erase_if(strong, [](const Result* result) { return result->scaling == "weak"; });
  for (const auto question : {find_fastest, find_break_even}) question(strong, analysis);
  for (const auto question : {find_gains, find_best_blocks, find_scaling, find_fits})
    question(results, analysis);
  std::erase_if(analysis.sheets, [](const Sheet& sheet) { return sheet.rows.empty(); });
  return analysis;
}

}  // namespace

std::vector<Analysis> analyze(const Report& report) {
  Results measured;
  for (const Result& result : report.results) {
    if (result.time(result.main_phase())) measured.push_back(&result);
  }
  if (measured.empty()) return {};
  // A sweep spread over CPU and GPU nodes is one experiment; the same cases on unlike nodes are
  // not.
  std::map<std::string, std::string> hardware_by_id;
  const bool repeated = std::ranges::any_of(measured, [&](const Result* result) {
    const std::string hardware = report.hardware_of(*result);
    return hardware_by_id.try_emplace(result->id, hardware).first->second != hardware;
  });
  const auto machine = [&](const Result& result) {
    const System& system = report.system_of(result);
    return repeated ? system.processor() + (system.gpus.empty() ? "" : system.gpus.front()) : "";
  };
  std::vector<Analysis> analyses;
  for (const auto& [name, results] : group_by(measured, machine))
    analyses.push_back(analyze_machine(report, results));
  return analyses;
}

Strings headlines(const Analysis& analysis, std::size_t count) {
  std::vector<Finding> findings = analysis.findings;
  std::ranges::stable_sort(findings, std::greater{}, &Finding::usefulness);
  Strings topics;
  Strings sentences;
  for (const Finding& finding : findings) {
    if (sentences.size() == count || contains(topics, finding.topic)) continue;
    topics.push_back(finding.topic);
    sentences.push_back(finding.text);
  }
  return sentences;
}

}  // namespace vbench
