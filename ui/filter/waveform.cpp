#include "ui/filter/waveform.h"

#include <QPainterPath>

#include "ui/common/figure_mode.h"
#include "ui/common/theme.h"

namespace ks::ui {

Trace::Trace(const filter::Snapshot* snapshot, int band, bool weighted) {
  if (snapshot == nullptr || band >= std::ssize(snapshot->bands)) return;
  const filter::Weighted* behind = weighted && snapshot->weighted ? &*snapshot->weighted : nullptr;
  const filter::BandResult& input = behind != nullptr ? behind->input : snapshot->input;
  const filter::BandResult& result =
      band == kInput ? input : (behind != nullptr ? behind->bands : snapshot->bands)[band];
  extents_ = result.waveform;
  powers_ = result.power;
  range_ = snapshot->overview->range();
  binFrames_ = snapshot->overview->binFrames;
}

bool Trace::covers(double from, double to) const {
  constexpr double kRounding = 1e-3;
  return range_.count > 0 && from + kRounding >= static_cast<double>(range_.first) &&
         to - kRounding <= static_cast<double>(range_.end());
}

std::pair<std::int64_t, std::int64_t> Trace::binsOf(double from, double to) const {
  const auto place = [this](double frame) {
    return std::clamp((frame - static_cast<double>(range_.first)) / static_cast<double>(binFrames_), 0.0,
                      static_cast<double>(std::min(extents_.size(), powers_.size())));
  };
  return {static_cast<std::int64_t>(place(from)), static_cast<std::int64_t>(std::ceil(place(to)))};
}

filter::Extent Trace::extent(double from, double to) const {
  filter::Extent all;
  const auto [first, end] = binsOf(from, to);
  const filter::Extent* bins = extents_.data();
  for (std::int64_t bin = first; bin < end; ++bin) all.include(bins[bin].low, bins[bin].high);
  return all;
}

double Trace::power(double from, double to) const {
  from = std::max(from, static_cast<double>(range_.first));
  to = std::min(to, static_cast<double>(range_.end()));
  const auto [first, end] = binsOf(from, to);
  if (to <= from || end <= first) return 0;
  const float* bins = powers_.data();
  const auto startOf = [this](std::int64_t bin) {
    return static_cast<double>(range_.first + bin * binFrames_);
  };
  if (end == first + 1) return bins[first];
  double inner = 0;
  for (std::int64_t bin = first + 1; bin < end - 1; ++bin) inner += bins[bin];
  return (bins[first] * (startOf(first + 1) - from) + inner * static_cast<double>(binFrames_) +
          bins[end - 1] * (to - startOf(end - 1))) /
         (to - from);
}

namespace {

/// Columns of one colour. For vectors, those that touch are one outline.
class Columns {
 public:
  Columns(QPainter& painter, const QColor& colour) : painter_(painter), colour_(colour) {}

  void add(const QRectF& column) {
    if (!drawingVectors()) return painter_.fillRect(column, colour_);
    if (!tops_.isEmpty() && column.left() > tops_.back().x() + column.width() / 2) flush();
    tops_ << column.topLeft() << column.topRight();
    bottoms_ << column.bottomLeft() << column.bottomRight();
  }

  void finish() {
    flush();
    painter_.save();
    painter_.setRenderHint(QPainter::Antialiasing);
    painter_.fillPath(outlines_, colour_);
    painter_.restore();
  }

 private:
  void flush() {
    std::ranges::reverse(bottoms_);
    outlines_.addPolygon(std::exchange(tops_, {}) + std::exchange(bottoms_, {}));
  }

