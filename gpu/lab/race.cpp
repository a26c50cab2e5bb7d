#include "gpu/lab/race.h"

#include <cmath>

namespace ks::lab {
namespace {

template <class Figure>
Spread overLaps(const Rung& rung, const Figure& figure) {
  std::vector<double> values(rung.laps.size());
  std::ranges::transform(rung.laps, values.begin(), figure);
  return Spread::of(std::move(values));
}

void scoreTours(Race& race) {
  double best = INFINITY;
  for (const Rung& rung : race.rungs) {
    if (rung.ran()) best = std::min(best, rung.quality->low);
  }
  if (!std::isfinite(best)) return;
  race.targetLength = best + kTourTolerance * std::abs(best);
  for (Rung& rung : race.rungs) {
    if (!rung.ran()) continue;
    const auto onTarget = [&](const Mark& mark) { return mark.value <= *race.targetLength; };
    const auto arrival = [&](const Lap& lap) {
      return *std::find_if(lap.marks.begin(), lap.marks.end() - 1, onTarget);
    };
    rung.ms = overLaps(rung, [&](const Lap& lap) { return arrival(lap).ms; });
    rung.kernelMs = overLaps(rung, [&](const Lap& lap) { return arrival(lap).kernelMs; });
    rung.arrived = 2 * std::ranges::count_if(rung.laps, onTarget, arrival) > std::ssize(rung.laps);
    rung.movesPerSecond =
        overLaps(rung, [](const Lap& lap) { return 1e3 * lap.moves / lap.marks.back().ms; });
    if (best != 0) rung.difference = (rung.quality->median - best) / std::abs(best);
  }
}

}  // namespace

Spread Spread::of(std::vector<double> values) {
  if (values.empty()) return {};
  std::ranges::sort(values);
  return {(values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2, values.front(), values.back()};
}

void score(Race& race) {
  for (Rung& rung : race.rungs) {
    if (!rung.ran()) continue;
    rung.ms =
        overLaps(rung, [&](const Lap& lap) { return rung.setUpCopyMs + lap.marks.back().ms / rung.share; });
    rung.kernelMs = overLaps(rung, [&](const Lap& lap) { return lap.marks.back().kernelMs / rung.share; });
    if (rung.laps.front().quality) rung.quality = overLaps(rung, [](const Lap& lap) { return *lap.quality; });
  }
  if (race.contest == Contest::Tours) scoreTours(race);

  const auto counts = [](const Rung& rung) { return rung.ran() && rung.arrived; };
  double slowest = 0;
  for (const Rung& rung : race.rungs) slowest = std::max(slowest, counts(rung) ? rung.ms.median : 0);
  for (Rung& rung : race.rungs)
    rung.speedUp = counts(rung) ? std::optional(slowest / rung.ms.median) : std::nullopt;
}

std::optional<double> valueAt(const Race& race, const Rung& rung, double ms) {
  if (!rung.ran()) return std::nullopt;
  if (race.contest == Contest::Tours) {
    const std::vector<Mark>& marks = rung.laps.front().marks;
    const auto next = std::ranges::upper_bound(marks, ms, {}, &Mark::ms);
    return next == marks.begin() ? std::nullopt : std::optional(std::prev(next)->value);
  }
  // The median lap's time, shared out as the first lap's was.
  const std::vector<Mark>& marks = rung.laps.front().marks;
  const double share = std::clamp((ms - rung.setUpCopyMs) / (rung.ms.median - rung.setUpCopyMs), 0.0, 1.0);
  const double at = share * marks.back().ms / rung.share;
  const auto next = std::ranges::upper_bound(marks, at, {}, &Mark::ms);
  if (next == marks.end()) return share;
  const Mark before = next == marks.begin() ? Mark() : *std::prev(next);
  return std::lerp(before.value, next->value, (at - before.ms) / (next->ms - before.ms));
}

}  // namespace ks::lab
