// All that the link needs of the operating system.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "gpu/wire/pipe.h"

namespace ks::wire {

struct Program {
  std::vector<std::string> arguments;    ///< the first is looked for on the PATH; no shell reads any of them
  std::vector<std::string> environment;  ///< NAME=value, on top of this process's
  bool keepsTerminal = false;            ///< it may ask for a password there. Ctrl+C does not end it.

  /// Gets the latest line on its standard error, on the thread that reads the pipe. It may be empty.
  std::function<void(const std::string& line)> said;
};

/// The standard input and output of a new child process. Throws Error. If the program is missing, the stream
/// ends at once and `close` says so.
std::unique_ptr<Pipe> spawn(const Program& program);

/// This process's own. What is printed to standard output afterwards goes to standard error.
std::unique_ptr<Pipe> standardStreams();

/// Two ends within this process.
std::pair<std::unique_ptr<Pipe>, std::unique_ptr<Pipe>> pipePair();

/// The `kernelscope-engine` beside this program, or KERNELSCOPE_ENGINE if that is set. In an engine it is the
/// program itself, under whatever name. It may not exist.
std::filesystem::path enginePath();

}  // namespace ks::wire
