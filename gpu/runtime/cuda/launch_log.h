#pragma once

#include <cuda_runtime.h>

#include <memory>

#include "gpu/runtime/buffer.h"
#include "gpu/runtime/cuda/copy_kernel.h"

namespace ks::cuda {

/// Times a stream's work between two waits. Our kernels stamp their own start and end, and the next copy's
/// kernel takes the stamps to the host. A library's call, or a user's kernel, lasts from the stamp before it
/// to the stamp after. Only the copy engine's work lies between CUDA events.
class LaunchLog {
 public:
  LaunchLog(Context& context, cudaStream_t stream);

  /// Whether the stream must be waited for before it takes more. Some room is kept for marks.
  bool full() const { return entries_.size() + 3 >= StampReport::kColumns; }

  /// Call these two around a launch.
  Stamps nextStamps(const Shape& shape, const Footprint& footprint) const;
  void addKernel(const Timing& timing) { add(timing, Clock::Stamps); }

  /// These around the launch of a copy's kernel.
  StampReport nextReport() const;
  void addCopy(const Timing& timing, const CopyRange& range);

  /// These around any other work.
  void beginOther(const Timing& timing);
  void endOther();

  /// And these around the wait. `settle` puts all on the run's clock, and records it in the context.
  void close();
  void settle();

 private:
  /// A mark is an empty copy, which is there only for its stamps and its report.
  enum class Clock { Stamps, Mark, Neighbours, Events };

  struct Destroy {
    void operator()(cudaEvent_t event) const noexcept;
  };

  struct Entry {
    Timing timing;  ///< until it is settled, its start is when it was queued, or 0 if that is not needed
    Clock clock = Clock::Stamps;
    int ends = 1;
    int firstEvent = -1;
    int lastEvent = -1;

    bool stamped() const { return clock == Clock::Stamps || clock == Clock::Mark; }
  };

  int size() const { return static_cast<int>(entries_.size()); }
  Entry& add(const Timing& timing, Clock clock);
  void mark();
  int recordEvent();
  Stamps::Nanoseconds startOf(int entry) const;
  Stamps::Nanoseconds endOf(int entry) const;
  double durationOf(int index) const;

  Context& context_;
  cudaStream_t stream_;
  int lane_;
  DeviceBuffer<Stamps::Nanoseconds> stamps_;
  PinnedBuffer<Stamps::Nanoseconds> times_;
  std::vector<std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, Destroy>> events_;
  std::vector<Entry> entries_;
  int reported_ = 0;  ///< the entries before it need no report
  int usedEvents_ = 0;
  double lastEventMs_ = 0;
};

}  // namespace ks::cuda
