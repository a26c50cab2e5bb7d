#include "ui/teach/spotlight.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <QScrollArea>

#include "ui/common/theme.h"

namespace ks::ui {
namespace {

constexpr int kSpotRim = 2;
constexpr int kRadius = 9;

}  // namespace

Spotlight::Spotlight(QWidget* window, QWidget* spared) : QWidget(window), spared_(spared) {
  setObjectName("spotlight");
  setAttribute(Qt::WA_TransparentForMouseEvents);
  watch_.setInterval(100);
  watch_.callOnTimeout(this, &Spotlight::follow);
  hide();
}

void Spotlight::setMarks(std::vector<Mark> marks) {
  marks_ = std::move(marks);
  QStringList labels;
  for (const Mark& mark : marks_) {
    labels << mark.label;
    for (QWidget* outer = mark.target; outer != nullptr; outer = outer->parentWidget()) {
      if (auto* area = qobject_cast<QScrollArea*>(outer)) area->ensureWidgetVisible(mark.target);
    }
  }
  setAccessibleName(labels.join(". "));
  marks_.empty() ? qApp->removeEventFilter(this) : qApp->installEventFilter(this);
  marks_.empty() ? watch_.stop() : watch_.start();
  follow();
  update();
}

QRect Spotlight::placeOf(const QWidget* widget) const {
  if (widget == nullptr || !widget->isVisibleTo(parentWidget())) return {};
  return {widget->mapTo(parentWidget(), QPoint()), widget->size()};
}

std::vector<QRect> Spotlight::places() const {
  std::vector<QRect> all(marks_.size());
  std::ranges::transform(marks_, all.begin(), [this](const Mark& mark) { return placeOf(mark.target); });
  return all;
}

void Spotlight::follow() {
  setGeometry(parentWidget()->rect());
  if (std::exchange(shown_, places()) != shown_) update();
  const bool wanted = !std::ranges::all_of(shown_, &QRect::isEmpty);
  if (wanted && isHidden()) raise();
  setVisible(wanted);
}

bool Spotlight::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::MouseButtonPress || !watched->isWidgetType()) return false;
  const QPoint point = mapFromGlobal(static_cast<QMouseEvent*>(event)->globalPosition().toPoint());
  if (static_cast<QWidget*>(watched)->window() == window() && !placeOf(spared_).contains(point)) setMarks({});
  return false;
}

void Spotlight::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const auto ringOf = [](const QRect& place) {
    return QRectF(place).adjusted(-kSpotRim, -kSpotRim, kSpotRim, kSpotRim);
  };
  const std::vector<QRect> lit = places();
  QPainterPath shade;
  shade.addRect(rect());
  const auto cutOut = [&shade](const QRectF& box) {
    QPainterPath hole;
    hole.addRoundedRect(box, kRadius, kRadius);
    shade -= hole;
  };
  cutOut(placeOf(spared_));
  for (const QRect& place : lit) {
    if (!place.isEmpty()) cutOut(ringOf(place));
  }
  painter.fillPath(shade, withAlpha(QColor(0x0E1118), theme().dark ? 0.35 : 0.12));
  for (std::size_t index = 0; index < lit.size(); ++index) {
    if (lit[index].isEmpty()) continue;
    painter.setPen(QPen(theme().accent, 3));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(ringOf(lit[index]), kRadius, kRadius);
    if (!marks_[index].label.isEmpty()) drawLabel(painter, lit[index], marks_[index].label);
  }
}

/// Above the place if there is room, so that it hides none of it.
void Spotlight::drawLabel(QPainter& painter, const QRect& place, const QString& label) const {
  constexpr int kTip = 7;
  constexpr QMargins kPadding(10, 5, 10, 5);
  QFont font = this->font();
  font.setPixelSize(14);
  font.setWeight(QFont::DemiBold);
  QRect box = QFontMetrics(font).boundingRect({0, 0, 420, 1}, Qt::TextWordWrap, label).marginsAdded(kPadding);
  const bool above = place.top() - kTip - kSpotRim >= box.height();
  box.moveCenter(place.center());
  above ? box.moveBottom(place.top() - kTip - kSpotRim)
        : box.moveTop(std::min(place.bottom() + kTip + kSpotRim, height() - box.height()));
  box.moveLeft(std::max(4, std::min(box.left(), width() - box.width() - 4)));

  const double middle = place.center().x();
  const double base = above ? box.bottom() : box.top() + 1;
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().accent);
  painter.drawRoundedRect(box, 6, 6);
  painter.drawPolygon(QPolygonF(
      {{middle - kTip, base}, {middle + kTip, base}, {middle, base + (above ? kTip + 1 : -kTip - 1)}}));
  painter.setFont(font);
  painter.setPen(theme().onAccent);
  painter.drawText(box.marginsRemoved(kPadding), Qt::TextWordWrap | Qt::TextDontClip, label);
}

}  // namespace ks::ui
