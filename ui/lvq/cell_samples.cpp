#include "ui/lvq/cell_samples.h"

#include <QPainter>
#include <cmath>
#include <limits>
#include <numeric>

#include "ui/common/figure_mode.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/lvq/class_style.h"

namespace ks::ui {
namespace {

constexpr double kBetweenSamples = 10;
constexpr double kSampleCaption = 24;
constexpr int kAllListedUpTo = 12;  ///< features
constexpr int kTellingFeatures = 6;
constexpr double kFeatureLine = 16;
constexpr double kProfileHeight = 56;

int listedFeatures(const lvq::Schema& schema) {
  return schema.features <= kAllListedUpTo ? schema.features : kTellingFeatures;
}

}  // namespace

CellSamples::CellSamples() : PaintedView("cellSamples") {
  setMinimumSize(40, 20);
  setAccessibleName("Samples of the open cell");
}

void CellSamples::setCell(std::shared_ptr<const Confusion> confusion, ClassPair cell) {
  if (cell != cell_) scrollToTop();
  confusion_ = std::move(confusion);
  cell_ = cell;
  refresh();
}

const std::vector<lvq::Verdict>& CellSamples::verdicts() {
  settle();
  return verdicts_;
}

void CellSamples::arrange() {
  verdicts_ = confusion_ ? confusion_->verdictsOf(cell_) : std::vector<lvq::Verdict>();
  if (verdicts_.empty()) return scrollOver(rect(), 0);
  const lvq::Snapshot& snapshot = confusion_->snapshot();
  const lvq::Schema& schema = confusion_->schema();
  const double room = width() - kScrollWidth + kBetweenSamples;
  if (schema.isImage()) {
    range_ = pixelRange(*snapshot.dataset);
    arrangeImages(room);
  } else {
    range_ = profileRange(snapshot.model);
    const double margin = (range_.high - range_.low) / 8;  // samples stray further than prototypes
    range_ = {range_.low - margin, range_.high + margin};
    relevances_ = snapshot.model.relevances();
    columns_ = std::max(1, static_cast<int>(room / 240));
    const double profile = listedFeatures(schema) < schema.features ? kProfileHeight : 0;
    pitch_ = {std::floor(room / columns_),
              profile + (listedFeatures(schema) + 1) * kFeatureLine + 6 + kBetweenSamples};
  }
  scrollOver(rect(), std::ceil(static_cast<double>(verdicts_.size()) / columns_) * pitch_.height() - 4);
}

/// The largest pictures that all fit, or else small ones that scroll.
void CellSamples::arrangeImages(double room) {
  const QSizeF tile = tileSize(confusion_->schema().image, 1);
  const int most = std::max(1, static_cast<int>(room / 100));
  for (columns_ = std::clamp(static_cast<int>(std::ceil(room / 440)), 1, most);; ++columns_) {
    const double wide = std::floor(room / columns_);
    const double rows = std::ceil(static_cast<double>(verdicts_.size()) / columns_);
    pitch_ = {wide, std::floor((wide - kBetweenSamples) / 2 * tile.height() / tile.width()) + kSampleCaption};
    if (rows * pitch_.height() - 4 <= height() || columns_ == most) break;
  }
}

std::vector<int> CellSamples::featuresOf(const lvq::Verdict& verdict) const {
  const lvq::Model& model = confusion_->snapshot().model;
  std::vector<int> features(model.schema.features);
  std::iota(features.begin(), features.end(), 0);
  const int listed = listedFeatures(model.schema);
  if (listed == model.schema.features) return features;

  const std::vector<float> sample = scaledSample(model, *confusion_->snapshot().dataset, verdict.row);
  const auto gap = [&](std::span<const float> prototype, int feature) {
    const double apart = static_cast<double>(sample[feature]) - prototype[feature];
    return apart * apart * (relevances_.empty() ? 1 : relevances_[feature]);
  };
  // The rival is the nearest of the true class, or for a right answer of any other.
  std::span<const float> rival;
  double least = std::numeric_limits<double>::infinity();
  for (int index = 0; index < model.size(); ++index) {
    if ((model.labels[index] == cell_.truth) != cell_.isMistake()) continue;
    const std::span<const float> prototype = scaledPrototype(model, index);
    double sum = 0;
    for (const int feature : features) sum += gap(prototype, feature);
    if (sum >= least) continue;
    least = sum;
    rival = prototype;
  }
  const std::span<const float> winner = scaledPrototype(model, verdict.winner);
  std::ranges::partial_sort(features, features.begin() + listed, {}, [&](int feature) {
    return std::pair(gap(winner, feature) - (rival.empty() ? 0 : gap(rival, feature)), feature);
  });
  features.resize(listed);
  return features;
}

QRectF CellSamples::boxOf(int index) const {
  const int row = index / columns_;
  return {
      QPointF(index % columns_ * pitch_.width(), row * pitch_.height() - scrolled()),
      pitch_ - QSizeF(kBetweenSamples, confusion_->schema().isImage() ? kSampleCaption : kBetweenSamples)};
}

void CellSamples::draw(QPainter& painter) {
  if (!confusion_) return;
  if (verdicts_.empty()) return paintNote(painter, rect(), "No sample is in this cell.");
  const int first = static_cast<int>(scrolled() / pitch_.height()) * columns_;
  for (int index = first; index < std::ssize(verdicts_) && boxOf(index).top() < height(); ++index) {
    const QRectF box = boxOf(index);
    const lvq::Verdict& verdict = verdicts_[index];
    if (!confusion_->schema().isImage()) {
      drawFeatures(painter, box, verdict);
      continue;
    }
    drawImages(painter, box, verdict);
    const QString title = rowTitle(*confusion_->snapshot().dataset, verdict.row);
    paintText(painter, {box.left(), box.bottom() + 4, box.width(), 14},
              painter.fontMetrics().elidedText(title, Qt::ElideLeft, static_cast<int>(box.width()) - 1),
              theme().muted);
  }
}

void CellSamples::drawImages(QPainter& painter, const QRectF& box, const lvq::Verdict& verdict) const {
  const lvq::Snapshot& snapshot = confusion_->snapshot();
  const double half = std::floor(box.width() / 2);
  const double side = std::max(half, box.height()) * pixelRatio(*this);
  const auto drawOne = [&](double left, const QImage& image, int label) {
    paintImage(painter, {left, box.top(), half - 1, box.height()}, image);
    painter.fillRect(QRectF(left, box.bottom(), half - 1, 3), classColour(label));
  };
  drawOne(box.left(), imageOf(*snapshot.dataset, verdict.row, range_, side), cell_.truth);
  drawOne(box.left() + half, imageOf(snapshot.model, verdict.winner, range_, side), cell_.answer);
}

void CellSamples::drawFeatures(QPainter& painter, QRectF box, const lvq::Verdict& verdict) const {
  const lvq::Snapshot& snapshot = confusion_->snapshot();
  const lvq::Schema& schema = confusion_->schema();
  const std::vector<int> features = featuresOf(verdict);
  const bool some = std::ssize(features) < schema.features;
  painter.fillRect(box, theme().field);
  if (some) drawProfiles(painter, {box.topLeft(), QSizeF(box.width(), kProfileHeight)}, verdict);
  box.adjust(6, 3 + (some ? kProfileHeight : 0), -6, 0);

  const double wide = std::min(60.0, box.width() / 3);
  const auto paintLine = [&](const QString& name, const QString& own, const QString& won, const QColor& ink) {
    paintName(painter, {box.left(), box.top(), box.width() - 2 * wide, kFeatureLine}, name, ink);
    paintText(painter, {box.right() - 2 * wide, box.top(), wide, kFeatureLine}, own, ink, Qt::AlignRight);
    paintText(painter, {box.right() - wide, box.top(), wide, kFeatureLine}, won, theme().muted,
              Qt::AlignRight);
    box.translate(0, kFeatureLine);
  };
  const QString title = rowTitle(*snapshot.dataset, verdict.row);
  const QString fuller = title + " · most telling of " + formatCount(schema.features);
  paintLine(some ? firstThatFits({fuller, title}, box.width() - 2 * wide, painter.font()) : title, "Sample",
            "Prototype", theme().muted);
  painter.fillRect(QRectF(box.right() - 2 * wide + 6, box.top() - 1, wide - 6, 2), classColour(cell_.truth));
  painter.fillRect(QRectF(box.right() - wide + 6, box.top() - 1, wide - 6, 2), classColour(cell_.answer));
  const std::span<const float> winner = scaledPrototype(snapshot.model, verdict.winner);
  for (const int feature : features) {
    paintLine(oneLine(schema.featureName(feature)),
              formatValue(snapshot.dataset->value(verdict.row, feature)),
              formatValue(snapshot.model.scaling.undo(feature, winner[feature])), theme().text);
  }
}

void CellSamples::drawProfiles(QPainter& painter, const QRectF& box, const lvq::Verdict& verdict) const {
  const lvq::Snapshot& snapshot = confusion_->snapshot();
  const bool fine = snapshot.model.schema.features > 40;
  const auto pen = [fine](const QColor& colour, double thickness) {
    return QPen(colour, fine ? 0 : thickness, Qt::SolidLine, Qt::RoundCap);
  };
  painter.fillRect(box, theme().field);
  painter.fillRect(
      QRectF(box.left(), std::floor(box.bottom() - range_.share(0) * box.height()), box.width(), 1),
      theme().border);
  paintProfile(painter, box, scaledPrototype(snapshot.model, verdict.winner), range_,
               pen(blend(theme().field, classColour(cell_.answer), 0.45), 4.5));
  paintProfile(painter, box, scaledSample(snapshot.model, *snapshot.dataset, verdict.row), range_,
               pen(classColour(cell_.truth), 1.6));
}

QString CellSamples::describe(const QPointF& point) const {
  if (verdicts_.empty()) return {};
  const int index = static_cast<int>((point.y() + scrolled()) / pitch_.height()) * columns_ +
                    std::min(static_cast<int>(point.x() / pitch_.width()), columns_ - 1);
  if (index < 0 || index >= std::ssize(verdicts_)) return {};
  const lvq::Dataset& dataset = *confusion_->snapshot().dataset;
  const lvq::Verdict& verdict = verdicts_[index];
  const bool pooled = confusion_->snapshot().judgedByFolds();
  QString tip = QString("%1, of class %2\n%3 prototype %4, of class %5\nDistance %6, margin %7")
                    .arg(rowTitle(dataset, verdict.row), className(dataset.schema, cell_.truth),
                         pooled ? "Its fold's winner was like" : "Won by", formatCount(verdict.winner + 1),
                         className(dataset.schema, cell_.answer), formatValue(std::sqrt(verdict.distance)),
                         formatValue(verdict.margin));
  if (!dataset.schema.isImage()) {
    const double share = (point.x() - boxOf(index).left()) / boxOf(index).width();
    tip += "\n" + listValues(dataset.schema, dataset.sample(verdict.row),
                             static_cast<int>(share * dataset.schema.features));
  }
  return tip;
}

}  // namespace ks::ui
