#include "ui/lvq/lvq_headline.h"

#include <algorithm>
#include <cmath>

#include "gpu/lvq/tally.h"
#include "ui/common/format.h"
#include "ui/lvq/class_style.h"

namespace ks::ui {
namespace {

enum Figure { kTest, kCommonest, kTrain, kEpoch, kTime };

QString describe(const lvq::Schema& schema, int classes) {
  const lvq::ImageShape& image = schema.image;
  const QString features = schema.isImage() ? QString("%1 × %2 %3pixels")
                                                  .arg(image.columns)
                                                  .arg(image.rows)
                                                  .arg(image.channels > 1 ? "colour " : "")
                                            : countOf(schema.features, "feature");
  return features + " · " + countOf(classes, "class", "classes");
}

QString describe(const lvq::Model& model) {
  return text(lvq::describe(model.algorithm).title) + " with " + countOf(model.size(), "prototype");
}

QString describe(const lvq::Dataset& dataset) {
  return countOf(dataset.mainRows(), "sample") + " · " + describe(dataset.schema, dataset.mainClasses());
}

bool isPartial(const lvq::Score& score) {
  return score.looked < score.rows;
}

QString figureOf(const lvq::Score& score) {
  return (isPartial(score) ? "≈ " : "") + formatAccuracy(score.accuracy);
}

QString describeSplit(const lvq::Snapshot& snapshot) {
  const lvq::Plan& plan = snapshot.plan;
  const QString training = countOf(plan.trainRows, "row");
  QString split =
      plan.subset ? "This method is slow, so it trains on a subset of " + training : "Trained on " + training;
  if (plan.testRows == 0) return split + (snapshot.validation ? "." : "; there are no test rows.");
  split += "; tested on " + formatCount(plan.testRows);
  if (!plan.heldOut) return split + " from " + text(snapshot.dataset->testName) + ".";
  if (plan.subset) return split + " held out, a stratified share.";
  const double percent = std::round(100.0 * plan.testRows / (plan.trainRows + plan.testRows));
  return split + QString(" held out, a stratified %1% of the data.").arg(percent);
}

QString describeScoring(const lvq::CurvePoint& point) {
  QStringList parts;
  if (isPartial(point.train)) parts << formatCount(point.train.looked) + " training";
  if (point.test && isPartial(*point.test)) parts << formatCount(point.test->looked) + " test";
  return parts.isEmpty()
             ? ""
             : " ≈ marks a score on only a part: " + parts.join(" and ") + " rows, picked at random.";
}

QString describeFolds(const lvq::CrossValidation& validation) {
  const auto [least, most] = std::ranges::minmax(validation.folds, {}, &lvq::Score::accuracy);
  return QString("%1 folds: %2 ± %3 (standard deviation), from %4 to %5. ")
      .arg(formatCount(std::ssize(validation.folds)), formatAccuracy(validation.meanAccuracy()),
           QString::number(100 * validation.deviation(), 'f', 2), formatAccuracy(least.accuracy),
           formatAccuracy(most.accuracy));
}

QString listFolds(const lvq::CrossValidation& validation) {
  constexpr std::size_t kMostListed = 20;
  QStringList figures;
  for (const lvq::Score& fold :
       std::span(validation.folds).first(std::min(kMostListed, validation.folds.size())))
    figures << formatAccuracy(fold.accuracy);
  return "The mean of the folds: " + figures.join(", ") +
         (validation.folds.size() > kMostListed ? ", …" : ".");
}

QString describeEpoch(const lvq::Snapshot& snapshot) {
  const double epoch = snapshot.point.epoch;
  const int decimals =
      epoch == std::floor(epoch) || epoch >= 100 ? 0 : (epoch < 0.1 ? 3 : (epoch < 10 ? 2 : 1));
  const double unit = std::pow(10, decimals);  // rounded down, so that the last epoch is not claimed early
  const QString reached = decimals == 0 ? formatCount(std::floor(epoch))
                                        : QString::number(std::floor(epoch * unit) / unit, 'f', decimals);
  return snapshot.plan.epochs >= 10'000 ? reached : reached + " of " + formatCount(snapshot.plan.epochs);
}

}  // namespace

QString formatAccuracy(double share) {
  return share == 1 ? "100%" : QString::number(std::min(99.99, 100 * share), 'f', 2) + "%";
}

LvqHeadline::LvqHeadline()
    : headline_(
          new Headline({"Test accuracy", "Commonest class", "Train accuracy", "Epoch", "Training time"})) {
  remark_->setObjectName("scoreRemark");
  remark_->setContentsMargins(4, 0, 0, 0);
  headline_->setInput("No samples yet", "Open or drop labelled vectors or a model, or pick a sample.");
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(2);
  layout->addWidget(headline_);
  layout->addWidget(remark_);
}

void LvqHeadline::setCaptions(const QStringList& captions) {
  for (int index = 0; index < captions.size(); ++index) {
    headline_->setCaption(index, captions[index]);
    headline_->setFigure(index, captions[index].isEmpty() ? "" : "–");
    headline_->setNote(index, captions[index]);
  }
}

QString LvqHeadline::showClasses(int figure, const lvq::Schema& schema, const lvq::Tally& tally) {
  if (tally.samples() == 0) return {};
  headline_->setFigure(figure, formatAccuracy(tally.commonestShare()));
  headline_->setNote(
      figure, QString("The accuracy of answering “%1” every time. The mean recall of the model is %2.")
                  .arg(className(schema, tally.commonest()), formatAccuracy(tally.balancedAccuracy())));
  const std::optional<int> missed = tally.mostlyMissed();
  if (!missed) return {};
  return QString("Most of “%1” is missed: %2 of %3 found. ")
      .arg(className(schema, *missed), formatCount(tally[*missed].right),
           formatCount(tally[*missed].samples));
}

void LvqHeadline::showData(const lvq::Dataset& dataset) {
  dataLine_ = describe(dataset);
  headline_->setInput(text(dataset.name), dataLine_);
  setCaptions({"Test accuracy", "Commonest class", "Train accuracy", "Epoch", "Training time"});
  remark_->setContent("");
}

void LvqHeadline::showRun(const lvq::Snapshot& snapshot, const std::optional<Device>& device) {
  const lvq::CurvePoint& point = snapshot.point;
  headline_->setInput(text(snapshot.dataset->name), dataLine_ + " · " + describe(snapshot.model));
  headline_->setCaption(kTest, snapshot.plan.heldOut ? "Held-out accuracy" : "Test accuracy");
  headline_->setFigure(kTest, point.test ? figureOf(*point.test) : "–");
  headline_->setNote(kTest, "The share of the test rows that are answered rightly.");
  if (snapshot.judgedByFolds()) {
    headline_->setCaption(kTest, "Cross-validated");
    headline_->setFigure(kTest, formatAccuracy(snapshot.validation->meanAccuracy()));
    headline_->setNote(kTest, listFolds(*snapshot.validation));
  }
  headline_->setFigure(kTrain, figureOf(point.train));
  headline_->setFigure(kEpoch, describeEpoch(snapshot));
  headline_->setFigure(kTime, point.seconds > 0 ? formatDuration(1e3 * point.seconds) : "–");
  if (device) {
    headline_->setCaption(kTime, "Training on " + briefName(*device));
    headline_->setNote(kTime,
                       "On " + text(device->label()) + ", without set-up, scoring, pictures or pacing.");
  }
  QString remark = showClasses(kCommonest, snapshot.dataset->schema,
                               {*snapshot.dataset, snapshot.model, snapshot.judged()});
  if (snapshot.validation) remark += describeFolds(*snapshot.validation);
  remark += describeSplit(snapshot);
  if (const auto seconds = snapshot.extrapolatedEpochSeconds)
    remark += " An epoch over all rows would take " + formatDuration(1e3 * *seconds) + " (extrapolated).";
  remark_->setContent(remark + describeScoring(point));
}

void LvqHeadline::showModel(const QString& name, const lvq::Model& model,
                            const lvq::Classification* answers) {
  headline_->setInput(name, describe(model) + " · " + describe(model.schema, model.schema.classes()));
  if (answers == nullptr) {
    setCaptions({"", "", "", "", ""});
    remark_->setContent("A saved model, without its data. Classify a file to see how it does.");
    return;
  }
  const lvq::Dataset& dataset = *answers->dataset;
  const auto unlabelled = static_cast<double>(std::ranges::count(dataset.labels, lvq::kNoLabel));
  setCaptions({"", "", answers->accuracy ? "Accuracy" : "", answers->accuracy ? "Commonest class" : "",
               "Rows classified"});
  if (answers->accuracy) headline_->setFigure(kTrain, formatAccuracy(*answers->accuracy));
  headline_->setFigure(kTime, formatCount(dataset.rows()));
  const QString scored =
      answers->accuracy
          ? "; the accuracy is over the " + countOf(dataset.rows() - unlabelled, "row") + " with a label."
          : ", which has no labels to compare with.";
  remark_->setContent(showClasses(kEpoch, dataset.schema, {dataset, model, answers->verdicts}) +
                      "A saved model's answers for " + text(dataset.name) + scored);
}

}  // namespace ks::ui
