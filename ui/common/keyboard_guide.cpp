#include "ui/common/keyboard_guide.h"

#include <QAbstractButton>
#include <QAbstractScrollArea>
#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>
#include <QScrollBar>
#include <QTabBar>
#include <optional>
#include <span>

#include "ui/common/bar_table.h"
#include "ui/common/painted_view.h"
#include "ui/common/theme.h"

namespace ks::ui {

/// Lies over the widget that has the focus.
class FocusMark : public QWidget {
 public:
  explicit FocusMark(QWidget* owner) : QWidget(owner) {
    setObjectName("focusMark");
    setProperty("chrome", true);
    setAttribute(Qt::WA_TransparentForMouseEvents);
    resize(owner->size());
    show();
  }

  std::optional<QPoint> pointer;

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme().accent, 1.5));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.75, 0.75, -0.75, -0.75), 5, 5);
    if (!pointer) return;
    for (const QPen& pen : {QPen(theme().card, 4), QPen(theme().text, 2)}) {
      painter.setPen(pen);
      for (const QPoint arm : {QPoint(1, 0), QPoint(-1, 0), QPoint(0, 1), QPoint(0, -1)})
        painter.drawLine(*pointer + 4 * arm, *pointer + 11 * arm);
    }
  }
};

namespace {

template <class... Kinds>
bool isOneOf(const QWidget& widget) {
  return ((qobject_cast<const Kinds*>(&widget) != nullptr) || ...);
}

/// The style sheet marks these.
bool isField(const QWidget& widget) {
  return isOneOf<QAbstractButton, QComboBox, QLineEdit, QAbstractSpinBox>(widget);
}

bool isPainted(const QWidget& widget) {
  return isOneOf<BarTable>(widget) ||
         (!isField(widget) && !isOneOf<QAbstractSlider, QAbstractScrollArea, QTabBar>(widget));
}

/// A table leaves the mouse to its header and its viewport.
QWidget& receiverAt(QWidget& view, const QPoint& point) {
  QWidget* part = isOneOf<BarTable>(view) ? view.childAt(point) : nullptr;
  return part != nullptr ? *part : view;
}

bool isEnter(const QKeyEvent& key) {
  return key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter;
}

/// Cuts the widgets into rows, or else into columns, and each part likewise.
void sortAsRead(std::span<QWidget*> widgets) {
  for (const bool rows : {true, false}) {
    const auto start = [rows](const QWidget* each) { return rows ? each->y() : each->x(); };
    std::ranges::stable_sort(widgets, {}, start);
    int reach = 0;
    for (std::size_t index = 0; index < widgets.size(); ++index) {
      const QWidget* widget = widgets[index];
      if (index > 0 && start(widget) >= reach) {
        sortAsRead(widgets.first(index));
        return sortAsRead(widgets.subspan(index));
      }
      reach = std::max(reach, start(widget) + (rows ? widget->height() : widget->width()));
    }
  }
}

}  // namespace

QWidgetList inReadingOrder(const QWidget& root, bool (*wanted)(const QWidget&)) {
  std::vector<QWidget*> children;
  for (QWidget* child : root.findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
    if (child->isVisible() && !child->isWindow()) children.push_back(child);
  sortAsRead(children);
  QWidgetList found;
  for (QWidget* child : children) {
    if (wanted(*child)) found << child;
    found << inReadingOrder(*child, wanted);
  }
  return found;
}

KeyboardGuide::KeyboardGuide(QWidget* window) : QObject(window), window_(window) {
  connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*before*/, QWidget* focus) {
    if (focus == nullptr || focus->window() != window_) return;
    focus->installEventFilter(this);
    if (tabbed_) mark(*focus);
  });
}

void KeyboardGuide::linkTabOrder() const {
  const QWidgetList stops = inReadingOrder(*window_, [](const QWidget& widget) {
    return (widget.focusPolicy() & Qt::TabFocus) != 0 && widget.focusProxy() == nullptr;
  });
  for (qsizetype index = 1; index < stops.size(); ++index)
    QWidget::setTabOrder(stops[index - 1], stops[index]);
}

void KeyboardGuide::mark(QWidget& widget) {
  if (mark_ == nullptr && !isField(widget)) mark_ = new FocusMark(&widget);
}

