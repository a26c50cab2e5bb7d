#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "gpu/jobs/request.h"

namespace ks {

namespace wire {
class Link;
}

/// An engine in a process of its own, for code that may crash it or never return. The process ends with this
/// object, by force if need be, and the driver then frees all that it had on a card.
class ChildEngine {
 public:
  /// How long a job may go without news while its progress names that stage.
  struct Deadline {
    std::string_view stage;
    double seconds = 0;
  };

  /// Throws Error if it does not start, or Cancelled.
  explicit ChildEngine(std::stop_token stop);
  ~ChildEngine();

  /// Runs a job to its end, and returns its last result. `onNews` gets all else that it posts. Throws
  /// Cancelled, or Error with a clause, after which the engine is of no more use.
  Shared run(const Request& request, const Deadline& deadline, const std::function<void(Update)>& onNews);

 private:
  std::stop_token stop_;
  std::unique_ptr<wire::Link> link_;
};

}  // namespace ks
