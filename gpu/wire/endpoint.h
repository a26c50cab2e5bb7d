#pragma once

#include <deque>

#include "gpu/jobs/task_queue.h"
#include "gpu/runtime/stopwatch.h"
#include "gpu/wire/channel.h"
#include "gpu/wire/protocol.h"

namespace ks::wire {

/// What both ends of a link do alike: the greeting, the heartbeat, and packets with their parts. The thread
/// that receives never waits to send, so the two ends cannot block each other.
class Endpoint {
 public:
  Endpoint(Pipe& pipe, Role role, std::chrono::milliseconds patience, bool remote = false);

  // For the receiving thread. They throw Broken.
  void greet();
  Packet receive();  ///< of the first four kinds it returns only Pings and Forgets, and has dealt with those

  /// Waits until the pipe has taken it all. Throws Broken, or Cancelled.
  void send(const Packet& packet, const std::stop_token& stop = {}, const Channel::OnProgress& progress = {});

  /// Sends it soon, in order.
  void post(Packet packet);

  /// Sends it at once, before all that is waiting. It is short and has no parts.
  void postUrgent(const Packet& packet);

  /// Runs `task` among the posted packets. If it throws, the link ends.
  void inOrder(TaskQueue::Task task, TaskQueue::Clock::time_point notBefore = {});

  /// Ends the stream, and waits for the tasks in hand. Later ones are dropped.
  void shutDown();

  Parts& parts() { return parts_; }
  const Channel& channel() const { return channel_; }
  std::optional<double> delayMs() const;

 private:
  void beat();
  void sendExpired();
  TaskQueue::Task guarded(TaskQueue::Task task);

  Pipe& pipe_;
  Role role_;
  std::chrono::milliseconds patience_;
  Channel channel_;
  Parts parts_;
  Stopwatch age_;
  std::mutex sending_;
  mutable std::mutex mutex_;
  std::deque<double> delaysMs_;
  std::atomic<int> waiting_ = 0;  ///< tasks
  TaskQueue urgent_;
  TaskQueue ordered_;
};

}  // namespace ks::wire
