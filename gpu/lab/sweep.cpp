#include "gpu/lab/sweep.h"

#include <cmath>

#include "gpu/filter/methods.h"
#include "gpu/lab/subject.h"
#include "gpu/lvq/methods.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/parameters.h"

namespace ks::lab {
namespace {

std::vector<double> powers(double first, double factor, int count, double plus = 0) {
  std::vector<double> values(count);
  for (int index = 0; index < count; ++index) values[index] = first * std::pow(factor, index) + plus;
  return values;
}

using Names = std::vector<std::string>;

/// The distinct names of the methods of which `wanted` is true.
template <class Factory, class Wanted>
Names namesWith(const Registry<Factory>& methods, const Wanted& wanted) {
  Names names;
  for (const auto& [info, make] : methods) {
    if (wanted(info) && std::ranges::count(names, info.name) == 0) names.emplace_back(info.name);
  }
  return names;
}

const std::vector<Knob>& allKnobs() {
  using enum Contest;
  using enum Measure;
  const Values brief{{"seconds", 0.2}};
  const auto takes = [](const MethodInfo& info, const Parameter& parameter) {
    return std::ranges::count(info.parameters, &parameter) > 0;
  };
  const Names cooled =
      namesWith(tour::methods(), [&](const MethodInfo& info) { return takes(info, tour::kCoolingRate); });
  const Names heated =
      namesWith(tour::methods(), [&](const MethodInfo& info) { return takes(info, tour::kStartHeat); });
  const Names annealers = namesWith(tour::methods(), [&](const MethodInfo& info) {
    return takes(info, tour::kChains) && !info.traits.inParts && !info.traits.recombines;
  });
  const Names movers =
      namesWith(tour::methods(), [](const MethodInfo& info) { return !info.traits.recombines; });
  const Names filters =
      namesWith(filter::methods(), [](const MethodInfo& info) { return !info.traits.reference; });
  const Names libraries =
      namesWith(filter::methods(), [](const MethodInfo& info) { return info.traits.libraryFft; });
  const Names defaults = namesWith(lvq::methods(), [](const MethodInfo& info) {
    return &info == &std::ranges::find(lvq::methods(), info.backend, [](const auto& row) {
                       return row.info.backend;
                     })->info;
  });
  // clang-format off
  static const std::vector<Knob> kKnobs{
      {&tour::kThreads, Tours, Moves, "Are 128 threads a block better than 8?", powers(2, 2, 9), cooled, brief},
      {&tour::kChains, Tours, Quality, "Many short chains, or a few long ones?", powers(1, 4, 7), annealers, brief},
      {&tour::kCoolingRate, Tours, Quality, "What does cooling too fast cost?", {0.9, 0.99, 0.999, 0.9999, 0.99999},
       cooled, {{"blocks", 1}, {"rounds", 1}}},
      {&tour::kStartHeat, Tours, Quality, "How hot should annealing start?", {0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 6.4},
       annealers, brief},
      {&tour::kSeconds, Tours, Quality, "What does more time buy?", {0.01, 0.03, 0.1, 0.3, 1},
       heated, {}},
      {&kCities, Tours, Moves, "How does speed change with size?", powers(25, 4, 9),
       movers, brief},

      {&kTaps, Filtering, Time, "When does the FFT overtake the direct sum?", powers(4, 4, 7, 1), filters, {}},
      {&kFftSize, Filtering, Time, "Which FFT size suits 513 taps?", powers(1024, 2, 11),
       libraries, {{"taps", 513}}},
      {&kFrames, Filtering, Time, "How does time grow with the audio?", powers(1024, 4, 8), filters, {}},

      {&kSamples, Search, Time, "How does the search grow with the data?", powers(16, 4, 11), {}, {}},
      {&lvq::kPrototypes, Training, Quality, "What do more prototypes buy?", powers(2, 2, 8), defaults, {}},
      {&lvq::kRate, Training, Quality, "Which learning rate is best?", {0.001, 0.003, 0.01, 0.03, 0.1, 0.3},
       defaults, {}},
      {&lvq::kEpochs, Training, Quality, "How many epochs are enough?", {1, 2, 5, 10, 20}, defaults, {}},
      {&lvq::kBatch, Training, Time, "What do small batches cost?", powers(16, 4, 5), defaults, {}},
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
  if (contest == Contest::None) return {};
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
