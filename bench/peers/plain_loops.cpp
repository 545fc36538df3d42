// Loops as a user would write them with OpenMP: plain_loops NAME N prints the median seconds of a
// step.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>
#include <random>
#include <vbench/arena.hpp>
#include <vbench/backend.hpp>

namespace {

// On huge pages that their own threads touch first, as vbench's arrays are.
template <class T>
T* array_in(vbench::Arena& arena, std::size_t n) {
  arena.reserve(n * sizeof(T));
  T* const values = reinterpret_cast<T*>(arena.data());
#pragma omp parallel for schedule(static)
  for (std::size_t i = 0; i < n; ++i) {
    const double value = 0.5 + 1.5 * static_cast<double>(i * 7919 % 10007) / 10007;
    values[i] = static_cast<T>(value);
  }
  return values;
}

template <class Body>
double median_seconds(std::size_t n, Body body) {
  std::vector<double> times;
  for (double spent = 0; times.size() < 3 || spent < 0.5; spent += times.back()) {
    times.push_back(vbench::host_seconds([&] {
#pragma omp parallel for simd schedule(static)
      for (std::size_t i = 0; i < n; ++i) body(i);
    }));
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double seconds_of(const std::string& name, std::size_t n, float a) {
  std::array<vbench::Arena, 3> arenas;
  const float* const x = array_in<float>(arenas[0], n + 2);
  float* const y = array_in<float>(arenas[1], n);
  if (name == "exp") return median_seconds(n, [=](std::size_t i) { y[i] = a * std::exp(-x[i]); });
  if (name == "smooth")
    return median_seconds(n,
                          [=](std::size_t i) { y[i] = 0.25F * (x[i] + 2 * x[i + 1] + x[i + 2]); });
  if (name == "map") {
    const float* const z = array_in<float>(arenas[2], n);
    return median_seconds(n, [=](std::size_t i) { y[i] = a * x[i] * x[i] + std::sqrt(z[i]); });
  }
  auto* const idx = array_in<std::uint32_t>(arenas[2], n);
  std::iota(idx, idx + n, 0);
  std::shuffle(idx, idx + n, std::mt19937_64(1));
  return median_seconds(n, [=](std::size_t i) { y[i] = x[idx[i]]; });
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  // A scalar that the compiler cannot know.
  std::cout << seconds_of(argv[1], std::stoull(argv[2]), static_cast<float>(argc) / 2) << '\n';
}
