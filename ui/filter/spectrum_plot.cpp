#include "ui/filter/spectrum_plot.h"

#include "ui/common/format.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

namespace ks::ui {
namespace {

enum Graph { kFloor, kBefore, kAfter };

}  // namespace

SpectrumPlot::SpectrumPlot(std::function<void(const QString&)> point)
    : point_(std::move(point)), cursor_(new QCPItemStraightLine(this)) {
  setObjectName("spectrumPlot");
  xAxis->setScaleType(QCPAxis::stLogarithmic);
  xAxis->setLabel("Frequency (Hz)");
  xAxis->setRange(10, 24000);
  labelTicks<DecadeTicker>(xAxis, [this](double hertz) {
    const bool crowded = width() < 330 && xAxis->range().upper > 100 * xAxis->range().lower;
    return crowded && std::abs(std::remainder(std::log10(hertz), 1)) > 0.01 ? QString() : formatHertz(hertz);
  });
  labelTicks<QCPAxisTickerFixed>(yAxis, formatCount)->setTickStep(10);
  for (const char* name : {"", "Input", "After the gains"}) addGraph()->setName(name);
  graph(kFloor)->removeFromLegend();
  graph(kBefore)->setChannelFillGraph(graph(kFloor));
  legend->setFont(smallFont());
  legend->setBorderPen(Qt::NoPen);
  legend->setIconSize(16, 10);
  axisRect()->insetLayout()->setInsetAlignment(0, Qt::AlignTop | Qt::AlignRight);
  axisRect()->insetLayout()->setMargins({0, 0, 0, 0});
  cursor_->setVisible(false);
  fill();
}

void SpectrumPlot::setSpectra(filter::Curve before, filter::Curve after) {
  before_ = std::move(before);
  after_ = std::move(after);
  fill();
}

void SpectrumPlot::setCalibration(const Calibration& calibration) {
  calibration_ = calibration;
  fill();
}

void SpectrumPlot::fill() {
  double highest = filter::kSilenceDb;
  for (const filter::Curve* curve : {&before_, &after_})
    for (const double level : curve->decibels) highest = std::max(highest, level);
  const double top = 10 * std::ceil(((highest < -200 ? -10 : highest) + calibration_.offsetDb() + 8) / 10);
  // There is room to cut, but a band that is muted does not change the scale.
  const double lowest = before_.decibels.empty() ? -70 : std::ranges::min(before_.decibels);
  const double bottom =
      std::clamp(10 * std::floor((lowest + calibration_.offsetDb() - 15) / 10), top - 100, top - 60);
  const double floor = bottom - 5;
  yAxis->setRange(bottom, top);
  yAxis->setLabel("Level in a sixth of an octave (" + calibration_.unit() + ")");
  if (before_.hertz.size() > 1) xAxis->setRange(before_.hertz.front(), before_.hertz.back());

  const auto set = [&](Graph which, const filter::Curve& curve) {
    QVector<QCPGraphData> line;
    for (std::size_t index = 0; index < curve.hertz.size(); ++index)
      line.emplace_back(curve.hertz[index], std::max(curve.decibels[index] + calibration_.offsetDb(), floor));
    graph(which)->data()->set(line, true);
  };
  set(kFloor,
      {{xAxis->range().lower, xAxis->range().upper}, {filter::kSilenceDb * 2, filter::kSilenceDb * 2}});
  set(kBefore, before_);
  set(kAfter, after_);
  legend->setVisible(!after_.hertz.empty());
  refresh();
}

void SpectrumPlot::colourGraphs() {
  const QColor input = after_.hertz.empty() ? theme().accent : theme().muted;
  QLinearGradient shade(0, 0, 0, height());
  shade.setColorAt(0, withAlpha(input, 0.38));
  shade.setColorAt(1, withAlpha(input, 0.03));
  graph(kFloor)->setPen(Qt::NoPen);
  graph(kBefore)->setPen(QPen(input, 1.3));
  graph(kBefore)->setBrush(shade);
  graph(kAfter)->setPen(QPen(theme().accent, 1.8));
  legend->setBrush(withAlpha(theme().card, 0.7));
  legend->setTextColor(theme().text);
  cursor_->setPen(QPen(withAlpha(theme().text, 0.35), 1));
}

void SpectrumPlot::mouseMoveEvent(QMouseEvent* event) {
  if (before_.hertz.empty() || !axisRect()->rect().contains(event->pos())) return leaveEvent(event);
  const auto found = std::ranges::lower_bound(before_.hertz, xAxis->pixelToCoord(event->position().x()));
  const auto index = std::min(found - before_.hertz.begin(), std::ssize(before_.hertz) - 1);
  QString levels = calibration_.format(before_.decibels[index]);
  if (index < std::ssize(after_.decibels)) levels += " → " + calibration_.format(after_.decibels[index]);
  point_(formatCount(before_.hertz[index]) + " Hz: " + levels + " " + calibration_.unit());
  cursor_->point1->setCoords(before_.hertz[index], 0);
  cursor_->point2->setCoords(before_.hertz[index], 1);
  cursor_->setVisible(true);
  refresh();
}

void SpectrumPlot::leaveEvent(QEvent* /*event*/) {
  if (!cursor_->visible()) return;
  point_("");
  cursor_->setVisible(false);
  refresh();
}

}  // namespace ks::ui
