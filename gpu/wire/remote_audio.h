// A long recording stays in the client's file, and the engine pulls its frames a block at a time.
#pragma once

#include <condition_variable>

#include "gpu/wire/endpoint.h"

namespace ks::wire {

/// The engine's side. It keeps the blocks, so that the next run over a recording needs no link.
class AudioPuller {
 public:
  explicit AudioPuller(Endpoint& end) : end_(end) {}

  /// The signal as one run is to read it. Reading then throws Cancelled once the run is stopped.
  std::shared_ptr<const filter::Signal> bind(const std::shared_ptr<const filter::Signal>& signal,
                                             const std::stop_token& stop);

  void take(message::Frames frames);
  void forget(PartId signal);

 private:
  class Reader;
  using Block = std::shared_ptr<const std::vector<float>>;
  using Blocks = std::map<std::int64_t, Block>;  ///< by their first frames

  struct Inbox {
    Blocks blocks;  ///< null while on its way
    std::vector<std::string> warnings;
    std::optional<std::string> failure;
    PartId signal = 0;
  };

  Endpoint& end_;
  std::mutex mutex_;
  std::condition_variable_any came_;
  std::int64_t lastReader_ = 0;
  std::map<std::int64_t, Inbox> inboxes_;  ///< by reader
  PartId cached_ = 0;                      ///< the signal that was bound last
  Blocks cache_;
  std::size_t cachedBytes_ = 0;
};

/// The client's side. It belongs to one thread.
class AudioSupplier {
 public:
  /// Throws Broken if the engine asks for what it was not offered.
  message::Frames supply(const message::Pull& pull, const Parts& parts);
  void close(std::int64_t reader) { readers_.erase(reader); }

 private:
  struct Open {
    std::shared_ptr<const filter::Signal> signal;
    std::unique_ptr<filter::FrameReader> reader;
  };

  std::map<std::int64_t, Open> readers_;
};

}  // namespace ks::wire
