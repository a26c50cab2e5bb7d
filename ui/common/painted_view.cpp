#include "ui/common/painted_view.h"

#include <QHelpEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>
#include <cmath>
#include <utility>

#include "ui/common/figure_mode.h"
#include "ui/common/format.h"
#include "ui/common/widgets.h"

namespace ks::ui {

PaintedView::PaintedView(const char* id)
    : bar_(new QScrollBar(this)), repaint_(Throttle::Interval(25), Throttle::Interval(60), [this] {
        if (isVisible()) settle();
        update();
      }) {
  setObjectName(id);
  setMinimumSize(200, 120);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  bar_->hide();
  bar_->setSingleStep(20);
  connect(bar_, &QScrollBar::valueChanged, this, [this] { update(); });
}

QString PaintedView::tipAt(const QPointF& point) {
  settle();
  return describe(point);
}

void PaintedView::refresh() {
  stale_ = true;
  if (isVisible()) repaint_.request();
}

void PaintedView::settle() {
  // A figure has its own scale, and leaves nothing behind for the screen.
  const bool figure = figureMode.has_value();
  if (std::exchange(forFigure_, figure) != figure) stale_ = true;
  if (std::exchange(stale_, false)) arrange();
}

void PaintedView::scrollOver(const QRectF& area, double contentHeight) {
  const QRect box = area.toRect();
  bar_->setRange(0, std::max(0, static_cast<int>(std::floor(contentHeight - area.height()))));
  bar_->setPageStep(box.height());
  bar_->setGeometry(box.right() - kScrollWidth + 3, box.top(), kScrollWidth - 2, box.height());
  bar_->setVisible(bar_->maximum() > 0);
}

void PaintedView::scrollToTop() {
  bar_->setValue(0);
}

int PaintedView::scrolled() const {
  return bar_->value();
}

bool PaintedView::event(QEvent* event) {
  if (event->type() == QEvent::ToolTip) {
    const auto* help = static_cast<QHelpEvent*>(event);
    const QString tip = tipAt(help->pos());
    QToolTip::showText(help->globalPos(), tip.isEmpty() ? tip : tooltip(tip), this);
    return true;
  }
  if (event->type() == QEvent::Resize || event->type() == QEvent::StyleChange) stale_ = true;
  const bool needsLayout = event->type() == QEvent::MouseButtonPress || event->type() == QEvent::Show;
  if (needsLayout || event->type() == QEvent::Resize) settle();
  return QWidget::event(event);
}

void PaintedView::paintEvent(QPaintEvent* /*event*/) {
  stale_ = stale_ || figureMode;
  settle();
  QPainter painter(this);
  painter.setFont(smallFont());
  painter.setRenderHint(QPainter::Antialiasing);
  draw(painter);
}

void PaintedView::wheelEvent(QWheelEvent* event) {
  const int pixels = event->pixelDelta().isNull() ? event->angleDelta().y() / 2 : event->pixelDelta().y();
  bar_->setValue(bar_->value() - pixels);
  event->setAccepted(bar_->maximum() > 0);
}

}  // namespace ks::ui
