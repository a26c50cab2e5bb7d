// The types that may stand behind a Request, a Command, a Shared and a Series on the link. Which of them
// suits a message is for the checks to say.
#pragma once

#include <variant>

#include "gpu/jobs/card_jobs.h"
#include "gpu/jobs/filter_jobs.h"
#include "gpu/jobs/lab_jobs.h"
#include "gpu/jobs/lvq_jobs.h"
#include "gpu/jobs/tour_jobs.h"
#include "gpu/jobs/warps_jobs.h"

namespace ks::wire {

using Requests =
    std::variant<TourRequest, FilterRequest, ExportRequest, TrainRequest, ClassifyRequest, LadderRequest,
                 RaceRequest, CalibrateRequest, KernelRequest, CardRequest, RungRequest>;

using Commands = std::variant<Pace, Until, HoldHeat, tour::Watch>;

template <class... Values>
using Pointers = std::variant<std::shared_ptr<const Values>...>;

/// The inputs of races, and all results.
using SharedValues = Pointers<tour::Problem, filter::Signal, lvq::Dataset, tour::Snapshot, filter::Snapshot,
                              lvq::Snapshot, lvq::Classification, lvq::Ladder, lab::Race, lab::Sweep,
                              std::vector<lab::Ceilings>, warps::Result, warps::CardRun>;

using Curves = std::variant<std::vector<tour::CurvePoint>, std::vector<lvq::CurvePoint>>;

}  // namespace ks::wire
