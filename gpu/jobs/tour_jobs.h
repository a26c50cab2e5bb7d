#pragma once

#include "gpu/jobs/job.h"
#include "gpu/tour/problem.h"
#include "gpu/tour/snapshot.h"

namespace ks {

/// Find a short tour. The results are tour::Snapshots, and the curve has a tour::CurvePoint for each step.
struct TourRequest {
  std::shared_ptr<const tour::Problem> problem;
  Settings settings;
  bool watched =
      false;          ///< false: there is a result only when the run pauses or ends, with just the best tour
  tour::Watch watch;  ///< what the results on the way are to hold; as a Command it changes that
  std::vector<int> startOrder;  ///< a tour to go on from, or empty
  std::optional<double> heat;   ///< as if HoldHeat had come at once

  static constexpr auto kInput = &TourRequest::problem;
};

/// What a watched run shows whenever it pauses or ends, so that every view has something true to show.
inline constexpr tour::Watch kFullWatch{.chains = 6, .consensus = true};

/// Holds a tour run at a heat, or without one lets it cool from there.
struct HoldHeat {
  std::optional<double> heat;
};

/// `point` is that of a run's step number `step`, from 1.
bool hasReached(const Until& place, const tour::CurvePoint& point, std::int64_t step);

std::unique_ptr<Job> makeJob(TourRequest request, JobTools tools);

}  // namespace ks
