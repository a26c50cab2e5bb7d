#include "gpu/warps/simt/ordering.h"

#include <algorithm>

namespace ks::warps {

Ordering::Ordering(const Launch& launch)
    : blockThreads_(static_cast<std::uint32_t>(launch.block.count())),
      warpSyncs_(launch.warpsInBlock()),
      vectorClocks_(blockThreads_) {}

void Ordering::beginBlock(int block) {
  firstThread_ = block * blockThreads_;
  blockStart_ = epochStart_ = ++now_;
  fenced_ = acquired_ = false;
}

void Ordering::syncWarp(int warp, Mask lanes, Mask alive) {
  ++now_;
  if (lanes == alive) {
    warpSyncs_[warp] = now_;
    return;
  }
  Lanes<std::uint32_t> joined{};
  forLanes(lanes, [&](int lane) {
    const Lanes<std::uint32_t>& known = vectorClocks_[warp * kLanes + lane];
    for (int other = 0; other < kLanes; ++other) joined[other] = std::max(joined[other], known[other]);
    joined[lane] = now_;
  });
  forLanes(lanes, [&](int lane) { vectorClocks_[warp * kLanes + lane] = joined; });
}

void Ordering::acquire() {
  acquired_ = true;
  ownAcquired_ = ownPublished_;
}

void Ordering::release() {
  if (fenced_) published_[firstThread_ / blockThreads_] = ownPublished_ = ++now_;
}

bool Ordering::isPublished(const Stamp& earlier) const {
  const auto found = published_.find(earlier.thread / blockThreads_);
  return found != published_.end() && earlier.time < found->second;
}

bool Ordering::precedesInEpoch(const Stamp& earlier, std::uint32_t thread) const {
  if (earlier.time < ownAcquired_) return true;
  const std::uint32_t mine = thread - firstThread_;
  const std::uint32_t theirs = earlier.thread - firstThread_;
  return mine / kLanes == theirs / kLanes &&
         earlier.time < std::max(warpSyncs_[mine / kLanes], vectorClocks_[mine][theirs % kLanes]);
}

int Ordering::distance(std::uint32_t one, std::uint32_t other) const {
  if (one < firstThread_ || other < firstThread_) return 2;
  return (one - firstThread_) / kLanes == (other - firstThread_) / kLanes ? 0 : 1;
}

}  // namespace ks::warps
