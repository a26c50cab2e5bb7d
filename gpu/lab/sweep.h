#pragma once

#include "gpu/lab/race.h"
#include "gpu/runtime/parameter.h"

namespace ks::lab {

/// What a sweep can plot against its parameter.
enum class Measure { Time, KernelTime, Moves, Quality };

/// A parameter that is worth sweeping, with all that makes the sweep one click.
struct Knob {
  const Parameter* parameter;
  Contest contest;
  Measure measure;            ///< the one to show first
  std::string_view question;  ///< that the sweep answers
  std::vector<double> values;
  std::vector<std::string> methods;  ///< empty for all
  Values others;                     ///< unless the user has set them

  /// Where a value lies on a logarithmic axis.
  double position(double value) const { return parameter->name == "cooling-rate" ? 1 / (1 - value) : value; }
};

/// For the workbench of that contest. The first is its default.
std::vector<const Knob*> knobsFor(Contest contest);

/// Those of the measures that a contest has.
std::vector<Measure> measuresOf(Contest contest);

/// Nothing for a rung that did not run. A tour's times are those of its whole run.
std::optional<Spread> measured(const Rung& rung, Measure measure);

/// A race for each value of one parameter.
struct Sweep {
  const Knob* knob = nullptr;
  std::vector<double> values;  ///< rising
  std::vector<Race> races;     ///< those done so far; all have the same rungs, and none has frames

  bool complete() const { return races.size() == values.size(); }
};

/// Where one rung becomes faster than another, for good.
struct Crossover {
  int winner = 0;  ///< a place among the rungs
  int loser = 0;
  double value = 0;           ///< interpolated between the two values around it, on logarithmic axes
  bool fromTheStart = false;  ///< the winner leads at every value, and `value` is only the first of them
};

/// Whether a rung of a filter race has that trait.
bool transforms(const Rung& rung);

/// On each device, where a transform overtakes the fastest direct sum. None unless the sweep is of taps.
std::vector<Crossover> crossoversOf(const Sweep& sweep, Measure measure = Measure::Time);

}  // namespace ks::lab
