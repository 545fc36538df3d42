// Walks a loop's tree for one iteration at a time. Each thread needs a copy of its own.
#pragma once

#include "loop/arithmetic.hpp"
#include "loop/contents.hpp"

namespace vbench::loop {

template <class T>
class Oracle {
 public:
  using Value = typename Arithmetic<T>::Value;

  Oracle(const Definition& definition, const Case& c, Contents<T> contents)
      : tree_(&definition.tree),
        accesses_(c.loop->accesses),
        contents_(std::move(contents)),
        arithmetic_(c.axis("math") == "fast"),
        values_(tree_->nodes.size()) {
    for (unsigned position = 0; position < values_.size(); ++position) {
      const Node& node = tree_->nodes[position];
      if (node.kind == Kind::number) {
        values_[position] = {as_element<T>(node.number)};
      } else if (node.kind == Kind::scalar) {
        values_[position] = {
            as_element<T>(definition.range_of(tree_->scalars[node.slot], c.type).low)};
      } else if (node.kind == Kind::load || node.kind == Kind::index) {
        leaves_.push_back(position);
      } else {
        operations_.push_back(position);
      }
      for (const Write& write : tree_->writes) {
        if (node.kind == Kind::load && write.element == tree_->reads[node.slot])
          carried_.push_back({position, write.node, {}});
      }
    }
  }

  [[nodiscard]] const Contents<T>& contents() const { return contents_; }
  // Whether a step changes what the next one reads.
  [[nodiscard]] bool is_in_place() const { return !carried_.empty(); }

  // Iteration i of the first step.
  void start(std::uint64_t i) {
    for (const unsigned position : leaves_) {
      const Node& node = tree_->nodes[position];
      if (node.kind == Kind::index) {
        values_[position] = {static_cast<T>(i)};
      } else {
        const Access& access = accesses_[node.slot];
        values_[position] = {contents_.at(access.array, contents_.position_of(access, i))};
      }
    }
    compute();
  }

  // The same iteration of the next step.
  void step() {
    for (Carried& each : carried_) each.value = values_[each.from];
    for (const Carried& each : carried_) values_[each.load] = each.value;
    compute();
  }

  void run(std::uint64_t i, std::uint64_t steps) {
    start(i);
    for (std::uint64_t done = 1; done < steps; ++done) step();
  }

  [[nodiscard]] const Value& value_of(unsigned node) const { return values_[node]; }
  [[nodiscard]] const Access& access_of(std::size_t write) const {
    return accesses_[tree_->reads.size() + write];
  }

  // The operation that left a write or a term without a value.
  [[nodiscard]] std::optional<unsigned> fault() const {
    for (const Write& write : tree_->writes) {
      if (!values_[write.node].is_defined()) return origin_of_fault(write.node);
    }
    for (const Total& total : tree_->totals) {
      if (!values_[total.node].is_defined()) return origin_of_fault(total.node);
    }
    return std::nullopt;
  }

 private:
  struct Carried {
    unsigned load, from;
    Value value;
  };

  void compute() {
    for (const unsigned position : operations_) {
      const Node& node = tree_->nodes[position];
      const auto [a, b, c] = node.operands;
      values_[position] = arithmetic_.apply(node.kind, values_[a], values_[b], values_[c]);
    }
  }

  [[nodiscard]] unsigned origin_of_fault(unsigned position) const {
    const Node& node = tree_->nodes[position];
    for (unsigned i = 0; i < info(node.kind).operands; ++i) {
      if (!values_[node.operands[i]].is_defined()) return origin_of_fault(node.operands[i]);
    }
    return position;
  }

  const Tree* tree_;
  std::vector<Access> accesses_;  // the reads, then the writes
  Contents<T> contents_;
  Arithmetic<T> arithmetic_;
  std::vector<Value> values_;
  std::vector<unsigned> leaves_, operations_;
  std::vector<Carried> carried_;
};

}  // namespace vbench::loop
