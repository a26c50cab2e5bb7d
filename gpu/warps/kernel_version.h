#pragma once

#include "gpu/warps/result.h"

namespace ks {

/// A kernel, and what its run gave. Both are null, or neither.
struct KernelVersion {
  std::shared_ptr<const warps::Kernel> kernel;
  std::shared_ptr<const warps::Result> result;

  explicit operator bool() const { return result != nullptr; }
  bool operator==(const KernelVersion&) const = default;
};

}  // namespace ks
