#include "ui/profile/histogram_view.h"

#include <QPainter>
#include <numeric>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"
#include "ui/profile/timeline_style.h"

namespace ks::ui {
namespace {

std::vector<double> logTicks(double low, double high, double most) {
  if (high < 8 * low) return roundTicks(low, high, most);
  const bool fine = 3 * std::log10(high / low) < most + 1;
  std::vector<double> ticks;
  for (auto power = static_cast<int>(std::floor(std::log10(low))); power <= std::log10(high); ++power) {
    for (const int factor : {1, 2, 5}) {
      const double tick = factor * std::pow(10, power);
      if ((fine || factor == 1) && tick >= low && tick <= high) ticks.push_back(tick);
    }
  }
  return ticks;
}

}  // namespace

HistogramView::HistogramView() : PaintedView("histogram") {
  setAccessibleName("Histogram of durations");
  setMinimumSize(200, 56);
}

void HistogramView::setKernel(const QString& name, const lab::KernelStatistics* kernel) {
  name_ = name;
  kernel_ = kernel == nullptr ? std::nullopt : std::optional(*kernel);
  refresh();
}

QRectF HistogramView::plot() const {
  return rect().adjusted(40, 24, -10, -17);
}

double HistogramView::xOf(double ms) const {
  const std::vector<double>& edges = histogram_.edgesMs;
  return plot().left() +
         plot().width() * std::log(ms / edges.front()) / std::log(edges.back() / edges.front());
}

void HistogramView::arrange() {
  histogram_ = kernel_ ? lab::histogramOf(*kernel_, std::min(static_cast<int>(plot().width()) / 7, 64))
                       : lab::Histogram{};
}

void HistogramView::drawAxis(QPainter& painter) const {
  const QRectF area = plot();
  painter.fillRect(QRectF(area.left(), area.bottom(), area.width(), 1), theme().border);
  for (double free = area.left();
       const double tick :
       logTicks(histogram_.edgesMs.front(), histogram_.edgesMs.back(), area.width() / 55)) {
    const double x = std::round(xOf(tick));
    const QString label = formatSpan(tick).replace(".00 ", " ").replace(".0 ", " ");
    const double half = widthOf(label, painter.font()) / 2;
    painter.fillRect(QRectF(x, area.top(), 1, area.height() + 3), theme().grid);
    if (x - half < free || x + half > width()) continue;
    paintText(painter, {x - half, area.bottom() + 3, 2 * half, 14}, label, theme().muted);
    free = x + half + 8;
  }
}

void HistogramView::draw(QPainter& painter) {
  if (name_.isEmpty()) return;
  if (histogram_.calls.empty())
    return paintNote(painter, rect(),
                     kernel_ ? "The calls of “" + name_ + "” are summarised here."
                             : "“" + name_ + "” did not run in this range.");
  const auto calls = static_cast<double>(std::reduce(histogram_.calls.begin(), histogram_.calls.end()));
  QRectF heading(4, 0, width() - 14, 18);
  painter.setFont(fontOf(12, true));
  paintText(painter, heading, name_, theme().text);
  heading.setLeft(heading.left() + widthOf(name_, painter.font()) + 8);
  painter.setFont(fontOf(11));
  const QString count = countOf(calls, "call");
  paintText(painter, heading,
            firstThatFits({count + " by duration; the line is the median", count + " by duration", count, ""},
                          heading.width(), painter.font()),
            theme().muted, Qt::AlignRight);

  painter.setRenderHint(QPainter::Antialiasing, false);
  drawAxis(painter);
  const QRectF area = plot();
  const auto tallest = static_cast<double>(std::ranges::max(histogram_.calls));
  paintText(painter, {0, area.top() - 6, area.left() - 4, 13},
            tallest < 1e4 ? formatCount(tallest) : formatShort(tallest), theme().muted, Qt::AlignRight);
  paintText(painter, {0, area.center().y() - 7, area.left() - 4, 14}, "Calls", theme().muted, Qt::AlignRight);
  paintText(painter, {0, area.bottom() + 3, area.left() - 4, 14}, "Time", theme().muted, Qt::AlignRight);
  painter.fillRect(QRectF(area.left(), area.top(), area.width(), 1), theme().grid);
  for (std::size_t bar = 0; bar < histogram_.calls.size(); ++bar) {
    if (histogram_.calls[bar] == 0) continue;
    const double height = std::max(area.height() * static_cast<double>(histogram_.calls[bar]) / tallest, 2.0);
    painter.fillRect(QRectF(QPointF(std::round(xOf(histogram_.edgesMs[bar])), area.bottom() - height),
                            QPointF(std::round(xOf(histogram_.edgesMs[bar + 1])) - 1, area.bottom())),
                     colourOf(kernel_->kernel));
  }
  if (kernel_->medianMs)
    painter.fillRect(QRectF(xOf(*kernel_->medianMs), area.top() - 3, 1, area.height() + 3), theme().text);
}

QString HistogramView::describe(const QPointF& point) const {
  if (histogram_.calls.empty() || !plot().contains(point)) return {};
  const auto bars = static_cast<int>(histogram_.calls.size());
  const int bar = std::min(static_cast<int>((point.x() - plot().left()) / plot().width() * bars), bars - 1);
  return QString("%1 to %2: %3")
      .arg(formatSpan(histogram_.edgesMs[bar]), formatSpan(histogram_.edgesMs[bar + 1]),
           countOf(histogram_.calls[bar], "call"));
}

}  // namespace ks::ui
