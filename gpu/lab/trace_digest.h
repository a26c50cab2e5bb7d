#pragma once

#include <utility>
#include <vector>

#include "gpu/lab/trace.h"

// Sums over a stretch of a trace, which can be joined to those of the next stretch.

namespace ks::lab {

/// The union of periods that are given by their starts, and the gaps inside it.
struct Cover {
  Period extent;
  Nanos busy = 0;
  std::int64_t gaps = 0;
  Period longestGap;

  void add(const Period& period) {
    if (period.empty() || period.to <= extent.to) return;
    if (busy == 0) extent = {period.from, period.from};
    addGap({extent.to, period.from});
    busy += period.to - std::max(period.from, extent.to);
    extent.to = period.to;
  }

  void addGap(const Period& gap) {
    gaps += gap.empty() ? 0 : 1;
    if (gap.length() > longestGap.length()) longestGap = gap;
  }

  void append(const Cover& later);
};

/// Puts the events of a card's lanes into one order. Lanes must come as Trace lists them; the CPU's are
/// passed over.
class CardPeriods {
 public:
  void beginLane(const LaneId& lane);
  void add(const Period& period) {
    if (current_ != nullptr) current_->push_back(period);
  }

  /// Calls `computes` for the streams' events, and `works` for those and the transfers, each in order.
  template <class Computes, class Works>
  void visit(const Computes& computes, const Works& works) {
    endLane();
    auto copy = copies_.begin();
    for (const Period& period : streams_) {
      for (; copy != copies_.end() && copy->from < period.from; ++copy) works(*copy);
      computes(period);
      works(period);
    }
    for (; copy != copies_.end(); ++copy) works(*copy);
  }

 private:
  void endLane();

  std::vector<Period> streams_;
  std::vector<Period> copies_;
  std::vector<Period>* current_ = nullptr;
  std::ptrdiff_t laneStart_ = 0;
};

struct Digest {
  struct Calls {
    CallTimes times;
    std::vector<Nanos> durations;              ///< until they are compacted
    std::vector<std::pair<int, int>> classes;  ///< afterwards: a durationClass and its calls
  };

  /// Counts the calls that start in `period`, and if `withEarlier` those that reach into it. Time that the
  /// trace's summaries count as busy is left out.
  Digest(const Trace& trace, const Period& period, bool withEarlier);

  void compact();

  std::vector<Calls> kernels;
  std::vector<std::pair<LaneId, Cover>> lanes;
  Cover cardComputes;
  Cover cardWorks;
};

}  // namespace ks::lab
