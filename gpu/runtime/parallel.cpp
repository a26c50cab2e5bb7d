#include "gpu/runtime/parallel.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <limits>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "gpu/platform/platform.h"
#include "gpu/runtime/idle_helpers.h"
#include "gpu/runtime/stopwatch.h"

// An OpenMP loop ends only when every thread of its team has turned up. With a window or another program on
// one of the cores, that takes a time slice of some 3 ms, and the solvers run thousands of loops a second.
// Here a loop ends when its indices are done, whoever did them.

namespace ks {
namespace {

struct Loop {
  std::int64_t count;
  const void* body;
  void (*call)(const void*, std::int64_t, int);
  std::atomic<std::int64_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;

  void work(int thread) {
    for (std::int64_t index = next++; index < count && !failed; index = next++) {
      try {
        call(body, index, thread);
      } catch (...) {
        if (!failed.exchange(true)) failure = std::current_exception();
      }
    }
  }
};

/// Spins for about as long as going to sleep and waking up would take, and then sleeps.
void waitForChange(const std::atomic<unsigned>& value, unsigned from) {
  constexpr double kSpinSeconds = 1e-4;
  for (const Stopwatch watch; value == from && watch.seconds() < kSpinSeconds;) {
  }
  value.wait(from);
}

thread_local bool insideLoop = false;

/// Helpers for one loop at a time.
class Pool {
 public:
  Pool() = default;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  ~Pool() {
    closing_ = true;
    announce();
  }

  void run(Loop& loop) {
    while (std::ssize(helpers_) + 1 < threadCount())
      helpers_.emplace_back([this, thread = static_cast<int>(helpers_.size()) + 1] { help(thread); });
    loop_ = &loop;
    announce();
    insideLoop = true;
    loop.work(0);
    insideLoop = false;
    loop_ = nullptr;  // a helper counts itself in before it looks, so it sees this or is waited for
    for (unsigned busy = busy_; busy != 0; busy = busy_) waitForChange(busy_, busy);
  }

  int helpers() const { return static_cast<int>(helpers_.size()); }

 private:
  void announce() {
    ++announcements_;
    announcements_.notify_all();
  }

  void help(int thread) {
    insideLoop = true;
    for (unsigned seen = announcements_; !closing_; seen = announcements_) {
      ++busy_;
      if (Loop* loop = loop_) loop->work(thread);
      if (--busy_ == 0) busy_.notify_one();
      waitForChange(announcements_, seen);
    }
  }

  std::atomic<Loop*> loop_ = nullptr;
  std::atomic<unsigned> announcements_ = 0;
  std::atomic<unsigned> busy_ = 0;
  std::atomic<bool> closing_ = false;
  std::vector<std::jthread> helpers_;  ///< last, so that they are joined first
};

/// One of the pools that no thread is using, for as long as this lives. A thread does not keep its own, since
/// on Windows it cannot wait for the helpers while it ends.
class BorrowedPool {
 public:
  BorrowedPool() {
    const std::scoped_lock lock(shelf().mutex);
    if (shelf().pools.empty()) shelf().pools.emplace_back();
    own_.splice(own_.begin(), shelf().pools, shelf().pools.begin());
  }
  BorrowedPool(const BorrowedPool&) = delete;
  BorrowedPool& operator=(const BorrowedPool&) = delete;
  ~BorrowedPool() {
    const std::scoped_lock lock(shelf().mutex);
    shelf().pools.splice(shelf().pools.begin(), own_);
  }

  void run(Loop& loop) { own_.front().run(loop); }

  static int helpersOnShelf() {
    const std::scoped_lock lock(shelf().mutex);
    int count = 0;
    for (const Pool& pool : shelf().pools) count += pool.helpers();
    return count;
  }

 private:
  struct Shelf {
    std::mutex mutex;
    std::list<Pool> pools;
  };

  static Shelf& shelf() {
    static Shelf idle;
    return idle;
  }

  std::list<Pool> own_;
};

}  // namespace

int detail::threadsFor(const char* setting) {
  if (setting == nullptr) return platform::usableCores();
  char* end = nullptr;
  const long long count = std::strtoll(setting, &end, 10);
  while (*end == ' ' || *end == '\t') ++end;
  const bool valid = count > 0 && count <= std::numeric_limits<int>::max() && (*end == 0 || *end == ',');
  return valid ? static_cast<int>(count) : platform::usableCores();
}

int idleHelpers() {
  return BorrowedPool::helpersOnShelf();
}

int threadCount() {
  static const int count = detail::threadsFor(std::getenv("OMP_NUM_THREADS"));
  return count;
}

void detail::parallelFor(std::int64_t count, const void* body, void (*call)(const void*, std::int64_t, int)) {
  Loop loop{count, body, call};
  if (count > 1 && !insideLoop) {
    BorrowedPool().run(loop);
  } else {
    loop.work(0);
  }
  if (loop.failure) std::rethrow_exception(loop.failure);
}

}  // namespace ks
