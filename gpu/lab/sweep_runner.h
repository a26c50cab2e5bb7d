#pragma once

#include "gpu/lab/race_runner.h"
#include "gpu/lab/sweep.h"

namespace ks::lab {

/// Runs a race for each value of a knob, some milliseconds at a time.
class SweepRunner {
 public:
  /// Without `values` it takes the knob's, as far as the input allows. Throws UsageError.
  SweepRunner(Context& context, const Knob& knob, std::vector<double> values, Subject subject,
              RaceOptions options);

  /// Returns false after the last step.
  bool step();
  const Sweep& sweep() const { return sweep_; }
  double progress() const;
  std::string stage() const;  ///< such as "taps 65"

 private:
  Context& context_;
  Subject subject_;
  std::vector<std::shared_ptr<const warps::Kernel>> variants_;  ///< in a sweep of a kernel's knob
  RaceOptions options_;
  Sweep sweep_;
  std::optional<RaceRunner> raceRunner_;
};

}  // namespace ks::lab
