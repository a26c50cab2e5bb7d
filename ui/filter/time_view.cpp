#include "ui/filter/time_view.h"

#include <QMouseEvent>
#include <QPainter>

#include "ui/common/figure_mode.h"
#include "ui/common/format.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

namespace ks::ui {
namespace {

constexpr int kGutter = 52;
constexpr int kRightMargin = 12;
constexpr int kRulerHeight = 20;
constexpr int kGrip = 4;

/// The shortest round number of seconds that is at least `least`.
double roundStep(double least) {
  if (least > 10) {
    for (const double step : {15, 30, 60, 120, 300, 600, 900, 1800, 3600})
      if (step >= least) return step;
    return 3600 * std::ceil(least / 3600);
  }
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double digit : {1, 2, 5})
    if (digit * decade >= least) return digit * decade;
  return 10 * decade;
}

}  // namespace

TimeView::TimeView(Timeline& timeline) : timeline_(timeline) {
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  connect(&timeline, &Timeline::viewChanged, this, &TimeView::redraw);
  connect(&timeline, &Timeline::selectionChanged, this, qOverload<>(&QWidget::update));
  connect(&timeline, &Timeline::playheadMoved, this, qOverload<>(&QWidget::update));
}

void TimeView::setTraces(Traces traces) {
  traces_ = std::move(traces);
  redraw();
}

QRect TimeView::plot() const {
  return rect().adjusted(kGutter, topMargin(), -kRightMargin, -kRulerHeight);
}

double TimeView::xOf(double frame) const {
  return plot().left() + (frame - timeline_.first()) / framesPerPixel();
}

double TimeView::frameAt(double x) const {
  return timeline_.first() + (x - plot().left()) * framesPerPixel();
}

void TimeView::redraw() {
  content_ = {};
  update();
}

void TimeView::paintEvent(QPaintEvent* /*event*/) {
  if (timeline_.frames() == 0 || plot().isEmpty()) return;
  QPainter painter(this);
  if (drawingVectors()) {
    paintBehindMarks(painter);
  } else if (figureMode) {
    painter.drawPixmap(0, 0, picture());
  } else {
    if (content_.size() != size() * devicePixelRatio()) {
      content_ = picture();
      if (pointer_) point(pointer_);  // what lies under it has changed
    }
    painter.drawPixmap(0, 0, content_);
  }
  paintMarks(painter);
}

QPixmap TimeView::picture() {
  QPixmap pixmap(size() * pixelRatio(*this));
  pixmap.setDevicePixelRatio(pixelRatio(*this));
  pixmap.fill(theme().card);
  QPainter painter(&pixmap);
  paintBehindMarks(painter);
  return pixmap;
}

void TimeView::paintBehindMarks(QPainter& painter) {
  painter.save();
  painter.setFont(smallFont());
  paintRuler(painter);
  if (traces_.whole) paintContent(painter);
  painter.restore();
}

void TimeView::paintRuler(QPainter& painter) const {
  const QRect area = plot();
  const double rate = timeline_.sampleRate();
  const double end = timeline_.first() + timeline_.span();
  const int room = painter.fontMetrics().horizontalAdvance(timeline_.clock(end, 60 * framesPerPixel())) + 36;
  const double step = rate * roundStep(room * framesPerPixel() / rate);
  for (auto tick = static_cast<std::int64_t>(std::ceil(timeline_.first() / step));
       static_cast<double>(tick) * step <= end; ++tick) {
    const double frame = static_cast<double>(tick) * step;
    const auto x = static_cast<int>(xOf(frame + 0.5));  // where that sample is drawn
    painter.fillRect(x, area.top(), 1, area.height(), theme().grid);
    painter.fillRect(x, area.bottom() + 1, 1, 5, theme().faint);
    const QString label = timeline_.clock(frame, step);
    const int half = painter.fontMetrics().horizontalAdvance(label) / 2 + 1;
    painter.setPen(theme().muted);
    if (x - half >= kGutter - 24 && x + half <= width())
      painter.drawText(QRect(x - half, area.bottom() + 7, 2 * half, 13), Qt::AlignCenter, label);
  }

  painter.setPen(theme().muted);
  painter.drawText(QRect(0, area.bottom() + 7, kGutter, 13), Qt::AlignLeft | Qt::AlignVCenter, "Time");

  // The ruler's edge stands for the whole recording, and shows which part of it is in view.
  painter.fillRect(area.left(), area.bottom() + 1, area.width(), timeline_.zoomed() ? 3 : 1, theme().border);
  if (!timeline_.zoomed()) return;
  const double share = area.width() / static_cast<double>(timeline_.frames());
  const double length = std::max(6.0, timeline_.span() * share);
  const double left = std::min(timeline_.first() * share, area.width() - length);
  painter.fillRect(QRectF(area.left() + left, area.bottom() + 1, length, 3), theme().accent);
}

