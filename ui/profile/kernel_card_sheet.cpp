#include "ui/profile/kernel_card_sheet.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/common/lettering.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

// In pixels, at a scale of 1.
constexpr double kTileHeight = 56;
constexpr double kTileGap = 5;
constexpr double kTilePadding = 8;
constexpr double kHeadingHeight = 19;
constexpr double kBarPitch = 15;
constexpr double kSmallPixels = 11;
constexpr double kBodyPixels = 12;

void paintParagraph(QPainter& painter, const QRectF& box, const QString& paragraph, const QFont& font,
                    const QColor& colour) {
  painter.setFont(font);
  painter.setPen(colour);
  painter.drawText(box, Qt::TextWordWrap | Qt::TextDontClip, paragraph);
}

}  // namespace

KernelSheet::KernelSheet() : PaintedView("kernelSheet") {
  setAccessibleName("Figures, occupancy and note");
  setMinimumSize(420, 100);
}

void KernelSheet::setContent(Content content) {
  if (content.note != content_.note) scrollToTop();
  content_ = std::move(content);
  QStringList lines;
  for (const KernelFigure& figure : content_.figures)
    lines.append(figure.label + ": " + figure.value + (figure.detail.isEmpty() ? "" : ", " + figure.detail));
  lines << content_.occupancy.heading << content_.occupancy.explanation << content_.note << content_.remark;
  setAccessibleDescription(lines.join('\n').trimmed());
  refresh();
}

QFont KernelSheet::lettering(double pixels, bool strong) const {
  return fontOf(qRound(pixels * scale_), strong);
}

QFont KernelSheet::tileLettering(double pixels, bool strong) const {
  return fontOf(qRound(pixels * tileScale_), strong);
}

double KernelSheet::heightOf(const QString& paragraph, double pixels, double width) const {
  if (paragraph.isEmpty()) return 0;
  return QFontMetricsF(lettering(pixels))
      .boundingRect({0, 0, width, 1e4}, Qt::TextWordWrap, paragraph)
      .height();
}

void KernelSheet::arrange() {
  // The scale depends on the size alone, so that nothing jumps while the figures change.
  const bool stacked = height() >= 500;
  const double room = width() - kScrollWidth;
  scale_ = stacked ? std::clamp(std::min(height() / 400.0, room / 540), 1.0, 1.9)
                   : std::clamp(std::min(height() / 250.0, room / 650), 1.0, 1.5);
  const double spare = height() / scale_ - (stacked ? 400 : 250);
  barPitch_ = (kBarPitch + std::clamp(spare / 8, 0.0, 7.0)) * scale_;
  const double gap = (height() < 240 ? 6 : 12) * scale_;
  const double top = placeFigures(room, stacked) + gap;
  double bottom = 0;
  if (stacked) {
    bottom = placeOccupancy({0, placeNote({0, top}, room) + gap}, room);
  } else {
    const double left = room * (content_.occupancy.bars.empty() ? 0.3 : 0.44);
    const double start = left + 18 * scale_;
    bottom = std::max(placeOccupancy({0, top}, left), placeNote({start, top}, room - start));
  }
  scrollOver(rect(), bottom);
}

double KernelSheet::placeFigures(double room, bool stacked) {
  tiles_.clear();
  const std::vector<KernelFigure>& figures = content_.figures;
  const auto count = static_cast<int>(figures.size());
  if (count == 0) return 0;
  const int across = count > 4 && (stacked || room < 90.0 * count) ? (count + 1) / 2 : count;
  tileScale_ = std::clamp(room / (110.0 * across), 1.0, scale_);

  // A tile is as wide as its figure needs, with every digit taken for a 0, and the rest is shared out.
  const auto needed = [&](const KernelFigure& figure) {
    const auto steady = [](QString words) {
      std::replace_if(
          words.begin(), words.end(), [](QChar letter) { return letter.isDigit(); }, QChar('0'));
      return words;
    };
    const double widest = std::max({widthOf(steady(figure.value), tileLettering(valuePixels_, true)),
                                    widthOf(steady(figure.detail), tileLettering(kSmallPixels)),
                                    widthOf(figure.label, tileLettering(kSmallPixels))});
    return widest + (2 * kTilePadding + kTileGap) * tileScale_;
  };
  const auto neededByRow = [&](int first) {
    double sum = -kTileGap * tileScale_;
    for (int index = first; index < std::min(count, first + across); ++index) sum += needed(figures[index]);
    return sum;
  };
  valuePixels_ = 17;
  while (valuePixels_ > 12 && std::max(neededByRow(0), neededByRow(across)) > room) --valuePixels_;

  double top = 0;
  for (int first = 0; first < count; first += across, top += (kTileHeight + kTileGap) * tileScale_) {
    const int inRow = std::min(across, count - first);
    const double even = (room + kTileGap * tileScale_) / inRow;
    const bool evenFits = std::all_of(figures.begin() + first, figures.begin() + first + inRow,
                                      [&](const KernelFigure& figure) { return needed(figure) <= even; });
    const double spare = (room - neededByRow(first)) / inRow;
    double left = 0;
    for (int index = first; index < first + inRow; ++index) {
      const double pitch = evenFits ? even : needed(figures[index]) + spare;
      tiles_.emplace_back(left, top, pitch - kTileGap * tileScale_, kTileHeight * tileScale_);
      left += pitch;
    }
  }
  return tiles_.back().bottom();
}

