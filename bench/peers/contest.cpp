#include "contest.hpp"

#include <benchmark/benchmark.h>

#include <iostream>
#include <regex>

#include "base/errors.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "plan/quantity.hpp"

namespace vbench {
namespace {

// As in vbench itself, short kernels are launched back to back.
constexpr double batch_seconds = 2e-3;

class Collector final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration)
        seconds[run.run_name.function_name].push_back(run.real_accumulated_time /
                                                      static_cast<double>(run.iterations));
    }
  }
  std::map<std::string, std::vector<double>> seconds;
};

}  // namespace

ContestOptions start_contests(int argc, char** argv) {
  std::string interleave = "--benchmark_enable_random_interleaving=true";
  std::string repetitions = "--benchmark_repetitions=15";
  std::vector<char*> words{argv[0], interleave.data(), repetitions.data()};
  words.insert(words.end(), argv + 1, argv + argc);
  int count = static_cast<int>(words.size());
  benchmark::Initialize(&count, words.data());
  ContestOptions options;
  for (const std::string& word : Strings(words.begin() + 1, words.begin() + count)) {
    const std::string value = word.substr(word.find('=') + 1);
    if (word.starts_with("--only=")) {
      options.only = value;
    } else if (word.starts_with("--n=")) {
      options.n = parse_quantity(value);
    } else if (word.starts_with("--threads=")) {
      options.threads.clear();
      for (const auto& each : split(value, ','))
        options.threads.push_back(static_cast<unsigned>(parse_quantity(each)));
    } else {
      throw UserError(
          "'{}' is unknown; use --only=REGEX, --n=N, --threads=A,B or Google Benchmark's flags",
          word);
    }
  }
  return options;
}

bool is_wanted(const ContestOptions& options, const std::string& contest) {
  return std::regex_search(contest, std::regex(options.only));
}

std::string contest_name(const std::string& group, const Case& c) {
  return fmt::format("{}/{}/{}/n={}", group, info(c.op).name, info(c.type).name, format_count(c.n));
}

void hold_contest(const std::string& name, double bytes, const std::vector<Contender>& contenders) {
  benchmark::ClearRegisteredBenchmarks();
  std::uint64_t batch = 1;
  for (const Contender& contender : contenders) contender.seconds(1);
  while (contenders.front().seconds(batch) < batch_seconds) batch *= 2;
  for (const Contender& contender : contenders) {
    const auto time_one_batch = [&contender, batch](benchmark::State& state) {
      // The rival before has left the caches in its own state.
      if (batch > 1) contender.seconds(1);
      while (state.KeepRunning())
        state.SetIterationTime(contender.seconds(batch) / static_cast<double>(batch));
    };
    benchmark::RegisterBenchmark(contender.name.c_str(), time_one_batch)
        ->UseManualTime()
        ->Iterations(1);
  }
  Collector collector;
  benchmark::RunSpecifiedBenchmarks(&collector);
  Json rates = Json::object();
  for (const auto& [contender, times] : collector.seconds) {
    for (const double seconds : times)
      rates[contender].push_back(std::round(bytes / seconds / 1e6) / 1e3);
  }
  std::cout << dump({{"name", name}, {"rates", rates}}) << std::endl;
}

std::string details_of(const std::function<void(Notes&)>& observe) {
  std::string text;
  const vbench_notes sink{sizeof sink, &text,
                          [](void* all, const char* key, const char* value) {
                            *static_cast<std::string*>(all) += fmt::format(" {}={}", key, value);
                          },
                          [](void* all, const char* key, double value) {
                            *static_cast<std::string*>(all) += fmt::format(" {}={}", key, value);
                          }};
  Notes notes(sink);
  observe(notes);
  return text;
}

}  // namespace vbench
