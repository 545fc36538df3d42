// Everything that needs the OpenACC compiler, behind plain functions.
#pragma once

#include <array>
#include <cstdint>
#include <vbench/ops.hpp>

#include "loop_call.hpp"

namespace vbench::acc {

// GCC takes only a constant vector length, so each of these is compiled.
inline constexpr std::array<unsigned, 6> vector_lengths{32, 64, 128, 256, 512, 1024};

struct Region {
  Op op = Op::add;
  Type type = Type::f64;
  Style style = Style::tuned;
  unsigned vector_length = 0;  // this and the gangs are for `tuned`
  unsigned gangs = 0;
  const void* a = nullptr;
  void* b = nullptr;
  void* c = nullptr;
  std::uint64_t n = 0;
  unsigned intensity = 0;
};

// Arrays that are not present on the device are copied by the region itself.
void run(const Region& region);

unsigned gpu_count();
// A negative index selects the host.
void use_device(int index);
std::uint64_t free_device_bytes(unsigned index);
// Asks from inside a compute region.
bool regions_run_on_gpu();

void create_on_device(void* data, std::uint64_t bytes);
void delete_on_device(void* data, std::uint64_t bytes);
// Of an array that is present; on the host, the array itself.
void* address_on_device(void* data);
void update_device(void* data, std::uint64_t bytes);
void update_host(void* data, std::uint64_t bytes);
// Sets every bit of the device's copy.
void overwrite_on_device(void* data, std::uint64_t bytes);

const char* compiler();

}  // namespace vbench::acc
