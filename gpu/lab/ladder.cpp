#include "gpu/lab/ladder.h"

#include <algorithm>
#include <cmath>

#include "gpu/lvq/methods.h"

namespace ks::lab {
namespace {

lvq::Rung rungOf(const Rung& raced, int rows) {
  lvq::Rung rung{raced.method, raced.summary, raced.device, raced.unavailable};
  if (!raced.ran()) return rung;
  std::vector<double> times(raced.laps.size());
  std::ranges::transform(raced.laps, times.begin(), &Lap::residentMs);
  rung.rowsTimed = static_cast<int>(std::lround(raced.share * rows));
  rung.measuredMs = Spread::of(std::move(times)).median;
  rung.fullMs = rung.measuredMs * rows / rung.rowsTimed;
  rung.calls = raced.laps.back().calls * rows / rung.rowsTimed;
  rung.compared = raced.laps.back().compared;
  rung.differing = static_cast<int>(std::lround(raced.difference.value_or(0) * rung.compared));
  return rung;
}

}  // namespace

lvq::Ladder ladderOf(const Race& race, const Subject& subject) {
  const lvq::Model& model = *subject.model;
  lvq::Ladder ladder{subject.input.as<lvq::Dataset>()->mainRows(),
                     model.rank() > 0 ? model.rank() : model.schema.features, model.size()};
  for (const Rung& rung : race.rungs) {
    if (!rung.oneThread) ladder.rungs.push_back(rungOf(rung, ladder.rows));
  }
  const std::vector<MethodInfo> methods = infosOf(lvq::methods());
  for (auto method = methods.rbegin(); race.complete() && !race.card && method != methods.rend(); ++method) {
    if (method->backend == Backend::Cpu) continue;
    lvq::Rung& rung = ladder.rungs.emplace_back();
    rung.method = method->name;
    rung.summary = method->summary;
    rung.device.backend = Backend::Cuda;
    rung.unavailable = race.whyNoCard;
  }
  return ladder;
}

}  // namespace ks::lab
