#include "app/shell/figure_cargo.h"

#include <fmt/format.h>

#include "app/shell/repeatable.h"
#include "app/storage/inputs.h"
#include "gpu/filter/methods.h"
#include "gpu/lvq/methods.h"
#include "gpu/tour/methods.h"

namespace ks::app {
namespace {


/// Takes out what is the user's but the input. Returns whether the rest gives the same run, on a built-in
/// sample.
bool anonymise(Request& request, const Origins& origins) {
  const Origin* origin = originOf(origins, inputOf(request).value());
  bool same = origin != nullptr && origin->isBuiltIn() && !std::holds_alternative<ClassifyRequest>(request);
  if (auto* tour = std::get_if<TourRequest>(&request)) tour->startOrder.clear();
  if (auto* filtering = std::get_if<FilterRequest>(&request)) same = anonymise(filtering->bank) && same;
  if (auto* race = std::get_if<RaceRequest>(&request)) same = anonymise(race->subject.bank) && same;
  return same;
}

Request withoutInput(Request request) {
  if (auto* tour = std::get_if<TourRequest>(&request)) tour->problem.reset();
  if (auto* filtering = std::get_if<FilterRequest>(&request)) filtering->signal.reset();
  if (auto* training = std::get_if<TrainRequest>(&request)) training->dataset.reset();
  return request;
}

/// Whoever opens the figure may have no card.
bool needsCard(const Take& take, Workbench workbench) {
  const std::array methods{infosOf(tour::methods()), infosOf(filter::methods()), infosOf(lvq::methods())};
  const std::optional<Venue> venue = take.venue();
  return venue && !std::holds_alternative<RaceRequest>(take.request) &&
         std::ranges::none_of(methods.at(static_cast<int>(workbench)), [&venue](const MethodInfo& method) {
           return method.name == venue->method && method.backend == Backend::Cpu;
         });
}

}  // namespace

Workspace withoutData(Workspace workspace) {
  const BenchState whole = std::exchange(workspace.bench(workspace.shown), {});
  BenchState& state = workspace.bench(workspace.shown);
  state.view = whole.view;
  state.view.remove("recordings");
  state.bank = whole.bank;
  if (state.bank) anonymise(*state.bank);
  if (!whole.request) return workspace;

  Request request = *whole.request;
  if (!anonymise(request, workspace.origins)) {
    state.settings = withoutInput(std::move(request));
    return workspace;
  }
  state.request = std::move(request);
  for (const auto slot : {&BenchState::run, &BenchState::race, &BenchState::sweep}) {
    if (!(whole.*slot) || needsCard(*(whole.*slot), workspace.shown)) continue;
    Take again{.request = (whole.*slot)->request, .again = restingPlaceOf(*(whole.*slot))};
    if (anonymise(again.request, workspace.origins))
      state.*slot = std::make_shared<const Take>(std::move(again));
  }
  return workspace;
}

Workspace withData(Workspace workspace) {
  std::erase_if(workspace.origins, [](const Origin& origin) { return !origin.isBuiltIn(); });
  const BenchState& state = workspace.bench(workspace.shown);
  if (const std::optional<Input> input = state.request ? inputOf(*state.request) : std::nullopt;
      input && bytesOf(*input) > kMostWholeBytes) {
    throw Error(fmt::format("{} is too large for a figure to carry: the limit is {} MiB in memory",
                            nameOf(*input), kMostWholeBytes / 0x1p20));
  }
  return workspace;
}

}  // namespace ks::app
