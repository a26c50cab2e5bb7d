#include "ui/lvq/cell_samples.h"

#include <QPainter>
#include <cmath>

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
  const QSizeF tile = schema.isImage() ? tileSize(schema.image, 1) : QSizeF(1, 1);
  range_ = schema.isImage() ? pixelRange(*snapshot.dataset) : profileRange(snapshot.model);
  if (!schema.isImage()) {  // samples stray further than prototypes
    const double margin = (range_.high - range_.low) / 8;
    range_ = {range_.low - margin, range_.high + margin};
  }

  // The largest pictures that all fit, or else small ones that scroll.
  const double room = width() - kScrollWidth + kBetweenSamples;
  const int most = std::max(1, static_cast<int>(room / (schema.isImage() ? 100 : 130)));
  double tall = 0;
  for (columns_ = std::clamp(static_cast<int>(std::ceil(room / 440)), 1, most);; ++columns_) {
    const double wide = std::floor(room / columns_);
    const double rows = std::ceil(static_cast<double>(verdicts_.size()) / columns_);
    double pictures = (wide - kBetweenSamples) / 2 * tile.height() / tile.width();
    if (!schema.isImage())
      pictures = std::clamp(height() / rows - kSampleCaption, std::min(pictures, 64.0), 1.4 * pictures);
    pitch_ = {wide, std::floor(pictures) + kSampleCaption};
    tall = rows * pitch_.height() - 4;
    if (tall <= height() || columns_ == most) break;
  }
  scrollOver(rect(), tall);
}

QRectF CellSamples::boxOf(int index) const {
  const int row = index / columns_;
  return {QPointF(index % columns_ * pitch_.width(), row * pitch_.height() - scrolled()),
          pitch_ - QSizeF(kBetweenSamples, kSampleCaption)};
}

void CellSamples::draw(QPainter& painter) {
  if (!confusion_) return;
  if (verdicts_.empty()) return paintNote(painter, rect(), "No sample is in this cell.");
  const int first = static_cast<int>(scrolled() / pitch_.height()) * columns_;
  for (int index = first; index < std::ssize(verdicts_) && boxOf(index).top() < height(); ++index) {
    const QRectF box = boxOf(index);
    const lvq::Verdict& verdict = verdicts_[index];
    confusion_->schema().isImage() ? drawImages(painter, box, verdict) : drawProfiles(painter, box, verdict);
    const lvq::Dataset& dataset = *confusion_->snapshot().dataset;
    QString title = rowTitle(dataset, verdict.row);
    if (dataset.schema.features <= 2) {
      const QString fuller =
          title + " · " + listValues(dataset.schema, dataset.sample(verdict.row)).replace('\n', ", ");
      if (widthOf(fuller, painter.font()) < box.width()) title = fuller;
    }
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
  QString tip = QString("%1, of class %2\nWon by prototype %3, of class %4\nDistance %5, margin %6")
                    .arg(rowTitle(dataset, verdict.row), className(dataset.schema, cell_.truth),
                         formatCount(verdict.winner + 1), className(dataset.schema, cell_.answer),
                         formatValue(std::sqrt(verdict.distance)), formatValue(verdict.margin));
  if (!dataset.schema.isImage()) {
    const double share = (point.x() - boxOf(index).left()) / boxOf(index).width();
    tip += "\n" + listValues(dataset.schema, dataset.sample(verdict.row),
                             static_cast<int>(share * dataset.schema.features));
  }
  return tip;
}

}  // namespace ks::ui
