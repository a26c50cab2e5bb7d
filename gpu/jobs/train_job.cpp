#include <fmt/format.h>

#include <thread>

#include "gpu/jobs/lvq_jobs.h"
#include "gpu/lvq/cross_validator.h"
#include "gpu/lvq/methods.h"
#include "gpu/lvq/trainer.h"

namespace ks {
namespace {

class TrainJob final : public Job {
 public:
  TrainJob(TrainRequest request, JobTools tools) : Job(std::move(tools)), request_(std::move(request)) {}

  void obey(const Command& command) override {
    if (const auto* pace = std::any_cast<Pace>(&command)) request_.pace = *pace;
    if (const auto* place = std::any_cast<Until>(&command);
        place != nullptr && place->kind == Until::Kind::Epoch)
      untilEpoch_ = place->value;
  }

 private:
  bool advance() override {
    if (validator_) return validate();
    if (!trainer_) {
      setUp();
    } else if (rowsToGo() <= 0) {
      untilEpoch_.reset();
      arrive();
    } else if (const std::optional<double> pace = request_.pace.epochsPerSecond;
               pace && trainer_->learning()) {
      stepAtPace(*pace * trainer_->plan().trainRows);
    } else {
      postPoint(trainer_->step(rowsToGo()));
    }
    postWarnings(trainer_->takeNotes());
    postProgress(trainer_->learning() ? "Training" : "Scoring", trainer_->progress());

    if (!trainer_->finished()) return true;
    if (lvq::kFolds.in(request_.settings.values) == 0) return false;
    postAtRest();
    validator_.emplace(*runContext_, *method_, request_.settings.values,
                       trainer_->snapshot(request_.watched));
    trainer_.reset();  // the folds need its memory
    return true;
  }

  bool validate() {
    if (validator_->betweenFolds()) countAsSetUp();
    const std::string stage = fmt::format("Fold {} of {}", validator_->foldsDone() + 1, validator_->folds());
    validator_->step();
    postProgress(stage, validator_->progress());
    if (!validator_->finished()) return true;
    postResult(std::make_shared<const lvq::Snapshot>(validator_->result()));
    return false;
  }

  /// The most that a step may take, so that it does not pass the epoch at which the run is to pause.
  int rowsToGo() const {
    constexpr int kAll = std::numeric_limits<int>::max();
    if (!untilEpoch_ || !trainer_->learning()) return kAll;
    const double rows =
        std::ceil(*untilEpoch_ * trainer_->plan().trainRows) - static_cast<double>(trainer_->seen());
    return static_cast<int>(std::clamp<double>(rows, 0, kAll));
  }

  void setUp() {
    const Settings& settings = request_.settings;
    const lvq::Recipe recipe = lvq::recipeIn(settings.values);
    lvq::validateSettings(settings, recipe);
    const DeviceList devices = tools().devices(settings.device);
    const Placement placement = lvq::placeRun(*request_.dataset, settings, devices);
    method_ = &lvq::methods()[placement.row];
    runContext_ = &begin(placement, method_->info.name, settings.device, devices);
    trainer_.emplace(*runContext_, request_.dataset, *method_, recipe, settings.values);
    postPoint(trainer_->score());
    postLatest();
    stepStart_ = clock().seconds();
  }

  /// Trains for one frame's share of the rows and shows the result, or else sleeps a little.
  void stepAtPace(double rowsPerSecond) {
    constexpr double kFrameSeconds = 1.0 / 30;
    constexpr double kLongestSleep = 0.005;
    const int batch = trainer_->plan().batch;
    const double batches = std::clamp(std::round(rowsPerSecond * kFrameSeconds / batch), 1.0, 1e5);
    const double interval = batches * batch / rowsPerSecond;
    if (rowsOwed_ <= 0) {
      const double now = clock().seconds();
      if (const double early = stepStart_ + interval - now; early > 0 && !std::exchange(rested_, false)) {
        std::this_thread::sleep_for(std::chrono::duration<double>(std::min(early, kLongestSleep)));
        return;
      }
      stepStart_ = std::clamp(stepStart_ + interval, now - kFrameSeconds, now);
      rowsOwed_ = static_cast<int>(batches) * batch;
    }
    const std::int64_t before = trainer_->seen();
    postPoint(trainer_->step(std::min(rowsOwed_, rowsToGo())));
    rowsOwed_ -= static_cast<int>(trainer_->seen() - before);
    if (rowsOwed_ <= 0) postLatest();
  }

  void postPoint(const std::optional<lvq::CurvePoint>& point) {
    if (!point) return;
    tools().mailbox.post([&](Update& update) { update.curve.add(*point); });
    unposted_ = true;
  }

  bool postLatest() override {
    if (!trainer_ || !request_.watched) return false;
    // At full speed, when a picture is due is a matter of chance, and the curve is not to depend on that.
    const std::optional<lvq::CurvePoint> point = trainer_->score();
    if (request_.pace.epochsPerSecond) {
      postPoint(point);
    } else if (point) {
      withheld_ = {trainer_->seen(), *point};
      unposted_ = true;
    }
    return post(true);
  }

  void postAtRest() override {
    rested_ = true;  // so that a single step need not wait for its turn
    if (!trainer_) return;
    if (const auto withheld = std::exchange(withheld_, std::nullopt);
        withheld && withheld->first == trainer_->seen() && !trainer_->finished())
      postPoint(withheld->second);
    try {
      postPoint(trainer_->score());
    } catch (const std::exception&) {
      // Ignored on purpose: the last scoring is on the host, and outlives a stop, a divergence or a lost
      // device.
    }
    try {
      post(request_.watched);
    } catch (const std::exception&) {
      post(false);  // the model matters more than its plane
    }
  }

  bool post(bool withPlane) {
    if (!unposted_) return false;
    auto snapshot = std::make_shared<const lvq::Snapshot>(trainer_->snapshot(withPlane));
    postResult(std::move(snapshot));
    unposted_ = false;
    return true;
  }

  TrainRequest request_;
  const Method<lvq::EngineFactory>* method_ = nullptr;
  Context* runContext_ = nullptr;
  std::optional<lvq::Trainer> trainer_;
  std::optional<lvq::CrossValidator> validator_;  ///< takes the trainer's place
  std::optional<double> untilEpoch_;
  std::optional<std::pair<std::int64_t, lvq::CurvePoint>> withheld_;  ///< from the curve, after so many rows
  bool unposted_ = false;  ///< there is a scoring that no picture has shown
  bool rested_ = false;
  double stepStart_ = 0;  ///< when the last paced step was due, on the run's clock
  int rowsOwed_ = 0;      ///< of that step
};

}  // namespace

std::unique_ptr<Job> makeJob(TrainRequest request, JobTools tools) {
  return std::make_unique<TrainJob>(std::move(request), std::move(tools));
}

}  // namespace ks
