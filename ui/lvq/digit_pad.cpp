#include "ui/lvq/digit_pad.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <cmath>

#include "ui/common/figure_mode.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/lvq/class_style.h"

namespace ks::ui {
namespace {

constexpr double kPadHeading = 19;
constexpr double kPadCaption = 36;  ///< under a match: its class and its distance

/// A 3, which stands in until the user draws. The model really reads it.
Sketch example() {
  QPainterPath path({33, 33});
  path.cubicTo({48, 18}, {80, 30}, {48, 50});
  path.cubicTo({82, 48}, {68, 90}, {31, 73});
  return {QTransform::fromScale(0.01, 0.01).map(path.toSubpathPolygons().value(0))};
}

}  // namespace

DigitPad::DigitPad() : PaintedView("pad"), clear_(new QToolButton(this)) {
  setFocusPolicy(Qt::ClickFocus);
  setMouseTracking(true);
  setContextMenuPolicy(Qt::PreventContextMenu);
  clear_->setObjectName("clearPad");
  clear_->setText("Clear");
  clear_->setToolTip("Wipe the pad (Delete, or a right click)");
  clear_->setProperty("compact", true);
  clear_->hide();
  connect(clear_, &QToolButton::clicked, this, &DigitPad::clear);
}

void DigitPad::setModel(std::shared_ptr<const lvq::Model> model) {
  model_ = std::move(model);
  framing_.reset();
  refresh();
}

void DigitPad::clear() {
  sketch_.clear();
  drawing_ = false;
  refresh();
}

QRectF DigitPad::paper() {
  settle();
  return paper_;
}

std::optional<int> DigitPad::answer() {
  settle();
  if (sketch_.empty() || matches_.empty()) return {};
  return model_->labels[matches_.front().prototype];
}

bool DigitPad::readsDigits() const {
  const std::vector<std::string>& names = model_->schema.classNames;
  return names.size() == 10 && std::ranges::all_of(names, [](const std::string& name) {
           return name.size() == 1 && name[0] >= '0' && name[0] <= '9';
         });
}

void DigitPad::arrange() {
  sample_.clear();
  matches_.clear();
  paper_ = {};
  clear_->setVisible(usable() && !sketch_.empty());
  if (!usable()) return;
  divide();
  read();
}

void DigitPad::divide() {
  const bool wide = width() >= height();
  const double side =
      std::floor(wide ? std::min(height() - 2.0, 0.48 * width()) : std::min(width() - 2.0, 0.46 * height()));
  paper_ = {wide ? 1 : std::floor((width() - side) / 2), 1, side,
            wide ? std::min(height() - 2.0, 1.5 * side) : side};
  const QRectF rest(wide ? QPointF(paper_.right() + 2 * kGap, 0) : QPointF(0, paper_.bottom() + kGap),
                    QPointF(width(), height()));
  const QSizeF unit = tileSize(model_->schema.image, 1);
  seen_ = {rest.topLeft() + QPointF(0, kPadHeading),
           unit * std::floor(std::min(0.27 * rest.height(), 0.4 * rest.width()))};
  gallery_ = {QPointF(rest.left(), std::ceil(seen_.bottom()) + kGap + kPadHeading), rest.bottomRight()};

  shown_ = 0;
  double covered = 0;
  for (int columns = 2; columns <= 6; ++columns) {
    for (int rows = 1; rows <= 3; ++rows) {
      const QSizeF cell((gallery_.width() + kGap) / columns - kGap, gallery_.height() / rows - kPadCaption);
      const QSizeF tile = unit.scaled(cell, Qt::KeepAspectRatio);
      const int count = std::min({columns * rows, model_->size(), 12});
      const double score = tile.width() * tile.height() * std::pow(count, 1.2);
      if (cell.height() < 16 || cell.width() < 36 || score <= covered) continue;
      covered = score;
      shown_ = count;
      columns_ = columns;
      pitch_ = {std::floor(std::max(tile.width(), 36.0)) + kGap, std::floor(tile.height()) + kPadCaption};
    }
  }
  clear_->adjustSize();
  clear_->move(paper_.toRect().topRight() + QPoint(-6 - clear_->width(), 7));
}

void DigitPad::read() {
  if (sketch_.empty() && !readsDigits()) return;
  if (!framing_) framing_.emplace(*model_);
  sample_ = sampleOf(sketch_.empty() ? example() : sketch_, *framing_);
  const std::vector<double> squares = model_->distances(sample_);
  matches_.resize(squares.size());
  for (int prototype = 0; prototype < model_->size(); ++prototype)
    matches_[prototype] = {prototype, std::sqrt(squares[prototype])};
  std::ranges::stable_sort(matches_, {}, &Match::distance);
}

QRectF DigitPad::tileOf(int place) const {
  const int row = place / columns_;
  return {gallery_.topLeft() + QPointF(place % columns_ * pitch_.width(), row * pitch_.height()),
          tileSize(model_->schema.image, 1).scaled(pitch_ - QSizeF(kGap, kPadCaption), Qt::KeepAspectRatio)};
}

void DigitPad::draw(QPainter& painter) {
  if (!usable()) {
    return paintNote(painter, rect(),
                     model_ ? "The pad is for classifiers of images, and this one reads a table."
                            : "Train a classifier of images, or open one, and then draw here.");
  }
  drawPaper(painter);
  if (matches_.empty()) {
    return paintNote(painter, {seen_.topLeft(), gallery_.bottomRight()},
                     "What the model sees, its answer and the nearest prototypes appear here as you draw.");
  }
  drawAnswer(painter);
  drawMatches(painter);
}

void DigitPad::drawPaper(QPainter& painter) const {
  const bool blank = sketch_.empty();
  painter.setPen(blank ? QPen(theme().accent, 1.2, Qt::DashLine) : QPen(theme().border, 1.2));
  painter.setBrush(theme().field);
  painter.drawRoundedRect(paper_, 8, 8);
  painter.save();
  painter.setClipRect(paper_);
  painter.translate(paper_.topLeft());
  painter.scale(paper_.width(), paper_.width());
  if (blank) painter.translate(0, (paper_.height() / paper_.width() - 1) / 2);
  if (!blank) paintSketch(painter, sketch_, theme().text, 0.06);
  if (blank && readsDigits()) paintSketch(painter, example(), theme().border, 0.06);
  painter.restore();
  if (!blank) return;
  painter.setFont(fontOf(std::clamp(static_cast<int>(paper_.width() / 18), 12, 22), true));
  paintText(painter, readsDigits() ? paper_.adjusted(0, 0, 0, -0.8 * paper_.height()) : paper_,
            readsDigits() ? "Draw a digit here" : "Draw here", theme().accent, Qt::AlignHCenter);
  painter.setFont(smallFont());
}

void DigitPad::drawAnswer(QPainter& painter) const {
  const int label = model_->labels[matches_.front().prototype];
  const bool roomy = seen_.width() >= 90;
  const QRectF box(QPointF(seen_.right() + (roomy ? 2 : 1) * kGap, seen_.top()),
                   QPointF(width(), seen_.bottom()));
  const auto heading = [](const QRectF& over) {
    return QRectF(over.left(), over.top() - kPadHeading, over.width(), kPadHeading - 2);
  };
  paintText(painter, heading(seen_), roomy ? "The model sees" : "Seen", theme().muted);
  paintImage(painter, seen_, imageOf(model_->schema.image, sample_, framing_->range));
  const QString verdict =
      sketch_.empty() ? firstThatFits({"It takes the example for", "Example"}, box.width(), painter.font())
                      : firstThatFits({"It takes that for", "Answer"}, box.width(), painter.font());
  paintText(painter, heading(box), verdict, theme().muted);

  const auto rival = std::ranges::find_if(
      matches_, [&](const Match& match) { return model_->labels[match.prototype] != label; });
  const bool runnerUp = rival != matches_.end() && box.height() >= 60 && matches_.front().distance > 0;
  if (runnerUp) {
    paintText(painter, box.adjusted(0, box.height() - 14, 0, 0),
              QString("Next: %1, %2 further")
                  .arg(className(model_->schema, model_->labels[rival->prototype]),
                       formatPercent(rival->distance / matches_.front().distance - 1)),
              theme().muted);
  }
  const QString name = className(model_->schema, label);
  const QRectF room = box.adjusted(0, 0, 0, runnerUp ? -16 : 0);
  const double fitting = std::min(0.82 * room.height(), 95 * room.width() / widthOf(name, fontOf(100, true)));
  painter.setFont(fontOf(static_cast<int>(std::max(fitting, 13.0)), true));
  paintText(painter, room, name, blend(classColour(label), theme().text, 0.25));
  painter.setFont(smallFont());
}

void DigitPad::drawMatches(QPainter& painter) const {
  if (shown_ == 0) return;
  paintText(
      painter, {gallery_.left(), gallery_.top() - kPadHeading, gallery_.width(), kPadHeading - 2},
      firstThatFits({"The nearest prototypes, with their distances", "Nearest, with distances", "Nearest"},
                    gallery_.width(), painter.font()),
      theme().muted);
  for (int place = 0; place < shown_; ++place) {
    const auto [prototype, distance] = matches_[place];
    const QRectF tile = tileOf(place);
    const QRectF line(tile.left(), tile.bottom() + 2, pitch_.width() - 3, 15);
    paintImage(painter, tile, imageOf(*model_, prototype, framing_->range, tile.width() * pixelRatio(*this)));
    painter.setFont(fontOf(12, true));
    paintClassLabel(painter, line, model_->schema, model_->labels[prototype]);
    painter.setFont(smallFont());
    paintText(painter, line.translated(0, 14), formatShort(distance), theme().muted);
  }
}

QString DigitPad::describe(const QPointF& point) const {
  for (int place = 0; !matches_.empty() && place < shown_; ++place) {
    if (!tileOf(place).adjusted(0, 0, 0, kPadCaption).contains(point)) continue;
    const auto [prototype, distance] = matches_[place];
    return QString("Prototype %1, of class %2\nDistance %3, between scaled values")
        .arg(formatCount(prototype + 1), className(model_->schema, model_->labels[prototype]),
             formatValue(distance));
  }
  return {};
}

void DigitPad::extend(const QPointF& point) {
  const QPointF place = (point - paper_.topLeft()) / paper_.width();
  sketch_.back().append(
      {std::clamp(place.x(), 0.0, 1.0), std::clamp(place.y(), 0.0, paper_.height() / paper_.width())});
  refresh();
}

void DigitPad::mousePressEvent(QMouseEvent* event) {
  if (!paper_.contains(event->position())) return;
  if (event->button() == Qt::RightButton) clear();
  if (event->button() != Qt::LeftButton) return;
  drawing_ = true;
  sketch_.emplace_back();
  extend(event->position());
}

void DigitPad::mouseMoveEvent(QMouseEvent* event) {
  setCursor(drawing_ || paper_.contains(event->position()) ? Qt::CrossCursor : Qt::ArrowCursor);
  if (drawing_ && !paper_.isEmpty()) extend(event->position());
}

void DigitPad::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) drawing_ = false;
}

void DigitPad::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Delete && event->key() != Qt::Key_Backspace)
    return PaintedView::keyPressEvent(event);
  clear();
}

}  // namespace ks::ui
