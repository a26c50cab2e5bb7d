#pragma once

#include "gpu/runtime/device.h"
#include "gpu/runtime/timing.h"

namespace ks::lab {

/// All the calls of one kernel, copy or CPU stage in a run or in one rung of a race.
struct Kernel {
  TimingTable::Row row;
  Device device;       ///< that it ran on: the CPU, for a CPU stage of a card's run
  std::string method;  ///< that it belongs to; methods may use one name for different kernels

  /// Whether `other` is this kernel too, perhaps at another moment.
  bool is(const Kernel& other) const {
    return row.name == other.row.name && method == other.method && device.id() == other.device.id();
  }
};

/// `cpu` ran the CPU stages, and `device` the rest.
inline std::vector<Kernel> kernelsOf(const TimingTable& timings, const Device& device, const Device& cpu,
                                     const std::string& method) {
  std::vector<Kernel> kernels;
  kernels.reserve(timings.rows().size());
  for (const TimingTable::Row& row : timings.rows())
    kernels.push_back({row, row.onCpu() ? cpu : device, method});
  return kernels;
}

}  // namespace ks::lab
