#pragma once

#include <cuda_runtime.h>

#include <memory>

#include "gpu/runtime/buffer.h"
#include "gpu/runtime/cuda/stamp.cuh"

namespace ks::cuda {

/// Times a stream's work between two waits. Our kernels stamp their own start and end. Copies and libraries'
/// kernels cannot, so they lie between CUDA events.
class LaunchLog {
 public:
  LaunchLog(Context& context, cudaStream_t stream);

  /// Whether the stream must be waited for before it takes more.
  bool full() const { return entries_.size() == kMostEntries; }

  /// Call these two around a launch.
  Stamps nextStamps(const Shape& shape, const Footprint& footprint) const;
  void addKernel(const Timing& timing);

  /// And these around any other work.
  void beginOther(const Timing& timing);
  void endOther();

  /// And these around the wait. `settle` puts all on the run's clock, and records it in the context.
  void fetchStamps();
  void settle();

 private:
  static constexpr std::size_t kMostEntries = 256;

  struct Destroy {
    void operator()(cudaEvent_t event) const noexcept;
  };

  struct Entry {
    Timing timing;    ///< until it is settled, its start is when it was queued
    int kernel = -1;  ///< the place of its stamps
    int firstEvent = -1;
    int lastEvent = -1;
  };

  int recordEvent();
  void measure(Entry& entry) const;
  double stampMs(int kernel, bool end) const;

  Context& context_;
  cudaStream_t stream_;
  int lane_;
  DeviceBuffer<Stamps::Nanoseconds> stamps_;
  PinnedBuffer<Stamps::Nanoseconds> hostStamps_;
  std::vector<std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, Destroy>> events_;
  std::vector<Entry> entries_;
  int kernels_ = 0;
  int usedEvents_ = 0;
  double lastEventMs_ = 0;
};

}  // namespace ks::cuda
