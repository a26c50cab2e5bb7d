#pragma once

#include <functional>
#include <mutex>
#include <utility>

#include "gpu/jobs/messages.h"

namespace ks {

/// The one slot in which a run's news waits for the client. However fast the worker posts and however slowly
/// the client takes, at most one signal is under way.
class Mailbox {
 public:
  /// `ring` is called on the posting thread, whenever the slot was empty.
  explicit Mailbox(std::function<void()> ring) : ring_(std::move(ring)) {}

  /// Calls `edit(Update&)` on what is waiting.
  template <class Edit>
  void post(const Edit& edit) {
    std::unique_lock lock(mutex_);
    const bool wasEmpty = !waiting_;
    edit(wasEmpty ? waiting_.emplace() : *waiting_);
    lock.unlock();
    if (wasEmpty) ring_();
  }

  std::optional<Update> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(waiting_, std::nullopt);
  }

 private:
  std::function<void()> ring_;
  std::mutex mutex_;
  std::optional<Update> waiting_;
};

}  // namespace ks
