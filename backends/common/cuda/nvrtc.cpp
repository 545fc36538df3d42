// NVRTC as a program that is called as nvcc is: nvrtc SOURCE -o CUBIN OPTION..., or nvrtc
// --version. The library is large and may be absent, so no backend loads it itself.
#include <dlfcn.h>

#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

#include "nvidia/library.hpp"

namespace {
using vbench::DriverLibrary;

std::string output_of(const DriverLibrary& nvrtc, void* program, const std::string& getter) {
  std::size_t size = 0;
  nvrtc.call((getter + "Size").c_str(), program, &size);
  std::string output(size, '\0');
  nvrtc.call(getter.c_str(), program, output.data());
  return output;
}

std::pair<int, int> version_of(const DriverLibrary& nvrtc) {
  std::pair<int, int> version;
  nvrtc.call("nvrtcVersion", &version.first, &version.second);
  return version;
}

int compile(const DriverLibrary& nvrtc, const std::vector<std::string>& words) {
  std::ifstream in(words[1]);
  const std::string source(std::istreambuf_iterator<char>(in), {});
  std::vector<const char*> options{"-default-device"};
  // NVRTC's own cache can answer a strict build with an earlier fast one (seen in CUDA 13.0).
  if (version_of(nvrtc) >= std::pair(12, 9)) options.push_back("--no-cache");
  for (std::size_t i = 4; i < words.size(); ++i) {
    if (words[i] != "-cubin") options.push_back(words[i].c_str());
  }
  void* program = nullptr;
  if (nvrtc.call("nvrtcCreateProgram", &program, source.c_str(), "loop.cu", 0, nullptr, nullptr) !=
          0 ||
      nvrtc.call("nvrtcCompileProgram", program, static_cast<int>(options.size()),
                 options.data()) != 0) {
    std::cerr << output_of(nvrtc, program, "nvrtcGetProgramLog").c_str() << '\n';
    return 1;
  }
  std::ofstream out(words[3], std::ios::binary);
  return out << output_of(nvrtc, program, "nvrtcGetCUBIN") << std::flush ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  const DriverLibrary nvrtc(VBENCH_NVRTC_LIBRARY);
  if (!nvrtc.loaded()) {
    std::cerr << dlerror() << '\n';
    return 1;
  }
  if (argc >= 4) return compile(nvrtc, {argv, argv + argc});
  const auto [major, minor] = version_of(nvrtc);
  std::cout << "NVRTC " << major << '.' << minor << '\n';
}
