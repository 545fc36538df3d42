// Stands in for the CUDA runtime and the kernels, on host memory. It rejects what the real one
// documents as invalid, and logs each call to the file in FAKE_LOG.
#include <chrono>
#include <cstring>
#include <fstream>
#include <map>
#include <string>

#include "cuda/launch.hpp"
#include "settings.hpp"

struct CUevent_st {
  std::chrono::steady_clock::time_point at;
};
struct CUstream_st {};

namespace {

std::map<void*, std::size_t> allocations;

cudaError_t logged(const std::string& call) {
  static std::ofstream log(
      std::getenv("FAKE_LOG") != nullptr ? std::getenv("FAKE_LOG") : "/dev/null", std::ios::app);
  log << call << std::endl;
  const char* failing = std::getenv("FAKE_FAIL");
  return failing != nullptr && call.starts_with(failing)
             ? static_cast<cudaError_t>(fake("FAKE_ERROR", cudaErrorUnknown))
             : cudaSuccess;
}

cudaError_t allocate(const std::string& call, void** memory, std::size_t bytes) {
  if (const cudaError_t error = logged(call + " " + std::to_string(bytes)); error != cudaSuccess)
    return error;
  *memory = std::calloc(bytes, 1);
  allocations[*memory] = bytes;
  return cudaSuccess;
}

bool is_allocated(const void* memory, std::size_t bytes) {
  auto after = allocations.upper_bound(const_cast<void*>(memory));
  if (after == allocations.begin()) return false;
  --after;
  return static_cast<const char*>(memory) + bytes <=
         static_cast<const char*>(after->first) + after->second;
}

cudaError_t prefetch(const std::string& call, const void* memory, std::size_t bytes, int device) {
  if (fake("FAKE_CONCURRENT", 1) == 0) return cudaErrorInvalidDevice;
  if (!is_allocated(memory, bytes)) return cudaErrorInvalidValue;
  return logged(call +
                (device == cudaCpuDeviceId ? " host " : " gpu" + std::to_string(device) + " ") +
                std::to_string(bytes));
}

}  // namespace

// NOLINTBEGIN(readability-named-parameter): these follow the real prototypes.
const char* cudaGetErrorString(cudaError_t) { return "a fake error"; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaSetDevice(int device) { return logged("set-device " + std::to_string(device)); }
cudaError_t cudaMalloc(void** memory, size_t bytes) { return allocate("malloc", memory, bytes); }
cudaError_t cudaMallocManaged(void** memory, size_t bytes, unsigned) {
  return allocate("managed", memory, bytes);
}
cudaError_t cudaHostRegister(void*, size_t, unsigned) { return logged("register"); }
cudaError_t cudaHostUnregister(void*) { return logged("unregister"); }
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned) { return cudaSuccess; }
cudaError_t cudaEventSynchronize(cudaEvent_t) { return logged("synchronize"); }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = static_cast<int>(fake("FAKE_GPUS", 1));
  return logged("count");
}

cudaError_t cudaFree(void* memory) {
  allocations.erase(memory);
  std::free(memory);
  return logged("free");
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *free = *total = static_cast<std::size_t>(fake("FAKE_FREE_BYTES", 1 << 30));
  for (const auto& [memory, bytes] : allocations) *free -= std::min(*free, bytes);
  return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned) {
  *device = host;
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t) {
  if (!is_allocated(memory, bytes)) return cudaErrorInvalidValue;
  std::memset(memory, value, bytes);
  return logged("memset");
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t) {
  const bool up = kind == cudaMemcpyHostToDevice;
  if (!is_allocated(up ? to : from, bytes)) return cudaErrorInvalidValue;
  std::memcpy(to, from, bytes);
  return logged((up ? "copy-up " : "copy-down ") + std::to_string(bytes));
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, cudaMemLocation location,
                                 unsigned flags, cudaStream_t) {
  if (flags != 0) return cudaErrorInvalidValue;
  return prefetch("prefetch", memory, bytes,
                  location.type == cudaMemLocationTypeHost ? cudaCpuDeviceId : location.id);
}
#else
cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, int device, cudaStream_t) {
  return prefetch("prefetch", memory, bytes, device);
}
#endif

cudaError_t prefetch_of_cuda_12(const void* memory, size_t bytes, int device, cudaStream_t) {
  return prefetch("prefetch-12", memory, bytes, device);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  *stream = new CUstream_st;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
  event->at = std::chrono::steady_clock::now();
  return cudaSuccess;
}

// Each timed region takes a millisecond more, so that nothing is batched and logs are short.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  *milliseconds = 1 + std::chrono::duration<float, std::milli>(stop->at - start->at).count();
  return cudaSuccess;
}
// NOLINTEND(readability-named-parameter)

// Computes only the elements that the shape's threads would reach.
cudaError_t vbench::launch_kernel(const Launch& launch, const Shape& shape,
                                  cudaStream_t /*stream*/) {
  const std::uint64_t threads =
      std::uint64_t{shape.grid_x} * shape.grid_y * shape.block_x * shape.block_y;
  if (threads == 0 || shape.shared_bytes > 48 * 1024 || shape.block_x * shape.block_y > 1024 ||
      shape.grid_y > fake("FAKE_MAX_GRID_Y", 65535))
    return cudaErrorInvalidConfiguration;
  with_kernel(launch.op, launch.type, [&]<Op op, class T>() {
    const bool loops =
        shape.indexing == Indexing::strided || (shape.indexing == Indexing::packed && reduces<op>);
    const std::uint64_t each = shape.indexing == Indexing::packed
                                   ? std::uint64_t{shape.packs} * pack_bytes / sizeof(T)
                                   : 1;
    const T* a = static_cast<const T*>(launch.a);
    const T* b = reads_b<op> ? static_cast<const T*>(launch.b) : a;
    T* out = static_cast<T*>(launch.out);
    for (std::uint64_t i = 0; i < (loops ? launch.n : std::min(launch.n, threads * each)); ++i) {
      const T value = evaluate<op>(a[i], b[i], constant_of<T>(op), launch.intensity);
      out[reduces<op> ? 0 : i] = reduces<op> ? *out + value : value;
    }
    if constexpr (reduces<op>) *static_cast<T*>(launch.next_out) = 0;
  });
  return logged("launch");
}