void TimeView::paintMarks(QPainter& painter) const {
  const QRect area = plot();
  const auto xNear = [&](std::int64_t frame) {
    return std::clamp(xOf(static_cast<double>(frame)), area.left() - 20.0, area.right() + 20.0);
  };
  const auto line = [&](double x, const QColor& colour) {
    painter.fillRect(QRectF(std::round(x), area.top(), 1, area.height()), colour);
  };
  painter.setClipRect(area.adjusted(0, 0, 1, 0));
  if (const auto& selection = timeline_.selection()) {
    const double left = xNear(selection->first);
    const double right = xNear(selection->end());
    const QColor veil = withAlpha(theme().card, 0.5);
    painter.fillRect(QRectF(QPointF(0, 0), QPointF(left, height())), veil);
    painter.fillRect(QRectF(QPointF(right, 0), QPointF(width(), height())), veil);
    for (const double x : {left, right}) line(x, theme().accent);
  }
  if (pointer_ && drag_ == Drag::None) line(pointer_->x(), withAlpha(theme().text, 0.35));

  const double x = std::round(xNear(timeline_.playhead()));
  if (x < area.left() || x > area.right() + 1) return;
  line(x, theme().warm);
  painter.setClipping(false);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().warm);
  const double top = area.top();
  painter.drawPolygon(QPolygonF({{x - 4, top}, {x + 5, top}, {x + 0.5, top + 6}}));
}

void TimeView::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange) redraw();
}

void TimeView::wheelEvent(QWheelEvent* event) {
  constexpr double kNotch = 120;
  const QPoint turn = event->angleDelta();
  const bool sideways = std::abs(turn.x()) > std::abs(turn.y());
  if (sideways || event->modifiers().testFlag(Qt::ShiftModifier)) {
    const double notches = (sideways ? turn.x() : turn.y()) / kNotch;
    timeline_.show(timeline_.first() - 0.1 * notches * timeline_.span(), timeline_.span());
  } else {
    const double x = std::clamp<double>(event->position().x(), plot().left(), plot().right() + 1);
    timeline_.zoom(std::pow(1.6, turn.y() / kNotch), frameAt(x));
  }
}

std::optional<std::int64_t> TimeView::farEdge(double x) const {
  const auto& selection = timeline_.selection();
  if (!selection) return std::nullopt;
  if (std::abs(xOf(static_cast<double>(selection->end())) - x) <= kGrip) return selection->first;
  if (std::abs(xOf(static_cast<double>(selection->first)) - x) <= kGrip) return selection->end();
  return std::nullopt;
}

void TimeView::selectUpTo(double x, bool settled) {
  const std::int64_t one = std::llround(anchor_);
  const std::int64_t other = std::llround(frameAt(std::clamp<double>(x, plot().left(), plot().right() + 1)));
  timeline_.select({std::min(one, other), std::abs(other - one)}, settled);
}

void TimeView::mousePressEvent(QMouseEvent* event) {
  if (drag_ != Drag::None) return;
  pressX_ = event->position().x();
  anchor_ = frameAt(std::clamp<double>(pressX_, plot().left(), plot().right() + 1));
  if (event->button() != Qt::LeftButton || event->pos().y() > plot().bottom()) {
    drag_ = Drag::Pan;
    anchor_ = frameAt(pressX_);
  } else if (const auto edge = farEdge(pressX_)) {
    drag_ = Drag::Select;
    anchor_ = static_cast<double>(*edge);
  } else {
    drag_ = Drag::Click;
  }
}

void TimeView::mouseMoveEvent(QMouseEvent* event) {
  const double x = event->position().x();
  if (drag_ == Drag::Click && std::abs(x - pressX_) > kGrip) drag_ = Drag::Select;
  if (drag_ == Drag::Select) selectUpTo(x, false);
  if (drag_ == Drag::Pan) timeline_.show(timeline_.first() + anchor_ - frameAt(x), timeline_.span());
  const bool inside = plot().contains(event->pos());
  if (drag_ == Drag::None) {
    const Qt::CursorShape outside = event->pos().y() > plot().bottom() ? Qt::OpenHandCursor : Qt::ArrowCursor;
    setCursor(inside ? (farEdge(x) ? Qt::SplitHCursor : Qt::IBeamCursor) : outside);
  }
  point(inside ? std::optional(event->pos()) : std::nullopt);
}

void TimeView::mouseReleaseEvent(QMouseEvent* event) {
  const Drag drag = std::exchange(drag_, Drag::None);
  if (drag == Drag::Select) selectUpTo(event->position().x(), true);
  if (drag != Drag::Click) return;
  const auto frame = static_cast<std::int64_t>(anchor_);
  if (const auto& selection = timeline_.selection(); selection && selection->overlap({frame, 1}).count == 0)
    timeline_.select({});
  timeline_.seek(frame);
}

void TimeView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  timeline_.fit();
}

void TimeView::leaveEvent(QEvent* /*event*/) {
  point(std::nullopt);
}

void TimeView::point(std::optional<QPoint> at) {
  if (std::exchange(pointer_, at) != at) update();
  if (!at || !traces_.whole) return Q_EMIT pointed("");
  Q_EMIT pointed(timeline_.clock(std::floor(frameAt(at->x())), std::max(1.0, framesPerPixel())) +
                 readout(*at));
}

void TimeView::keyPressEvent(QKeyEvent* event) {
  const double span = timeline_.span();
  switch (event->key()) {
    case Qt::Key_Left:
      return timeline_.show(timeline_.first() - span / 5, span);
    case Qt::Key_Right:
      return timeline_.show(timeline_.first() + span / 5, span);
    case Qt::Key_Home:
      return timeline_.show(0, span);
    case Qt::Key_End:
      return timeline_.show(static_cast<double>(timeline_.frames()), span);
    case Qt::Key_Plus:
    case Qt::Key_Equal:
      return timeline_.zoom(2);
    case Qt::Key_Minus:
      return timeline_.zoom(0.5);
    case Qt::Key_0:
      return timeline_.fit();
    default:
      QWidget::keyPressEvent(event);
  }
}

}  // namespace ks::ui
