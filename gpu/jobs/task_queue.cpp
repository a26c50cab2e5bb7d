#include "gpu/jobs/task_queue.h"

namespace ks {

TaskQueue::TaskQueue(Task last)
    : last_(std::move(last)), thread_([this](const std::stop_token& stop) { work(stop); }) {}

void TaskQueue::post(Task task, Clock::time_point notBefore) {
  const std::scoped_lock lock(mutex_);
  if (stopped_) return;
  tasks_.emplace(std::max(notBefore, Clock::now()), std::move(task));
  posted_.notify_one();
}

void TaskQueue::stop() {
  thread_ = {};
  std::multimap<Clock::time_point, Task> dropped;
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  dropped.swap(tasks_);
}

void TaskQueue::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (posted_.wait(lock, stop, [this] { return !tasks_.empty(); }) && !stop.stop_requested()) {
    if (const Clock::time_point due = tasks_.begin()->first; due > Clock::now()) {
      posted_.wait_until(lock, stop, due, [&] { return tasks_.begin()->first < due; });
      continue;
    }
    Task task = std::move(tasks_.extract(tasks_.begin()).mapped());
    lock.unlock();
    task();
    task = {};
    lock.lock();
  }
  lock.unlock();
  if (last_) last_();
}

}  // namespace ks
