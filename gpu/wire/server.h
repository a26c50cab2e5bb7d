#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "gpu/wire/pipe.h"

namespace ks::wire {

struct ServerOptions {
  std::chrono::milliseconds patience{60'000};  ///< a client that says nothing for so long has gone
  std::function<void()> leaving;               ///< called before it waits for its jobs to stop
};

/// Runs a client's jobs until the client goes. Returns what was wrong, or nothing if the stream just ended.
std::string serve(Pipe& pipe, const ServerOptions& options = {});

}  // namespace ks::wire
