#pragma once

#include "app/lessons/lesson.h"
#include "app/storage/recording.h"
#include "gpu/jobs/request.h"

namespace ks::app {

/// The take that did what `request` asks, on whichever device, and got as far as `until` or else to its end.
/// One that ran on a card comes first. Null if there is none.
RunRecordPointer findTake(const Recording& recording, const Request& request,
                          const std::optional<Until>& until);

bool ranOnCard(const RunRecord& take);

}  // namespace ks::app
