// Has Highway compile the file that HWY_TARGET_INCLUDE names once for each instruction set, of which
// KS_DISPATCH then calls the best that the processor has. Each of those passes includes this header again, so
// it has no guard.
//
// Only Highway's headers are used. Its own dispatch and its assertions need its library, which Debian has
// only in shared form, and kernelscope-engine has to run where that is missing.

#include "gpu/runtime/instruction_set.h"

// Those left out have vectors of no fixed size, which cannot be held in arrays, or add nothing here. The bits
// below HWY_AVX3 are the later kinds of AVX-512.
#define HWY_DISABLED_TARGETS \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3 | (HWY_AVX3 - 1))
#define HWY_IS_DEBUG_BUILD 0
#include <hwy/foreach_target.h>
// It must follow the header above.
#include <hwy/highway.h>

#define KS_DISPATCH(name)                                      \
  ks::forInstructionSet<decltype(&HWY_STATIC_DISPATCH(name))>( \
      &HWY_STATIC_DISPATCH(name), HWY_CHOOSE_SSE4(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name))