double KernelSheet::placeOccupancy(const QPointF& corner, double room) {
  const OccupancyAccount& account = content_.occupancy;
  const double rows = account.bars.empty() ? 0 : static_cast<double>(account.bars.size()) + 1.25;
  chart_ = {corner, QSizeF(room, kHeadingHeight * scale_ + rows * barPitch_)};
  explanation_ = {chart_.bottomLeft(), QSizeF(room, heightOf(account.explanation, kBodyPixels, room))};
  return explanation_.bottom();
}

double KernelSheet::placeNote(const QPointF& corner, double room) {
  note_ = {corner + QPointF(0, kHeadingHeight * scale_),
           QSizeF(room, heightOf(content_.note, kBodyPixels, room))};
  remark_ = {note_.bottomLeft() + QPointF(0, 4 * scale_),
             QSizeF(room, heightOf(content_.remark, kSmallPixels, room))};
  return content_.remark.isEmpty() ? note_.bottom() : remark_.bottom();
}

void KernelSheet::draw(QPainter& painter) {
  if (tiles_.empty()) return;
  painter.translate(0, -scrolled());
  drawFigures(painter);
  drawOccupancy(painter);
  painter.setFont(lettering(kBodyPixels, true));
  paintText(painter,
            {note_.left(), note_.top() - kHeadingHeight * scale_, note_.width(), kHeadingHeight * scale_},
            "What it does", theme().text);
  paintParagraph(painter, note_, content_.note, lettering(kBodyPixels), theme().text);
  paintParagraph(painter, remark_, content_.remark, lettering(kSmallPixels), theme().muted);
}

void KernelSheet::drawFigures(QPainter& painter) const {
  for (std::size_t index = 0; index < tiles_.size(); ++index) {
    const QRectF& tile = tiles_[index];
    const KernelFigure& figure = content_.figures[index];
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().field);
    painter.drawRoundedRect(tile, 6, 6);
    const auto line = [&](double top, double tall) {
      return QRectF(tile.left() + kTilePadding * tileScale_, tile.top() + top * tileScale_,
                    tile.width() - kTilePadding * tileScale_, tall * tileScale_);
    };
    painter.setFont(tileLettering(kSmallPixels));
    paintText(painter, line(3, 15), figure.label, theme().muted);
    paintText(painter, line(38, 15), figure.detail, theme().muted);
    painter.setFont(tileLettering(valuePixels_, true));
    paintText(painter, line(17, 22), figure.value, theme().text);
  }
}

void KernelSheet::drawOccupancy(QPainter& painter) const {
  const OccupancyAccount& account = content_.occupancy;
  painter.setFont(lettering(kBodyPixels, true));
  QRectF line(chart_.topLeft(), QSizeF(chart_.width(), kHeadingHeight * scale_));
  paintText(painter, line, account.heading, theme().text);
  line = {line.bottomLeft(), QSizeF(line.width(), barPitch_)};
  painter.setFont(lettering(kSmallPixels));
  paintText(painter, line, account.legend, theme().muted);

  double labelWidth = 0;
  double valueWidth = 24 * scale_;
  for (const OccupancyAccount::Bar& bar : account.bars) {
    labelWidth = std::max(labelWidth, widthOf(bar.label, lettering(kSmallPixels, true)) + 6 * scale_);
    valueWidth = std::max(valueWidth, widthOf(bar.value, lettering(kSmallPixels, true)));
  }
  const double longest = line.width() - labelWidth - valueWidth - 5 * scale_;
  for (const OccupancyAccount::Bar& bar : account.bars) {
    line.translate(0, line.height());
    const QRectF fill(line.left() + labelWidth, line.top() + 0.2 * barPitch_,
                      std::max(2.0, longest * bar.length), 0.6 * barPitch_);
    painter.setPen(Qt::NoPen);
    painter.setBrush(bar.limits ? theme().accent : withAlpha(theme().faint, 0.55));
    painter.drawRoundedRect(fill, 2, 2);
    painter.setFont(lettering(kSmallPixels, bar.limits));
    const QColor ink = bar.limits ? theme().text : theme().muted;
    paintText(painter, line, bar.label, ink);
    paintText(painter, {fill.right() + 5 * scale_, line.top(), valueWidth, line.height()}, bar.value, ink);
  }
  paintParagraph(painter, explanation_, account.explanation, lettering(kBodyPixels), theme().text);
}

QString KernelSheet::describe(const QPointF& point) const {
  const QPointF at = point + QPointF(0, scrolled());
  for (std::size_t index = 0; index < tiles_.size(); ++index) {
    if (tiles_[index].contains(at)) return content_.figures[index].help;
  }
  return chart_.contains(at) ? content_.occupancy.help : QString();
}

}  // namespace ks::ui
