#include "ui/common/figure_pose.h"

#include <QAbstractScrollArea>
#include <QApplication>
#include <QHoverEvent>
#include <QLayout>
#include <QLineEdit>
#include <QMainWindow>
#include <QScrollBar>
#include <QSplitter>

#include "ui/common/throttle.h"

namespace ks::ui {
namespace {

void collect(QWidget& widget, std::vector<QWidget*>& found) {
  for (QObject* child : widget.children()) {
    auto* inner = qobject_cast<QWidget*>(child);
    if (inner != nullptr && !inner->isWindow() && !inner->isHidden()) collect(*inner, found);
  }
  found.push_back(&widget);
}

/// The widget and all that is shown in it, children before their parents.
std::vector<QWidget*> partsOf(QWidget& widget) {
  std::vector<QWidget*> found;
  collect(widget, found);
  return found;
}

QWidget* above(const QWidget& widget) {
  return widget.isWindow() ? nullptr : widget.parentWidget();
}

void layOutAgain(QWidget& widget) {
  if (auto* splitter = qobject_cast<QSplitter*>(&widget)) splitter->refresh();
  if (widget.layout() == nullptr) return;
  widget.layout()->invalidate();
  widget.layout()->activate();
}

/// A window that passes for hidden keeps its new size from the window system.
void resizeUnseen(QWidget& widget, const QSize& size) {
  if (!widget.isWindow()) return widget.resize(size);
  const QSize old = widget.size();
  const Qt::WindowStates states = widget.windowState();
  if (size == old) return;
  widget.setAttribute(Qt::WA_WState_Visible, false);
  widget.resize(size);
  widget.setAttribute(Qt::WA_WState_Visible);
  widget.setAttribute(Qt::WA_PendingResizeEvent, false);
  if (widget.windowState() != states) widget.overrideWindowState(states);
  QResizeEvent resized(widget.size(), old);
  QCoreApplication::sendEvent(&widget, &resized);
}

}  // namespace

Pose::Pose(QWidget& widget) : widget_(widget) {
  reveal();
  settle();
  keepScrolling();
  undo_.emplace_back([this, box = widget.geometry(), sized = widget.testAttribute(Qt::WA_Resized)] {
    settle();
    layOutAt(box.size());
    if (widget_.pos() != box.topLeft() && !widget_.isWindow()) widget_.move(box.topLeft());
    widget_.setAttribute(Qt::WA_Resized, sized);
    widget_.update();
  });
  dropFocus();
  dropHover();
  dropChrome();
}

Pose::~Pose() {
  for (; !undo_.empty(); undo_.pop_back()) undo_.back()();
}

/// Hidden views do no work, so the widget must be shown. What holds it must then leave its size alone.
void Pose::reveal() {
  for (QWidget* each = &widget_; each != nullptr; each = above(*each)) {
    if (!each->isHidden()) continue;
    undo_.emplace_back([each, unseen = each->testAttribute(Qt::WA_DontShowOnScreen),
                        told = each->testAttribute(Qt::WA_WState_ExplicitShowHide)] {
      each->hide();
      each->setAttribute(Qt::WA_DontShowOnScreen, unseen);
      each->setAttribute(Qt::WA_WState_ExplicitShowHide, told);
      for (QWidget* outer = above(*each); outer != nullptr; outer = above(*outer)) layOutAgain(*outer);
    });
    if (each->isWindow()) each->setAttribute(Qt::WA_DontShowOnScreen);
    each->show();
  }
  for (QWidget* outer = above(widget_); outer != nullptr; outer = above(*outer)) {
    QLayout* layout = outer->layout();
    if (layout == nullptr || !layout->isEnabled()) continue;
    layout->setEnabled(false);
    undo_.emplace_back([layout] { layout->setEnabled(true); });
  }
}

void Pose::keepScrolling() {
  for (QScrollBar* bar : widget_.findChildren<QScrollBar*>()) {
    bar->installEventFilter(this);
    undo_.emplace_back([bar = QPointer(bar), most = bar->maximum(), value = bar->value()] {
      if (bar.isNull()) return;
      if (bar->maximum() < value) bar->setMaximum(most);
      bar->setValue(value);
    });
  }
}

/// The widget is not told, or a field would take half-typed text for an answer.
void Pose::dropFocus() {
  const QPointer<QWidget> focus = QApplication::focusWidget();
  if (focus.isNull() || !widget_.isAncestorOf(focus)) return;
  focus->installEventFilter(this);
  const QSignalBlocker quiet(qApp);
  focus->clearFocus();
  undo_.emplace_back([focus] {
    const QSignalBlocker stillQuiet(qApp);
    if (!focus.isNull()) focus->setFocus();
  });
  auto* field = qobject_cast<QLineEdit*>(focus);
  if (field == nullptr) field = focus->findChild<QLineEdit*>(QString(), Qt::FindDirectChildrenOnly);
  if (field == nullptr || field->isReadOnly()) return;
  const int cursor = field->cursorPosition();
  const int anchor = field->selectionStart() == cursor ? field->selectionEnd() : field->selectionStart();
  field->setReadOnly(true);  // which has no cursor
  field->deselect();
  undo_.emplace_back([field = QPointer(field), cursor, anchor] {
    if (!field.isNull()) field->setReadOnly(false);
    if (!field.isNull() && anchor >= 0) field->setSelection(anchor, cursor - anchor);
  });
}

/// The marks come back when the pointer next moves.
void Pose::dropHover() {
  for (QWidget* part : partsOf(widget_)) {
    if (!part->underMouse() && !part->hasMouseTracking()) continue;
    if (part->underMouse())
      undo_.emplace_back([part = QPointer(part)] {
        if (!part.isNull()) part->setAttribute(Qt::WA_UnderMouse);
      });
    QEvent left(QEvent::Leave);
    QCoreApplication::sendEvent(part, &left);
    QHoverEvent gone(QEvent::HoverLeave, {-1, -1}, {-1, -1}, QPointF());
    QCoreApplication::sendEvent(part, &gone);
    part->setAttribute(Qt::WA_UnderMouse, false);
  }
}

/// Chrome only passes for hidden, since to hide a slider would end a drag of it.
void Pose::dropChrome() {
  const auto setHidden = [this](QWidget* part, bool hidden) {
    if (part == nullptr) return;
    part->setAttribute(Qt::WA_WState_Hidden, hidden);
    for (QWidget* outer = part; outer != &widget_;) layOutAgain(*(outer = outer->parentWidget()));
  };
  const bool panel = qobject_cast<QMainWindow*>(&widget_) == nullptr;
  for (QWidget* part : partsOf(widget_)) {
    const bool unwanted = panel ? part->property("chrome").toBool() : part->objectName() == "focusMark";
    if (part != &widget_ && (unwanted || part->property("private").toBool())) {
      setHidden(part, true);
      undo_.emplace_back([setHidden, part = QPointer(part)] { setHidden(part, false); });
    } else if (auto* area = qobject_cast<QAbstractScrollArea*>(part)) {
      undo_.emplace_back([area = QPointer(area), across = area->horizontalScrollBarPolicy(),
                          down = area->verticalScrollBarPolicy()] {
        if (!area.isNull()) area->setHorizontalScrollBarPolicy(across);
        if (!area.isNull()) area->setVerticalScrollBarPolicy(down);
      });
      area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
      area->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    }
  }
}

bool Pose::eventFilter(QObject* watched, QEvent* event) {
  const QEvent::Type type = event->type();
  if (type == QEvent::Paint) return qobject_cast<QScrollBar*>(watched) != nullptr;
  return type == QEvent::FocusIn || type == QEvent::FocusOut || type == QEvent::FocusAboutToChange;
}

/// Does now what would wait for a timer or for the event loop. One round may ask for another.
void Pose::settle() {
  constexpr int kRounds = 3;
  for (int round = 0; round < kRounds; ++round) {
    Throttle::flushAll();
    const std::vector<QWidget*> parts = partsOf(widget_);
    for (const QPointer<QWidget>& part : std::vector<QPointer<QWidget>>(parts.begin(), parts.end()))
      if (!part.isNull()) QCoreApplication::sendPostedEvents(part, QEvent::LayoutRequest);
  }
}

void Pose::resize(const QSize& size) {
  layOutAt(size);
  dropChrome();  // a view may show more of it at this size
  layOutAt(size);
}

void Pose::layOutAt(const QSize& size) {
  // Its limits may change with its size.
  for (int attempt = 0; attempt == 0 || (attempt == 1 && widget_.size() != size); ++attempt) {
    resizeUnseen(widget_, size);
    settle();
  }
}

QSize Pose::leastSize() const {
  const QSize set = widget_.minimumSize();
  const QSize hint = widget_.minimumSizeHint();
  return {set.width() > 0 ? set.width() : hint.width(), set.height() > 0 ? set.height() : hint.height()};
}

}  // namespace ks::ui
