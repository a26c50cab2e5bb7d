#include "ui/tour/spread_plot.h"

#include "ui/common/format.h"
#include "ui/common/theme.h"

namespace ks::ui {

SpreadPlot::SpreadPlot()
    : bars_(new QCPBars(xAxis, yAxis)),
      best_(new QCPItemStraightLine(this)),
      bestLabel_(new QCPItemText(this)) {
  setObjectName("spreadPlot");
  xAxis->setLabel("Longer than the best tour so far by");
  yAxis->setLabel("Chains");
  labelTicks<QCPAxisTicker>(xAxis, [](double percent) { return QString::number(percent, 'g', 4) + "%"; });
  labelTicks<QCPAxisTicker>(
      yAxis, [](double count) { return count == std::floor(count) ? formatCount(count) : ""; });
  axisRect()->setMinimumMargins({48, 7, 14, 0});
  best_->point1->setCoords(0, 0);
  best_->point2->setCoords(0, 1);
  bestLabel_->setText("best");
  bestLabel_->setFont(xAxis->tickLabelFont());
  bestLabel_->setPadding({5, 0, 0, 0});
  bestLabel_->setPositionAlignment(Qt::AlignLeft | Qt::AlignTop);
  bestLabel_->position->setTypeY(QCPItemPosition::ptAxisRectRatio);
  bestLabel_->position->setCoords(0, 0);
}

void SpreadPlot::setSnapshot(const tour::Snapshot& snapshot) {
  constexpr int kBins = 40;
  constexpr double kNarrowest = 0.01;
  const auto excess = [best = snapshot.length](double length) {
    return best == 0 ? 0 : std::max(0.0, 100 * (length - best) / std::abs(best));
  };
  double widest = kNarrowest;
  for (const double length : snapshot.chainLengths) widest = std::max(widest, excess(length));
  const double span = std::exp2(std::ceil(2 * std::log2(widest)) / 2);  // in steps, so that the axis rests

  QVector<double> middles(kBins);
  QVector<double> counts(kBins);
  for (int bin = 0; bin < kBins; ++bin) middles[bin] = (bin + 0.5) * span / kBins;
  for (const double length : snapshot.chainLengths)
    ++counts[std::min(kBins - 1, static_cast<int>(excess(length) / span * kBins))];
  bars_->setData(middles, counts, true);
  bars_->setWidth(0.85 * span / kBins);
  xAxis->setRange(-0.02 * span, 1.02 * span);
  yAxis->setRange(0, 1.12 * std::max(2.0, *std::max_element(counts.begin(), counts.end())));
  refresh();
}

void SpreadPlot::colourGraphs() {
  bars_->setPen(Qt::NoPen);
  bars_->setBrush(theme().accent);
  best_->setPen(QPen(theme().green, 1.5));
  bestLabel_->setColor(theme().green);
}

}  // namespace ks::ui
