#pragma once

// Where a lesson's runs come from: a device, or a recording.

#include "app/lessons/lesson_inputs.h"
#include "app/lessons/run_driver.h"

namespace ks::app {

/// The device for what a lesson asks, given the user's own choice.
DeviceChoice deviceFor(LessonDevice wanted, const DeviceChoice& chosen, const DeviceList* devices);

/// Gives the order its take from one of the lesson's recordings, and has the results go on with that take's
/// copy of a sample. Returns false while a recording is being read. Throws UsageError if there is no such
/// take.
bool findRecorded(RunDriver::Order& order, const Lesson& lesson, Results& results, LessonInputs& inputs,
                  RunRecorder& recorder);

}  // namespace ks::app
