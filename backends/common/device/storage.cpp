#include "device/storage.hpp"

namespace vbench {

// A loop's vector loads may run over the end of an array.
static std::uint64_t room_for(const ArrayShape& shape) { return shape.bytes() + pack_bytes; }

bool Storage::Buffers::can_hold(const std::vector<ArrayShape>& shapes) const {
  return std::ranges::all_of(shapes, [this](const ArrayShape& shape) {
    return held_.contains(shape.array) && held_.at(shape.array).second >= room_for(shape);
  });
}

void Storage::Buffers::renew(const std::vector<ArrayShape>& shapes,
                             const std::function<Allocation(std::uint64_t)>& allocate) {
  release();
  for (const ArrayShape& shape : shapes)
    held_.emplace(shape.array, std::pair(allocate(room_for(shape)), room_for(shape)));
}

Arrays Storage::Buffers::arrays() const {
  Arrays arrays;
  for (const auto& [array, held] : held_) arrays[array] = static_cast<std::byte*>(held.first.get());
  return arrays;
}

void Storage::require_room(const Case& c) const {
  const auto refuse_past = [&](std::uint64_t limit, std::uint64_t bytes, const std::string& what,
                               const std::string& whose) {
    if (limit == 0 || bytes <= limit) return;
    throw Refused(what + " " + std::to_string(bytes) + " bytes, past the " + std::to_string(limit) +
                  " " + whose + " " + device_.name + "; choose a smaller --n");
  };
  for (const ArrayShape& shape : shapes_) {
    refuse_past(device_.largest_allocation, room_for(shape), "an array takes",
                "that one allocation may have on");
  }
  refuse_past(device_.memory_bytes, c.held_bytes(), "the arrays take", "of memory on");
}

void Storage::prepare_host(const Case& c) {
  pinning_seconds_.reset();
  if (memory_ == nullptr || c.transfer != "pinned") {
    pinned_.release();
    const Layout layout(c);
    if (pageable_.reserve(layout.bytes())) pageable_.populate(*c.services, device_.numa_node);
    host_ = layout.at(pageable_.data());
    return;
  }
  pageable_.release();
  pinning_seconds_ = host_seconds([&] {
    if (pinned_.can_hold(shapes_)) return;
    pinned_.renew(
        shapes_, [&](std::uint64_t bytes) { return memory_->allocate_pinned(bytes, *c.services); });
  });
  host_ = pinned_.arrays();
}

void Storage::prepare(const Case& c) {
  shapes_ = c.arrays();
  require_room(c);
  if (memory_ != nullptr && !device_buffers_.can_hold(shapes_))
    device_buffers_.renew(shapes_,
                          [this](std::uint64_t bytes) { return memory_->allocate(bytes); });
  prepare_host(c);
  on_device_ = memory_ != nullptr ? device_buffers_.arrays() : host_;
  if (c.reduces()) host_[c.totals_array()] = totals();
}

void Storage::upload() {
  for (const ArrayShape& shape : shapes_) {
    if (shape.is_read())
      memory_->copy_to_device(on_device_[shape.array], host_[shape.array], shape.bytes());
  }
  memory_->finish();
}

bool Storage::download() {
  if (std::ranges::none_of(shapes_, &ArrayShape::is_written)) return false;
  for (const ArrayShape& shape : shapes_) {
    if (shape.is_written())
      memory_->copy_to_host(host_[shape.array], on_device_[shape.array], shape.bytes());
  }
  memory_->finish();
  return true;
}

void Storage::spoil_outputs() {
  for (const ArrayShape& shape : shapes_) {
    if (!shape.is_read()) memory_->set_every_bit(on_device_[shape.array], shape.bytes());
  }
  memory_->finish();
}

void Storage::observe(Notes& details) const {
  if (pinning_seconds_) details.set("setup_seconds/pinning", *pinning_seconds_);
}

Allocation pinned_pages(std::uint64_t bytes, const vbench_services& services, int numa_node,
                        const std::function<Allocation(void*, std::uint64_t)>& pin) {
  struct Pages {
    Arena arena;
    Allocation pinning;
  };
  const auto pages = std::make_shared<Pages>();
  pages->arena.reserve(bytes);
  pages->arena.populate(services, numa_node);
  pages->pinning = pin(pages->arena.data(), pages->arena.size());
  return {pages, pages->arena.data()};
}

}  // namespace vbench
