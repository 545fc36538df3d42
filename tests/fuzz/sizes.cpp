// Sizes, ranges, hostlists and ids: any text gives a sound value or a UserError.
#include <cstdlib>

#include "base/errors.hpp"
#include "plan/quantity.hpp"
#include "report/case_id.hpp"
#include "slurm/hostlist.hpp"

namespace {

template <class Check>
void holds_unless_rejected(Check check) {
  try {
    if (!check()) std::abort();
  } catch (const vbench::UserError&) {
    return;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace vbench;
  const std::string text(data, data + size);
  holds_unless_rejected([&] {
    const auto values = parse_range(text, 4);
    return values.back() <= max_quantity &&
           std::ranges::adjacent_find(values, std::greater_equal{}) == values.end();
  });
  holds_unless_rejected([&] { return expand_hostlist(text).size() <= 1'000'000; });
  holds_unless_rejected([&] { return CaseId::parse(text).flags().size() >= 8; });
  return 0;
}
