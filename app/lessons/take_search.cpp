#include "app/lessons/take_search.h"

#include "app/session/input_reader.h"
#include "app/storage/codec.h"

namespace ks::app {
namespace {

/// A default may be given or left out.
Values essentials(Values values, const Workbench& workbench) {
  for (const Parameter* parameter : workbench.parameters()) {
    if (!workbench.runs.changesResult(*parameter) || parameter->in(values) == parameter->fallback)
      values.erase(std::string(parameter->name));
  }
  return values;
}

/// The last bits of a generated sample may differ between machines, so only its name and its shape count.
bool alike(const Request& wanted, const RunRecord& take) {
  const Request& held = take.request;
  const Workbench& workbench = *workbenchOf(wanted);
  if (wanted.type() != held.type() || workbenchOf(held) != &workbench) return false;
  if (const auto* race = wanted.as<RaceRequest>()) {
    const RaceRequest& other = *held.as<RaceRequest>();
    if (race->knob != other.knob || !std::ranges::is_permutation(race->methods, other.methods) ||
        !std::ranges::is_permutation(race->knobValues, other.knobValues))
      return false;
  }
  const std::string method = wanted.settings().method;
  return (method == held.settings().method || method == take.location().value_or(RunLocation()).method) &&
         workbench.reader.nameOf(wanted.input()) == workbench.reader.nameOf(held.input()) &&
         workbench.codec.sameShape(wanted.input(), held.input()) &&
         essentials(valuesOf(wanted), workbench) == essentials(valuesOf(held), workbench) &&
         workbench.runs.alike(wanted, held);
}

}  // namespace

bool ranOnCard(const RunRecord& take) {
  const std::optional<RunLocation> location = take.location();
  return location && location->device.backend == Backend::Cuda;
}

RunRecordPointer findTake(const Recording& recording, const Request& request,
                          const std::optional<Until>& until) {
  RunRecordPointer best;
  int bestRank = -1;
  for (const RunRecordPointer& take : recording.takes) {
    if (!alike(request, *take)) continue;
    const bool marked = until && std::ranges::count(take->moments, until, &TimedUpdate::reached) > 0;
    const bool done = take->outcome && take->outcome->kind == Outcome::Kind::Done;
    const int rank = (ranOnCard(*take) ? 2 : 0) + (marked ? 1 : 0);
    if ((marked || done) && rank > bestRank) {
      best = take;
      bestRank = rank;
    }
  }
  return best;
}

}  // namespace ks::app
