#pragma once

// The plain values that pass between a job and its client. Each workbench's requests are in a header of
// their own.

#include <algorithm>
#include <any>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gpu/jobs/series.h"
#include "gpu/lab/memory.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/error.h"
#include "gpu/runtime/shared.h"
#include "gpu/runtime/timing.h"

namespace ks {

using RunId = std::uint64_t;

/// Steers a run that is under way: a Pace, an Until, or one of its workbench's own.
using Command = std::any;

/// Slows training down so that it can be watched. It changes no result.
struct Pace {
  std::optional<double> epochsPerSecond;  ///< none: as fast as the device goes
};

/// Pauses a run when it gets there. The place does not depend on how fast the run goes.
struct Until {
  enum class Kind { Step, Heat, Temperature, Epoch };  ///< the last is for training, the others for tours

  Kind kind = Kind::Step;
  double value = 0;

  bool operator==(const Until&) const = default;
};

/// Where a run is really happening.
struct RunLocation {
  Device device;
  std::string method;
  Device cpu;            ///< runs the CPU stages of a CUDA run
  std::string fallback;  ///< one line on why `auto` found no card; empty otherwise
};

struct Progress {
  std::string stage;
  double share = 0;
};

/// All that has happened since the last update. Of the first three only the latest is kept; the lists are
/// whole.
struct Update {
  Shared result;  ///< its request says of which type
  std::optional<Progress> progress;
  std::optional<RunLocation> location;
  std::vector<Timing> timings;
  Series curve;
  std::vector<std::string> warnings;
  std::vector<Timing> steps;  ///< the worker's own, in kStepLane
  lab::AllocationCounts allocations;
  std::vector<lab::MemoryReading> memory;  ///< some each second, and one after the run's memory is freed
  std::vector<TimingTable::Row> folded;    ///< timings of which a recording or a slow link kept just the sums

  void add(Update later);
};

/// For a job that failed by its card's fault.
inline const Remedy kOnTheCpu{"go on", "device", "cpu"};

struct Outcome {
  enum class Kind { Done, Cancelled, Failed };

  /// What a failure took with it.
  enum class Loss {
    None,
    Card,  ///< this machine's; the next run has it again, in a fresh engine
    Link   ///< to a server, or that server's card
  };

  RunId id = 0;
  Kind kind = Kind::Done;
  std::string message;      ///< why it failed
  bool wrongUsage = false;  ///< the settings were at fault
  double seconds = 0;       ///< wall time, without pauses and without starting CUDA
  Remedies remedies;
  bool diverged = false;  ///< the last result is already spoilt, and must not replace a good file
  Loss lost = Loss::None;

  Message failure() const { return {message, remedies}; }
  bool cardFailed() const { return std::ranges::count(remedies, kOnTheCpu) > 0; }
};

}  // namespace ks
