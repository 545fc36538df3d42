// Stands in for the CUDA runtime and the kernels, on host memory. It logs each call to the file in
// FAKE_LOG. It rejects what the real one documents as invalid, and also what would spoil a
// measurement: a race between streams, work that outlasts its clock, and, unless FAKE_FAULTS is
// set, a kernel on managed pages that lie on the host.
#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "cpu/loop_kernels.hpp"
#include "cuda/launch.hpp"
#include "loops/module.hpp"
#include "managed.hpp"
#include "settings.hpp"
#include "streams.hpp"

namespace {
using doubles::Access;
namespace managed = doubles::managed;

const char* complaint = "a fake error";

cudaError_t complain(const char* text) {
  complaint = text;
  return cudaErrorUnknown;
}

std::map<void*, std::size_t> allocations;

// Staging calls from several threads.
std::recursive_mutex one_at_a_time;

cudaError_t logged(const std::string& call) {
  const std::scoped_lock lock(one_at_a_time);
  static std::ofstream log(
      std::getenv("FAKE_LOG") != nullptr ? std::getenv("FAKE_LOG") : "/dev/null", std::ios::app);
  log << call << std::endl;
  const char* failing = std::getenv("FAKE_FAIL");
  return failing != nullptr && call.starts_with(failing)
             ? static_cast<cudaError_t>(fake("FAKE_ERROR", cudaErrorUnknown))
             : cudaSuccess;
}

cudaError_t enqueue(const std::string& call, cudaStream_t stream,
                    const std::vector<Access>& accesses) {
  const std::scoped_lock lock(one_at_a_time);
  if (stream->capture != nullptr) return complain("only kernels are captured");
  return doubles::enqueue(*stream, accesses) ? logged(call)
                                             : complain("it races with another stream");
}

cudaError_t allocate(const std::string& call, void** memory, std::size_t bytes) {
  if (const cudaError_t error = logged(call + " " + std::to_string(bytes)); error != cudaSuccess)
    return error;
  *memory = call == "managed" ? managed::allocate(bytes) : std::calloc(bytes, 1);
  if (*memory == nullptr) return cudaErrorMemoryAllocation;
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

cudaError_t prefetch(const std::string& call, const void* memory, std::size_t bytes, int device,
                     cudaStream_t stream) {
  if (fake("FAKE_CONCURRENT", 1) == 0) return cudaErrorInvalidDevice;
  if (!is_allocated(memory, bytes)) return cudaErrorInvalidValue;
  const bool to_gpu = device != cudaCpuDeviceId;
  managed::migrate(memory, bytes, to_gpu);
  return enqueue(
      call + (to_gpu ? " gpu" + std::to_string(device) + " " : " host ") + std::to_string(bytes),
      stream, {{memory, bytes, true}});
}

std::vector<Access> accesses_of(const vbench::Launch& launch) {
  const vbench::OpInfo& op = info(launch.op);
  const std::size_t size = info(launch.type).size;
  std::vector<Access> accesses{{launch.a, launch.n * size, false},
                               {launch.out, op.reduces ? size : launch.n * size, true}};
  if (op.reads_b) accesses.push_back({launch.b, launch.n * size, false});
  if (op.reduces) accesses.push_back({launch.next_out, size, true});
  return accesses;
}

// Brings the pages that lie on the host to the GPU. False if there were none.
bool fault_in(const std::vector<Access>& accesses) {
  bool faulted = false;
  for (const Access& access : accesses) {
    if (!managed::lies_on_host(access.first, access.bytes)) continue;
    managed::migrate(access.first, access.bytes, true);
    faulted = true;
  }
  return faulted;
}

std::uint64_t threads_of(const vbench::Shape& shape) {
  return std::uint64_t{shape.grid_x} * shape.grid_y * shape.block_x * shape.block_y;
}

cudaError_t admit(const vbench::Shape& shape, const std::vector<Access>& accesses) {
  if (threads_of(shape) == 0 || shape.shared_bytes > 48 * 1024 ||
      shape.block_x * shape.block_y > 1024 || shape.grid_y > fake("FAKE_MAX_GRID_Y", 65535))
    return cudaErrorInvalidConfiguration;
  if (!fault_in(accesses)) return cudaSuccess;
  if (fake("FAKE_FAULTS", 0) == 0) return complain("the kernel faults on pages of the host");
  logged("fault");
  return cudaSuccess;
}

// How many of n elements the shape's threads get to.
std::uint64_t reached(const vbench::Shape& shape, std::uint64_t n, std::size_t element_bytes,
                      bool reduces) {
  using vbench::Indexing;
  if (shape.indexing == Indexing::strided || (shape.indexing == Indexing::packed && reduces))
    return n;
  const std::uint64_t each = shape.indexing == Indexing::packed
                                 ? std::uint64_t{shape.packs} * vbench::pack_bytes / element_bytes
                                 : 1;
  return std::min(n, threads_of(shape) * each);
}

}  // namespace

// NOLINTBEGIN(readability-named-parameter): these follow the real prototypes.
const char* cudaGetErrorString(cudaError_t) { return complaint; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaSetDevice(int device) { return logged("set-device " + std::to_string(device)); }
cudaError_t cudaMalloc(void** memory, size_t bytes) { return allocate("malloc", memory, bytes); }
cudaError_t cudaMallocManaged(void** memory, size_t bytes, unsigned) {
  return allocate("managed", memory, bytes);
}
cudaError_t cudaHostRegister(void*, size_t, unsigned) {
  std::this_thread::sleep_for(std::chrono::milliseconds(fake("FAKE_PINNING_MS", 0)));
  return logged("register");
}
cudaError_t cudaHostUnregister(void*) { return logged("unregister"); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  static long long calls = 0;
  if (++calls != fake("FAKE_LOST_WAIT", 0)) doubles::wait(*stream, *event);
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  const std::scoped_lock lock(one_at_a_time);
  doubles::synchronize(*event);
  return logged("synchronize");
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = static_cast<int>(fake("FAKE_GPUS", 1));
  return logged("count");
}

cudaError_t cudaFree(void* memory) {
  allocations.erase(memory);
  if (!managed::release(memory)) std::free(memory);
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

cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t stream) {
  if (!is_allocated(memory, bytes)) return cudaErrorInvalidValue;
  std::memset(memory, value, bytes);
  return enqueue("memset", stream, {{memory, bytes, true}});
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  const bool up = kind == cudaMemcpyHostToDevice;
  if (!is_allocated(up ? to : from, bytes)) return cudaErrorInvalidValue;
  std::memcpy(to, from, bytes);
  std::this_thread::sleep_for(std::chrono::milliseconds(fake("FAKE_COPY_MS", 0)));
  const std::scoped_lock lock(one_at_a_time);
  setenv("FAKE_LINK_IS_BUSY", "1", 0);
  return enqueue((up ? "copy-up " : "copy-down ") + std::to_string(bytes), stream,
                 {{from, bytes, false}, {to, bytes, true}});
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
  if (flags != 0) return cudaErrorInvalidValue;
  return prefetch("prefetch", memory, bytes,
                  location.type == cudaMemLocationTypeHost ? cudaCpuDeviceId : location.id, stream);
}
#else
cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, int device,
                                 cudaStream_t stream) {
  return prefetch("prefetch", memory, bytes, device, stream);
}
#endif

cudaError_t prefetch_of_cuda_12(const void* memory, size_t bytes, int device, cudaStream_t stream) {
  return prefetch("prefetch-12", memory, bytes, device, stream);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  static int streams = 0;
  *stream = new CUstream_st{++streams, {}};
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
  stream->capture = new CUgraph_st;
  return logged("capture");
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  *graph = std::exchange(stream->capture, nullptr);
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long) {
  *executable = new CUgraphExec_st{*graph};
  return cudaSuccess;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t, cudaStream_t) { return cudaSuccess; }

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
  for (const auto& launch : graph->launches) {
    if (const int error = launch(stream); error != 0) return static_cast<cudaError_t>(error);
  }
  return logged("replay " + std::to_string(graph->launches.size()));
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) {
  delete graph;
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

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  doubles::record(*event, *stream);
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  if (!doubles::all_ended()) return complain("work goes on after the clock has stopped");
  *milliseconds = std::chrono::duration<float, std::milli>(stop->at - start->at).count();
  return cudaSuccess;
}
// NOLINTEND(readability-named-parameter)

