#pragma once

#include "gpu/wire/endpoint.h"

namespace ks::wire {

/// Sends the news of an engine's runs, no faster than the client acknowledges it. What comes meanwhile merges
/// in the run's Mailbox, so a slow link costs pictures and builds up no queue. Any thread may call it.
class Outbox {
 public:
  explicit Outbox(Endpoint& end) : end_(end) {}

  /// It replaces that of the worker's last run, which the client has given up.
  std::shared_ptr<Mailbox> open(RunKey run);

  void acknowledge();

  // These go at once, after all of the run's news.
  void arrive(RunKey run);
  void finish(RunKey run, const Outcome& outcome);

 private:
  void sendWhatIsDue();
  void sendNews(RunKey run);

  Endpoint& end_;

  // For the endpoint's ordered tasks only.
  std::map<RunKey, std::shared_ptr<Mailbox>> mailboxes_;
  std::deque<std::int64_t> onTheWay_;  ///< bytes
  TaskQueue::Clock::time_point due_;
  bool scheduled_ = false;
};

}  // namespace ks::wire
