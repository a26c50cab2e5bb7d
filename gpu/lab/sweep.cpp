#include "gpu/lab/sweep.h"

#include <cmath>

#include "gpu/filter/methods.h"
#include "gpu/lab/subject.h"
#include "gpu/tour/parameters.h"

namespace ks::lab {
namespace {

std::vector<double> powers(double first, double factor, int count, double plus = 0) {
  std::vector<double> values(count);
  for (int index = 0; index < count; ++index) values[index] = first * std::pow(factor, index) + plus;
  return values;
}

/// The distinct names of the filter methods of whose traits `wanted` is true.
template <class Wanted>
std::vector<std::string> filtersWith(const Wanted& wanted) {
  std::vector<std::string> names;
  for (const auto& [info, make] : filter::methods()) {
    if (std::invoke(wanted, info.traits) && std::ranges::count(names, info.name) == 0)
      names.emplace_back(info.name);
  }
  return names;
}

const std::vector<Knob>& allKnobs() {
  using enum Contest;
  using enum Measure;
  const Values brief{{"seconds", 0.2}};
  const std::vector<std::string> annealers{"anneal", "warp"};
  const std::vector<std::string> filters =
      filtersWith([](const Traits& traits) { return !traits.reference; });
  // clang-format off
  static const std::vector<Knob> kKnobs{
      {&tour::kThreads, Tours, Moves, "Are 128 threads a block better than 8?", powers(2, 2, 9), {"textbook"}, brief},
      {&tour::kChains, Tours, Quality, "Many short chains, or a few long ones?", powers(1, 4, 7), annealers, brief},
      {&tour::kCoolingRate, Tours, Quality, "What does cooling too fast cost?", {0.9, 0.99, 0.999, 0.9999, 0.99999},
       {"textbook"}, {{"blocks", 1}, {"rounds", 1}}},
      {&tour::kStartHeat, Tours, Quality, "How hot should annealing start?", {0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 6.4},
       annealers, brief},
      {&tour::kSeconds, Tours, Quality, "What does more time buy?", {0.01, 0.03, 0.1, 0.3, 1},
       {"anneal", "warp", "cells", "hybrid"}, {}},
      {&kCities, Tours, Moves, "How does speed change with size?", powers(25, 4, 9),
       {"textbook", "anneal", "warp", "cells"}, brief},

      {&kTaps, Filtering, Time, "When does the FFT overtake the direct sum?", powers(4, 4, 7, 1), filters, {}},
      {&kFftSize, Filtering, Time, "Which FFT size suits 513 taps?", powers(1024, 2, 11),
       filtersWith(&Traits::libraryFft), {{"taps", 513}}},
      {&kFrames, Filtering, Time, "How does time grow with the audio?", powers(1024, 4, 8), filters, {}},

      {&kSamples, Search, Time, "How does the search grow with the data?", powers(16, 4, 11), {}, {}},
      {&lvq::kPrototypes, Training, Quality, "What do more prototypes buy?", powers(2, 2, 8), {"fused"}, {}},
      {&lvq::kRate, Training, Quality, "Which learning rate is best?", {0.001, 0.003, 0.01, 0.03, 0.1, 0.3},
       {"fused"}, {}},
      {&lvq::kEpochs, Training, Quality, "How many epochs are enough?", {1, 2, 5, 10, 20}, {"fused"}, {}},
      {&lvq::kBatch, Training, Time, "What do small batches cost?", powers(16, 4, 5), {"fused"}, {}},
  };
  // clang-format on
  return kKnobs;
}

/// At one value: the fastest transform and the fastest direct sum on a backend, and the log of their ratio.
struct FastestPair {
  int transform = -1;
  int direct = -1;
  double lead = 0;  ///< above 0 if the transform is faster
};

std::optional<FastestPair> fastestPairOf(const Race& race, Backend backend, Measure measure) {
  const auto time = [&](int index) { return measured(race.rungs[index], measure).value().median; };
  FastestPair pair;
  for (int index = 0; index < std::ssize(race.rungs); ++index) {
    const Rung& rung = race.rungs[index];
    if (rung.device.backend != backend || !measured(rung, measure)) continue;
    int& best = transforms(rung) ? pair.transform : pair.direct;
    if (best < 0 || time(index) < time(best)) best = index;
  }
  if (pair.transform < 0 || pair.direct < 0) return std::nullopt;
  pair.lead = std::log(time(pair.direct) / time(pair.transform));
  return pair;
}

}  // namespace

bool transforms(const Rung& rung) {
  const auto* method = filter::methods().find(rung.method, rung.device.backend);
  return method != nullptr && method->info.traits.transforms;
}

std::vector<const Knob*> knobsFor(Contest contest) {
  std::vector<const Knob*> knobs;
  for (const Knob& knob : allKnobs()) {
    if (std::min(knob.contest, Contest::Search) == std::min(contest, Contest::Search)) knobs.push_back(&knob);
  }
  return knobs;
}

std::vector<Measure> measuresOf(Contest contest) {
  using enum Measure;
  if (contest == Contest::Tours) return {Quality, Moves, Time};
  return contest == Contest::Training ? std::vector{Quality, Time, KernelTime}
                                      : std::vector{Time, KernelTime};
}

std::optional<Spread> measured(const Rung& rung, Measure measure) {
  if (!rung.ran()) return std::nullopt;
  if (measure == Measure::Quality) return rung.quality;
  if (measure == Measure::Moves) return rung.movesPerSecond;
  if (!rung.movesPerSecond) return measure == Measure::Time ? rung.ms : rung.kernelMs;
  std::vector<double> times(rung.laps.size());
  std::ranges::transform(rung.laps, times.begin(), [measure](const Lap& lap) {
    return measure == Measure::Time ? lap.marks.back().ms : lap.marks.back().kernelMs;
  });
  return Spread::of(std::move(times));
}

std::vector<Crossover> crossoversOf(const Sweep& sweep, Measure measure) {
  std::vector<Crossover> crossovers;
  if (sweep.knob->parameter != &kTaps) return crossovers;
  for (const Backend backend : {Backend::Cpu, Backend::Cuda}) {
    for (auto index = std::ssize(sweep.races) - 1; index > 0; --index) {
      const std::optional<FastestPair> after = fastestPairOf(sweep.races[index], backend, measure);
      const std::optional<FastestPair> before = fastestPairOf(sweep.races[index - 1], backend, measure);
      if (!after || !before || after->lead <= 0) break;
      if (before->lead > 0) {
        if (index == 1) crossovers.push_back({before->transform, before->direct, sweep.values[0], true});
        continue;
      }
      const double low = sweep.values[index - 1];
      const double share = before->lead / (before->lead - after->lead);
      crossovers.push_back(
          {after->transform, before->direct, low * std::pow(sweep.values[index] / low, share)});
      break;
    }
  }
  return crossovers;
}

}  // namespace ks::lab
