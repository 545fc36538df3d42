// Times rivals for the same work, interleaved, and prints their rates as one line of JSON.
#pragma once

#include <functional>
#include <string>
#include <vbench/backend.hpp>
#include <vector>

namespace vbench {

struct Contender {
  std::string name;
  std::function<double(std::uint64_t repeats)> seconds;
};

struct ContestOptions {
  std::string only;  // a regular expression for the contests to hold
  std::uint64_t n = 100'000'000;
  std::vector<unsigned> threads{1};
};

// Takes Google Benchmark's flags, then --only=REGEX, --n=N and --threads=A,B.
ContestOptions start_contests(int argc, char** argv);
bool is_wanted(const ContestOptions& options, const std::string& contest);
std::string contest_name(const std::string& group, const Case& c);

void hold_contest(const std::string& name, double bytes, const std::vector<Contender>& contenders);

// For the details of a backend that is driven directly.
std::string details_of(const std::function<void(Notes&)>& observe);

}  // namespace vbench
