// Pipes to other processes.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "gpu/platform/platform.h"
#include "gpu/wire/pipe.h"

namespace ks::wire {

/// Gets the latest line on a child's standard error, on the thread that reads the pipe. It may be empty.
using Listener = std::function<void(const std::string& line)>;

/// The standard input and output of a new child process. Throws Error. If the program is missing, the stream
/// may instead end at once, and `close` then says so.
std::unique_ptr<Pipe> spawn(const platform::Program& program, Listener listener = {});

/// This process's own. What is printed to standard output afterwards goes to standard error.
std::unique_ptr<Pipe> standardStreams();

/// Two ends within this process.
std::pair<std::unique_ptr<Pipe>, std::unique_ptr<Pipe>> pipePair();

/// The `kernelscope-engine` beside this program, or KERNELSCOPE_ENGINE if that is set. In an engine it is the
/// program itself, under whatever name. It may not exist.
std::filesystem::path enginePath();

/// The engine for Linux that servers get. On Linux it is the one above.
std::filesystem::path serversEnginePath();

}  // namespace ks::wire
