#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "gpu/jobs/mailbox.h"
#include "gpu/jobs/request.h"

namespace ks {

/// Where runs happen, one at a time: on a thread of this process, or in an engine at the other end of a link.
/// Calls take effect in their order, and none waits, except the destructor.
class Transport {
 public:
  struct Order {
    RunId id = 0;
    Request request;
    std::shared_ptr<Mailbox> mailbox;
    std::stop_token stop;  ///< reaches a job in the middle of a step; `cancel` must follow
    bool paused = false;   ///< set up, and then wait
  };

  /// These are called on another thread, after the run's updates have been posted.
  struct Listener {
    std::function<void(RunId)> arrived;         ///< it has paused where an Until said
    std::function<void(const Outcome&)> ended;  ///< the job's memory has been freed by now
    std::function<void(const DeviceList&)> probed;
  };

  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  /// Cancels the run in hand, if any.
  virtual void start(Order order) = 0;

  // These do nothing unless `id` is the run in hand.
  virtual void setPaused(RunId id, bool paused) = 0;
  virtual void stepOnce(RunId id) = 0;
  virtual void command(RunId id, Command command) = 0;
  virtual void cancel(RunId id) = 0;

  virtual void probe() = 0;
};

}  // namespace ks
