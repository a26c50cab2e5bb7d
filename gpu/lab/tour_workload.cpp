#include <fmt/format.h>

#include "gpu/lab/workload.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/parameters.h"
#include "gpu/tour/solver.h"

namespace ks::lab {
namespace {

using tour::Problem;

/// A closed tour of `count` of the cities, without fixed edges.
Problem thinned(const Problem& whole, int count) {
  Problem part{whole.name, whole.rule};
  const auto source = [&](int city) { return static_cast<int>(std::int64_t{city} * whole.size() / count); };
  std::vector<double> weights;
  for (int from = 0; from < count; ++from) {
    part.cities.push_back(whole.cities[source(from)]);
    for (int to = 0; whole.matrix && to < count; ++to)
      weights.push_back((*whole.matrix)(source(from), source(to)));
  }
  if (whole.matrix) part.matrix = std::make_shared<const tour::Matrix>(count, std::move(weights));
  return part;
}

/// A lap is a whole run, set-up included, with a seed of its own.
class TourTrial final : public Trial {
 public:
  TourTrial(Context& context, const Problem& problem, tour::EngineFactory& make, Values values)
      : context_(context), problem_(problem), make_(make), values_(std::move(values)) {}

  void start(int lap) override {
    constexpr double kWarmUpSeconds = 0.05;
    solver_.reset();
    point_ = {};
    lapValues_ = values_;
    lapValues_[std::string(tour::kSeed.name)] = tour::kSeed.in(values_).value() + std::max(0, lap - 1);
    if (lap == 0)
      lapValues_[std::string(tour::kSeconds.name)] =
          std::min(kWarmUpSeconds, tour::kSeconds.in(values_).value_or(1));
  }

  double step() override {
    if (!solver_) solver_.emplace(context_, problem_, make_, lapValues_);
    point_ = solver_->step();
    return solver_->progress();
  }

  std::optional<double> length() const override { return point_.bestLength; }
  std::vector<int> order() const override { return solver_->snapshot().order; }

  void annotate(Lap& lap) override {
    lap.quality = lap.marks.back().value = solver_->snapshot().length;
    lap.moves = point_.proposals;
  }

 private:
  Context& context_;
  const Problem& problem_;
  tour::EngineFactory& make_;
  Values values_;
  Values lapValues_;
  std::optional<tour::Solver> solver_;
  tour::CurvePoint point_;
};

class TourWorkload final : public Workload {
 public:
  explicit TourWorkload(const Subject& subject)
      : problem_(subject.input.as<Problem>()), values_(subject.values) {
    if (const auto cities = kCities.in(values_); cities && *cities < problem_->size())
      problem_ = std::make_shared<const Problem>(thinned(*problem_, static_cast<int>(*cities)));
    values_[std::string(tour::kBound.name)] = 0;
    values_.erase(std::string(tour::kSteps.name));
    // A cooling rate sets the length of a textbook run by itself.
    if (!tour::kCoolingRate.in(values_))
      values_.try_emplace(std::string(tour::kSeconds.name),
                          std::clamp(std::round(problem_->size() / 5000.0), 0.5, 10.0));
  }

  void describe(Race& race) const override {
    race.contest = Contest::Tours;
    race.input = problem_->name;
    race.job = counted(problem_->size(), "city", "cities");
    if (const auto seconds = tour::kSeconds.in(values_))
      race.job += fmt::format(", {:g} s for each run", *seconds);
    race.problem = problem_;
  }

  std::vector<MethodVariant> variants() const override { return simplestFirst(infosOf(tour::methods())); }

  std::unique_ptr<Trial> makeTrial(Context& context, const MethodVariant& variant) override {
    DeviceList devices{context.device()};
    if (variant.info.backend == Backend::Cuda) devices.cards = {context.device()};
    const Placement placement = tour::placeRun(*problem_, {{}, std::string(variant.info.name)}, devices);
    if (placement.row != variant.row)
      throw Error(placement.notes.front().substr(0, placement.notes.front().find(';')));
    return std::make_unique<TourTrial>(context, *problem_, *tour::methods()[variant.row].make, values_);
  }

 private:
  std::shared_ptr<const Problem> problem_;
  Values values_;
};

}  // namespace

std::unique_ptr<Workload> makeTourWorkload(const Subject& subject) {
  return std::make_unique<TourWorkload>(subject);
}

}  // namespace ks::lab
