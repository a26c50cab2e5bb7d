// Has Highway compile the file that HWY_TARGET_INCLUDE names once for each instruction set, of which
// HWY_DYNAMIC_DISPATCH then calls the best that the processor has. Each of those passes includes this header
// again, so it has no guard.

// Those left out have vectors of no fixed size, which cannot be held in arrays, or add nothing here.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)
#include <hwy/foreach_target.h>
// It must follow the header above.
#include <hwy/highway.h>
