// Users' kernels on a real card. They run only in a ChildEngine, which gets the two requests here.
#pragma once

#include "gpu/jobs/job.h"
#include "gpu/lab/subject.h"
#include "gpu/warps/result.h"

namespace ks {

/// Check a kernel at its real size, and time it. The result is a warps::CardRun.
struct CardRequest {
  std::shared_ptr<const warps::Kernel> kernel;
  DeviceChoice device;
  double operationsPerTerm = 0;  ///< see warps::CardTimer

  static constexpr auto kInput = &CardRequest::kernel;
};

/// Race the subject's kernels, and no built-in method. The result is a lab::Race.
struct RungRequest {
  lab::Subject subject;  ///< its values hold lab::kRepeats and lab::kPatience
  DeviceChoice device;
};

std::unique_ptr<Job> makeJob(CardRequest request, JobTools tools);
std::unique_ptr<Job> makeJob(RungRequest request, JobTools tools);

/// The progress of those jobs while they run the user's code.
inline constexpr std::string_view kUserCodeStage = "Running your kernel on the card";

// These two start the child. They throw Error if it does not start, or Cancelled.

/// `model` is the kernel's run on the model. A crash or a missed deadline is the result's failure.
warps::CardRun timeOnCard(const std::shared_ptr<const warps::Kernel>& kernel, const warps::Result& model,
                          const Device& card, double deadlineSeconds, const JobTools& tools);

/// The subject has one kernel, which must first pass on the model and at its real size; if not, or if it
/// fails in the race, this throws Error with the reason. Its timings go to `context`.
lab::Rung raceOnCard(const lab::Subject& subject, const std::optional<Device>& card,
                     std::string_view whyNoCard, Context& context);

}  // namespace ks
