#include "gpu/lab/cpu/loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/lab/cpu/loops.cpp"
#include "gpu/runtime/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace ks::lab::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kChains = 12;
constexpr int kStepsPerRound = 8;  // at most 2^23 steps in all, which single precision counts exactly

/// Each chain counts its steps, by a factor of 1 that the compiler cannot see.
template <class Tag>
bool multiplyAdd(int rounds) {
  const volatile hn::TFromD<Tag> hidden = 1;
  const auto one = hn::Set(Tag(), hidden);
  hn::Vec<Tag> chains[kChains];
  for (int chain = 0; chain < kChains; ++chain) chains[chain] = hn::Set(Tag(), chain * hidden);
  for (int step = 0; step < rounds * kStepsPerRound; ++step) {
    for (auto& chain : chains) chain = hn::MulAdd(chain, one, one);
  }
  bool right = true;
  for (int chain = 0; chain < kChains; ++chain)
    right &= hn::AllTrue(Tag(), hn::Eq(chains[chain], hn::Set(Tag(), chain + rounds * kStepsPerRound)));
  return right;
}

template <class Tag>
MultiplyAdds loopOf() {
  return {2.0 * kChains * kStepsPerRound * hn::MaxLanes(Tag()), multiplyAdd<Tag>};
}

MultiplyAdds vectorFloats() {
  return loopOf<hn::ScalableTag<float>>();
}

MultiplyAdds vectorDoubles() {
  return loopOf<hn::ScalableTag<double>>();
}

MultiplyAdds scalarFloats() {
  return loopOf<hn::CappedTag<float, 1>>();
}

std::uint32_t sumWords(const std::uint32_t* words, std::size_t count, int rounds) {
  constexpr hn::ScalableTag<std::uint32_t> kWords;
  constexpr std::size_t kLanes = hn::MaxLanes(kWords);
  auto even = hn::Zero(kWords);
  auto odd = hn::Zero(kWords);
  for (int round = 0; round < rounds; ++round) {
    for (const std::uint32_t* at = words; at < words + count; at += 4 * kLanes) {
      even = hn::Add(even, hn::Add(hn::Load(kWords, at), hn::Load(kWords, at + kLanes)));
      odd = hn::Add(odd, hn::Add(hn::Load(kWords, at + 2 * kLanes), hn::Load(kWords, at + 3 * kLanes)));
    }
  }
  return hn::GetLane(hn::SumOfLanes(kWords, hn::Add(even, odd)));
}

}  // namespace
}  // namespace ks::lab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ks::lab {

MultiplyAdds vectorFloats() {
  return KS_DISPATCH(vectorFloats)();
}

MultiplyAdds vectorDoubles() {
  return KS_DISPATCH(vectorDoubles)();
}

MultiplyAdds scalarFloats() {
  return KS_DISPATCH(scalarFloats)();
}

std::uint32_t sumWords(std::span<const std::uint32_t> words, int rounds) {
  return KS_DISPATCH(sumWords)(words.data(), words.size(), rounds);
}

}  // namespace ks::lab
#endif
