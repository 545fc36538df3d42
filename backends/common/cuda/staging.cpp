#include "cuda/staging.hpp"

#include <bit>
#include <future>
#include <utility>

namespace vbench {

// Threads take turns in the driver, so small pieces cost more than they gain by staying in cache.
std::vector<Staging::Plan> Staging::plans_for(const Case& c) {
  constexpr std::uint64_t most_threads = 16;
  constexpr std::uint64_t smallest_piece = 512U << 10U;
  const std::uint64_t bytes = std::max(c.input_bytes(), c.output_bytes());
  const auto threads = static_cast<unsigned>(std::clamp<std::uint64_t>(
      std::min(bytes / (2 * smallest_piece), c.services->thread_cpus(nullptr, 0)), 1,
      most_threads));
  const std::uint64_t piece = std::clamp<std::uint64_t>(std::bit_floor(bytes / threads / 4),
                                                        smallest_piece, 8 * smallest_piece);
  if (threads == 1) return {{1, piece}};
  const unsigned fewer = threads * 3 / 4;
  return {{threads, piece}, {fewer, piece}, {threads, piece / 2}, {fewer, piece / 2}};
}

Staging::Staging(const Case& c, const Device& device)
    : device_(static_cast<int>(c.device)), plan_(plans_for(c).front()), lanes_(plan_.threads) {
  buffers_.reserve(bytes_for(plan_), *c.services, device, true);
}

const Transfer* Staging::next_piece() {
  const std::size_t number = taken_++;
  return number < pieces_.size() ? &pieces_[number] : nullptr;
}

void Staging::upload_pieces(unsigned lane) {
  const auto& [stream, travelled] = lanes_[lane];
  for (unsigned which = 0; const Transfer* piece = next_piece(); which ^= 1U) {
    VBENCH_CUDA(cudaEventSynchronize(travelled.at(which).get()));
    std::memcpy(buffer(lane, which), piece->host, piece->bytes);
    VBENCH_CUDA(cudaMemcpyAsync(piece->device, buffer(lane, which), piece->bytes,
                                cudaMemcpyHostToDevice, stream.get()));
    VBENCH_CUDA(cudaEventRecord(travelled.at(which).get(), stream.get()));
  }
  for (const Event& event : travelled) VBENCH_CUDA(cudaEventSynchronize(event.get()));
}

void Staging::download_pieces(unsigned lane) {
  const Lane& own = lanes_[lane];
  const auto send_for_next = [&](unsigned which) {
    const Transfer* piece = next_piece();
    if (piece == nullptr) return piece;
    VBENCH_CUDA(cudaMemcpyAsync(buffer(lane, which), piece->device, piece->bytes,
                                cudaMemcpyDeviceToHost, own.stream.get()));
    VBENCH_CUDA(cudaEventRecord(own.travelled.at(which).get(), own.stream.get()));
    return piece;
  };
  const Transfer* arriving = send_for_next(0);
  for (unsigned which = 0; arriving != nullptr; which ^= 1U) {
    const Transfer* piece = std::exchange(arriving, send_for_next(which ^ 1U));
    VBENCH_CUDA(cudaEventSynchronize(own.travelled.at(which).get()));
    std::memcpy(piece->host, buffer(lane, which), piece->bytes);
  }
}

void Staging::copy(std::span<const Transfer> transfers, cudaMemcpyKind direction) {
  pieces_.clear();
  taken_ = 0;
  for (const auto& [host, device, bytes] : transfers) {
    for (std::uint64_t at = 0; at < bytes; at += plan_.piece_bytes)
      pieces_.push_back({host + at, device + at, std::min(plan_.piece_bytes, bytes - at)});
  }
  const auto work = [this, direction](unsigned lane) {
    if (lane > 0) VBENCH_CUDA(cudaSetDevice(device_));
    direction == cudaMemcpyHostToDevice ? upload_pieces(lane) : download_pieces(lane);
  };
  std::vector<std::future<void>> others;
  for (unsigned lane = 1; lane < std::min<std::size_t>(plan_.threads, pieces_.size()); ++lane)
    others.push_back(std::async(std::launch::async, work, lane));
  work(0);
  for (auto& other : others) other.get();
}

void Staging::observe(Notes& details) const {
  buffers_.observe(details);
  details.set("staging_threads", plan_.threads);
  details.set("piece_bytes", plan_.piece_bytes);
}

}  // namespace vbench
