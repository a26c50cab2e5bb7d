#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "gpu/runtime/device.h"
#include "gpu/runtime/error.h"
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

  void record(const Timing& timing) { timings_.push_back(timing); }
  std::span<const Timing> timings() const { return timings_; }

  /// The owner empties the log after each step, so that it never has to grow.
  void clearTimings() { timings_.clear(); }

  /// Runs and times `body()` on this thread.
  template <class Body>
  void stage(const Work& work, const Body& body) {
    parallelStage(work, 1, [&body](std::int64_t, int) { body(); });
  }

  /// Runs and times `body(task, thread)` on all cores. A request to stop is honoured between tasks.
  template <class Body>
  void parallelStage(const Work& work, std::int64_t tasks, const Body& body) {
    const double start = nowMs();
    parallelFor(tasks, [&](std::int64_t task, int thread) {
      checkStop();
      body(task, thread);
    });
    const auto threads = static_cast<int>(std::min<std::int64_t>(tasks, threadCount()));
    record({work, Activity::CpuStage, {tasks, threads}, start, nowMs() - start});
  }

  /// Corrects the newest timing of that name, for work whose amount is known only once it is done.
  void amendOperations(std::string_view name, double operations);

 private:
  Device device_;
  Ledger& ledger_;
  std::stop_token stop_;
  Stopwatch clock_;
  std::vector<Timing> timings_;
};

}  // namespace ks
