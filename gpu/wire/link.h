#pragma once

#include <chrono>
#include <memory>

#include "gpu/jobs/transport.h"
#include "gpu/wire/pipe.h"

namespace ks::wire {

/// The first line that each end sends, without its line break, and all that `kernelscope-engine --version`
/// prints. Two ends work together only if theirs are equal. It has only letters, digits, spaces, dots and
/// dashes.
const std::string& greeting();

/// Whether an engine can do it. Other requests read files or need no device, and stay in the client.
bool travels(const Request& request);

/// The client's end of the connection to one engine. It has threads of its own, and any thread may call it.
class Link {
 public:
  struct Options {
    bool remote = false;  ///< marks each Device that comes through

    /// These throw Error for what the client could not rely on, which ends the link. They are called on one
    /// thread, and may be empty.
    std::function<void(const DeviceList&)> checkDevices;
    std::function<void(const Request&, const Update&)> checkUpdate;

    /// Called once, on another thread, when the link has ended and its process is gone. The runs that were
    /// under way fail just after it. `why` is a clause, and empty after `close`.
    std::function<void(const std::string& why)> ended;

    /// An engine that has greeted counts as hung if it says nothing for so long, or takes three times as long
    /// to stop a run. Before its greeting it may take any time, since it may wait in a scheduler's queue.
    std::chrono::milliseconds patience{10'000};
  };

  struct Traffic {
    std::int64_t sentBytes = 0;
    std::int64_t receivedBytes = 0;
    std::optional<double> delayMs;  ///< there and back, the least of the last few
  };

  /// Lines that come before the engine's greeting, as a login script prints them, are skipped.
  Link(std::unique_ptr<Pipe> pipe, Options options);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();  ///< closes, and waits for the process to end

  /// Waits for the engine's greeting and its devices. Throws Cancelled, or Error with the clause that `ended`
  /// gets.
  DeviceList awaitDevices(const std::stop_token& stop) const;

  /// A worker of its own in the engine, which can be given orders at once. It must not outlive the link. If
  /// the link ends, its run fails with Loss::Link. Neither the listener nor a mailbox may call the link.
  std::unique_ptr<Transport> transport(Transport::Listener listener);

  Traffic traffic() const;
  bool remote() const;
  bool open() const;
  void close();  ///< does not wait

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace ks::wire