void KeyboardGuide::leave(QWidget& widget) {
  if (holding_) sendMouse(widget, QEvent::MouseButtonRelease);
  if (mark_ == nullptr) return;
  if (mark_->pointer) {
    QEvent left(QEvent::Leave);
    QApplication::sendEvent(&widget, &left);
  }
  mark_->hide();
  mark_->deleteLater();  // its owner may be going through its children
  mark_.clear();
}

void KeyboardGuide::sendMouse(QWidget& view, QEvent::Type type) {
  if (type != QEvent::MouseMove) holding_ = type == QEvent::MouseButtonPress;
  if (mark_ == nullptr || !mark_->pointer) return;
  const QPointF at = *mark_->pointer;
  QWidget& receiver = receiverAt(view, *mark_->pointer);
  QMouseEvent event(type, receiver.mapFrom(&view, at), view.mapToGlobal(at),
                    type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton,
                    holding_ ? Qt::LeftButton : Qt::NoButton, {});
  QApplication::sendEvent(&receiver, &event);
}

bool KeyboardGuide::point(QWidget& view, const QKeyEvent& key) {
  const bool shifted = key.modifiers().testFlag(Qt::ShiftModifier);
  if (isEnter(key) && mark_ != nullptr && mark_->pointer) {
    const bool held = holding_;
    if (!held) sendMouse(view, QEvent::MouseButtonPress);
    if (held || !shifted) sendMouse(view, QEvent::MouseButtonRelease);
    return true;
  }
  const auto along = [&key](Qt::Key less, Qt::Key more) {
    return key.key() == more ? 1 : (key.key() == less ? -1 : 0);
  };
  const QPoint way(along(Qt::Key_Left, Qt::Key_Right), along(Qt::Key_Up, Qt::Key_Down));
  if (way.isNull() || !key.modifiers().testFlag(Qt::ControlModifier)) return false;

  mark(view);
  const QPoint moved = mark_->pointer.value_or(view.rect().center()) + (shifted ? 1 : 10) * way;
  const QPoint at(qBound(0, moved.x(), view.width()), qBound(0, moved.y(), view.height()));
  mark_->pointer = at;
  mark_->update();
  sendMouse(view, QEvent::MouseMove);
  QWidget& receiver = receiverAt(view, at);
  QHelpEvent help(QEvent::ToolTip, receiver.mapFrom(&view, at), view.mapToGlobal(at));
  if (!holding_) QApplication::sendEvent(&receiver, &help);
  return true;
}

bool KeyboardGuide::press(QWidget& widget, const QKeyEvent& key) {
  if (key.key() == Qt::Key_Tab || key.key() == Qt::Key_Backtab) linkTabOrder();
  if (auto* button = qobject_cast<QAbstractButton*>(&widget); button != nullptr && isEnter(key)) {
    button->click();
    return true;
  }
  const bool paging = key.key() == Qt::Key_PageUp || key.key() == Qt::Key_PageDown;
  if (paging && dynamic_cast<PaintedView*>(&widget) != nullptr) {
    widget.findChild<QScrollBar*>()->triggerAction(
        key.key() == Qt::Key_PageUp ? QScrollBar::SliderPageStepSub : QScrollBar::SliderPageStepAdd);
    return true;
  }
  return isPainted(widget) && point(widget, key);
}

bool KeyboardGuide::eventFilter(QObject* watched, QEvent* event) {
  auto* widget = static_cast<QWidget*>(watched);
  switch (event->type()) {
    // On a first visit the filter comes too late for the FocusIn, but the FocusOut has the same reason.
    case QEvent::FocusIn:
    case QEvent::FocusOut: {
      const auto* change = static_cast<QFocusEvent*>(event);
      const Qt::FocusReason reason = change->reason();
      if (reason != Qt::ActiveWindowFocusReason && reason != Qt::PopupFocusReason &&
          reason != Qt::MenuBarFocusReason)
        tabbed_ = reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason;
      if (change->lostFocus()) leave(*widget);
      return false;
    }
    case QEvent::Resize:
      if (mark_ != nullptr && mark_->parent() == widget) mark_->resize(widget->size());
      return false;
    case QEvent::ShortcutOverride:
      if (!tabbed_ || !widget->hasFocus() || !isField(*widget) ||
          static_cast<QKeyEvent*>(event)->keyCombination() != QKeyCombination(Qt::Key_Space))
        return false;
      event->accept();
      return true;
    case QEvent::KeyPress:
      return widget->hasFocus() && press(*widget, *static_cast<QKeyEvent*>(event));
    default:
      return false;
  }
}

}  // namespace ks::ui
