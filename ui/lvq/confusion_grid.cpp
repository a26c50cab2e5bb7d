#include "ui/lvq/confusion_grid.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/lvq/class_style.h"

namespace ks::ui {
namespace {

constexpr double kTitle = 17;  ///< of an axis
constexpr double kLargestCell = 150;
constexpr double kSmallestMark = 3;
constexpr double kShareWidth = 54;  ///< of the column of recalls, and of that of precisions

QString shareText(std::optional<double> share) {
  if (!share) return "–";
  return *share == 1 ? "100%" : QString::number(std::min(99.9, 100 * *share), 'f', 1) + "%";
}

}  // namespace

ConfusionGrid::ConfusionGrid() : PaintedView("confusionGrid") {
  setMinimumSize(0, 0);
  setFocusPolicy(Qt::StrongFocus);
  setAccessibleName("Confusion matrix");
}

void ConfusionGrid::setConfusion(std::shared_ptr<const Confusion> confusion, ClassPair open) {
  if (confusion && (!confusion_ || confusion->snapshot().dataset != confusion_->snapshot().dataset)) {
    longestName_ = 0;
    for (int label = 0; label < confusion->schema().classes(); ++label)
      longestName_ = std::max(longestName_, widthOf(className(confusion->schema(), label), smallFont()));
  }
  confusion_ = std::move(confusion);
  open_ = open;
  refresh();
}

int ConfusionGrid::widthFor(int room) const {
  return static_cast<int>(std::min(1.08 * room, classes() * kLargestCell + 2 * kTitle) +
                          std::min(longestName_, 60.0) + 2 * kShareWidth);
}

void ConfusionGrid::arrange() {
  if (!confusion_) return;
  nameWidth_ = std::min(longestName_, 0.2 * width());
  const double left = kTitle + nameWidth_ + 6;
  withShares_ = width() >= 5 * kShareWidth && height() >= 11 * classes() + 4 * kTitle;
  const double room = width() - left - 2 - (withShares_ ? 2 * kShareWidth : 0);
  const double top = withShares_ ? kTitle : 2;
  const double across = std::min(room / classes(), kLargestCell);
  const bool level = longestName_ <= std::max(across - 2, 16.0);
  nameLength_ = level ? 0 : std::min({longestName_, 0.2 * height(), 110.0});
  const double below = kTitle + (level ? 18 : 12 + kSlantRise * nameLength_);
  const double down = std::min((height() - below - top) / classes(), 1.15 * across);
  pitch_ = {std::clamp(across, 0.01, std::max(1.7 * down, 0.01)), std::max(down, 0.01)};
  const QSizeF whole = pitch_ * classes();
  matrix_ = {QPointF(left + (room - whole.width()) / 2, top), whole};
}

QRectF ConfusionGrid::boxOf(ClassPair cell) const {
  const auto corner = [this](int column, int row) {
    return QPointF(std::round(matrix_.left() + column * pitch_.width()),
                   std::round(matrix_.top() + row * pitch_.height()));
  };
  const QRectF box(corner(cell.answer, cell.truth), corner(cell.answer + 1, cell.truth + 1));
  if (pitch_.height() >= 8) return box.adjusted(0, 0, -1, -1);
  return {box.topLeft(), box.size().expandedTo({kSmallestMark, kSmallestMark})};
}

std::optional<ClassPair> ConfusionGrid::cellAt(const QPointF& point) const {
  if (!confusion_ || !matrix_.contains(point)) return {};
  const QPointF inside = point - matrix_.topLeft();
  ClassPair found{std::min(static_cast<int>(inside.y() / pitch_.height()), classes() - 1),
                  std::min(static_cast<int>(inside.x() / pitch_.width()), classes() - 1)};
  if (pitch_.height() >= 8 || confusion_->count(found) > 0) return found;
  double nearest = 10;  // cells this small are hard to hit
  for (const ClassPair cell : confusion_->mistakes()) {
    const double distance = (boxOf(cell).center() - point).manhattanLength();
    if (distance >= nearest) continue;
    nearest = distance;
    found = cell;
  }
  return found;
}

void ConfusionGrid::draw(QPainter& painter) {
  if (!confusion_)
    return paintNote(painter, rect(), "Right and wrong answers are counted here during training.");
  drawNames(painter);
  if (withShares_ && pitch_.height() >= 10) drawShares(painter);
  if (pitch_.height() < 8) painter.fillRect(matrix_, theme().field);
  for (int cell = 0; pitch_.height() >= 8 && cell < classes() * classes(); ++cell)
    painter.fillRect(boxOf({cell / classes(), cell % classes()}), theme().field);

  // One size for the diagonal and one for the mistakes, as large as the longest count of each allows.
  const auto fitFont = [&](int largest) {
    const auto digits = static_cast<double>(QString::number(largest).size());
    const double pixels = std::min(
        {0.62 * pitch_.height(), 7 + 0.16 * pitch_.height(), 22.0, (pitch_.width() - 2) / (0.62 * digits)});
    painter.setFont(fontOf(static_cast<int>(std::max(pixels, 8.0))));
  };
  int largest = 0;
  for (int label = 0; label < classes(); ++label)
    largest = std::max(largest, confusion_->count({label, label}));
  fitFont(largest);
  for (int label = 0; label < classes(); ++label) drawCell(painter, {label, label});
  const std::vector<ClassPair>& mistakes = confusion_->mistakes();
  if (!mistakes.empty()) fitFont(confusion_->count(mistakes.front()));
  std::for_each(mistakes.rbegin(), mistakes.rend(), [&](ClassPair cell) { drawCell(painter, cell); });

  const double outside = pitch_.height() < 8 ? 3 : 0;
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(theme().text, hasFocus() ? 2.5 : 1.5));
  painter.drawRoundedRect(boxOf(open_).adjusted(-outside, -outside, outside, outside), 2, 2);
}

