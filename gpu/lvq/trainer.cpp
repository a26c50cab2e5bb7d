#include "gpu/lvq/trainer.h"

#include <fmt/format.h>

#include <bit>

#include "gpu/lvq/methods.h"
#include "gpu/lvq/start.h"

namespace ks::lvq {
namespace {

constexpr int kMostBatchesPerStep = 64;  // each leaves some timings
constexpr int kMostSampledRows = 10'000;

}  // namespace

Trainer::Trainer(Context& context, std::shared_ptr<const Dataset> dataset,
                 const Method<EngineFactory>& method, const Recipe& recipe, const Values& values,
                 std::optional<int> fold)
    : context_(context),
      dataset_(std::move(dataset)),
      layout_(layOut(*dataset_, recipe, values, method.info.traits.mostPairs, fold)),
      model_{dataset_->schema, recipe.algorithm,
             fitScaling(context, *dataset_, layout_.trainRows, plan().recipe.scale)},
      space_(context, *dataset_, model_.scaling, layout_.trainRows),
      order_(context, "Order of samples", plan().trainRows),
      onTrain_(context, *dataset_, std::span(layout_.trainRows).first(plan().trainRows)),
      onTest_(context, *dataset_, std::span(layout_.testRows).first(plan().testRows)) {
  startModel(context, *dataset_, space_, layout_, model_);
  next_ = model_;
  engine_ = method.make(context, {space_, model_, plan()});
  std::transform(layout_.trainRows.begin(), layout_.trainRows.begin() + plan().trainRows, order_.data(),
                 [this](int row) {
                   return Query{row, dataset_->labels[row]};
                 });
  sampledRows_ = std::clamp(rowsForCall(engine_->rowsPerSearch() / 3), 1'000, kMostSampledRows);
}

std::optional<CurvePoint> Trainer::step(int mostRows) {
  if (scoredAt_ < 0 && learning()) return score();
  if (!learning()) return scoreAll();
  const int batch = plan().batch;
  const int wanted = std::min(mostRows, rowsForCall(engine_->rowsPerTraining()));
  const int mostBatches = isOnline(plan().recipe.algorithm) ? kMostQueries : kMostBatchesPerStep;
  const int untilPoint = untilNextPoint();
  const int rows = std::min(untilPoint, std::clamp(wanted / batch, 1, mostBatches) * batch);
  learn(rows);
  return rows == untilPoint && learning() ? score() : std::nullopt;
}

// Most of the change comes early in the first epoch, so the points are close together there.
int Trainer::untilNextPoint() const {
  const auto inEpoch = static_cast<int>(seen_ % plan().trainRows);
  const int untilEnd = plan().trainRows - inEpoch;
  if (seen_ >= plan().trainRows || plan().subset) return untilEnd;
  const auto batches = static_cast<int>(std::bit_ceil(static_cast<unsigned>(inEpoch / plan().batch + 1)));
  return std::min(untilEnd, batches * plan().batch - inEpoch);
}

void Trainer::learn(int rows) {
  const double start = context_.clock().seconds();
  const auto first = static_cast<int>(seen_ % plan().trainRows);
  if (first == 0) {
    //! @card "Shuffle" cpu
    //! Draws a new order of the samples for each epoch. Only their row numbers move.
    context_.stage({"Shuffle", static_cast<double>(2 * order_.view().size_bytes())}, [&] {
      Random(plan().seed, kEpochStreams + seen_ / plan().trainRows).shuffle(order_.view());
    });
  }
  engine_->train(order_.view(first, rows), seen_);
  seen_ += rows;
  seconds_ += context_.clock().seconds() - start;
  onTrain_.restart();
  onTest_.restart();
}

std::optional<CurvePoint> Trainer::score() {
  if (scoredAt_ == seen_) return std::nullopt;
  while (onTrain_.evaluateNext(*engine_, sampledRows_) || onTest_.evaluateNext(*engine_, sampledRows_))
    context_.checkStop();
  return recordScores();
}

std::optional<CurvePoint> Trainer::scoreAll() {
  if (scoredAt_ < 0) return score();
  if (onTrain_.evaluateNext(*engine_, onTrain_.rows()) || onTest_.evaluateNext(*engine_, onTest_.rows()))
    return std::nullopt;
  recordScores();
  finished_ = true;
  constexpr double kClearLoss = 0.05;
  if (point_.train.accuracy < startAccuracy_.value_or(0) - kClearLoss && seen_ > 0) {
    layout_.notes.push_back(
        fmt::format("Training lowered the accuracy from {:.1f}% to {:.1f}%: the prototypes are diverging. "
                    "Try a learning rate below {:g}.",
                    100 * startAccuracy_.value_or(0), 100 * point_.train.accuracy, plan().rate));
  }
  return point_;
}

CurvePoint Trainer::recordScores() {
  const double epoch = static_cast<double>(seen_) / plan().trainRows;
  engine_->read(next_);
  const auto isNear = [far = 1'000 * space_.reach()](float value) { return std::abs(value) < far; };
  if (!std::ranges::all_of(next_.prototypes, isNear) || !std::ranges::all_of(next_.projection, isNear)) {
    throw Diverged(
        fmt::format("training diverged in epoch {}: a prototype was pushed far away from all samples. Try a "
                    "learning rate below {:g}",
                    std::ceil(epoch), plan().rate));
  }
  model_.prototypes.swap(next_.prototypes);
  model_.projection.swap(next_.projection);
  point_ = {epoch, seconds_, onTrain_.score(plan().steepness)};
  if (onTest_.rows() > 0) point_.test = onTest_.score(plan().steepness);
  if (!startAccuracy_) startAccuracy_ = point_.train.accuracy;
  scoredAt_ = seen_;
  return point_;
}

double Trainer::progress() const {
  if (finished_) return 1;
  return static_cast<double>(seen_) / (static_cast<double>(plan().epochs) * plan().trainRows + 1);
}

Snapshot Trainer::snapshot(bool withPlane) {
  const std::span<const Verdict> train = onTrain_.verdicts();
  const std::span<const Verdict> test = onTest_.verdicts();
  const std::span<const Verdict> shown = test.empty() ? train : test;
  Snapshot snapshot{dataset_,
                    plan(),
                    model_,
                    point_,
                    finished_,
                    {shown.begin(), shown.end()},
                    std::vector<int>(model_.size())};
  for (const Verdict& verdict : train) ++snapshot.wins[verdict.winner];
  if (plan().subset && point_.epoch > 0) {
    snapshot.extrapolatedEpochSeconds =
        point_.seconds / point_.epoch * static_cast<double>(layout_.trainRows.size()) / plan().trainRows;
  }
  if (withPlane) {
    if (!plane_) plane_.emplace(context_, *dataset_, space_, model_, layout_.trainRows);
    std::vector<Verdict> verdicts;
    for (const auto& [from, most] : {std::pair(train, 2'000), std::pair(test, 500)}) {
      const auto part = from.first(std::min({static_cast<int>(from.size()), most, sampledRows_}));
      std::ranges::copy(part, std::back_inserter(verdicts));
    }
    snapshot.plane = plane_->make(model_, std::move(verdicts));
  }
  return snapshot;
}

}  // namespace ks::lvq
