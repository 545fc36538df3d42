// A user's loop is compiled by NVRTC, and launched through the driver.
#include <cuda.h>

#include <map>

#include "cuda/launch.hpp"
#include "cuda/runtime.hpp"
#include "loops/module.hpp"
#include "nvidia/library.hpp"

namespace vbench {

namespace embedded {
extern const std::string_view cuda_loop;
}

namespace {

Recipe recipe_for(const Case& c, unsigned architecture) {
  return {"",
          embedded::cuda_loop,
          "nvrtc",
          "VBENCH_NVRTC",
          "-std=c++20 -cubin -arch=sm_" + std::to_string(architecture) +
              (has_fast_math(c) ? " --use_fast_math" : ""),
          "install the CUDA toolkit's NVRTC, or load its module",
          ".cu",
          ".cubin"};
}

const DriverLibrary& driver() {
  static const DriverLibrary library("libcuda.so.1");
  return library;
}

// The driver's codes are the runtime's.
void check_driver(int code, const char* call) { check_cuda(static_cast<cudaError_t>(code), call); }

CUmodule module_at(const std::string& path) {
  static std::map<std::string, CUmodule> loaded;  // a worker keeps to one device
  CUmodule& module = loaded[path];
  if (module == nullptr)
    check_driver(driver().call("cuModuleLoad", &module, path.c_str()), "loading the loop");
  return module;
}

// In the order of kernel_number().
constexpr std::array kernel_suffixes{"_flat", "_packed1", "_packed2", "_strided", "_packed4"};

unsigned kernel_number(const Shape& shape) {
  return shape.indexing == Indexing::flat      ? 0
         : shape.indexing == Indexing::strided ? 3
                                               : shape.packs;
}

}  // namespace

void build_cuda_loop(const Case& c) {
  for (const unsigned architecture : built_architectures())
    build_module(c, recipe_for(c, architecture));
}

LoopLauncher load_cuda_loop(const Case& c, const Device& device) {
  const CUmodule module =
      is_shipped(c) ? nullptr : module_at(build_module(c, recipe_for(c, architecture_of(device))));
  std::array<CUfunction, kernel_suffixes.size()> kernels{};
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const std::string name = c.loop->symbol + kernel_suffixes.at(i);
    if (is_shipped(c)) {
      VBENCH_CUDA(cudaGetFuncBySymbol(&kernels.at(i), shipped_kernel(name)));
    } else {
      check_driver(driver().call("cuModuleGetFunction", &kernels.at(i), module, name.c_str()),
                   "finding the loop's kernel");
    }
  }
  const auto launch = driver().function<decltype(cuLaunchKernel)>("cuLaunchKernel");
  return [=, data = data_of(c, {})](const Arrays& arrays, LoopRange range, const Shape& shape,
                                    cudaStream_t stream) mutable {
    std::copy_n(arrays.starts.begin(), max_loop_arrays, data.arrays);
    std::array<void*, 2> arguments{&data, &range};
    return static_cast<cudaError_t>(launch(kernels.at(kernel_number(shape)), shape.grid_x,
                                           shape.grid_y, 1, shape.block_x, shape.block_y, 1,
                                           shape.shared_bytes, stream, arguments.data(), nullptr));
  };
}

}  // namespace vbench
