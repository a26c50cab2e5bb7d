#pragma once

#include "gpu/jobs/task_queue.h"
#include "gpu/jobs/transport.h"

namespace ks {

/// A thread that creates, steps and destroys one job at a time. After each step it posts itself the next, so
/// commands arrive between steps.
class Worker final : public Transport {
 public:
  /// Without `devices` it probes for them when a job first needs a card.
  Worker(Ledger& ledger, Listener listener, std::optional<DeviceList> devices = {});

  void start(Order order) override;
  void setPaused(RunId id, bool paused) override;
  void stepOnce(RunId id) override;
  void command(RunId id, Command command) override;
  void cancel(RunId id) override;
  void probe() override;

 private:
  /// Does `task` on the thread, if `id` is then the job in hand.
  void postFor(RunId id, TaskQueue::Task task);
  DeviceList devicesFor(const DeviceChoice& choice);
  void step();
  void schedule();
  void end(Outcome outcome);

  Ledger& ledger_;
  Listener listener_;
  std::optional<DeviceList> devices_;
  RunId id_ = 0;
  std::shared_ptr<Mailbox> mailbox_;
  std::unique_ptr<Job> job_;
  bool paused_ = false;
  bool scheduled_ = false;
  TaskQueue thread_{[this] { job_.reset(); }};
};

}  // namespace ks
