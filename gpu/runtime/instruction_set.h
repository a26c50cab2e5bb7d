#pragma once

namespace ks {

/// Those of x86-64 for which the vector loops are compiled. Each includes the ones before it.
enum class InstructionSet { Baseline, Sse4, Avx2, Avx512 };

/// The best that the processor and the system support.
InstructionSet bestInstructionSet();

/// The one that KS_DISPATCH calls. Only tests change it, while nothing runs.
extern InstructionSet usedInstructionSet;

/// A version that was not compiled is null.
template <class Function>
Function forInstructionSet(Function baseline, Function sse4, Function avx2, Function avx512) {
  const Function versions[]{baseline, sse4, avx2, avx512};
  const Function chosen = versions[static_cast<int>(usedInstructionSet)];
  return chosen != nullptr ? chosen : baseline;
}

}  // namespace ks
