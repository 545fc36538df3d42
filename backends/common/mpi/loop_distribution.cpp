// Each rank owns the part of an array that goes with its iterations. What they read beyond that,
// the halo, comes from its owners before each step. An array that iterations reach anywhere is on
// every rank in full.
#include "mpi/messages.hpp"
#include "mpi/partition.hpp"

namespace vbench {
namespace {

Slice overlap(Slice left, Slice right) {
  const std::uint64_t first = std::max(left.first, right.first);
  return {first, std::max(first, std::min(left.end(), right.end())) - first};
}

class LoopDistribution final : public Distribution {
 public:
  explicit LoopDistribution(const Case& c)
      : case_(c),
        shapes_(c.arrays()),
        partition_(c.n, c.ranks),
        is_local_(c.transfer == "local"),
        to_all_(c.transfer == "allgather") {}

  [[nodiscard]] std::uint64_t bytes_held(const ArrayShape& shape) const override {
    return held(shape).count * shape.element_bytes;
  }

  void place(const Arrays& arrays, Engine& engine) override {
    if (is_local_ && std::ranges::any_of(shapes_, [this](const ArrayShape& shape) {
          return is_everywhere(shape);
        })) {
      throw Skipped(
          "with --transfer local each rank holds only its own part, and this loop reaches into all "
          "of them; use "
          "--transfer gather");
    }
    totals_ = arrays[case_.totals_array()];
    origins_[case_.totals_array()] = partials_.data();
    for (const ArrayShape& shape : shapes_) {
      const auto start = reinterpret_cast<std::uintptr_t>(arrays[shape.array]);
      origins_[shape.array] =
          reinterpret_cast<std::byte*>(start - held(shape).first * shape.element_bytes);
    }
    engine.assign(origins_, partition_.slice(case_.rank));
    for (const ArrayShape& shape : shapes_) {
      if (is_everywhere(shape)) continue;
      for (unsigned peer = 0; peer < case_.ranks; ++peer) {
        if (peer != case_.rank) plan_messages(shape, peer);
      }
    }
    for (const Access& access : case_.loop->accesses) {
      if (access.written != 0 && is_everywhere(shapes_[access.array])) plan_scattered_write(access);
    }
  }

  View view(Array array) override {
    if (array == case_.totals_array()) return view_of_totals(case_, totals_);
    const ArrayShape& shape = shapes_.at(static_cast<std::size_t>(array));
    const Slice shown = shows_whole(shape) ? Slice{0, shape.length}
                        : is_local_        ? owned(shape, case_.rank)
                                           : Slice{};
    return {bytes_of(shape, shown).data(), shown.first, shown.count};
  }

  void prime() override {
    if (!is_local_) scatter();
    exchange_halos();
  }

  // The first rank's halos are its inputs too, where it holds them whole.
  void reset() override {
    if (is_local_ || case_.rank != 0) halos_.poison_what_is_received();
  }

  void scatter() override {
    inputs_.exchange();
    for (const ArrayShape& shape : shapes_) {
      if (shape.is_read() && is_everywhere(shape)) broadcast(shape);
    }
  }

  [[nodiscard]] bool has_halos() const override { return !halos_.empty(); }
  void exchange_halos() override {
    if (has_halos()) halos_.exchange();
  }

  void collect() override {
    for (ScatteredWrite& write : scattered_) {
      if (case_.rank != 0) move_values(write, partition_.slice(case_.rank), true);
    }
    outputs_.exchange();
    for (ScatteredWrite& write : scattered_) {
      if (case_.rank == 0) move_values(write, iterations_of_others(), false);
    }
    for (const ArrayShape& shape : shapes_) {
      if (to_all_ && shape.is_written() && is_everywhere(shape)) broadcast(shape);
    }
    reduce_totals(case_, partials_.data(), totals_);
  }

 private:
  // Its values travel in the order of the iterations, and the first rank puts them in their places.
  struct ScatteredWrite {
    Access access;
    std::vector<std::byte> values;
  };

