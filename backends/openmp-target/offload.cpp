#include "offload.hpp"

#include <omp.h>

namespace vbench::target {
namespace {

bool runs_on_host(int number) {
  int on_host = 1;
#pragma omp target device(number) map(from : on_host)
  on_host = omp_is_initial_device();
  return on_host != 0;
}

bool copy(void* to, int to_device, const void* from, int from_device, std::size_t bytes) {
  return omp_target_memcpy(to, from, bytes, 0, 0, to_device, from_device) == 0;
}

void set_every_bit(void* memory, std::size_t bytes, int number) {
  auto* const words = static_cast<unsigned*>(memory);
#pragma omp target teams distribute parallel for simd device(number) is_device_ptr(words)
  for (std::size_t i = 0; i < bytes / sizeof *words; ++i) words[i] = ~0U;
}

#ifdef VBENCH_THREADS_ARE_WARPS
constexpr unsigned lanes_a_thread = 32;
#else
constexpr unsigned lanes_a_thread = 1;
#endif

#ifdef __clang__
constexpr const char* compiler = __VERSION__;
#else
constexpr const char* compiler = "GCC " __VERSION__;
#endif

}  // namespace

extern "C" __attribute__((visibility("default"))) const Offload* vbench_offload() {
  static const Offload offload{
      compiler,     lanes_a_thread,   omp_get_num_devices, omp_get_max_threads,
      runs_on_host, omp_target_alloc, omp_target_free,     copy,
      set_every_bit};
  return &offload;
}

}  // namespace vbench::target
