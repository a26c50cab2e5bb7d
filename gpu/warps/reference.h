#pragma once

// What a kernel's output is judged by.

#include "gpu/warps/launch_plan.h"

namespace ks::warps {

/// Runs a reference on the model. A fault of its own is a Refusal.
Executor modelExecutor(const std::stop_token& stop);

/// Runs the exercise's reference on the launch's inputs. None if it has no reference. Throws Refusal, with a
/// line of the exercise's file, if the reference is at fault.
std::optional<Comparison> compareWith(const Exercise& exercise, const Launch& launch, const Buffer& output,
                                      const Executor& execute);

/// Sets Result::response, from a second run on an impulse.
void measureResponse(Result& result, std::string_view ptx, const std::stop_token& stop);

}  // namespace ks::warps
