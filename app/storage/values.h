#pragma once

// The fields of each kind of value. On reading, each function also checks all that the views rely on.

#include "app/session/take.h"
#include "app/storage/fields.h"
#include "app/workbench.h"
#include "gpu/lab/ceilings.h"

namespace ks::app {

// The runtime.
void storeDevice(Fields& f, Fields::Key key, Device& device);
void storeDeviceChoice(Fields& f, DeviceChoice& choice);
void storeWorkbench(Fields& f, Fields::Key key, const Workbench*& workbench);

/// A choice goes by its value's name, beside the group of the numbers.
void storeValues(Fields& f, Values& values, const Parameters& known);
void storeSettings(Fields& f, Settings& settings, const Workbench& workbench);
void storeTimings(Fields& f, Fields::Key key, std::vector<Timing>& timings);
void storeSums(Fields& f, Fields::Key key, std::vector<TimingTable::Row>& rows);
void storeMemory(Fields& f, lab::MemoryReading& reading);
void storeCeilings(Fields& f, lab::Ceilings& ceilings);

template <class Enumeration>
void storeChoice(Fields& f, Fields::Key key, Enumeration& value, std::span<const Choice> choices) {
  std::vector<const char*> names;
  for (const Choice& choice : choices) names.push_back(choice.name.data());  // they are literals
  f.choice(key, value, names);
}

/// `order` must have each number below `count` once.
void checkOrder(const Fields& f, Fields::Key key, std::span<const int> order, int count);

// Runs. A request is one that has a Slot.
void storeRequest(Fields& f, Request& request);
void storeOutcome(Fields& f, Outcome& outcome);
void storeMoment(Fields& f, TimedUpdate& moment, const Request& request);
void storeTake(Fields& f, RunRecord& take);

/// Checks a moment against those before it: `seconds` is the last one's time, and `placed` whether any had a
/// location. Both are brought up to date.
void checkSequel(const Fields& f, TimedUpdate& moment, double& seconds, bool& placed);

}  // namespace ks::app
