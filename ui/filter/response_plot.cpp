#include "ui/filter/response_plot.h"

#include "ui/common/format.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

constexpr double kFloorDb = -90;
constexpr double kCeilingDb = 8;

}  // namespace

// The graphs are, from the back: the floor, the spectrum, each band in full, and each band's main lobe.
ResponsePlot::ResponsePlot() {
  setObjectName("responsePlot");
  xAxis->setScaleType(QCPAxis::stLogarithmic);
  xAxis->setLabel("Frequency (Hz)");
  xAxis->setRange(hertz_);
  labelTicks<DecadeTicker>(xAxis, formatHertz);
  yAxis->setLabel("Gain (dB) and input level (dBFS)");
  yAxis->setRange(kFloorDb, kCeilingDb);
  labelTicks<QCPAxisTickerFixed>(yAxis, formatCount)->setTickStep(20);

  setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
  axisRect()->setRangeDrag(Qt::Horizontal);
  axisRect()->setRangeZoom(Qt::Horizontal);
  connect(xAxis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this, [this](const QCPRange& range) {
    xAxis->setRange(std::clamp(range.lower, hertz_.lower, hertz_.upper / 1.01),
                    std::clamp(range.upper, 1.01 * hertz_.lower, hertz_.upper));
  });
}

void ResponsePlot::addCurve(const filter::Curve& curve, double fromHz, double toHz) {
  QVector<QCPGraphData> line;
  for (std::size_t point = 0; point < curve.hertz.size(); ++point) {
    const double hertz = curve.hertz[point];
    if (hertz > fromHz && hertz <= toHz)
      line.emplace_back(hertz, std::max(curve.decibels[point], kFloorDb - 5));
  }
  addGraph()->data()->set(line, true);
}

void ResponsePlot::setOverview(const filter::Overview* overview) {
  clearGraphs();
  bands_ = overview == nullptr ? 0 : static_cast<int>(overview->responses.size());
  if (bands_ > 0) {
    hertz_.upper = overview->bank.sampleRate / 2.0;
    xAxis->setRange(hertz_);
    addCurve({{1, hertz_.upper}, {kFloorDb - 5, kFloorDb - 5}}, 0, hertz_.upper);
    addCurve(overview->spectrum, 0, hertz_.upper);
    graph(1)->setChannelFillGraph(graph(0));
    for (const filter::Curve& response : overview->responses) addCurve(response, 0, hertz_.upper);
    for (int band = 0; band < bands_; ++band) {
      // The main lobe ends about one part in the filter's length beyond each edge.
      const filter::Band& design = overview->bank.bands[band];
      const double skirt = overview->bank.sampleRate / static_cast<double>(design.taps.size());
      addCurve(overview->responses[band], (design.lowHz - skirt) / 1.01, (design.highHz + skirt) * 1.01);
    }
  }
  refresh();
}

void ResponsePlot::highlight(int band) {
  highlighted_ = band;
  refresh();
}

void ResponsePlot::colourGraphs() {
  if (bands_ == 0) return;
  graph(0)->setPen(Qt::NoPen);
  graph(1)->setPen(QPen(theme().text, 1.2));
  graph(1)->setBrush(withAlpha(theme().muted, 0.22));
  for (int band = 0; band < bands_; ++band) {
    const bool dimmed = highlighted_ >= 0 && band != highlighted_;
    const double skirt = band == highlighted_ ? 1 : (dimmed ? 0.06 : 0.22);
    graph(2 + band)->setPen(QPen(withAlpha(theme().band(band), skirt), 1));
    graph(2 + bands_ + band)->setPen(QPen(withAlpha(theme().band(band), dimmed ? 0.3 : 1), 1.8));
  }
}

void ResponsePlot::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  xAxis->setRange(hertz_);
  refresh();
}

}  // namespace ks::ui
