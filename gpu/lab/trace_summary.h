#pragma once

#include <vector>

#include "gpu/lab/trace_time.h"

namespace ks::lab {

/// What is kept of folded events: sums over at most kBins equal stretches of time, which double in length
/// whenever the run outgrows them.
class Summary {
 public:
  static constexpr int kBins = 2048;

  void addCall(const Period& call);  ///< counts it where it starts
  void addBusy(const Period& busy);  ///< which must not overlap what was added before

  // A bin that lies partly in `period` counts in proportion.
  CallTimes calls(const Period& period) const;
  Nanos busy(const Period& period) const;

  Nanos busyUntil() const { return busyUntil_; }
  std::size_t memoryBytes() const { return bins_.capacity() * sizeof(Bin); }

 private:
  struct Bin {
    CallTimes calls;
    Nanos busy = 0;
  };

  void reach(Nanos time);
  template <class Visit>
  void visit(const Period& period, Nanos until, const Visit& visitor) const;

  std::vector<Bin> bins_;
  int shift_ = 10;  ///< a bin is 2 to this power long
  Nanos callsUntil_ = 0;
  Nanos busyUntil_ = 0;
};

}  // namespace ks::lab
