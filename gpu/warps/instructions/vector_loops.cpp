// The loops over a warp's lanes that gain most from wide vectors, compiled for each instruction set. Without
// the processor's fused multiply-add, each lane would even call the maths library.

#include <cmath>

#include "gpu/warps/instructions/registers.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/warps/instructions/vector_loops.cpp"
#include "gpu/runtime/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace ks::warps::HWY_NAMESPACE {
namespace {

/// All ones for an active lane.
template <class Word>
Word selector(Mask lanes, int lane) {
  return static_cast<Word>(-static_cast<std::int32_t>(hasLane(lanes, lane)));
}

template <class Word>
void blend(std::byte* place, const void* values, Mask lanes) {
  Lanes<Word> blended;
  const auto* given = static_cast<const std::byte*>(values);
  for (int lane = 0; lane < kLanes; ++lane) {
    const auto chosen = selector<Word>(lanes, lane);
    blended[lane] = (valueAt<Word>(given + lane * sizeof(Word)) & chosen) |
                    (valueAt<Word>(place + lane * sizeof(Word)) & ~chosen);
  }
  std::memcpy(place, blended.data(), sizeof(blended));
}

template <class F>
void fuse(const Register* operands, Registers registers, Mask lanes) {
  Lanes<F> results;
  for (int lane = 0; lane < kLanes; ++lane) {
    results[lane] = std::fma(registers.get<F>(operands[1], lane), registers.get<F>(operands[2], lane),
                             registers.get<F>(operands[3], lane));
  }
  registers.write(operands[0], results, lanes);
}

template <bool kAll>
AddressScan scanLanes(const std::byte* __restrict addresses, Mask lanes, std::uint64_t base,
                      std::uint64_t last, std::uint64_t bytes, std::int64_t* __restrict offsets) {
  const std::uint64_t first =
      valueAt<std::uint64_t>(addresses + std::countr_zero(lanes) * sizeof(first)) - base;
  AddressScan found;
  std::uint64_t next = first;
  for (int lane = 0; lane < kLanes; ++lane, next += bytes) {
    std::uint64_t offset = valueAt<std::uint64_t>(addresses + lane * sizeof(first)) - base;
    if (!kAll) offset = first ^ ((offset ^ first) & selector<std::uint64_t>(lanes, lane));
    offsets[lane] = static_cast<std::int64_t>(offset);
    found.offsets |= offset;
    found.room |= last - offset;
    found.apart |= offset ^ first;
    found.uneven |= offset ^ next;
  }
  return found;
}

AddressScan scan(const std::byte* addresses, Mask lanes, std::uint64_t base, std::uint64_t last,
                 std::uint64_t bytes, std::int64_t* offsets) {
  return (lanes == kAllLanes ? scanLanes<true> : scanLanes<false>)(addresses, lanes, base, last, bytes,
                                                                   offsets);
}

/// Comparing all pairs in vectors is quicker than hashing or sorting 32 values.
Mask firstOfEach(const Lanes<std::int32_t>& values) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<std::int32_t, 8> tag;
  constexpr int kWidth = hn::MaxLanes(decltype(tag)());
  Mask copies = 0;
  for (int first = 0; first < kLanes; first += kWidth) {
    const auto own = hn::LoadU(tag, &values[first]);
    const auto equals = [&](int lane) HWY_ATTR { return hn::Eq(own, hn::Set(tag, values[lane])); };
    auto seen = hn::FirstN(tag, 0);
    for (int earlier = 0; earlier < first; ++earlier) seen = hn::Or(seen, equals(earlier));
    for (int within = 1; within < kWidth; ++within) {
      seen = hn::Or(seen, hn::AndNot(hn::FirstN(tag, within), equals(first + within - 1)));
    }
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(tag, seen, bits.data());
    copies |= Mask{bits[0]} << first;
  }
  return ~copies;
}

VectorLoops chooseLoops() {
  return {blend<std::uint32_t>, blend<std::uint64_t>, fuse<float>, fuse<double>, scan, firstOfEach};
}

}  // namespace
}  // namespace ks::warps::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ks::warps {

const VectorLoops& vectorLoops() {
  static const VectorLoops kLoops = KS_DISPATCH(chooseLoops)();
  return kLoops;
}

}  // namespace ks::warps
#endif
