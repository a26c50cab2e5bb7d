#include "app/session/run_rules.h"

#include "gpu/jobs/lvq_jobs.h"
#include "gpu/jobs/request.h"
#include "ui/common/format.h"
#include "ui/profile/run_summary.h"

namespace ks::app {
namespace {

QString algorithmOf(const TrainRequest& run) {
  return ui::text(lvq::describe(lvq::recipeIn(run.settings.values).algorithm).title);
}

class LvqRunRules final : public RunRules {
 public:
  Slot slotOf(const Request& request) const override {
    return request.as<LadderRequest>() != nullptr ? Slot::Ladder : Slot::Run;
  }

  bool reaches(const Until& place, const Series& curve, std::int64_t /*before*/) const override {
    return place.kind == Until::Kind::Epoch && !curve.empty() &&
           curve.as<lvq::CurvePoint>().back().epoch >= place.value;
  }

  double secondsAtEnd(const Series& curve) const override {
    return curve.as<lvq::CurvePoint>().back().seconds;
  }

  std::size_t bytesOf(const Shared& result) const override {
    const auto state = result.as<lvq::Snapshot>();
    if (!state) return RunRules::bytesOf(result);
    return sizeof(float) * (state->model.prototypes.size() + state->model.projection.size()) +
           sizeof(lvq::Verdict) * (state->verdicts.size() + 2 * state->plane.verdicts.size() +
                                   (state->validation ? state->validation->verdicts.size() : 0));
  }

  bool alike(const Request& wanted, const Request& held) const override {
    const auto* one = wanted.as<LadderRequest>();
    const auto* other = held.as<LadderRequest>();
    return one == nullptr ||
           (one->model->size() == other->model->size() && one->model->rank() == other->model->rank());
  }

  QStringList describe(const Request& request, Values& values) const override {
    const auto* run = request.as<TrainRequest>();
    if (run == nullptr) return {};
    values.erase(std::string(lvq::kAlgorithm.name));
    return {algorithmOf(*run)};
  }

  Values raceValues(const Values& values, std::optional<double> /*seconds*/) const override {
    Values raced = values;
    raced.erase(std::string(lvq::kFolds.name));
    return raced;
  }

  bool anonymise(Request& request) const override { return request.as<ClassifyRequest>() == nullptr; }

  bool beginSummary(const Request& request, ui::RunSummary& summary) const override {
    const auto* run = request.as<TrainRequest>();
    if (run != nullptr) summary.settings = ", " + algorithmOf(*run);
    return run != nullptr;
  }

  void summarise(const Update& update, ui::RunSummary& summary) const override {
    summary.add(update.curve.as<lvq::CurvePoint>());
  }
};

}  // namespace

const RunRules& lvqRunRules() {
  static const LvqRunRules kRunRules;
  return kRunRules;
}

}  // namespace ks::app
