#pragma once

// A submission against all the cases of its exercise.

#include "gpu/warps/card_run.h"
#include "gpu/warps/exercise_file.h"

namespace ks::warps {

struct Mark {
  /// Empty if it has passed. Else "compile", "launch", the kind of a fault, "flood", "wrong" or "limit".
  std::string kind;
  int line = 0;
  std::string message;
  std::optional<Moment> moment;  ///< of its fault

  std::optional<Case> failedCase;
  std::vector<Case> passedCases;
  Counts counts;  ///< at the usual sizes
  Result result;  ///< of the case that failed, or else of the usual one
  Budget budget;  ///< with which that run repeats

  bool passed() const { return kind.empty(); }
};

/// Runs the cases of the kernel's own `exercise` on data from that seed, as far as the first that fails.
/// Throws Cancelled.
Mark markOf(const Kernel& kernel, std::uint64_t seed, const std::stop_token& stop = {});

/// Tries the reference on each case, so that no mistake of the exercise's is held against a submission.
/// Throws Refusal, with a line of the file, or Cancelled.
void checkExercise(const Exercise& exercise, std::uint64_t seed, const std::stop_token& stop = {});

/// Without the sizes that its comment may set, so that all submissions are timed on the same work.
Kernel atUsualSizes(Kernel kernel);

}  // namespace ks::warps
