#pragma once

#include <optional>
#include <vector>

#include "gpu/lab/trace.h"

namespace ks::lab {

/// The calls of one kernel that touch a range. Each counts with its whole duration.
struct KernelStatistics {
  TracedKernel kernel;
  std::int64_t calls = 0;
  double totalMs = 0;
  double leastMs = 0;
  double mostMs = 0;
  std::optional<double> medianMs;  ///< none if the range has only a part of the folded calls and no others
  bool exactMedian = true;         ///< or else read from `classes`, to about 1%

  /// Calls by durationClass. The folded ones are among them only if the range has them all.
  int firstClass = 0;
  std::vector<std::int64_t> classes;

  double meanMs() const { return totalMs / static_cast<double>(calls); }
};

/// How a lane or a card spent a range. The three shares add up to 1.
struct Usage {
  double busy = 0;
  double transfer = 0;  ///< for a card, the copying that no kernel hides
  double idle = 1;
  std::int64_t gaps = 0;  ///< cut at the range's ends, and not known where events are folded
  Period longestGap;
};

struct LaneStatistics {
  LaneId lane;
  Usage usage;
};

struct RangeStatistics {
  Period range;                           ///< what was asked for, within the run
  bool summarised = false;                ///< some of it is folded
  std::vector<KernelStatistics> kernels;  ///< the largest total first; without the worker's steps
  std::vector<KernelStatistics> steps;
  std::vector<LaneStatistics> lanes;
  std::optional<Usage> card;  ///< all its streams and copies together

  const KernelStatistics* find(std::string_view name, bool onCpu) const;
};

/// The first call reads every event in the range. Later ones read only its ends and what is new.
RangeStatistics statisticsOf(const Trace& trace, const Period& range);

/// Bars of equal width on a log scale.
struct Histogram {
  std::vector<std::int64_t> calls;
  std::vector<double> edgesMs;  ///< one more than there are bars
};

Histogram histogramOf(const KernelStatistics& kernel, int mostBars);

}  // namespace ks::lab
