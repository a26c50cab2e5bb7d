#include "ui/profile/timeline_style.h"

#include <QImage>
#include <QPainter>

#include "ui/common/figure_mode.h"
#include "ui/common/format.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

constexpr lab::Nanos kSecond = 1'000'000'000;

}  // namespace

QColor transferColour(Transfer transfer) {
  return transfer == Transfer::FromCard ? theme().rose : theme().warm;
}

QColor colourOf(const lab::TracedKernel& kernel) {
  if (kernel.transfer != Transfer::None) return transferColour(kernel.transfer);
  if (kernel.isStep()) {
    if (kernel.name == "step") return blend(theme().muted, theme().card, 0.15);
    return blend(theme().muted, kernel.name == "set-up" ? theme().text : theme().accent, 0.5);
  }
  // Neighbours differ in hue and in lightness, and red and orange are left to the transfers.
  constexpr std::array kBands{7, 2, 9, 4, 1, 6, 3, 8};
  constexpr int kCount = kBands.size();
  const QColor hue = theme().band(kBands[kernel.rank % kCount]);
  const int round = kernel.rank / kCount % 3;
  return round == 0 ? hue
                    : blend(hue, round == 1 ? QColor(Qt::white) : theme().muted, round == 1 ? 0.25 : 0.45);
}

void paintIdle(QPainter& painter, const QRectF& box) {
  constexpr int kPitch = 6;
  const QColor line = blend(theme().field, theme().faint, 0.4);
  if (!figureMode) {
    constexpr int kSide = 8 * kPitch;
    QImage tile(kSide, kSide, QImage::Format_RGB32);
    tile.fill(theme().field);
    for (int y = 0; y < kSide; ++y)
      for (int x = kPitch - 1 - y % kPitch; x < kSide; x += kPitch) tile.setPixel(x, y, line.rgb());
    return painter.fillRect(box, QBrush(tile));
  }
  QList<QLineF> lines;
  for (int reach = kPitch; reach < box.width() + box.height(); reach += kPitch) {
    const double across = std::min<double>(reach, box.width());
    const double down = std::min<double>(reach, box.height());
    lines.append(QLineF(across, reach - across, reach - down, down).translated(box.topLeft()));
  }
  painter.fillRect(box, theme().field);
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(line, 0.7, Qt::SolidLine, Qt::FlatCap));
  painter.drawLines(lines);
  painter.restore();
}

QString formatSpan(double ms) {
  if (ms < 0.9995e-3) return QString::number(std::round(ms * 1e6)) + " ns";
  if (ms < 120e3) return formatDuration(ms);
  return ms < 7200e3 ? QString::number(ms / 60e3, 'f', 1) + " min"
                     : QString::number(ms / 3600e3, 'f', 2) + " h";
}

QString formatInstant(lab::Nanos time, lab::Nanos step, lab::Nanos latest) {
  const lab::Nanos unit = latest >= kSecond ? kSecond : (latest >= 1'000'000 ? 1'000'000 : 1000);
  QString decimals;
  for (lab::Nanos digit = unit; digit > std::max<lab::Nanos>(step, 1); digit /= 10) {
    if (decimals.size() % 4 == 0) decimals += decimals.isEmpty() ? QChar('.') : QChar(u'\u202F');
    decimals += QString::number(time % digit / (digit / 10));
  }
  const lab::Nanos units = time / unit;
  if (latest >= 120 * kSecond) return formatClock(static_cast<double>(units), 0) + decimals;
  return QString::number(units) + decimals + (unit == kSecond ? " s" : (unit == 1000 ? " µs" : " ms"));
}

lab::Nanos roundStep(double least) {
  for (lab::Nanos power = 1; power <= kSecond; power *= 10)
    for (const int factor : {1, 2, 5})
      if (static_cast<double>(power * factor) >= least) return power * factor;
  for (const int seconds : {10, 15, 30, 60, 120, 300, 600, 900, 1800})
    if (static_cast<double>(seconds * kSecond) >= least) return seconds * kSecond;
  return static_cast<lab::Nanos>(std::ceil(least / 3600e9)) * 3600 * kSecond;
}

QString describeUsageGaps(std::int64_t gaps, const lab::Period& longest) {
  if (gaps == 0) return "no gaps";
  const QString length = formatSpan(lab::toMs(longest.length()));
  return gaps == 1 ? "1 gap of " + length
                   : formatCount(static_cast<double>(gaps)) + " gaps, the longest " + length;
}

}  // namespace ks::ui
