// A built-in op's arrays are all cut alike, so they travel by collectives.
#include "mpi/distribution.hpp"
#include "mpi/partition.hpp"

namespace vbench {
namespace {

class OpDistribution final : public Distribution {
 public:
  explicit OpDistribution(const Case& c)
      : case_(c), op_(info(c.op)), partition_(c.n, c.ranks), slice_(partition_.slice(c.rank)) {}
  OpDistribution(const OpDistribution&) = delete;
  OpDistribution& operator=(const OpDistribution&) = delete;
  ~OpDistribution() override {
    if (granule_ != MPI_DATATYPE_NULL) MPI_Type_free(&granule_);
  }

  [[nodiscard]] std::uint64_t bytes_held(const ArrayShape& shape) const override {
    return shape.element_bytes *
           partition_.padded(holds_whole(shape.array) ? case_.n : slice_.count);
  }

  void place(const Arrays& arrays, Engine& engine) override {
    arrays_ = arrays;
    for (unsigned rank = 0; rank < case_.ranks; ++rank) {
      counts_.push_back(partition_.granules(partition_.slice(rank).count));
      displacements_.push_back(partition_.granules(partition_.slice(rank).first));
    }
    check_mpi(MPI_Type_contiguous(static_cast<int>(partition_.granule()),
                                  mpi_type(case_.type, Combiner::none), &granule_),
              "MPI_Type_contiguous");
    check_mpi(MPI_Type_commit(&granule_), "MPI_Type_commit");
    Arrays own;
    own[Array::c] = reinterpret_cast<std::byte*>(&partial_result_);
    for (const ArrayShape& shape : case_.arrays()) own[shape.array] = own_part(shape.array);
    engine.assign(own, {0, slice_.count});
    // vbench cannot see these slices. Ordinary numbers, since tune() runs on them before any
    // scatter.
    if (case_.transfer == "local" || case_.rank == 0 || case_.starts_cold()) return;
    for (const ArrayShape& shape : case_.arrays())
      std::memset(own[shape.array], shape.is_read() ? 0x3f : 0xff,
                  slice_.count * shape.element_bytes);
  }

  View view(Array array) override {
    if (array == Array::c && op_.reduces) return view_of_totals(case_, arrays_[array]);
    if (holds_whole(array)) return {arrays_[array], 0, case_.n};
    return case_.transfer == "local" ? View{arrays_[array], slice_.first, slice_.count} : View{};
  }

  void scatter() override {
    for (const Array input : inputs_of(case_.op)) {
      check_mpi(MPI_Scatterv(arrays_[input], counts_.data(), displacements_.data(), granule_,
                             case_.rank == 0 ? MPI_IN_PLACE : own_part(input), counts_[case_.rank],
                             granule_, 0, MPI_COMM_WORLD),
                "MPI_Scatterv");
    }
  }

  void collect() override {
    std::byte* const whole = arrays_[op_.output];
    if (op_.reduces) {
      reduce_totals(case_, &partial_result_, whole);
    } else if (case_.transfer == "allgather") {
      check_mpi(MPI_Allgatherv(MPI_IN_PLACE, 0, granule_, whole, counts_.data(),
                               displacements_.data(), granule_, MPI_COMM_WORLD),
                "MPI_Allgatherv");
    } else {
      check_mpi(MPI_Gatherv(case_.rank == 0 ? MPI_IN_PLACE : own_part(op_.output),
                            counts_[case_.rank], granule_, whole, counts_.data(),
                            displacements_.data(), granule_, 0, MPI_COMM_WORLD),
                "MPI_Gatherv");
    }
  }

 private:
  // Whether this rank holds all of an array, and not just its slice.
  [[nodiscard]] bool holds_whole(Array array) const {
    if (case_.transfer == "local") return false;
    return case_.rank == 0 || (case_.transfer == "allgather" && array == op_.output);
  }

  [[nodiscard]] std::byte* own_part(Array array) const {
    return arrays_[array] + (holds_whole(array) ? slice_.first * info(case_.type).size : 0);
  }

  Case case_;
  const OpInfo& op_;
  Partition partition_;
  Slice slice_;
  Arrays arrays_;
  MPI_Datatype granule_ = MPI_DATATYPE_NULL;
  std::vector<int> counts_, displacements_;
  std::uint64_t partial_result_ = 0;
};

}  // namespace

std::unique_ptr<Distribution> distribute_op(const Case& c) {
  return std::make_unique<OpDistribution>(c);
}

}  // namespace vbench
