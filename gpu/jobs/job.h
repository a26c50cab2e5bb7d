#pragma once

#include "gpu/jobs/mailbox.h"
#include "gpu/runtime/context.h"
#include "gpu/runtime/method.h"

namespace ks {

/// What the worker lends a job.
struct JobTools {
  Mailbox& mailbox;
  Ledger& ledger;
  std::stop_token stop;
  std::function<DeviceList(const DeviceChoice&)> devices;  ///< starts CUDA only if the choice may need it
};

/// Work in bounded steps, on the worker thread. Constructing a job does nothing yet.
class Job {
 public:
  explicit Job(JobTools tools) : tools_(std::move(tools)) {}
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  /// Returns false after the last step. Throws Cancelled or Error.
  bool step();

  /// Posts whatever has been held back, since no step follows for now. It does not throw.
  void flush();

  /// A job ignores what is not meant for its kind.
  virtual void obey(const Command& /*command*/) {}

  /// Whether the last step has reached the place that an Until named. It says so once.
  bool takeArrival() { return std::exchange(arrived_, false); }

  /// Null until the job has begun on one.
  const Device* device() const { return context_ ? &context_->device() : nullptr; }

  Stopwatch& clock() { return context_ ? context_->clock() : clock_; }

 protected:
  virtual bool advance() = 0;

  /// Posts the newest picture, if there is one, and returns whether there was. Called a few dozen times a
  /// second at most.
  virtual bool postLatest() { return false; }

  /// The same, when no step follows for now.
  virtual void postAtRest() { postLatest(); }

  /// Makes the run's context, starts its clock and tells the client where it runs.
  Context& begin(const Placement& placement, std::string_view method, const DeviceChoice& choice,
                 const DeviceList& devices);

  /// This step builds something for those that follow, as the one that calls `begin` does, and so may
  /// allocate.
  void countAsSetUp() { settingUp_ = true; }

  void arrive() { arrived_ = true; }

  const JobTools& tools() const { return tools_; }
  void postResult(Shared result) const;
  void postProgress(std::string stage, double share) const;
  void postWarnings(std::span<const std::string> warnings) const;

 private:
  void postTimings();
  void postStep(const Name& name, double startMs, const lab::AllocationCounts& allocations);
  void postMemoryIfDue();
  void postLatestIfDue();

  JobTools tools_;
  Stopwatch clock_;
  std::optional<Context> context_;
  Stopwatch age_;
  double pictureDue_ = 0;
  std::optional<double> pictureCost_;
  double memoryDue_ = 0;
  bool settingUp_ = false;
  bool arrived_ = false;
};

}  // namespace ks
