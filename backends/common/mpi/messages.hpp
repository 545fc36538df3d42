// Messages between ranks that go out together, as often as they are needed.
#pragma once

#include <span>

#include "mpi/distribution.hpp"

namespace vbench {

class Messages {
 public:
  void send(std::span<std::byte> bytes, unsigned to) { add(bytes, to, true); }
  void receive(std::span<std::byte> bytes, unsigned from) { add(bytes, from, false); }

  [[nodiscard]] bool empty() const { return messages_.empty(); }

  // Two ranks add their messages to each other in the same order.
  void exchange() {
    for (std::size_t i = 0; i < messages_.size(); ++i) {
      const auto& [bytes, peer, is_sent] = messages_[i];
      const int count = static_cast<int>(bytes.size());
      check_mpi(
          is_sent
              ? MPI_Isend(bytes.data(), count, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests_[i])
              : MPI_Irecv(bytes.data(), count, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests_[i]),
          "starting a message");
    }
    check_mpi(
        MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE),
        "MPI_Waitall");
  }

  // So that no earlier exchange can pass for the next.
  void poison_what_is_received() const {
    for (const Message& message : messages_) {
      if (!message.is_sent) std::ranges::fill(message.bytes, std::byte{0xff});
    }
  }

  // MPI counts in int.
  template <class Visit>
  static void in_pieces(std::span<std::byte> bytes, Visit visit) {
    constexpr std::size_t most = 1U << 30U;
    for (std::size_t at = 0; at < bytes.size(); at += most)
      visit(bytes.subspan(at, std::min(most, bytes.size() - at)));
  }

 private:
  struct Message {
    std::span<std::byte> bytes;
    int peer;
    bool is_sent;
  };

  void add(std::span<std::byte> bytes, unsigned peer, bool is_sent) {
    in_pieces(bytes, [&](std::span<std::byte> piece) {
      messages_.push_back({piece, static_cast<int>(peer), is_sent});
    });
    requests_.resize(messages_.size());
  }

  std::vector<Message> messages_;
  std::vector<MPI_Request> requests_;
};

}  // namespace vbench
