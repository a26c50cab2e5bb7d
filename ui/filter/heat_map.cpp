#include "ui/filter/heat_map.h"

#include <QPainter>
#include <array>

#include "ui/common/figure_mode.h"
#include "ui/common/format.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

constexpr int kSpanDb = 70;
constexpr int kShades = 256;

/// Lightness rises all the way, so that the scale also reads in grey.
constexpr std::array<QRgb, 8> kStops{0x090C1A, 0x1E1650, 0x531C7E, 0x932874,
                                     0xD0425A, 0xF27A35, 0xFBBE3F, 0xFDF6BC};

}  // namespace

HeatMap::HeatMap(Timeline& timeline) : TimeView(timeline) {
  setObjectName("heatMap");
}

void HeatMap::setCalibration(const Calibration& calibration) {
  calibration_ = calibration;
  redraw();
}

QColor HeatMap::colourAt(double share) {
  const double place = std::clamp(share, 0.0, 1.0) * (kStops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), kStops.size() - 2);
  return blend(kStops[below], kStops[below + 1], place - static_cast<double>(below));
}

std::vector<float> HeatMap::levelsOf(int band, double first, double width, int count) const {
  // Over less than a cycle or so, the square of a wave is a ripple and not a level.
  const double centreHz = traces().whole->overview->bank.bands[band].centreHz;
  const double window = std::max(width, timeline().sampleRate() * 1.5 / std::max(centreHz, 10.0));
  const Trace whole(traces().whole.get(), band, true);
  const Trace detail(traces().detail.get(), band, true);
  const auto levelAt = [&](int column) {
    const double centre = first + (column + 0.5) * width;
    const auto end = static_cast<double>(timeline().frames());
    const double from = std::max(0.0, std::min(centre, end) - window / 2);
    const double to = std::min(end, centre + window / 2);
    return static_cast<float>(filter::powerToDb((detail.covers(from, to) ? detail : whole).power(from, to)));
  };
  // Columns that share nearly all of their window are interpolated.
  const auto stride = static_cast<int>(std::clamp(window / width / 16, 1.0, 64.0));
  std::vector<float> levels(count);
  float next = levelAt(0);
  for (int knot = 0; knot < count; knot += stride) {
    const float here = std::exchange(next, levelAt(knot + stride));
    for (int column = knot; column < std::min(count, knot + stride); ++column)
      levels[column] = here + (next - here) * static_cast<float>(column - knot) / static_cast<float>(stride);
  }
  return levels;
}

void HeatMap::paintContent(QPainter& painter) {
  const int bands = traces().bands();
  const auto columns = static_cast<int>(plot().width() * pixelRatio(*this));
  if (bands == 0) return;
  std::vector<std::vector<float>> rows(bands);
  float highest = -120;
  for (int band = 0; band < bands; ++band) {
    rows[band] = levelsOf(band, timeline().first(), timeline().span() / columns, columns);
    highest = std::max(highest, std::ranges::max(rows[band]));
  }
  const double topDb = 5 * std::ceil((highest + calibration_.offsetDb()) / 5) - calibration_.offsetDb();

  QImage image(columns, bands, QImage::Format_Indexed8);
  image.setColorCount(kShades);
  for (int shade = 0; shade < kShades; ++shade)
    image.setColor(shade, colourAt(shade / (kShades - 1.0)).rgb());
  for (int band = 0; band < bands; ++band) {
    std::ranges::transform(rows[band], image.scanLine(bands - 1 - band), [topDb](float level) {
      return static_cast<uchar>(std::clamp(1 + (level - topDb) / kSpanDb, 0.0, 1.0) * (kShades - 1));
    });
  }
  painter.drawImage(plot(), image.convertToFormat(QImage::Format_RGB32));
  paintLabels(painter);
  paintScale(painter, topDb + calibration_.offsetDb());
}

void HeatMap::paintLabels(QPainter& painter) const {
  const int bands = traces().bands();
  const double height = 1.0 * plot().height() / bands;
  painter.setPen(theme().muted);
  painter.drawText(QRect(0, 0, 2 * plot().left(), topMargin() - 2), Qt::AlignVCenter, "Band (Hz)");
  painter.setPen(theme().text);
  for (int band = 0; band < bands; ++band) {
    if (!traces().names.labelled(band, height, 11.5)) continue;
    const double centre = plot().bottom() + 1 - (band + 0.5) * height;
    painter.drawText(QRectF(0, centre - 7, plot().left() - 7, 14), Qt::AlignRight | Qt::AlignVCenter,
                     traces().names.labels.value(band));
  }
}

void HeatMap::paintScale(QPainter& painter, double topDb) const {
  constexpr int kWidth = 280;
  constexpr int kStepDb = 10;
  const QRect bar(plot().right() + 1 - kWidth, 1, kWidth, 5);
  QLinearGradient ramp(bar.topLeft(), bar.topRight());
  for (double stop = 0; const QRgb colour : kStops) ramp.setColorAt(stop++ / (kStops.size() - 1), colour);
  painter.fillRect(bar, ramp);
  painter.setPen(theme().muted);
  for (int below = 0; below <= kSpanDb; below += kStepDb) {
    const int x = bar.right() - below * kWidth / kSpanDb;
    painter.drawText(QRect(x - 20, bar.bottom() + 2, 40, 13), Qt::AlignCenter,
                     formatCount(std::round(topDb) - below + 0.0));
  }
  painter.drawText(QRect(0, 0, bar.left() - 18, topMargin() - 2), Qt::AlignRight | Qt::AlignVCenter,
                   "Level in " + calibration_.unit(weightingOf(*traces().whole)));
}

QString HeatMap::readout(QPoint point) const {
  const int bands = traces().bands();
  if (bands == 0) return {};
  const int band = std::clamp((plot().bottom() - point.y()) * bands / plot().height(), 0, bands - 1);
  const float level = levelsOf(band, frameAt(point.x()), framesPerPixel(), 1).front();
  return " · band " + traces().names.labels.value(band) + " · " + calibration_.format(level) + " " +
         calibration_.unit(weightingOf(*traces().whole));
}

}  // namespace ks::ui
