#include "app/shell/figure_cargo.h"

#include <fmt/format.h>

#include "app/session/input_reader.h"
#include "app/shell/repeatable.h"
#include "app/storage/codec.h"
#include "app/storage/inputs.h"

namespace ks::app {
namespace {

/// Takes out what is the user's but the input. Returns whether the rest gives the same run, on a built-in
/// sample.
bool anonymise(Request& request, const Origins& origins) {
  const Origin* origin = originOf(origins, request.input());
  return workbenchOf(request)->runs.anonymise(request) && origin != nullptr && origin->isBuiltIn();
}

/// Whoever opens the figure may have no card.
bool needsCard(const RunRecord& take, const Workbench* workbench) {
  const std::optional<RunLocation> location = take.location();
  return location && take.request.as<RaceRequest>() == nullptr &&
         std::ranges::none_of(workbench->methods, [&location](const MethodInfo& method) {
           return method.name == location->method && method.backend == Backend::Cpu;
         });
}

}  // namespace

Workspace withoutData(Workspace workspace) {
  const BenchState whole = std::exchange(workspace.bench(workspace.shown), {});
  BenchState& state = workspace.bench(workspace.shown);
  state.view = whole.view;
  state.view.remove("recordings");
  state.attachments = workspace.shown->runs.anonymised(whole.attachments);
  if (!whole.request) return workspace;

  Request request = whole.request;
  if (!anonymise(request, workspace.origins)) {
    request.setInput({});
    state.settings = std::move(request);
    return workspace;
  }
  state.request = std::move(request);
  for (const Slot slot : {Slot::Run, Slot::Race, Slot::Sweep}) {
    if (!whole[slot] || needsCard(*whole[slot], workspace.shown)) continue;
    RunRecord again{.request = whole[slot]->request, .again = restingPlaceOf(*whole[slot])};
    if (anonymise(again.request, workspace.origins))
      state[slot] = std::make_shared<const RunRecord>(std::move(again));
  }
  return workspace;
}

Workspace withData(Workspace workspace) {
  workspace.passedRound = true;
  std::erase_if(workspace.origins, [](const Origin& origin) { return !origin.isBuiltIn(); });
  const Input input = workspace.bench(workspace.shown).request.input();
  if (input && workspace.shown->codec.sizeOf(input).bytes > kMostWholeBytes) {
    throw Error(fmt::format("{} is too large for a figure to carry: the limit is {} MiB in memory",
                            workspace.shown->reader.nameOf(input), kMostWholeBytes / 0x1p20));
  }
  return workspace;
}

}  // namespace ks::app
