#pragma once

#include <unordered_map>

#include "gpu/warps/instructions/registers.h"

namespace ks::warps {

/// When an access happened, and whose it was.
struct Stamp {
  std::uint32_t time = 0;    ///< 0: never
  std::uint32_t thread = 0;  ///< counted through the launch
  int pc = 0;
};

/// Which accesses happen before which on any card, and not just in the model's schedule. Barriers order a
/// block, and `__syncwarp` its lanes. A fence and then an atomic publish what the block has done so far, to
/// any block that goes on to an atomic; that is coarser than a card, and so raises no false alarm.
class Ordering {
 public:
  explicit Ordering(const Launch& launch);

  void beginBlock(int block);
  void barrier() { epochStart_ = ++now_; }
  void syncWarp(int warp, Mask lanes, Mask alive);
  void fence() { fenced_ = true; }

  /// Round an atomic or a volatile load.
  void acquire();
  void release();

  std::uint32_t now() const { return now_; }
  std::uint32_t blockStart() const { return blockStart_; }
  std::uint32_t epochStart() const { return epochStart_; }  ///< the latest barrier
  std::uint32_t firstThread() const { return firstThread_; }

  /// Whether `earlier` is sure to be over when `thread` of the running block gets to where it is.
  bool precedes(const Stamp& earlier, std::uint32_t thread) const {
    if (earlier.time < blockStart_) return earlier.time == 0 || (acquired_ && isPublished(earlier));
    return earlier.time < epochStart_ || earlier.thread == thread || precedesInEpoch(earlier, thread);
  }

  /// 0 for threads of one warp, 1 of one block, else 2.
  int distance(std::uint32_t one, std::uint32_t other) const;

 private:
  bool isPublished(const Stamp& earlier) const;
  bool precedesInEpoch(const Stamp& earlier, std::uint32_t thread) const;

  std::uint32_t blockThreads_;
  std::uint32_t firstThread_ = 0;
  std::uint32_t now_ = 0;
  std::uint32_t blockStart_ = 0;
  std::uint32_t epochStart_ = 0;
  std::vector<std::uint32_t> warpSyncs_;            ///< the latest of each whole warp
  std::vector<Lanes<std::uint32_t>> vectorClocks_;  ///< for each thread, its latest with each other lane
  std::unordered_map<std::uint32_t, std::uint32_t> published_;  ///< by block
  std::uint32_t ownPublished_ = 0;
  std::uint32_t ownAcquired_ = 0;
  bool fenced_ = false;
  bool acquired_ = false;
};

}  // namespace ks::warps
