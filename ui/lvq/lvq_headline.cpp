#include "ui/lvq/lvq_headline.h"

#include <algorithm>
#include <cmath>

#include "ui/common/format.h"

namespace ks::ui {
namespace {

enum Figure { kTest, kTrain, kEpoch, kTime };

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
  if (plan.testRows == 0) return split + "; there are no test rows.";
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
    : headline_(new Headline({"Test accuracy", "Train accuracy", "Epoch", "Training time"})) {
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

void LvqHeadline::showData(const lvq::Dataset& dataset) {
  dataLine_ = describe(dataset);
  headline_->setInput(text(dataset.name), dataLine_);
  setCaptions({"Test accuracy", "Train accuracy", "Epoch", "Training time"});
  remark_->setContent("");
}

void LvqHeadline::showRun(const lvq::Snapshot& snapshot, const std::optional<Device>& device) {
  const lvq::CurvePoint& point = snapshot.point;
  headline_->setInput(text(snapshot.dataset->name), dataLine_ + " · " + describe(snapshot.model));
  headline_->setCaption(kTest, snapshot.plan.heldOut ? "Held-out accuracy" : "Test accuracy");
  headline_->setFigure(kTest, point.test ? figureOf(*point.test) : "–");
  headline_->setFigure(kTrain, figureOf(point.train));
  headline_->setFigure(kEpoch, describeEpoch(snapshot));
  headline_->setFigure(kTime, point.seconds > 0 ? formatDuration(1e3 * point.seconds) : "–");
  if (device) {
    headline_->setCaption(kTime, "Training on " + briefName(*device));
    headline_->setNote(kTime,
                       "On " + text(device->label()) + ", without set-up, scoring, pictures or pacing.");
  }
  QString remark = describeSplit(snapshot);
  if (const auto seconds = snapshot.extrapolatedEpochSeconds)
    remark += " An epoch over all rows would take " + formatDuration(1e3 * *seconds) + " (extrapolated).";
  remark_->setContent(remark + describeScoring(point));
}

void LvqHeadline::showModel(const QString& name, const lvq::Model& model,
                            const lvq::Classification* answers) {
  headline_->setInput(name, describe(model) + " · " + describe(model.schema, model.schema.classes()));
  if (answers == nullptr) {
    setCaptions({"", "", "", ""});
    remark_->setContent("A saved model, without its data. Classify a file to see how it does.");
    return;
  }
  const lvq::Dataset& dataset = *answers->dataset;
  const auto unlabelled = static_cast<double>(std::ranges::count(dataset.labels, lvq::kNoLabel));
  setCaptions({"", "", answers->accuracy ? "Accuracy" : "", "Rows classified"});
  if (answers->accuracy) headline_->setFigure(kEpoch, formatAccuracy(*answers->accuracy));
  headline_->setFigure(kTime, formatCount(dataset.rows()));
  const QString scored =
      answers->accuracy
          ? "; the accuracy is over the " + countOf(dataset.rows() - unlabelled, "row") + " with a label."
          : ", which has no labels to compare with.";
  remark_->setContent("A saved model's answers for " + text(dataset.name) + scored);
}

}  // namespace ks::ui
