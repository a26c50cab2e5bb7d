#include "gpu/runtime/instruction_set.h"

namespace ks {

// Each line has what Highway lets the compiler use for that target.
InstructionSet bestInstructionSet() {
#if defined(__GNUC__) && defined(__x86_64__)
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("pclmul") ||
      !__builtin_cpu_supports("aes"))
    return InstructionSet::Baseline;
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi") ||
      !__builtin_cpu_supports("bmi2"))
    return InstructionSet::Sse4;
  if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512vl") ||
      !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512bw"))
    return InstructionSet::Avx2;
  return InstructionSet::Avx512;
#else
  return InstructionSet::Baseline;
#endif
}

InstructionSet usedInstructionSet = bestInstructionSet();

}  // namespace ks
