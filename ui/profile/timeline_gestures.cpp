#include "ui/profile/timeline_gestures.h"

#include <QKeyEvent>
#include <QMouseEvent>
#include <QWheelEvent>

#include "ui/common/format.h"
#include "ui/profile/timeline_view.h"

namespace ks::ui {
namespace {

bool isOurs(const QKeyEvent& event, bool hasSelection) {
  if (event.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier)) return false;
  if (event.key() == Qt::Key_Escape || event.key() == Qt::Key_Z) return hasSelection;
  constexpr std::array kKeys{Qt::Key_Left, Qt::Key_Right, Qt::Key_Home,  Qt::Key_End,
                             Qt::Key_Plus, Qt::Key_Equal, Qt::Key_Minus, Qt::Key_0};
  return std::ranges::find(kKeys, event.key()) != kKeys.end();
}

}  // namespace

TimelineGestures::TimelineGestures(TimelineView& view) : QObject(&view), view_(view), range_(view.range()) {
  view.installEventFilter(this);
}

bool TimelineGestures::eventFilter(QObject* /*watched*/, QEvent* event) {
  switch (event->type()) {
    case QEvent::ShortcutOverride:  // the pages have shortcuts for some of the same keys
      if (!isOurs(*static_cast<QKeyEvent*>(event), !range_.selection().empty())) return false;
      break;
    case QEvent::KeyPress:
      if (range_.blank() || !isOurs(*static_cast<QKeyEvent*>(event), !range_.selection().empty()))
        return false;
      pressKey(*static_cast<QKeyEvent*>(event));
      break;
    case QEvent::Wheel:
      turnWheel(*static_cast<QWheelEvent*>(event));
      break;
    case QEvent::MouseButtonPress:
      press(*static_cast<QMouseEvent*>(event));
      break;
    case QEvent::MouseMove:
      move(static_cast<QMouseEvent*>(event)->position().x());
      break;
    case QEvent::MouseButtonRelease:
      release(static_cast<QMouseEvent*>(event)->position());
      break;
    case QEvent::MouseButtonDblClick:
      doubleClick(*static_cast<QMouseEvent*>(event));
      break;
    default:
      return false;
  }
  event->accept();
  return true;
}

void TimelineGestures::turnWheel(const QWheelEvent& event) {
  const QPointF notches = QPointF(event.angleDelta()) / 120;
  if (std::abs(notches.x()) > std::abs(notches.y())) return range_.pan(-notches.x() / 10);
  if (event.modifiers().testFlag(Qt::ShiftModifier)) return range_.pan(-notches.y() / 10);
  range_.zoomAbout(view_.timeAt(std::max<double>(event.position().x(), view_.plot().left())),
                   std::pow(1.5, std::clamp(notches.y(), -8.0, 8.0)));
}

void TimelineGestures::press(const QMouseEvent& event) {
  const QPointF point = event.position();
  const QRect plot = view_.plot();
  if (range_.blank() || point.x() < plot.left()) return;
  pressX_ = point.x();
  pressTime_ = view_.timeAt(pressX_);
  if (point.y() > plot.bottom()) {
    drag_ = Drag::Scroll;
    return move(pressX_);
  }
  const bool pans = event.button() != Qt::LeftButton || point.y() < plot.top() ||
                    event.modifiers().testFlag(Qt::ShiftModifier);
  drag_ = pans ? Drag::Pan : Drag::Click;
  if (pans) view_.setCursor(Qt::ClosedHandCursor);
}

void TimelineGestures::move(double x) {
  if (range_.blank()) return;
  const lab::Period seen = range_.view();
  if (drag_ == Drag::Click && std::abs(x - pressX_) >= 4) drag_ = Drag::Select;
  if (drag_ == Drag::Select) {
    const lab::Nanos time = std::clamp(view_.timeAt(x), seen.from, seen.to);
    range_.select({std::min(time, pressTime_), std::max(time, pressTime_)});
  } else if (drag_ == Drag::Pan) {
    range_.pan(static_cast<double>(pressTime_ - view_.timeAt(x)) / static_cast<double>(seen.length()));
  } else if (drag_ == Drag::Scroll) {
    range_.centreOn((x - view_.plot().left()) / view_.plot().width());
  }
}

void TimelineGestures::release(const QPointF& point) {
  view_.unsetCursor();
  if (std::exchange(drag_, Drag::None) != Drag::Click) return;
  const lab::TracedKernel* kernel = view_.kernelAt(point);
  if (kernel == nullptr) return range_.select({});
  Q_EMIT selected(text(kernel->name), kernel->onCpu());
}

void TimelineGestures::doubleClick(const QMouseEvent& event) {
  if (event.button() != Qt::LeftButton) return press(event);
  const lab::TracedKernel* kernel = view_.kernelAt(event.position());
  if (kernel == nullptr) return range_.fit();
  if (!kernel->isStep()) Q_EMIT opened(text(kernel->name), kernel->onCpu());
}

void TimelineGestures::pressKey(const QKeyEvent& event) {
  const int direction = event.key() == Qt::Key_Left ? -1 : 1;
  switch (event.key()) {
    case Qt::Key_Left:
    case Qt::Key_Right:
      return event.modifiers().testFlag(Qt::ShiftModifier) ? range_.extendSelection(direction)
                                                           : range_.pan(direction / 5.0);
    case Qt::Key_Home:
      return range_.showPeriod({0, range_.view().length()});
    case Qt::Key_End:
      return range_.followEnd();
    case Qt::Key_Minus:
      return range_.zoom(0.5);
    case Qt::Key_0:
      return range_.fit();
    case Qt::Key_Z:
      return range_.showPeriod(range_.selection());
    case Qt::Key_Escape:
      return range_.select({});
    default:
      return range_.zoom(2);
  }
}

}  // namespace ks::ui
