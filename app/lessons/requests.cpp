#include "app/lessons/requests.h"

#include "gpu/tour/parameters.h"

namespace ks::app {
namespace {

auto shapeOf(const tour::Problem& problem) {
  return std::tuple(problem.name, problem.size(), problem.rule, problem.route);
}

auto shapeOf(const filter::Signal& signal) {
  return std::tuple(signal.name, signal.frames(), signal.sampleRate, signal.channelCount());
}

auto shapeOf(const lvq::Dataset& dataset) {
  return std::tuple(dataset.name, dataset.rows(), dataset.testRows, dataset.schema);
}

/// The last bits of a generated sample may differ between machines, so only its name and its shape count.
bool alike(const Input& one, const Input& other) {
  const auto same = [&other]<class Pointer>(const Pointer& input) {
    return shapeOf(*input) == shapeOf(*std::get<Pointer>(other));
  };
  return one.index() == other.index() && std::visit(same, one);
}

/// A default may be given or left out, and the lower bound changes no result.
Values essentials(Values values) {
  values.erase(std::string(tour::kBound.name));
  for (const Parameter* parameter :
       {&tour::kSeed, &tour::kBlocks, &tour::kThreads, &tour::kRounds, &lvq::kEpsilon}) {
    if (parameter->in(values) == parameter->fallback) values.erase(std::string(parameter->name));
  }
  return values;
}


struct Likeness {
  std::string ranAs;  ///< the take's method, which may have been the default

  bool alike(const Settings& wanted, const Settings& held) const {
    return (wanted.method == held.method || wanted.method == ranAs) &&
           essentials(wanted.values) == essentials(held.values);
  }

  bool operator()(const TourRequest& wanted, const TourRequest& held) const {
    return alike(wanted.settings, held.settings) && held.startOrder.empty() && !held.heat;
  }
  bool operator()(const FilterRequest& wanted, const FilterRequest& held) const {
    return alike(wanted.settings, held.settings) && app::alike(wanted.bank, held.bank) &&
           wanted.weighting == held.weighting && !held.scope.range;
  }
  bool operator()(const TrainRequest& wanted, const TrainRequest& held) const {
    return alike(wanted.settings, held.settings) && wanted.recipe == held.recipe;
  }
  bool operator()(const LadderRequest& wanted, const LadderRequest& held) const {
    return wanted.model->size() == held.model->size() && wanted.model->rank() == held.model->rank();
  }
  bool operator()(const RaceRequest& wanted, const RaceRequest& held) const {
    return essentials(wanted.subject.values) == essentials(held.subject.values) &&
           app::alike(wanted.subject.bank, held.subject.bank) &&
           wanted.subject.recipe == held.subject.recipe &&
           std::ranges::is_permutation(wanted.methods, held.methods) && wanted.knob == held.knob &&
           std::ranges::is_permutation(wanted.knobValues, held.knobValues);
  }
  bool operator()(const auto& /*wanted*/, const auto& /*held*/) const { return false; }
};

}  // namespace

Request requestFor(const Setup& setup, const Input& input, const DeviceChoice& device,
                   const tour::Watch& watch) {
  const Settings settings{device, setup.method, setup.values};
  if (const auto* problem = std::get_if<0>(&input))
    return TourRequest{.problem = *problem, .settings = settings, .watch = watch};
  if (const auto* signal = std::get_if<1>(&input))
    return FilterRequest{*signal, settings, setup.bank, true, true, false, {}, setup.weighting};
  return TrainRequest{std::get<2>(input), settings, setup.recipe, {}, true, setup.pace};
}

bool ranOnCard(const Take& take) {
  const std::optional<Venue> venue = take.venue();
  return venue && venue->device.backend == Backend::Cuda;
}

TakePointer findTake(const Recording& recording, const Request& request, const std::optional<Until>& until) {
  TakePointer best;
  int bestRank = -1;
  for (const TakePointer& take : recording.takes) {
    const std::optional<Input> input = inputOf(take->request);
    if (!input || !alike(inputOf(request).value(), *input) ||
        !std::visit(Likeness{take->venue().value_or(Venue()).method}, request, take->request))
      continue;
    const bool marked = until && std::ranges::count(take->moments, until, &Moment::reached) > 0;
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
