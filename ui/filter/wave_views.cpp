#include "ui/filter/wave_views.h"

#include <QMouseEvent>

#include "ui/common/format.h"
#include "ui/common/theme.h"
#include "ui/filter/waveform.h"

namespace ks::ui {
namespace {

Waveform waveformOf(const Traces& traces, const Timeline& timeline, int band) {
  return {{traces.whole.get(), band}, {traces.detail.get(), band}, timeline.first(), timeline.span()};
}

/// Draws the waveform, and left of it the label and, if there is room, the level of the lane's edge.
void paintLane(QPainter& painter, const Waveform& wave, const QRectF& lane, float floor, const QString& label,
               const QColor& colour) {
  const float scale = std::max(wave.peak(), floor);
  const double padding = lane.height() > 24 ? 3 : 1;
  painter.fillRect(QRectF(lane.left(), std::floor(lane.center().y()), lane.width(), 1), theme().grid);
  wave.paint(painter, lane.adjusted(0, padding, 0, -padding), scale, colour);

  const bool roomy = lane.height() >= 32;
  const QRectF line(0, lane.center().y() - (roomy ? 13 : 7), lane.left() - 7, 13);
  painter.setPen(theme().text);
  painter.drawText(line, Qt::AlignRight | Qt::AlignVCenter, label);
  painter.setPen(theme().muted);
  if (roomy) {
    painter.drawText(line.translated(0, 13), Qt::AlignRight | Qt::AlignVCenter,
                     formatCount(std::round(20 * std::log10(scale)) + 0.0) + " dB");
  }
}

/// The samples under one pixel, which starts at `frame` and is `width` frames wide.
QString describe(const Waveform& wave, double frame, double width) {
  const bool single = width <= 1 && wave.traceFor(frame, frame + width).binFrames() == 1;
  const double from = single ? std::floor(frame) : frame;
  const double to = from + (single ? 1 : width);
  const filter::Extent extent = wave.traceFor(from, to).extent(from, to);
  if (extent.empty()) return {};
  return (single ? " · frame " + formatCount(from) : QString()) + " · " + formatSample(extent.low) +
         (extent.low == extent.high ? "" : " to " + formatSample(extent.high));
}

}  // namespace

InputWave::InputWave(Timeline& timeline) : TimeView(timeline) {
  setObjectName("inputWave");
  setAccessibleName("Input waveform");
  setMinimumHeight(66);
}

void InputWave::paintContent(QPainter& painter) {
  paintLane(painter, waveformOf(traces(), timeline(), kInput), plot(), noiseFloorOf(*traces().whole), "Input",
            blend(theme().accent, theme().muted, 0.35));
}

QString InputWave::readout(QPoint point) const {
  return describe(waveformOf(traces(), timeline(), kInput), frameAt(point.x()), framesPerPixel());
}

BandWaves::BandWaves(Timeline& timeline) : TimeView(timeline) {
  setObjectName("bandWaves");
  scroll_->setSingleStep(24);
  scroll_->setCursor(Qt::ArrowCursor);
  scroll_->hide();
  connect(scroll_, &QScrollBar::valueChanged, this, &BandWaves::redraw);
}

double BandWaves::enlargement() const {
  return enlarged_ && *enlarged_ < traces().bands() ? 0.4 * plot().height() : 0;
}

double BandWaves::laneHeight() const {
  constexpr double kLeastToFit = 11;
  constexpr double kWhenScrolling = 24;
  const double fitting = (plot().height() - enlargement()) / std::max(1, traces().bands());
  return fitting >= kLeastToFit ? fitting : kWhenScrolling;
}

QRectF BandWaves::lane(int band) const {
  const double top = plot().top() + band * laneHeight() + (enlarged_ < band ? enlargement() : 0);
  return {1.0 * plot().left(), top - scroll_->value(), 1.0 * plot().width(),
          laneHeight() + (enlarged_ == band ? enlargement() : 0)};
}

std::optional<int> BandWaves::bandAt(int y) const {
  for (int band = 0; band < traces().bands(); ++band)
    if (y < lane(band).bottom()) return band;
  return std::nullopt;
}

void BandWaves::paintContent(QPainter& painter) {
  const int bands = traces().bands();
  const float floor = noiseFloorOf(*traces().whole);
  const int hidden = std::max(0, qRound(bands * laneHeight() + enlargement()) - plot().height());
  {
    const QSignalBlocker quiet(scroll_);
    scroll_->setRange(0, hidden);
    scroll_->setPageStep(plot().height());
  }
  scroll_->setVisible(hidden > 0);
  painter.setPen(theme().muted);
  painter.drawText(QRect(0, 0, width(), topMargin()), Qt::AlignVCenter,
                   "Band (Hz), and the level at its lane's edge");
  painter.setClipRect(0, plot().top(), width(), plot().height());
  for (int band = 0; band < bands; ++band) {
    if (!lane(band).intersects(plot())) continue;
    paintLane(painter, waveformOf(traces(), timeline(), band), lane(band), floor,
              traces().names.labels.value(band), theme().band(band, bands));
  }
}

QString BandWaves::readout(QPoint point) const {
  const std::optional<int> band = bandAt(point.y());
  if (!band) return {};
  return " · band " + traces().names.labels.value(*band) +
         describe(waveformOf(traces(), timeline(), *band), frameAt(point.x()), framesPerPixel());
}

void BandWaves::resizeEvent(QResizeEvent* /*event*/) {
  constexpr int kBarWidth = 8;
  scroll_->setGeometry(width() - kBarWidth, plot().top(), kBarWidth, plot().height());
}

void BandWaves::wheelEvent(QWheelEvent* event) {
  if (event->position().x() >= plot().left() && event->position().x() <= plot().right() + 1)
    return TimeView::wheelEvent(event);
  scroll_->setValue(scroll_->value() - event->angleDelta().y() / 2);
}

void BandWaves::mousePressEvent(QMouseEvent* event) {
  if (event->pos().x() >= plot().left()) return TimeView::mousePressEvent(event);
  const std::optional<int> band = bandAt(event->pos().y());
  enlarged_ = band == enlarged_ ? std::nullopt : band;
  redraw();
}

void BandWaves::keyPressEvent(QKeyEvent* event) {
  switch (event->key()) {
    case Qt::Key_Up:
      return scroll_->triggerAction(QScrollBar::SliderSingleStepSub);
    case Qt::Key_Down:
      return scroll_->triggerAction(QScrollBar::SliderSingleStepAdd);
    case Qt::Key_PageUp:
      return scroll_->triggerAction(QScrollBar::SliderPageStepSub);
    case Qt::Key_PageDown:
      return scroll_->triggerAction(QScrollBar::SliderPageStepAdd);
    default:
      TimeView::keyPressEvent(event);
  }
}

}  // namespace ks::ui
