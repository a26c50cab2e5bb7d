#pragma once

#include "app/storage/fields.h"
#include "app/session/take.h"

// The fields of each kind of value. On reading, each function also checks all that the views rely on.

namespace ks::app {

using Parameters = std::vector<const Parameter*>;

inline constexpr std::array kWorkbenchNames{"tour", "filter", "lvq"};

// The runtime.
void storeDevice(Fields& f, Fields::Key key, Device& device);
void storeDeviceChoice(Fields& f, DeviceChoice& choice);
void storeValues(Fields& f, Values& values, const Parameters& known);
void storeSettings(Fields& f, Settings& settings, Workbench workbench);
Parameters parametersOf(Workbench workbench);
void storeTimings(Fields& f, Fields::Key key, std::vector<Timing>& timings);
void storeSums(Fields& f, Fields::Key key, std::vector<TimingTable::Row>& rows);
void storeMemory(Fields& f, lab::MemoryReading& reading);
void storeCeilings(Fields& f, lab::Ceilings& ceilings);

// Tours.
void storeProblem(Fields& f, tour::Problem& problem);
void checkOrder(const Fields& f, Fields::Key key, std::span<const int> order, int cities);
void storeOutline(Fields& f, Outline& outline);
void storeTourCurve(Fields& f, std::vector<tour::CurvePoint>& curve);
void storeFields(Fields& f, TourRequest& request);
void storeFields(Fields& f, tour::Snapshot& snapshot, const TourRequest& request);

// The filter bank. A signal that is read without its samples is silent.
void storeSignal(Fields& f, filter::Signal& signal, bool withSamples);
void storeBankSpec(Fields& f, filter::BankSpec& spec);
void storeFields(Fields& f, FilterRequest& request);
void storeFields(Fields& f, filter::Snapshot& snapshot, const FilterRequest& request);

// The classifier. A dataset that is read without its values has none.
void storeDataset(Fields& f, lvq::Dataset& dataset, bool withValues);
void storeModel(Fields& f, lvq::Model& model);
void storeRecipe(Fields& f, lvq::Recipe& recipe);
void storeLearningCurve(Fields& f, std::vector<lvq::CurvePoint>& curve);
void storeFields(Fields& f, TrainRequest& request);
void storeFields(Fields& f, ClassifyRequest& request);
void storeFields(Fields& f, LadderRequest& request);
void storeFields(Fields& f, lvq::Snapshot& snapshot, const TrainRequest& request);
void storeFields(Fields& f, lvq::Classification& answers, const ClassifyRequest& request);
void storeFields(Fields& f, lvq::Ladder& ladder, const LadderRequest& request);

// Races.
void storeFields(Fields& f, RaceRequest& request);
void storeFields(Fields& f, lab::Race& race, const RaceRequest& request);
void storeFields(Fields& f, lab::Sweep& sweep, const RaceRequest& request);

// Runs. A request is one that has an input, and is kept without the files that it would write.
void storeRequest(Fields& f, Request& request);
void storeOutcome(Fields& f, Outcome& outcome);
void storeMoment(Fields& f, Moment& moment, const Request& request);
void storeTake(Fields& f, Take& take);

/// Checks a moment against those before it: `seconds` is the last one's time, and `placed` whether any had a
/// venue. Both are brought up to date.
void checkSequel(const Fields& f, Moment& moment, double& seconds, bool& placed);

}  // namespace ks::app
