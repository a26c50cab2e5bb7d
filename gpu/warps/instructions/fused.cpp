// Without the processor's fused multiply-add, each lane would call the maths library. So this loop is
// compiled for each instruction set.

#include <cmath>

#include "gpu/warps/instructions/table.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/warps/instructions/fused.cpp"
#include "gpu/runtime/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace ks::warps::HWY_NAMESPACE {
namespace {

template <class F>
void fuse(const Register* operands, Registers registers, Mask lanes) {
  Lanes<F> results;
  for (int lane = 0; lane < kLanes; ++lane) {
    results[lane] = std::fma(registers.get<F>(operands[1], lane), registers.get<F>(operands[2], lane),
                             registers.get<F>(operands[3], lane));
  }
  registers.write(operands[0], results, lanes);
}

LaneLoop chooseFused(bool wide) {
  return wide ? fuse<double> : fuse<float>;
}

}  // namespace
}  // namespace ks::warps::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ks::warps {

HWY_EXPORT(chooseFused);

LaneLoop fusedMultiplyAdd(bool wide) {
  return HWY_DYNAMIC_DISPATCH(chooseFused)(wide);
}

}  // namespace ks::warps
#endif
