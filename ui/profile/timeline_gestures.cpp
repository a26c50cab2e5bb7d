// How the mouse and the keys move a TimelineView.

#include <QKeyEvent>
#include <QMouseEvent>
#include <QWheelEvent>

#include "ui/common/format.h"
#include "ui/profile/timeline_view.h"

namespace ks::ui {
namespace {

using lab::Nanos;
using lab::Period;

constexpr Nanos kShortestView = 500;

bool isOurs(const QKeyEvent& event, bool hasSelection) {
  if (event.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier)) return false;
  if (event.key() == Qt::Key_Escape || event.key() == Qt::Key_Z) return hasSelection;
  constexpr std::array kKeys{Qt::Key_Left, Qt::Key_Right, Qt::Key_Home,  Qt::Key_End,
                             Qt::Key_Plus, Qt::Key_Equal, Qt::Key_Minus, Qt::Key_0};
  return std::ranges::find(kKeys, event.key()) != kKeys.end();
}

}  // namespace

void TimelineView::showPeriod(const Period& period) {
  if (blank()) return;
  const Nanos end = trace_->whole().to;
  const Nanos length = std::max(period.length(), kShortestView);
  if (length >= end) return fit();
  const Nanos from = std::clamp<Nanos>(period.from - (length - period.length()) / 2, 0, end - length);
  zoom_ = {from, from + length};
  atEnd_ = false;
  redraw();
  Q_EMIT rangeChanged();
}

void TimelineView::fit() {
  zoom_.reset();
  redraw();
  Q_EMIT rangeChanged();
}

void TimelineView::zoomAbout(Nanos pivot, double factor) {
  const Period seen = view();
  factor = std::min(factor, static_cast<double>(seen.length()) / kShortestView);
  const auto moved = [&](Nanos time) {
    return pivot + std::llround(static_cast<double>(time - pivot) / factor);
  };
  if (!seen.empty()) showPeriod({moved(seen.from), moved(seen.to)});
}

void TimelineView::zoom(double factor) {
  const Period about = selection_.within(view()).empty() ? view() : selection_.within(view());
  zoomAbout(about.from + about.length() / 2, factor);
}

void TimelineView::pan(double views) {
  const Nanos shift = std::llround(views * static_cast<double>(view().length()));
  showPeriod({view().from + shift, view().to + shift});
}

void TimelineView::scrollTo(double x) {
  const Nanos middle =
      std::llround((x - plot().left()) / plot().width() * static_cast<double>(trace_->whole().to));
  const Nanos from = middle - view().length() / 2;
  showPeriod({from, from + view().length()});
}

void TimelineView::select(const Period& period) {
  selection_ = period.within(trace_->whole());
  update();
  Q_EMIT rangeChanged();
}

void TimelineView::extendSelection(int direction) {
  const Nanos step = view().length() / 20;
  const Nanos middle = view().from + view().length() / 2;
  const Period old = selection_.empty() ? Period{middle, middle} : selection_;
  select(direction < 0 ? Period{old.from - step, old.to} : Period{old.from, old.to + step});
}

bool TimelineView::event(QEvent* event) {
  // The pages have shortcuts for some of the same keys.
  if (event->type() == QEvent::ShortcutOverride &&
      isOurs(*static_cast<QKeyEvent*>(event), !selection_.empty())) {
    event->accept();
    return true;
  }
  return PaintedView::event(event);
}

void TimelineView::wheelEvent(QWheelEvent* event) {
  const QPointF notches = QPointF(event->angleDelta()) / 120;
  if (std::abs(notches.x()) > std::abs(notches.y())) return pan(-notches.x() / 10);
  if (event->modifiers().testFlag(Qt::ShiftModifier)) return pan(-notches.y() / 10);
  zoomAbout(timeAt(std::max<double>(event->position().x(), plot().left())),
            std::pow(1.5, std::clamp(notches.y(), -8.0, 8.0)));
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
  const QPointF point = event->position();
  if (blank() || point.x() < plot().left()) return;
  pressX_ = point.x();
  pressTime_ = timeAt(pressX_);
  if (point.y() > plot().bottom()) {
    drag_ = Drag::Scroll;
    return scrollTo(pressX_);
  }
  const bool pans = event->button() != Qt::LeftButton || point.y() < plot().top() ||
                    event->modifiers().testFlag(Qt::ShiftModifier);
  drag_ = pans ? Drag::Pan : Drag::Click;
  if (pans) setCursor(Qt::ClosedHandCursor);
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
  if (blank()) return;
  const double x = event->position().x();
  if (drag_ == Drag::Click && std::abs(x - pressX_) >= 4) drag_ = Drag::Select;
  if (drag_ == Drag::Select) {
    const Nanos time = std::clamp(timeAt(x), view().from, view().to);
    select({std::min(time, pressTime_), std::max(time, pressTime_)});
  } else if (drag_ == Drag::Pan) {
    pan(static_cast<double>(pressTime_ - timeAt(x)) / static_cast<double>(view().length()));
  } else if (drag_ == Drag::Scroll) {
    scrollTo(x);
  }
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
  unsetCursor();
  if (std::exchange(drag_, Drag::None) != Drag::Click || blank()) return;
  const Hit hit = hitAt(event->position());
  if (hit.event < 0) return select({});
  const lab::TracedKernel& kernel = trace_->kernels()[hit.lane->event(hit.event).kernel];
  Q_EMIT selected(text(kernel.name), kernel.onCpu());
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return mousePressEvent(event);
  const Hit hit = hitAt(event->position());
  if (hit.event < 0) return fit();
  const lab::TracedKernel& kernel = trace_->kernels()[hit.lane->event(hit.event).kernel];
  if (!kernel.isStep()) Q_EMIT opened(text(kernel.name), kernel.onCpu());
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
  if (blank() || !isOurs(*event, !selection_.empty())) return PaintedView::keyPressEvent(event);
  const int direction = event->key() == Qt::Key_Left ? -1 : 1;
  switch (event->key()) {
    case Qt::Key_Left:
    case Qt::Key_Right:
      return event->modifiers().testFlag(Qt::ShiftModifier) ? extendSelection(direction)
                                                            : pan(direction / 5.0);
    case Qt::Key_Home:
      return showPeriod({0, view().length()});
    case Qt::Key_End:
      showPeriod({trace_->whole().to - view().length(), trace_->whole().to});
      atEnd_ = true;
      return;
    case Qt::Key_Minus:
      return zoom(0.5);
    case Qt::Key_0:
      return fit();
    case Qt::Key_Z:
      return showPeriod(selection_);
    case Qt::Key_Escape:
      return select({});
    default:
      return zoom(2);
  }
}

}  // namespace ks::ui
