#pragma once

#include <QObject>

#include "gpu/jobs/job.h"
#include "gpu/jobs/request.h"

namespace ks::app {

/// Lives on its own thread, and creates, steps and destroys one job at a time. After each step it posts
/// itself the next, so commands are ordinary queued calls between steps. Clients use it through a Runner.
class Worker : public QObject {
  Q_OBJECT

 public:
  struct Order {
    RunId id = 0;
    Request request;
    std::shared_ptr<Mailbox> mailbox;
    std::stop_token stop;
    bool paused = false;  ///< set up, and then wait
  };

  explicit Worker(Ledger& ledger) : ledger_(ledger) {}

  /// Cancels the job in hand, if any.
  void start(const Order& order);

  // These do nothing unless `id` is the job in hand.
  void setPaused(RunId id, bool paused);
  void stepOnce(RunId id);
  void command(RunId id, const Command& command);
  void cancel(RunId id);

  void probe();

 Q_SIGNALS:
  void mailed(ks::RunId id);
  void arrived(ks::RunId id);              ///< it has paused where an Until said
  void ended(const ks::Outcome& outcome);  ///< the job's memory has been freed by now
  void probed(const ks::DeviceList& devices);

 private:
  bool holds(RunId id) const { return job_ && id == id_; }
  DeviceList devicesFor(const DeviceChoice& choice);
  void step();
  void schedule();
  void end(Outcome outcome);

  Ledger& ledger_;
  std::optional<DeviceList> devices_;
  RunId id_ = 0;
  std::shared_ptr<Mailbox> mailbox_;
  std::unique_ptr<Job> job_;
  bool paused_ = false;
  bool scheduled_ = false;
};

}  // namespace ks::app
