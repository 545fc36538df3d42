// What streams and events promise about order. The double does its work at once, so only this
// record can show that a real GPU might have done it in another order.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

namespace doubles {

// For each stream, how many of its operations are known to have ended.
using Progress = std::map<int, std::uint64_t>;

struct Access {
  const void* first;
  std::size_t bytes;
  bool writes;
};

}  // namespace doubles

struct CUstream_st;

struct CUgraph_st {
  std::vector<std::function<int(CUstream_st*)>> launches;
};

struct CUgraphExec_st : CUgraph_st {};

struct CUstream_st {
  int id = 0;
  doubles::Progress before_next;
  CUgraph_st* capture = nullptr;
};

struct CUevent_st {
  std::chrono::steady_clock::time_point at;
  doubles::Progress before;
};

namespace doubles {

// False if an operation on another stream uses the same memory, and may not have ended.
bool enqueue(CUstream_st& stream, const std::vector<Access>& accesses);
// True if the stream is being captured; the launch then waits in its graph.
inline bool captured(CUstream_st& stream, const std::function<int(CUstream_st*)>& launch) {
  if (stream.capture != nullptr) stream.capture->launches.push_back(launch);
  return stream.capture != nullptr;
}
void record(CUevent_st& event, CUstream_st& stream);
void wait(CUstream_st& stream, const CUevent_st& event);
void synchronize(const CUevent_st& event);
// Whether the host has waited for everything.
bool all_ended();

}  // namespace doubles
