#include "app/session/run_rules.h"

#include "gpu/jobs/request.h"
#include "gpu/jobs/tour_jobs.h"
#include "gpu/tour/parameters.h"
#include "ui/profile/run_summary.h"

namespace ks::app {
namespace {

class TourRunRules final : public RunRules {
 public:
  bool reaches(const Until& place, const Series& curve, std::int64_t before) const override {
    return std::ranges::any_of(curve.as<tour::CurvePoint>(), [&](const tour::CurvePoint& point) {
      return hasReached(place, point, ++before);
    });
  }

  double secondsAtEnd(const Series& curve) const override {
    return curve.as<tour::CurvePoint>().back().seconds;
  }

  std::size_t bytesOf(const Shared& result) const override {
    const auto tours = result.as<tour::Snapshot>();
    if (!tours) return RunRules::bytesOf(result);
    return sizeof(int) * tours->order.size() * (1 + tours->chains.size()) +
           sizeof(tour::SharedEdge) * tours->consensus.size() + sizeof(double) * tours->chainLengths.size();
  }

  /// It has to end after so much work, and not after so much time.
  bool repeats(const Values& values) const override {
    const auto has = [&values](const Parameter& parameter) { return values.contains(parameter.name); };
    return !has(tour::kSeconds) && (has(tour::kSteps) || has(tour::kIterations) || has(tour::kCoolingRate));
  }

  bool changesResult(const Parameter& parameter) const override { return &parameter != &tour::kBound; }

  bool alike(const Request& wanted, const Request& held) const override {
    const auto one = wanted.input().as<tour::Problem>();
    const auto other = held.input().as<tour::Problem>();
    const auto* run = held.as<TourRequest>();
    return one->rule == other->rule && one->route == other->route &&
           (run == nullptr || (run->startOrder.empty() && !run->heat));
  }

  /// A run's budget and schedule belong to its method, so only its seed is taken.
  Values raceValues(const Values& values, std::optional<double> seconds) const override {
    Values taken;
    if (const auto seed = values.find(tour::kSeed.name); seed != values.end()) taken.insert(*seed);
    if (seconds) tour::kSeconds.set(taken, *seconds);
    return taken;
  }

  bool anonymise(Request& request) const override {
    if (auto* run = request.as<TourRequest>()) run->startOrder.clear();
    return true;
  }

  bool beginSummary(const Request& request, ui::RunSummary& /*summary*/) const override {
    return request.as<TourRequest>() != nullptr;
  }

  void summarise(const Update& update, ui::RunSummary& summary) const override {
    if (const auto snapshot = update.result.as<tour::Snapshot>()) summary.add(*snapshot);
    summary.add(update.curve.as<tour::CurvePoint>());
  }
};

}  // namespace

const RunRules& tourRunRules() {
  static const TourRunRules kRunRules;
  return kRunRules;
}

}  // namespace ks::app
