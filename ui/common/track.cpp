#include "ui/common/track.h"

#include <QMouseEvent>
#include <QPainter>

#include "ui/common/controls.h"

namespace ks::ui {
namespace {

constexpr int kHandle = 6;  // its radius
constexpr int kEdge = kHandle + 2;

}  // namespace

Track::Track(const QString& name, QColor Theme::*fill) : fill_(fill) {
  setObjectName(idOf(name));
  markChrome({this});
  setAccessibleName(name);
  setOrientation(Qt::Horizontal);
  setRange(0, kSteps);
  setSingleStep(kSteps / 50);
  setPageStep(kSteps / 10);
  setFocusPolicy(Qt::StrongFocus);
  setFixedHeight(2 * kEdge);
  setMinimumWidth(60);
  setCursor(Qt::PointingHandCursor);
}

void Track::setStretches(std::vector<Stretch> stretches) {
  stretches_ = std::move(stretches);
  update();
}

void Track::showShare(double share) {
  if (isSliderDown()) return;
  const QSignalBlocker quiet(this);
  setValue(qRound(std::clamp(share, 0.0, 1.0) * kSteps));
}

QPoint Track::pointOf(double share) const {
  return {kEdge + qRound(share * (width() - 2 * kEdge)), kEdge};
}

double Track::shareAt(const QMouseEvent& event) const {
  return (event.position().x() - kEdge) / (width() - 2 * kEdge);
}

void Track::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const auto groove = [&](double from, double to, const QColor& colour) {
    painter.fillRect(QRect(pointOf(from) - QPoint(0, 2), pointOf(to) + QPoint(0, 1)), colour);
  };
  groove(0, 1, theme().border);
  if (!isEnabled()) return;
  if (stretches_.empty()) groove(0, share(), theme().*fill_);
  double from = 0;
  for (const Stretch& stretch : stretches_)
    groove(std::exchange(from, stretch.end), stretch.end, theme().*stretch.colour);

  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(theme().*fill_, 2));
  painter.setBrush(hasFocus() ? theme().*fill_ : theme().card);
  painter.drawEllipse(pointOf(share()), kHandle, kHandle);
}

void Track::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  showShare(shareAt(*event));
  setSliderDown(true);
  Q_EMIT valueChanged(value());
}

void Track::mouseMoveEvent(QMouseEvent* event) {
  if (isSliderDown()) setSliderPosition(qRound(kSteps * shareAt(*event)));
}

void Track::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) setSliderDown(false);
}

}  // namespace ks::ui
