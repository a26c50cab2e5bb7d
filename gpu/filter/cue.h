#pragma once

#include "gpu/filter/bank_spec.h"
#include "gpu/filter/signal.h"

namespace ks::filter {

/// All that decides what is heard of a signal.
struct Cue {
  bool playing = false;
  BankSpec bank;
  Gains gains;
  bool original = false;      ///< in place of the mix
  std::optional<Range> loop;  ///< not empty
  std::int64_t from = 0;      ///< the frame of the last seek
  int seeks = 0;              ///< counts them, so that a second seek to the same frame is one too

  bool operator==(const Cue&) const = default;
};

}  // namespace ks::filter
