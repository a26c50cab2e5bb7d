#include "ui/common/plot.h"

#include "ui/common/figure_mode.h"
#include "ui/common/theme.h"

namespace ks::ui {

QVector<double> DecadeTicker::createTickVector(double step, const QCPRange& range) {
  if (range.lower <= 0 || range.upper < 5 * range.lower) return QCPAxisTicker::createTickVector(step, range);
  QVector<double> ticks;
  for (auto power = static_cast<int>(std::floor(std::log10(range.lower))); power <= std::log10(range.upper);
       ++power) {
    for (const double digit : {1, 2, 5}) ticks.append(digit * std::pow(10, power));
  }
  return ticks;
}

Plot::Plot() : repaint_(Throttle::Interval(100), Throttle::Interval(500), [this] { update(); }) {
  setPlottingHint(QCP::phFastPolylines);       // without it, pens wider than a pixel are thirty times slower
  setPlottingHint(QCP::phCacheLabels, false);  // or the margins would depend on what was drawn before
  setFocusPolicy(Qt::NoFocus);
  setMinimumSize(120, 50);
  QFont small = QApplication::font();
  small.setPixelSize(11);
  for (QCPAxis* axis : {xAxis, yAxis}) {
    axis->setTickLabelFont(small);
    axis->setLabelFont(small);
    axis->setLabelPadding(2);
    axis->setPadding(0);
    axis->setTickLength(0, 0);
    axis->setSubTicks(false);
    axis->grid()->setZeroLinePen(Qt::NoPen);
  }
  yAxis->setBasePen(Qt::NoPen);
  axisRect()->setMinimumMargins({0, 7, 14, 0});
}

void Plot::refresh() {
  stale_ = true;
  repaint_.request();
}

void Plot::colourFrame() {
  constexpr int kLeastHeightForTitles = 120;
  if (titles_) {
    const bool roomy = height() >= kLeastHeightForTitles;
    xAxis->setLabel(roomy || figureMode ? titles_->first : QString());
    yAxis->setLabel(roomy ? titles_->second : QString());
  }
  setBackground(theme().card);
  xAxis->setBasePen(theme().border);
  for (QCPAxis* axis : {xAxis, yAxis}) {
    axis->setTickPen(Qt::NoPen);
    axis->setTickLabelColor(theme().muted);
    axis->setLabelColor(theme().muted);
    axis->grid()->setPen(QPen(theme().grid, 1));
  }
}

void Plot::paintEvent(QPaintEvent* event) {
  if (figureMode) {
    colourFrame();
    colourGraphs();
    QCPPainter painter(this);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNonCosmetic);
    setAntialiasedElements(QCP::aeAll);
    toPainter(&painter, width(), height());
    setAntialiasedElements(QCP::aeNone);
    stale_ = true;
    return;
  }
  if (std::exchange(stale_, false) || bufferDevicePixelRatio() != devicePixelRatio()) {
    setBufferDevicePixelRatio(devicePixelRatio());
    colourFrame();
    colourGraphs();
    replot(rpQueuedRefresh);
  }
  QCustomPlot::paintEvent(event);
}

void Plot::resizeEvent(QResizeEvent* /*event*/) {
  setViewport(rect());
  refresh();
}

void Plot::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange) refresh();
  QCustomPlot::changeEvent(event);
}

}  // namespace ks::ui