// Computes only the elements that the shape's threads would reach.
cudaError_t vbench::launch_kernel(const Launch& launch, const Shape& shape, cudaStream_t stream) {
  if (doubles::captured(*stream, [=](cudaStream_t on) { return launch_kernel(launch, shape, on); }))
    return cudaSuccess;
  const auto accesses = accesses_of(launch);
  if (const cudaError_t error = admit(shape, accesses); error != cudaSuccess) return error;
  with_known_kernel(launch.op, launch.type, [&]<Op op, class T>() {
    const T* a = static_cast<const T*>(managed::as_gpu_sees(launch.a));
    const T* b = reads_b<op> ? static_cast<const T*>(managed::as_gpu_sees(launch.b)) : a;
    T* out = static_cast<T*>(managed::as_gpu_sees(launch.out));
    for (std::uint64_t i = 0, end = reached(shape, launch.n, sizeof(T), reduces<op>); i < end;
         ++i) {
      const T value = evaluate<op>(a[i], b[i], constant_of<T>(op), launch.intensity);
      out[reduces<op> ? 0 : i] = reduces<op> ? ReductionOf<op, T>::combine(*out, value) : value;
    }
    if constexpr (reduces<op>) *static_cast<T*>(launch.next_out) = ReductionOf<op, T>::identity;
  });
  return enqueue("launch", stream, accesses);
}

