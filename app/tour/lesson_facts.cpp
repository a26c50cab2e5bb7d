#include "app/tour/lesson_facts.h"

#include "gpu/tour/problem.h"
#include "gpu/tour/snapshot.h"

namespace ks::app::facts {
namespace {

tour::CurvePoint point(const Results& results) {
  if (results.run.curve.empty()) refuse("the run has not made a step yet");
  return results.run.lastPoint<tour::CurvePoint>().value();
}

constexpr auto toured = snapshotOf<tour::Snapshot>;

// clang-format off
const FactTable<Results> kOfInput{
    {"input", [](const Results& r) { return text(r.input.as<tour::Problem>()->name); }},
    {"cities", [](const Results& r) { return count(r.input.as<tour::Problem>()->size()); }},
};

const FactTable<Results> kOfRun{
    {"length", [](const Results& r) { return lengthOf(r, toured(r).length); }},
    {"mean-length", [](const Results& r) { return lengthOf(r, point(r).meanLength); }},
    {"lower-bound", [](const Results& r) { return lengthOf(r, toured(r).lowerBound.value_or(NAN)); }},
    {"chains", [](const Results& r) { return count(toured(r).chainLengths.size()); }},
    {"heat", [](const Results& r) { return Fact{Unit::Number, point(r).heat}; }},
    {"temperature", [](const Results& r) { return Fact{Unit::Number, point(r).temperature}; }},
    {"acceptance", [](const Results& r) { return Fact{Unit::Percent, point(r).acceptance}; }},
    {"steps", [](const Results& r) { return count(r.run.points); }},
    {"moves", [](const Results& r) { return Fact{Unit::Words, point(r).proposals}; }},
    {"moves-a-second", [](const Results& r) { return Fact{Unit::Words, point(r).proposals / point(r).seconds}; }},
    {"phase", [](const Results& r) { return text(describe(point(r).phase)); }},
};
// clang-format on

}  // namespace

void addTourFacts(Vocabulary& vocabulary) {
  vocabulary.ofInput = kOfInput;
  vocabulary.ofRun = kOfRun;
}

Fact lengthOf(const Results& results, double length) {
  return {results.input.as<tour::Problem>()->hasWholeLengths() ? Unit::Count : Unit::Length, length};
}

}  // namespace ks::app::facts
