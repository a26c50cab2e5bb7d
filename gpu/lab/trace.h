#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gpu/lab/trace_lane.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/timing.h"

namespace ks::lab {

struct Digest;

/// What events share a name: a kernel, or anything else that is timed.
struct TracedKernel {
  enum class Kind { Kernel, Library, Copy, Stage, Step };

  std::string name;
  Kind kind = Kind::Kernel;
  Transfer transfer = Transfer::None;
  int rank = 0;  ///< how many came before it, counting neither steps nor transfers

  bool onCpu() const { return kind >= Kind::Stage; }
  bool isStep() const { return kind == Kind::Step; }
  const char* kindName() const;  ///< "kernel", "library", "copy", "stage" or "step"
};

/// A run's events, in lanes. It keeps the newest one by one and folds the rest into summaries of a fixed
/// size. One thread may use it at a time, even to read; a copy is independent.
class Trace {
 public:
  static constexpr std::int64_t kDefaultCapacity = std::int64_t{1} << 20;

  /// The time of a few thousand events, up to the next slab. It is the unit of folding, and the statistics
  /// keep their sums of it.
  struct Slab {
    Nanos from = 0;
    mutable std::shared_ptr<const Digest> digest;  ///< dropped when an event reaches into the slab
  };

  /// What is known of the folded events, besides the lanes' summaries.
  struct Past {
    Nanos horizon = 0;  ///< the events that start before it are folded, and no others
    Summary cardComputes;
    Summary cardWorks;                               ///< computes or copies
    std::vector<std::vector<std::int64_t>> classes;  ///< calls, by kernel and durationClass
  };

  explicit Trace(std::int64_t capacity = kDefaultCapacity);

  /// All timings must be on one clock. One that comes late costs a move of the later events of its lane.
  void add(std::span<const Timing> timings);
  void clear();  ///< frees the memory, and keeps the capacity and the devices

  /// `device` ran all but the CPU stages.
  void setDevices(const Device& device, const Device& cpu);
  const Device& device() const { return device_; }
  const Device& cpu() const { return cpu_; }

  std::int64_t size() const { return size_; }  ///< the events that are kept one by one
  std::int64_t folded() const { return folded_; }
  bool empty() const { return lanes_.empty(); }
  Period whole() const { return {0, end_}; }
  std::int64_t clearings() const { return clearings_; }
  std::size_t memoryBytes() const;  ///< of events and summaries

  const std::vector<Lane>& lanes() const { return lanes_; }
  const std::vector<TracedKernel>& kernels() const { return kernels_; }  ///< in order of first appearance
  const std::vector<Slab>& slabs() const { return slabs_; }
  const Past& past() const { return past_; }

 private:
  struct Key {
    std::array<std::uint64_t, sizeof(Name) / sizeof(std::uint64_t)> name;
    TracedKernel::Kind kind;
  };

  std::uint16_t kernelOf(const Timing& timing);
  Lane& laneOf(const Timing& timing);
  void foldOldestSlab();
  void fold(Lane& lane, const Event& event);
  void dropDigests(const Period& changed);

  std::int64_t capacity_;
  Device device_;
  Device cpu_;
  std::vector<Lane> lanes_;
  std::vector<TracedKernel> kernels_;
  std::vector<Key> keys_;
  std::array<std::uint16_t, 1024> guesses_{};  ///< the kernel that last had each hash
  std::vector<Slab> slabs_;
  std::int64_t inLastSlab_ = 0;
  Past past_;
  std::int64_t size_ = 0;
  std::int64_t folded_ = 0;
  std::int64_t clearings_ = 0;
  Nanos lastStart_ = 0;
  Nanos end_ = 0;
};

}  // namespace ks::lab
