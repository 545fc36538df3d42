// What a programming model gives the device engine.
#pragma once

#include <memory>
#include <vbench/backend.hpp>
#include <vbench/layout.hpp>

#include "device/device.hpp"
#include "device/shape.hpp"

namespace vbench {

// An address or the runtime's handle, with the way to free it.
using Allocation = std::shared_ptr<void>;

// A device's own memory. Only finish() need wait. What does not fit throws Refused.
class DeviceMemory {
 public:
  virtual ~DeviceMemory() = default;

  virtual Allocation allocate(std::uint64_t bytes) = 0;
  // In the host's memory, so that the device can copy it at the link's speed.
  virtual Allocation allocate_pinned(std::uint64_t bytes, const vbench_services& services) = 0;
  virtual void copy_to_device(void* device, const void* host, std::uint64_t bytes) = 0;
  virtual void copy_to_host(void* host, void* device, std::uint64_t bytes) = 0;
  virtual void set_every_bit(void* device, std::uint64_t bytes) = 0;
  virtual void finish() = 0;
};

struct Work {
  const Case& c;
  Arrays arrays;  // as the device knows them
  void* totals;   // on the host
};

// One case's code on the device.
class Kernel {
 public:
  virtual ~Kernel() = default;

  // Those worth trying, the likeliest first.
  [[nodiscard]] virtual std::vector<Shape> shapes() const = 0;
  // The seconds of all the repeats, once they have ended.
  virtual double run(const Shape& shape, std::uint64_t repeats) = 0;
  // Brings the reductions' results to the host. False where run() has done that.
  virtual bool fetch_totals() { return false; }
  virtual void observe(Execution& /*execution*/, Notes& /*details*/) const {}
};

class Runtime {
 public:
  virtual ~Runtime() = default;

  // Starts the runtime, and notes its version. Throws Skipped if it has no device at all.
  virtual std::vector<Device> find_devices(Notes& system) = 0;
  // What a user can do to get a device of that kind.
  [[nodiscard]] virtual std::string remedy_for_no(bool /*gpu*/) const { return {}; }
  // Makes the context of the device at that position. Gives null if it works in the host's arrays.
  virtual DeviceMemory* start(std::size_t position, const Device& device) = 0;
  // As Backend::build.
  virtual void build(const Case& /*c*/) {}
  virtual std::unique_ptr<Kernel> load(const Work& work) = 0;
};

}  // namespace vbench
