#include "report/gpu_lists.hpp"

#include <set>

namespace vbench {

// A runtime that knows no bus id may not know the true name either.
static bool may_be_one_gpu(const Json& one, const Json& other) {
  return !one.contains("pci_bus_id") || !other.contains("pci_bus_id") ||
         one["pci_bus_id"] == other["pci_bus_id"];
}

Json joined_gpus(const Json& known, const Json& listed) {
  const auto names_platform = [](const Json& gpu) { return gpu.contains("platform"); };
  const bool goes_first = !listed.empty() && std::ranges::none_of(listed, names_platform);
  Json gpus = goes_first ? listed : known;
  std::set<std::size_t> matched;
  for (const Json& gpu : goes_first ? known : listed) {
    if (!names_platform(gpu)) continue;
    std::size_t position = 0;
    while (position < gpus.size() &&
           (matched.contains(position) || !may_be_one_gpu(gpu, gpus[position])))
      ++position;
    matched.insert(position);
    if (position < gpus.size() &&
        (!names_platform(gpus[position]) || gpus[position].size() >= gpu.size()))
      continue;
    gpus[position] = gpu;
    gpus[position]["index"] = position;
  }
  return gpus;
}

}  // namespace vbench
