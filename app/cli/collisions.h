#pragma once

#include "app/cli/invocation.h"

namespace ks::app {

/// The files that a load reads.
QStringList inputsOf(const LoadRequest& source);

/// Throws UsageError if an output of the command would replace one of its inputs, another of its outputs, or
/// without --force a file of another kind. A document or a lesson names more files once it has been read:
/// `moreInputs`, and `lessonOutputs`.
void refuseCollisions(const Invocation& call, const QStringList& moreInputs = {},
                      const QStringList& lessonOutputs = {});

}  // namespace ks::app
