#pragma once

#include "gpu/runtime/context.h"

namespace ks::lvq {

/// Work below this many operations is done before another thread would have woken up.
inline constexpr double kLeastSharedOperations = 2e5;

/// Runs and times `body(task, thread)` for each task, on all cores if that pays.
template <class Body>
void shareStage(Context& context, const Work& work, int tasks, const Body& body) {
  if (work.operations >= kLeastSharedOperations) {
    context.parallelStage(work, tasks,
                          [&](std::int64_t task, int thread) { body(static_cast<int>(task), thread); });
  } else {
    context.stage(work, [&] {
      for (int task = 0; task < tasks; ++task) body(task, 0);
    });
  }
}

}  // namespace ks::lvq
