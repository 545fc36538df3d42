// A measured quantity with its samples. Phases, the yardstick and whatever comes later are all
// series, which merging, the codec and the gate treat alike. Less is better.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "stats/summary.hpp"

namespace vbench {

inline constexpr std::string_view time_unit = "s";

struct Series {
  std::string_view name;  // these two are constants, or `lasting`
  std::string_view unit = time_unit;
  std::vector<Samples> rounds = {};
  double median = 0;
  double min = 0;
  double max = 0;
  double ci_low = 0;
  double ci_high = 0;

  // Works out the median and its interval from the rounds.
  void summarize();
};

// The series that analyses know by name.
enum class Phase { upload, compute, download, transfer, total };
inline constexpr std::array all_phases{Phase::upload, Phase::compute, Phase::download,
                                       Phase::transfer, Phase::total};
inline constexpr std::array<std::string_view, all_phases.size()> phase_names{
    "upload", "compute", "download", "transfer", "total"};
inline std::string name_of(Phase phase) {
  return std::string(phase_names.at(static_cast<std::size_t>(phase)));
}

// Beside each sample of the others, so it is kept only while every round has the same kind.
inline constexpr std::string_view yardstick_series = "yardstick";
inline constexpr std::string_view core_yardstick = "core";
inline constexpr std::string_view memory_yardstick = "memory";

// The part of a cold total that comes before the upload.
inline constexpr std::string_view start_series = "start";
// Of the passes after a cold one, where Sampling::goes_on_warm asked for them.
inline constexpr std::string_view warm_total_series = "warm_total";
inline constexpr std::string_view warm_transfer_series = "warm_transfer";
inline constexpr std::string_view warm_step_series = "warm_step";

std::string format_value(double value, std::string_view unit);

}  // namespace vbench
