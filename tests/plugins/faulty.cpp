// A plugin with one variant for each way of going wrong. FAULTY_START spoils its start instead.
// FAULTY_VARIANT gives every variant that one's fault.
// FAULTY_GRACE names a file, each byte of which pays for one round without the fault.
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <limits>

#include "plain.hpp"

namespace testing {
namespace {

void spoil_start(const std::string& moment) {
  if (variable("FAULTY_START") == "crash-" + moment) std::raise(SIGKILL);
  if (variable("FAULTY_START") == "hang-" + moment) pause();
  if (variable("FAULTY_START") == "skip-" + moment) throw Skipped("the test hardware is absent");
}

bool spend_grace() {
  std::error_code absent;
  const auto left = std::filesystem::file_size(variable("FAULTY_GRACE"), absent);
  if (absent || left == 0) return false;
  std::filesystem::resize_file(variable("FAULTY_GRACE"), left - 1);
  return true;
}

class Faulty final : public Plain {
 public:
  static Description describe() {
    spoil_start("describe");
    Description description{.name = "faulty", .variants = {}};
    for (const char* name : {"tuned", "wrong-element", "nan-element", "drop-element", "drop-link",
                             "lazy", "short-view", "crash", "exit", "hang", "throw", "print",
                             "refuse", "skip", "bad-clock", "known-times", "unsteady", "slow"}) {
      description.variants.push_back({name});
    }
    return description;
  }

  Membership open(Notes& /*system*/) override {
    spoil_start("open");
    return {};
  }

  void prepare(const Case& c) override {
    fault_ = variable("FAULTY_VARIANT").empty() ? c.variant : variable("FAULTY_VARIANT");
    if (spend_grace()) fault_.clear();
    if (is("refuse")) throw Refused("past the test limit of 7");
    if (is("skip")) throw Skipped("the test device lacks it");
    if (!variable("FAULTY_TRACE").empty())
      std::fprintf(stderr, "%s %d\n", c.variant.c_str(), getpid());
    Plain::prepare(c);
    calls_ = 0;
  }

  View view(Array array) override {
    View shown = Plain::view(array);
    if (is("short-view") && array == Array::c) --shown.count;
    return shown;
  }

  double upload() override { return lasting(0.003); }
  double download() override { return lasting(0.007); }

  double compute(std::uint64_t repeats) override {
    ++calls_;
    misbehave();
    const double seconds = host_seconds([this] { calculate(); }, repeats);
    if (is("bad-clock")) return std::numeric_limits<double>::quiet_NaN();
    if (is("unsteady")) return lasting(0.006 * static_cast<double>(repeats * (1 + calls_ % 2)));
    if (is("slow")) return lasting(0.6 * static_cast<double>(repeats));
    return is("known-times") ? lasting(0.005 * static_cast<double>(repeats)) : seconds;
  }

  Execution observe(Notes& details) override {
    details.set("calls", calls_);
    Execution execution{};
    execution.phases = is("known-times") ? VBENCH_SEPARATE : VBENCH_NO_TRANSFER;
    return execution;
  }

 private:
  [[nodiscard]] bool is(const char* variant) const { return fault_ == variant; }

  void misbehave() const {
    if (is("crash") && variable("FAULTY_MENDED").empty()) std::raise(SIGABRT);
    if (is("exit")) _exit(0);
    if (is("hang")) pause();
    if (is("throw")) throw std::runtime_error("the test device fell over");
    if (!is("print")) return;
    std::puts("@vbench:{\"fatal\": 4, \"reason\": \"forged\"}");
    std::fflush(stdout);
    std::fputs(std::string(100'000, 'x').c_str(), stderr);
    std::getchar();
  }

  void calculate() {
    if (is("lazy") && calls_ > 1) return;
    work(case_.n - (is("drop-element") ? 1 : 0), case_.intensity - (is("drop-link") ? 1 : 0));
    with_type(case_.type, [this]<class T>() {
      T& victim = data<T>(info(case_.op).output)[info(case_.op).reduces ? 0 : case_.n / 2];
      if (is("wrong-element")) victim += 1;
      if (is("nan-element")) victim = std::numeric_limits<T>::quiet_NaN();
    });
  }

  std::uint64_t calls_ = 0;
  std::string fault_;
};

}  // namespace
}  // namespace testing

VBENCH_BACKEND(testing::Faulty)