void ConfusionGrid::drawCell(QPainter& painter, ClassPair cell) const {
  const int count = confusion_->count(cell);
  if (count == 0) return;
  const int total = confusion_->total(cell.truth);
  // The commonest mistake has the full colour, unless it is itself rare.
  const double share =
      1.0 * count /
      (cell.isMistake() ? std::max(confusion_->count(confusion_->mistakes().front()), total / 25) : total);
  const double least = pitch_.height() < 8 ? 0.45 : 0.1;
  const double strength = least + (0.95 - least) * share;
  const QRectF box = boxOf(cell);
  painter.fillRect(box, blend(theme().field, cell.isMistake() ? theme().warm : theme().accent, strength));
  if (pitch_.height() < 11) return;
  for (const QString& figure : {QString::number(count), QString("%1k").arg(std::lround(count / 1000.0))}) {
    const double needed = widthOf(QString(figure.size(), '0'), painter.font());  // alike for equal lengths
    if (figure == "0k" || needed > pitch_.width() + 1) continue;
    painter.setPen(strength > (theme().dark ? 0.55 : 0.75) ? theme().onAccent : theme().text);
    painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, figure);
    break;
  }
}

void ConfusionGrid::drawNames(QPainter& painter) const {
  const auto rowStride = static_cast<int>(std::ceil(12 / pitch_.height()));
  const auto columnStride =
      static_cast<int>(std::ceil((nameLength_ == 0 ? longestName_ + 1 : 15) / pitch_.width()));
  const double left = matrix_.left() - 6 - nameWidth_;
  for (int label = 0; label < classes(); ++label) {
    if (label % rowStride != 0 && label % columnStride != 0) continue;
    const QPointF centre = boxOf({label, label}).center();
    const QString name = className(confusion_->schema(), label);
    const QColor& ink = label == open_.answer ? theme().text : theme().muted;
    if (label % rowStride == 0) {
      paintName(painter, {left, std::max(centre.y() - 7, -2.0), nameWidth_, 14}, name,
                label == open_.truth ? theme().text : theme().muted, Qt::AlignRight);
    }
    if (label % columnStride != 0) continue;
    if (nameLength_ == 0) {
      paintText(painter, {centre.x() - 70, matrix_.bottom() + 3, 140, 14}, name, ink, Qt::AlignHCenter);
    } else {
      paintSlanted(painter, {centre.x(), matrix_.bottom() + 7},
                   std::min(nameLength_, (centre.x() - 5) / kSlantRise), name, ink);
    }
  }
  const double below = nameLength_ == 0 ? 18 : 12 + kSlantRise * nameLength_;
  paintText(painter, {matrix_.left(), matrix_.bottom() + below, matrix_.width(), kTitle}, "Taken for",
            theme().muted, Qt::AlignHCenter);
  painter.save();
  painter.translate(left - kTitle, matrix_.bottom());
  painter.rotate(-90);
  paintText(painter, {0, 0, matrix_.height(), 14}, "True class", theme().muted, Qt::AlignHCenter);
  painter.restore();
}

void ConfusionGrid::drawShares(QPainter& painter) const {
  const auto paint = [&](int column, double middle, const QString& content, const QColor& ink) {
    paintText(painter, {matrix_.right() + column * kShareWidth, middle - 7, kShareWidth, 14}, content, ink,
              Qt::AlignRight);
  };
  paint(0, kTitle / 2, "Recall", theme().muted);
  paint(1, kTitle / 2, "Precision", theme().muted);
  for (int label = 0; label < classes(); ++label) {
    const lvq::Tally::Counts& counts = confusion_->tally()[label];
    for (int column = 0; const std::optional<double> share : {counts.recall(), counts.precision()})
      paint(column++, boxOf({label, label}).center().y(), shareText(share),
            share.value_or(1) < 0.5 ? theme().warm : theme().text);
  }
}

QString ConfusionGrid::describe(const QPointF& point) const {
  const std::optional<ClassPair> cell = cellAt(point);
  if (!cell) return {};
  const int count = confusion_->count(*cell);
  const int total = confusion_->total(cell->truth);
  QString tip =
      QString("True class: %1\nTaken for: %2\n%3 of %4 (%5)")
          .arg(className(confusion_->schema(), cell->truth), className(confusion_->schema(), cell->answer),
               formatCount(count), formatCount(total), formatPercent(1.0 * count / std::max(total, 1)));
  if (cell->isMistake()) return tip;
  const lvq::Tally::Counts& counts = confusion_->tally()[cell->truth];
  return tip + "\nRecall " + shareText(counts.recall()) + ", precision " + shareText(counts.precision());
}

void ConfusionGrid::mousePressEvent(QMouseEvent* event) {
  if (const std::optional<ClassPair> cell = cellAt(event->position())) Q_EMIT picked(*cell);
}

void ConfusionGrid::keyPressEvent(QKeyEvent* event) {
  const auto step = [event](Qt::Key back, Qt::Key on) {
    return event->key() == back ? -1 : event->key() == on ? 1 : 0;
  };
  const int down = step(Qt::Key_Up, Qt::Key_Down);
  const int across = step(Qt::Key_Left, Qt::Key_Right);
  if (!confusion_ || (down == 0 && across == 0)) return PaintedView::keyPressEvent(event);
  Q_EMIT picked({std::clamp(open_.truth + down, 0, classes() - 1),
                 std::clamp(open_.answer + across, 0, classes() - 1)});
}

}  // namespace ks::ui
