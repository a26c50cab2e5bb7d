#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

namespace ks {

/// A thread that does what it is given, in order. The destructor waits for the task in hand, and drops the
/// others. A task must not throw.
class TaskQueue {
 public:
  using Clock = std::chrono::steady_clock;
  using Task = std::function<void()>;

  /// `last` is called on the thread as it ends.
  explicit TaskQueue(Task last = {});

  void post(Task task, Clock::time_point notBefore = {});

  /// Ends the thread now, as the destructor would. Tasks that are posted later are dropped.
  void stop();

 private:
  void work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::multimap<Clock::time_point, Task> tasks_;
  bool stopped_ = false;
  Task last_;
  std::jthread thread_;
};

}  // namespace ks
