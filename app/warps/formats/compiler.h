#pragma once

#include <chrono>
#include <stop_token>

#include "gpu/warps/kernel.h"

namespace ks::app {

/// What compiling one source may take.
struct CompileLimits {
  std::chrono::seconds time{10};
  int megabytes = 1024;
};

inline constexpr int kMaxDiagnostics = 50;

/// Compiles CUDA C, in UTF-8, to PTX. What is wrong with the source, a passed limit included, is among the
/// kernel's diagnostics. Throws Error if clang is missing or cannot be started, and Cancelled.
///
/// clang runs in a copy of resources/cuda, as `clang++ @arguments.txt`, and can see no other file.
warps::Kernel compileKernel(std::string name, std::string source, const std::stop_token& stop = {},
                            const CompileLimits& limits = {});

}  // namespace ks::app