  [[nodiscard]] bool is_everywhere(const ArrayShape& shape) const {
    return shape.stride == 0 && case_.ranks > 1;
  }
  [[nodiscard]] bool shows_whole(const ArrayShape& shape) const {
    return !is_local_ && (case_.rank == 0 || (to_all_ && shape.is_written()));
  }
  [[nodiscard]] Slice owned(const ArrayShape& shape, unsigned rank) const {
    return shape.part_of(partition_.slice(rank));
  }
  [[nodiscard]] Slice needed(const ArrayShape& shape, unsigned rank) const {
    const Slice own = owned(shape, rank);
    return own.count == 0
               ? own
               : Slice{own.first, shape.reach_of(partition_.slice(rank).end()) - own.first};
  }
  [[nodiscard]] Slice held(const ArrayShape& shape) const {
    return shows_whole(shape) || is_everywhere(shape) ? Slice{0, shape.length}
                                                      : needed(shape, case_.rank);
  }
  [[nodiscard]] Slice iterations_of_others() const {
    return {partition_.slice(0).count, case_.n - partition_.slice(0).count};
  }
  [[nodiscard]] std::span<std::byte> bytes_of(const ArrayShape& shape, Slice part) const {
    return {origins_[shape.array] + part.first * shape.element_bytes,
            part.count * shape.element_bytes};
  }

  void plan_messages(const ArrayShape& shape, unsigned peer) {
    const unsigned rank = case_.rank;
    const auto mine = bytes_of(shape, owned(shape, rank));
    const auto theirs = bytes_of(shape, owned(shape, peer));
    halos_.send(bytes_of(shape, overlap(owned(shape, rank), needed(shape, peer))), peer);
    halos_.receive(bytes_of(shape, overlap(needed(shape, rank), owned(shape, peer))), peer);
    if (is_local_) return;
    if (shape.is_read() && rank == 0) inputs_.send(theirs, peer);
    if (shape.is_read() && peer == 0) inputs_.receive(mine, peer);
    if (shape.is_written() && (to_all_ || peer == 0)) outputs_.send(mine, peer);
    if (shape.is_written() && (to_all_ || rank == 0)) outputs_.receive(theirs, peer);
  }

  void plan_scattered_write(const Access& access) {
    const std::size_t size = info(case_.type).size;
    const Slice carried = case_.rank == 0 ? iterations_of_others() : partition_.slice(case_.rank);
    scattered_.push_back({access, std::vector<std::byte>(carried.count * size)});
    const std::span values(scattered_.back().values);
    if (case_.rank != 0) return outputs_.send(values, 0);
    for (unsigned peer = 1; peer < case_.ranks; ++peer) {
      const Slice theirs = partition_.slice(peer);
      outputs_.receive(values.subspan((theirs.first - carried.first) * size, theirs.count * size),
                       peer);
    }
  }

  void move_values(ScatteredWrite& write, Slice iterations, bool out_of_array) const {
    const Access& access = write.access;
    const auto* const indices =
        reinterpret_cast<const LoopIndex*>(origins_[static_cast<Array>(access.index_array)]);
    with_type(case_.type, [&]<class T>() {
      T* const array =
          reinterpret_cast<T*>(origins_[static_cast<Array>(access.array)]) + access.offset;
      T* value = reinterpret_cast<T*>(write.values.data());
      for (std::uint64_t i = iterations.first; i < iterations.end(); ++i, ++value) {
        T& element = array[access.indirect != 0 ? indices[i] : access.stride * i];
        out_of_array ? * value = element : element = *value;
      }
    });
  }

  void broadcast(const ArrayShape& shape) const {
    Messages::in_pieces(bytes_of(shape, {0, shape.length}), [](std::span<std::byte> piece) {
      check_mpi(
          MPI_Bcast(piece.data(), static_cast<int>(piece.size()), MPI_BYTE, 0, MPI_COMM_WORLD),
          "MPI_Bcast");
    });
  }

  Case case_;
  std::vector<ArrayShape> shapes_;
  Partition partition_;
  bool is_local_, to_all_;
  Arrays origins_;  // where position 0 of each would be
  std::byte* totals_ = nullptr;
  alignas(double) std::array<std::byte, max_loop_totals * sizeof(double)> partials_{};
  Messages inputs_, halos_, outputs_;
  std::vector<ScatteredWrite> scattered_;
};

}  // namespace

std::unique_ptr<Distribution> distribute_loop(const Case& c) {
  return std::make_unique<LoopDistribution>(c);
}

}  // namespace vbench
