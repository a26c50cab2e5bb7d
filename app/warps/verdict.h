#pragma once

#include "gpu/warps/result.h"

namespace ks::app {

/// "refused", "faulty", "failed" on a card, "wrong", "correct", or "clean" for a kernel that has no fault and
/// no reference.
inline const char* verdictOf(const warps::Result& result) {
  if (!result.ran()) return "refused";
  if (!result.report.faults.empty()) return "faulty";
  if (result.correct().value_or(true) && !result.passed()) return "failed";
  if (!result.comparison) return "clean";
  return result.passed() ? "correct" : "wrong";
}

}  // namespace ks::app