void vbench::build_cuda_loop(const Case& /*c*/) {}

// Runs the loop's textbook form for the host, on the iterations that the shape's threads would
// reach.
vbench::LoopLauncher vbench::load_cuda_loop(const Case& c, const Device& /*device*/) {
  const TextbookLoops loops = textbook_of_loop(c);
  const auto launch = [=](const Arrays& arrays, LoopRange range, const Shape& shape,
                          cudaStream_t stream) {
    const Slice iterations{range.first, range.end - range.first};
    std::vector<doubles::Access> accesses;
    Arrays seen;
    for (const ArrayShape& array : c.arrays()) {
      const std::uint64_t first = array.stride * range.first;
      accesses.push_back({arrays[array.array] + first * array.element_bytes,
                          (array.reach_of(range.end) - first) * array.element_bytes,
                          array.is_written()});
      seen[array.array] = static_cast<std::byte*>(managed::as_gpu_sees(arrays[array.array]));
    }
    if (c.reduces()) accesses.push_back({range.totals, c.totals_bytes(), true});
    if (const cudaError_t error = admit(shape, accesses); error != cudaSuccess) return error;
    const element::AnyData data = data_of(c, seen);
    with_type(c.type, [&]<class T>() {
      std::array<T, max_loop_totals> partials{};
      loops.step({.out = &partials,
                  .n = reached(shape, iterations.count, sizeof(T), c.reduces()),
                  .data = &data,
                  .first = range.first},
                 1);
      for (std::size_t slot = 0; slot < c.combiners().size(); ++slot) {
        with_reduction<T>(c.combiners()[slot], [&](auto reduction) {
          T& total = static_cast<T*>(range.totals)[slot];
          total = reduction.combine(total, partials.at(slot));
          static_cast<T*>(range.next_totals)[slot] = reduction.identity;
        });
      }
    });
    return enqueue("launch", stream, accesses);
  };
  return [=](const Arrays& arrays, LoopRange range, const Shape& shape, cudaStream_t stream) {
    const auto later = [=](cudaStream_t on) { return launch(arrays, range, shape, on); };
    return doubles::captured(*stream, later) ? cudaSuccess : later(stream);
  };
}
