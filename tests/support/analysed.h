#pragma once

#include "gpu/filter/analysis.h"
#include "gpu/filter/methods.h"
#include "gpu/filter/overview.h"
#include "tests/support/fixtures.h"

namespace ks::test {

/// What the CPU's default method makes of a signal, through one band that passes everything.
inline filter::Snapshot analysed(const filter::Signal& signal) {
  const filter::Bank bank{"all", signal.sampleRate, {{.highHz = signal.sampleRate / 2.0, .taps = {1}}}};
  const auto plan = std::make_shared<const filter::Overview>(filter::planOverview(signal, bank));
  const auto& method = filter::methods()[filter::placeRun({}, {devices().cpu}).row];
  Rig rig;
  filter::Analysis analysis(rig.context, signal, plan, *method.make, {.check = true});
  while (!analysis.filtered()) analysis.step();
  return analysis.snapshot();
}

}  // namespace ks::test
