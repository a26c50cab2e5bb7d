#include "ui/common/lettering.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/common/format.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

namespace ks::ui {

QString oneLine(std::string_view name) {
  constexpr int kLongest = 120;
  const QString line = text(name.substr(0, std::size_t{8} * kLongest)).simplified();
  return line.size() > kLongest ? line.left(kLongest) + "…" : line;
}

QString formatValue(double value) {
  if (std::abs(value) >= 1000 && std::abs(value) < 1e12) return formatCount(value);
  return QString::number(value, 'g', 4).replace('-', QChar(u'−'));
}

QFont fontOf(int pixels, bool strong) {
  QFont font = smallFont();
  font.setPixelSize(std::max(pixels, 1));
  if (strong) font.setWeight(QFont::DemiBold);
  return font;
}

double widthOf(const QString& content, const QFont& font) {
  return std::ceil(QFontMetricsF(font).horizontalAdvance(content)) + 1;
}

void paintText(QPainter& painter, const QRectF& box, const QString& content, const QColor& colour,
               Qt::Alignment alignment) {
  painter.setPen(colour);
  painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine,
                   QFontMetricsF(painter.font()).elidedText(content, Qt::ElideRight, box.width()));
}

void paintName(QPainter& painter, const QRectF& box, const QString& name, const QColor& colour,
               Qt::Alignment alignment) {
  const bool endMatters = name.size() > 18 || (!name.isEmpty() && name.back().isDigit());
  paintText(painter, box,
            endMatters ? QFontMetricsF(painter.font()).elidedText(name, Qt::ElideMiddle, box.width()) : name,
            colour, alignment);
}

QString firstThatFits(std::initializer_list<QString> wordings, double width, const QFont& font) {
  return *std::find_if(wordings.begin(), wordings.end() - 1,
                       [&](const QString& wording) { return widthOf(wording, font) <= width; });
}

void paintSlanted(QPainter& painter, const QPointF& anchor, double length, const QString& content,
                  const QColor& colour) {
  painter.save();
  painter.translate(anchor);
  painter.rotate(-45);
  paintName(painter, {-length, -7, length, 14}, content, colour, Qt::AlignRight);
  painter.restore();
}

void paintNote(QPainter& painter, const QRectF& box, const QString& note) {
  painter.setFont(fontOf(13));
  painter.setPen(theme().muted);
  painter.drawText(box.adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap, note);
  painter.setFont(smallFont());
}

std::vector<double> roundTicks(double low, double high, double most) {
  const double least = (high - low) / std::max(most, 1.5);
  if (!(least > 0) || !std::isfinite(least)) return {};
  const double power = std::pow(10, std::floor(std::log10(least)));
  const double step = power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
  const double first = std::ceil(low / step);
  std::vector<double> ticks(
      static_cast<std::size_t>(std::clamp(std::floor(high / step) - first + 1, 0.0, 99.0)));
  for (int index = 0; index < std::ssize(ticks); ++index) ticks[index] = (first + index) * step;
  return ticks;
}

}  // namespace ks::ui
