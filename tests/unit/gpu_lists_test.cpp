#include "report/gpu_lists.hpp"

#include <gmock/gmock.h>

namespace vbench {
namespace {

using testing::ElementsAre;

Json gpu(const char* name, const char* bus, const char* platform = nullptr) {
  Json entry{{"index", 0}, {"name", name}};
  if (bus != nullptr) entry["pci_bus_id"] = bus;
  if (platform != nullptr) entry["platform"] = platform;
  return entry;
}

std::vector<std::string> names_after(const std::vector<Json>& one, const std::vector<Json>& other) {
  std::vector<std::string> names;
  for (const Json& each : joined_gpus(joined_gpus(Json::array(), one), other))
    names.push_back(each["name"]);
  return names;
}

TEST(GpuLists, HoldEachGpuOnceWithThoseFoundByPositionFirst) {
  const std::vector native{gpu("H100", "B")};
  const std::vector portable{gpu("Arc", "A", "OpenCL"), gpu("an H100", "B", "OpenCL")};
  EXPECT_THAT(names_after(native, portable), ElementsAre("H100", "Arc"));
  EXPECT_THAT(names_after(portable, native), ElementsAre("H100", "Arc"));
}

TEST(GpuLists, TakeANamelessDeviceForOneThatIsKnown) {
  const std::vector known{gpu("MI250", "A", "ROCm"), gpu("MI250", "B", "ROCm")};
  const std::vector nameless{gpu("device 0", nullptr, "OpenMP"),
                             gpu("device 1", nullptr, "OpenMP")};
  EXPECT_THAT(names_after(known, nameless), ElementsAre("MI250", "MI250"));
  EXPECT_THAT(names_after(nameless, known), ElementsAre("MI250", "MI250"));
}

}  // namespace
}  // namespace vbench
