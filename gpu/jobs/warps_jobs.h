#pragma once

#include "gpu/jobs/job.h"
#include "gpu/warps/kernel_version.h"
#include "gpu/warps/trace.h"

namespace ks {

/// The way in which a user's kernel is always run first. It is there whichever device is chosen.
inline constexpr MethodInfo kModelMethod{
    .name = "simt",
    .summary = "Runs the PTX a warp at a time, counts what a card would do, and checks each access."};

/// What a run's location says once the driver has compiled the kernel for a card.
inline constexpr std::string_view kCardMethod = "ptx";

// clang-format off
inline constexpr Parameter kDeadline{"deadline", "Deadline", "s", Parameter::Type::Real, 0.1, 3600, 5,
    "On a card, end a kernel whose launch takes longer than this."};
// clang-format on

/// Run a kernel on the model, and then perhaps on a card. The result is a warps::Result, also if the kernel
/// has not compiled, has faults, is wrong, or crashes or hangs on the card.
struct KernelRequest {
  /// It is an error if the card that is wanted is missing.
  enum class OnCard { IfNamed, UnlessCpu, Never };

  std::shared_ptr<const warps::Kernel> kernel;
  Settings settings;
  std::optional<KernelVersion> pinned;  ///< to compare with; it is only carried along, and so is stored
  OnCard onCard = OnCard::IfNamed;      ///< by the settings

  static constexpr auto kInput = &KernelRequest::kernel;

  bool wantsCard() const {
    using Kind = DeviceChoice::Kind;
    if (!kernel || warps::hasError(kernel->diagnostics)) return false;
    return onCard == OnCard::UnlessCpu ? settings.device.kind != Kind::Cpu
                                       : onCard == OnCard::IfNamed && settings.device.kind == Kind::Cuda;
  }
};

/// Follow the warp of `moment` through a kernel that has run. The result is a warps::Trace.
struct TraceRequest {
  std::shared_ptr<const warps::Kernel> kernel;
  std::shared_ptr<const warps::Result> result;
  warps::Moment moment;
};

std::unique_ptr<Job> makeJob(KernelRequest request, JobTools tools);
std::unique_ptr<Job> makeJob(TraceRequest request, JobTools tools);

}  // namespace ks
