#include "app/lab/lesson_facts.h"

#include "app/lessons/script.h"
#include "app/lessons/vocabulary.h"
#include "gpu/lab/subject.h"

namespace ks::app::facts {
namespace {

using lab::Measure;

Backend sideOf(Words& words) {
  return static_cast<Backend>(words.pick("side", {"cpu", "gpu"}));
}

Fact timeOf(const lab::Rung& rung, double ms) {
  return {Unit::Milliseconds, ms, rung.arrived ? "" : "over ", {}, rung.share < 1};
}

double median(const lab::Rung& rung, Measure measure) {
  const std::optional<lab::Spread> spread = lab::measured(rung, measure);
  return spread ? spread->median : NAN;
}

/// The less, the better.
double costOf(const lab::Rung& rung, Measure measure) {
  const bool rises = measure == Measure::Moves || (measure == Measure::Quality && !rung.movesPerSecond);
  return rises ? -median(rung, measure) : median(rung, measure);
}

Fact sweptTime(const lab::Rung& rung, Measure measure) {
  return {Unit::Milliseconds, median(rung, measure), {}, {}, rung.share < 1};
}

using Rung = lab::Rung;

// clang-format off
const FactTable<Results, Rung> kOfTours{
    {"length", [](const Results& r, const Rung& rung) { return r.scope.workbench->vocabulary.qualityOf(r, median(rung, Measure::Quality)); }},
    {"moves-a-second", [](const Results&, const Rung& rung) { return Fact{Unit::Words, median(rung, Measure::Moves)}; }},
};

const FactTable<Results, Rung> kOfRace{
    {"method", [](const Results&, const Rung& rung) { return text(rung.title()); }},
    {"time", [](const Results&, const Rung& rung) { return timeOf(rung, rung.ms.median); }},
    {"kernel-time", [](const Results&, const Rung& rung) { return timeOf(rung, rung.kernelMs.median); }},
    {"speed-up", [](const Results& r, const Rung& rung) {
       const bool guessed = std::ranges::any_of(r.race->rungs, [&](const Rung& other) {
         return other.share < 1 && (other.is(rung) || other.speedUp == 1.0); });
       return Fact{Unit::Factor, rung.speedUp.value_or(NAN), {}, {}, guessed}; }},
    {"difference", [](const Results& r, const Rung& rung) {
       return Fact{r.race->contest == lab::Contest::Filtering ? Unit::Number : Unit::Percent, rung.difference.value_or(NAN)}; }},
};

const FactTable<Results, Rung> kOfSweep{
    {"method", [](const Results&, const Rung& rung) { return text(rung.title()); }},
    {"time", [](const Results&, const Rung& rung) { return sweptTime(rung, Measure::Time); }},
    {"kernel-time", [](const Results&, const Rung& rung) { return sweptTime(rung, Measure::KernelTime); }},
};

const FactRow<Results, Rung> kAccuracy{
    "accuracy", [](const Results&, const Rung& rung) { return Fact{Unit::Percent, median(rung, Measure::Quality)}; }};

// clang-format on

FactTable<Results, Rung> fieldsFor(FactTable<Results, Rung> fields, lab::Contest contest) {
  if (contest == lab::Contest::Tours) fields.insert(fields.end(), kOfTours.begin(), kOfTours.end());
  if (contest == lab::Contest::Training) fields.push_back(kAccuracy);
  return fields;
}

Fact deviceOf(const lab::Race& race, Backend side) {
  if (side == Backend::Cuda && !race.card) refuse("no card took part; put 'set device gpu' first");
  return text(side == Backend::Cpu ? race.cpu.name : race.card->name);
}

const Rung& rungAt(const lab::Sweep& all, std::size_t index, const RungChoice& choice) {
  const Measure speed = all.knob->contest == lab::Contest::Tours ? Measure::Moves : Measure::Time;
  return choice.among(all.races[index].rungs, [speed](const Rung& rung) { return costOf(rung, speed); });
}

std::size_t placeOf(const lab::Sweep& all, const RungChoice& choice, const QString& place) {
  if (place == "first" || place == "last") return place == "first" ? 0 : all.races.size() - 1;
  if (place == "best") {
    std::vector<double> costs(all.races.size());
    for (std::size_t index = 0; index < costs.size(); ++index)
      costs[index] = costOf(rungAt(all, index, choice), all.knob->measure);
    return std::ranges::min_element(costs) - costs.begin();
  }
  QStringList values;
  for (std::size_t index = 0; index < all.races.size(); ++index)
    values.append(ui::formatExact(all.values[index]));
  return pickName("value of the sweep", ui::formatExact(place.toDouble()), values);
}

}  // namespace

RungChoice pickRung(Words& words, const FactScope& scope) {
  const Backend side = sideOf(words);
  if (words.accept("device")) return {side};
  QStringList names{"fastest"};
  for (const MethodInfo& method : scope.workbench->methods) {
    if (method.backend == side) names.append(ui::text(method.name));
  }
  if (scope.workbench->contest == lab::Contest::Search && side == Backend::Cpu)
    names.append("fused-one-core");
  return {side, names[words.pick(side == Backend::Cpu ? "method of the CPU" : "method of the GPU", names)]};
}

FactReader race(Words& words, const FactScope& scope) {
  if (!scope.raced) refuse("there has been no 'race' since the last 'load'");
  if (words.accept("job")) return [](const Results& results) { return text(results.race->job); };
  const RungChoice choice = pickRung(words, scope);
  if (choice.method.isEmpty())
    return [choice](const Results& results) { return deviceOf(*results.race, choice.side); };
  const auto read = pickField(words, "fact of a race", fieldsFor(kOfRace, scope.workbench->contest));
  return [choice, read](const Results& results) {
    const auto cost = [](const Rung& rung) { return std::pair(!rung.arrived, rung.ms.median); };
    return read(results, choice.among(results.race->rungs, cost));
  };
}

FactReader sweep(Words& words, const FactScope& scope) {
  if (scope.swept == nullptr) refuse("there has been no 'sweep' since the last 'load'");
  const RungChoice choice = pickRung(words, scope);
  if (choice.method.isEmpty())
    return [choice](const Results& results) { return deviceOf(results.sweep->races.front(), choice.side); };
  const QString place = words.take("a value of the sweep");
  if (place != "first" && place != "last" && place != "best") numberOf(*scope.swept->parameter, place);
  FactTable<Results, Rung> fields = fieldsFor(kOfSweep, scope.swept->contest);
  fields.push_back({"value", nullptr});
  return [choice, place, read = pickField(words, "fact of a sweep", fields)](const Results& results) {
    const lab::Sweep& all = *results.sweep;
    const std::size_t index = placeOf(all, choice, place);
    if (read != nullptr) return read(results, rungAt(all, index, choice));
    return Fact{all.knob->parameter->type == Parameter::Type::Whole ? Unit::Count : Unit::Exact,
                all.values[index]};
  };
}

FactReader crossover(Words& words, const FactScope& scope) {
  if (scope.swept == nullptr || scope.swept->parameter != &lab::kTaps)
    refuse("a crossover needs 'sweep taps' first");
  return [side = sideOf(words)](const Results& results) {
    const lab::Sweep& all = *results.sweep;
    int kinds = 0;
    for (const Rung& rung : all.races.back().rungs) {
      if (rung.ran() && rung.device.backend == side) kinds |= lab::transforms(rung) ? 1 : 2;
    }
    if (kinds != 3 || all.races.size() < 2)
      refuse("a crossover needs two values or more, with a direct method and a transform on that device");
    for (const lab::Crossover& found : lab::crossoversOf(all)) {
      if (all.races.front().rungs[found.winner].device.backend != side) continue;
      if (found.fromTheStart) return Fact{Unit::Count, found.value, "under ", " taps"};
      return Fact{Unit::Count, QString::number(found.value, 'g', 2).toDouble(), "about ", " taps"};
    }
    return Fact{Unit::Count, all.values.back(), "over ", " taps"};
  };
}

}  // namespace ks::app::facts
