#pragma once

#include <atomic>
#include <span>
#include <stop_token>
#include <vector>

#include "gpu/runtime/device.h"
#include "gpu/runtime/error.h"
#include "gpu/runtime/faults.h"
#include "gpu/runtime/ledger.h"
#include "gpu/runtime/parallel.h"
#include "gpu/runtime/stopwatch.h"
#include "gpu/runtime/timing.h"

namespace ks {

/// What one run passes down to its engines: the device, the ledger, the clock, the timing log and the request
/// to stop. It belongs to one thread and outlives the engines.
class Context {
 public:
  Context(Device device, Ledger& ledger, std::stop_token stop = {});
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  const Device& device() const { return device_; }
  Ledger& ledger() { return ledger_; }
  Stopwatch& clock() { return clock_; }
  double nowMs() const { return clock_.seconds() * 1e3; }

  /// Throws Cancelled once the run has been asked to stop. Any thread may call it.
  void checkStop() const { throwIfStopped(stop_); }
  const std::stop_token& stopToken() const { return stop_; }

  void record(const Timing& timing) {
    if (timed_) timings_.push_back(timing);
  }
  std::span<const Timing> timings() const { return timings_; }

  /// The owner empties the log after each step, so that it never has to grow.
  void clearTimings() { timings_.clear(); }

  /// For measuring what timing costs: a context that is not timed records nothing. Call it before any engine
  /// is made.
  void stopTiming() { timed_ = false; }
  bool timed() const { return timed_; }

  /// For showing what threads gain: every stage then runs on the calling thread alone.
  void keepToOneThread() { oneThread_ = true; }

  int takeStreamNumber() { return streams_++; }

  /// The buffers allocated for this run so far. The ledger also counts those of other runs.
  std::int64_t allocations() const { return allocations_; }
  void countAllocation() { ++allocations_; }

  /// Runs and times `body()` on this thread.
  template <class Body>
  void stage(const Work& work, const Body& body) {
    parallelStage(work, 1, [&body](std::int64_t, int) { body(); });
  }

  /// Runs and times `body(task, thread)` on all cores. A request to stop is honoured between tasks.
  template <class Body>
  void parallelStage(const Work& work, std::int64_t tasks, const Body& body) {
    Fault::check(Operation::Launch, work.name.view());
    const double start = timed_ ? nowMs() : 0;
    const std::int64_t share = oneThread_ ? tasks : 1;
    parallelFor(oneThread_ ? 1 : tasks, [&](std::int64_t first, int thread) {
      for (std::int64_t task = first; task < first + share; ++task) {
        checkStop();
        body(task, thread);
      }
    });
    const auto threads = static_cast<int>(std::min<std::int64_t>(tasks, oneThread_ ? 1 : threadCount()));
    if (timed_) record({work, Activity::CpuStage, {tasks, threads}, start, nowMs() - start});
  }

  /// Corrects the newest timing of that name, for work whose amount is known only once it is done.
  void amendOperations(std::string_view name, double operations);

 private:
  Device device_;
  Ledger& ledger_;
  std::stop_token stop_;
  Stopwatch clock_;
  std::vector<Timing> timings_;
  bool timed_ = true;
  bool oneThread_ = false;
  int streams_ = 0;
  std::atomic<std::int64_t> allocations_ = 0;
};

}  // namespace ks
