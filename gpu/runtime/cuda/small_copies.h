#pragma once

#include <optional>

#include "gpu/runtime/buffer.h"
#include "gpu/runtime/cuda/copy_kernel.h"

namespace ks::cuda {

/// Picks out the copies that a kernel should make. The card's copy engine takes some 7 µs to start, and about
/// as long again to time; a kernel takes under 2 µs, and times itself.
///
/// A kernel cannot reach ordinary memory, so that goes through a pinned staging buffer.
class SmallCopies {
 public:
  explicit SmallCopies(Context& context);

  /// Nothing if the copy engine had better do it.
  std::optional<CopyRange> prepare(const CopyRange& wanted, Transfer transfer);

  /// Call it once the stream has been waited for: takes the downloads from the staging buffer to where they
  /// belong.
  void finishDownloads();

  /// After an error, when the places of those downloads may be gone.
  void dropDownloads() { downloads_.clear(); }

 private:
  PinnedBuffer<char> staging_;
  std::size_t used_ = 0;
  std::vector<CopyRange> downloads_;
};

}  // namespace ks::cuda
