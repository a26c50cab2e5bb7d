#include "app/lvq/lesson_facts.h"

#include "app/lab/lesson_facts.h"
#include "gpu/lvq/snapshot.h"

namespace ks::app::facts {
namespace {

const lvq::Dataset& vectors(const Results& results) {
  return *results.input.as<lvq::Dataset>();
}

constexpr auto trained = snapshotOf<lvq::Snapshot>;

Fact epochTime(const Results& results) {
  const lvq::Snapshot& last = trained(results);
  const std::optional<double> guess = last.extrapolatedEpochSeconds;
  Fact time = milliseconds(1e3 * guess.value_or(last.point.seconds / last.point.epoch));
  time.extrapolated = guess.has_value();
  return time;
}

// clang-format off
const FactTable<Results> kOfInput{
    {"input", [](const Results& r) { return text(vectors(r).name); }},
    {"samples", [](const Results& r) { return count(vectors(r).mainRows()); }},
    {"features", [](const Results& r) { return count(vectors(r).schema.features); }},
    {"classes", [](const Results& r) { return count(vectors(r).mainClasses()); }},
};

const FactTable<Results> kOfRun{
    {"algorithm", [](const Results& r) { return text(describe(trained(r).model.algorithm).title); }},
    {"prototypes", [](const Results& r) { return count(trained(r).model.size()); }},
    {"epoch", [](const Results& r) { return Fact{Unit::Number, trained(r).point.epoch}; }},
    {"epochs", [](const Results& r) { return count(trained(r).plan.epochs); }},
    {"train-samples", [](const Results& r) { return count(trained(r).plan.trainRows); }},
    {"test-samples", [](const Results& r) { return count(trained(r).plan.testRows); }},
    {"train-accuracy", [](const Results& r) { return Fact{Unit::Percent, trained(r).point.train.accuracy}; }},
    {"test-accuracy", [](const Results& r) {
       return Fact{Unit::Percent, trained(r).point.test ? trained(r).point.test->accuracy : NAN}; }},
    {"loss", [](const Results& r) { return Fact{Unit::Number, trained(r).point.train.loss}; }},
    {"epoch-time", epochTime},
};

const FactTable<lvq::Ladder, lvq::Rung> kOfLadder{
    {"method", [](const lvq::Ladder&, const lvq::Rung& rung) { return text(rung.method); }},
    {"time", [](const lvq::Ladder& all, const lvq::Rung& rung) {
       return Fact{Unit::Milliseconds, rung.fullMs, {}, {}, rung.rowsTimed < all.rows}; }},
    {"calls", [](const lvq::Ladder& all, const lvq::Rung& rung) {
       return Fact{Unit::Count, rung.calls, {}, {}, rung.rowsTimed < all.rows}; }},
};
// clang-format on

FactReader ladder(Words& words, const FactScope& scope) {
  if (!scope.laddered) refuse("there has been no 'ladder' since the last 'load'");
  if (words.accept("samples"))
    return [](const Results& results) { return count(results.ladder.as<lvq::Ladder>()->rows); };
  if (words.accept("prototypes"))
    return [](const Results& results) { return count(results.ladder.as<lvq::Ladder>()->prototypes); };
  const RungChoice choice = pickRung(words, scope);
  const auto read = choice.method.isEmpty() ? nullptr : pickField(words, "fact of a ladder", kOfLadder);
  return [choice, read](const Results& results) {
    const lvq::Rung& rung =
        choice.among(results.ladder.as<lvq::Ladder>()->rungs, std::mem_fn(&lvq::Rung::fullMs));
    return read != nullptr ? read(*results.ladder.as<lvq::Ladder>(), rung) : text(rung.device.name);
  };
}

}  // namespace

void addLvqFacts(Vocabulary& vocabulary) {
  vocabulary.ofInput = kOfInput;
  vocabulary.ofRun = kOfRun;
  vocabulary.families = {{"ladder", false, ladder}};
}

}  // namespace ks::app::facts