  QPainter& painter_;
  QColor colour_;
  QPolygonF tops_;
  QPolygonF bottoms_;
  QPainterPath outlines_;
};

void paintEnvelope(QPainter& painter, const Waveform& wave, const QRectF& area, float scale,
                   const QColor& colour) {
  const double pixel = 1 / pixelRatio(*painter.device());
  const auto columns = static_cast<int>(area.width() / pixel);
  const double step = wave.span / columns;
  const double gain = area.height() / 2 / scale;
  Columns outer(painter, blend(theme().card, colour, 0.62));
  Columns inner(painter, colour);
  for (int column = 0; column < columns; ++column) {
    const double from = wave.first + column * step;
    const Trace& trace = wave.traceFor(from, from + step);
    const filter::Extent extent =
        trace.extent(from - 1, from + step);  // the frame before joins the columns up
    if (extent.empty()) continue;
    const auto fill = [&](double low, double high, Columns& ink) {
      const double height = std::max(pixel, (high - low) * gain);
      const double centre = area.center().y() - (high + low) / 2 * gain;
      ink.add({area.left() + column * pixel, centre - height / 2, pixel, height});
    };
    // Within less than a cycle the RMS says nothing, and the envelope is just a line.
    const bool swings = extent.low < 0 && extent.high > 0 && step > 16;
    fill(extent.low, extent.high, swings ? outer : inner);
    if (!swings) continue;
    const double rms = std::sqrt(trace.power(from, from + step));
    fill(std::max<double>(extent.low, -rms), std::min<double>(extent.high, rms), inner);
  }
  outer.finish();
  inner.finish();
}

void paintSamples(QPainter& painter, const Waveform& wave, const Trace& trace, const QRectF& area,
                  float scale, const QColor& colour) {
  const double spacing = area.width() / wave.span;
  const bool dots = spacing >= 7;
  const bool values = spacing >= 54 && area.height() >= 28;
  const filter::Range frames =
      filter::Range{static_cast<std::int64_t>(wave.first) - 1, static_cast<std::int64_t>(wave.span) + 4}
          .overlap(trace.range());
  painter.save();
  painter.setClipRect(area.adjusted(0, -3, 0, 3), Qt::IntersectClip);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setBrush(colour);
  for (const float filter::Extent::*side : {&filter::Extent::high, &filter::Extent::low}) {
    QList<QLineF> lines;
    std::optional<QPointF> last;
    bool differs = side == &filter::Extent::high;  // the two sides of a mono recording are one
    for (std::int64_t frame = frames.first; frame < frames.end(); ++frame) {
      const auto at = static_cast<double>(frame);
      const filter::Extent extent = trace.extent(at, at + 1);
      if (extent.empty()) continue;
      const QPointF point(area.left() + (at + 0.5 - wave.first) * spacing,
                          area.center().y() - extent.*side / scale * area.height() / 2);
      differs = differs || extent.low != extent.high;
      if (last) lines.append({*last, point});
      last = point;
      painter.setPen(Qt::NoPen);
      if (dots) painter.drawEllipse(point, 2.2, 2.2);
      const bool crowded = (extent.high - extent.low) / scale * area.height() / 2 < 12;
      if (!values || (side == &filter::Extent::low && crowded)) continue;
      const bool above = point.y() > area.center().y();
      const QRectF box(point.x() - 40, point.y() + (above ? -16 : 3), 80, 13);
      painter.setPen(theme().text);
      if (box.center().x() > area.left() + 22 && box.center().x() < area.right() - 22)
        painter.drawText(box, Qt::AlignCenter, formatSample(extent.*side));
    }
    painter.setPen(QPen(colour, 1));
    if (differs) painter.drawLines(lines);
  }
  painter.restore();
}

}  // namespace

void Waveform::paint(QPainter& painter, const QRectF& area, float scale, const QColor& colour) const {
  if (area.width() < 1) return;
  const Trace& trace = traceFor(first, first + span);
  if (trace.binFrames() == 1 && span <= area.width() / 2) {
    paintSamples(painter, *this, trace, area, scale, colour);
  } else {
    paintEnvelope(painter, *this, area, scale, colour);
  }
}

float noiseFloorOf(const filter::Snapshot& snapshot) {
  constexpr double kBelowPeakDb = 80;
  if (snapshot.input.peakDb <= filter::kSilenceDb) return 1;
  return static_cast<float>(std::pow(10, (snapshot.input.peakDb - kBelowPeakDb) / 20));
}

QString formatSample(float value) {
  const bool tiny = value != 0 && std::abs(value) < 1e-3F;
  return QString::number(value, tiny ? 'e' : 'f', tiny ? 1 : 4)
      .replace("e-0", "e-")
      .replace('-', QChar(u'−'));
}

}  // namespace ks::ui
