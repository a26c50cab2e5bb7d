#include "ui/profile/line_chart.h"

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

namespace ks::ui {
namespace {

constexpr double kKeyWidth = 26;

/// Each power of ten, or every few of them, once 1, 2 and 5 would crowd.
class WideTicker : public DecadeTicker {
 protected:
  QVector<double> createTickVector(double step, const QCPRange& range) override {
    const double decades = std::log10(range.upper / range.lower);
    if (!(decades > 0.4 * tickCount())) return DecadeTicker::createTickVector(step, range);
    const auto stride = static_cast<int>(std::ceil(decades / (1.6 * tickCount())));
    QVector<double> ticks;
    for (auto power = static_cast<int>(std::floor(std::log10(range.lower))); power <= std::log10(range.upper);
         power += stride)
      ticks.append(std::pow(10, power));
    return ticks;
  }
};

class ListTicker : public QCPAxisTicker {
 public:
  QVector<double> ticks;

 protected:
  QVector<double> createTickVector(double /*step*/, const QCPRange& /*range*/) override { return ticks; }
};

QPen penOf(const Chart::Series& series) {
  return {series.colour(), 1.8, series.dashed ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin};
}

/// Each series has a shape of its own, since many colours cannot all differ in grey.
QCPScatterStyle markOf(const Chart& chart, const Chart::Series& series, bool hollow = false) {
  constexpr std::array kShapes{QCPScatterStyle::ssCircle, QCPScatterStyle::ssSquare,
                               QCPScatterStyle::ssTriangle, QCPScatterStyle::ssDiamond,
                               QCPScatterStyle::ssTriangleInverted};
  const auto shape = kShapes[(&series - chart.series.data()) % std::ssize(kShapes)];
  return {shape, QPen(series.colour(), 1.5), hollow ? theme().card : series.colour(),
          shape == QCPScatterStyle::ssSquare ? 5.0 : 6.0};
}

/// Two lines differ enough in their colours.
bool hasMarks(const Chart& chart, const Chart::Series& series) {
  return series.style == Chart::Series::Style::Marked || chart.series.size() > 2;
}

}  // namespace

LineChart::LineChart(const QString& name) {
  setObjectName(name);
  setAccessibleName(name);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void LineChart::setChart(Chart chart) {
  chart_ = std::move(chart);
  refresh();
}

bool LineChart::empty() const {
  return std::ranges::all_of(chart_.series,
                             [](const Chart::Series& series) { return series.points.empty(); });
}

void LineChart::scale(QCPAxis& axis, const Chart::Axis& wish, QCPRange range) {
  const bool logarithmic = wish.logarithmic && range.lower > 0;
  axis.setLabel(wish.title);
  axis.setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
  if (!wish.ticks.empty()) {
    labelTicks<ListTicker>(&axis, wish.label)->ticks = {wish.ticks.begin(), wish.ticks.end()};
    range.expand({wish.ticks.front(), wish.ticks.back()});
  } else if (logarithmic) {
    labelTicks<WideTicker>(&axis, wish.label);
  } else {
    labelTicks<QCPAxisTicker>(&axis, wish.label)->setTickStepStrategy(QCPAxisTicker::tssReadability);
  }
  const bool across = axis.orientation() == Qt::Horizontal;
  axis.ticker()->setTickCount(
      std::max(3, across ? axis.parentPlot()->width() / 130 : axis.parentPlot()->height() / 55));

  const double share = across ? 0.02 : 0.06;
  if (logarithmic) {
    const double margin = std::pow(std::max(range.upper / range.lower, 1.01), share);
    axis.setRange(range.lower / margin, range.upper * margin);
  } else {
    if (wish.fromZero) range.expand(0);
    const double margin = share * (range.size() > 0 ? range.size() : std::max(std::abs(range.upper), 1.0));
    axis.setRange(wish.fromZero && range.lower == 0 ? 0 : range.lower - margin, range.upper + margin);
  }
}

void LineChart::addSeries(const Chart::Series& series) {
  using Style = Chart::Series::Style;
  QCPGraph* line = addGraph();
  line->setPen(penOf(series));
  line->setLineStyle(series.style == Style::Steps ? QCPGraph::lsStepLeft : QCPGraph::lsLine);
  for (const Chart::Point& point : series.points) line->addData(point.x, point.y);
  if (!hasMarks(chart_, series) || series.points.empty()) return;
  if (series.style != Style::Marked) {
    QCPGraph* ends = addGraph();
    ends->setLineStyle(QCPGraph::lsNone);
    ends->setScatterStyle(markOf(chart_, series));
    for (const Chart::Point& point : {series.points.front(), series.points.back()})
      ends->addData(point.x, point.y);
    return;
  }

  auto* whiskers = new QCPErrorBars(xAxis, yAxis);
  whiskers->setDataPlottable(line);
  whiskers->setPen(QPen(series.colour(), 1));
  whiskers->setWhiskerWidth(5);
  whiskers->setSymbolGap(0);
  for (const Chart::Point& point : series.points)
    whiskers->addData(point.y - point.low, point.high - point.y);
  for (const bool hollow : {false, true}) {
    QCPGraph* marks = addGraph();
    marks->setLineStyle(QCPGraph::lsNone);
    marks->setScatterStyle(markOf(chart_, series, hollow));
    for (const Chart::Point& point : series.points) {
      if (point.hollow == hollow) marks->addData(point.x, point.y);
    }
  }
}

void LineChart::addRule(const Chart::Rule& rule, int place) {
  const bool upright = rule.orientation == Qt::Vertical;
  const auto pin = [&](QCPItemPosition& position, double along) {
    upright ? position.setTypeY(QCPItemPosition::ptAxisRectRatio)
            : position.setTypeX(QCPItemPosition::ptAxisRectRatio);
    position.setCoords(upright ? QPointF(rule.at, along) : QPointF(along, rule.at));
  };
  auto* line = new QCPItemLine(this);
  line->setPen(QPen(theme().muted, 1, Qt::DotLine));
  pin(*line->start, 0);
  pin(*line->end, 1);
  if (rule.label.isEmpty()) return;
  auto* label = new QCPItemText(this);
  label->setText(rule.label);
  label->setFont(smallFont());
  label->setColor(theme().text);
  label->setBrush(withAlpha(theme().card, 0.85));
  label->setPadding({4, 1, 4, 1});
  pin(*label->position, upright ? 18.0 * place / height() : 0);
  const bool late = upright && xAxis->coordToPixel(rule.at) > 0.6 * width();
  label->setPositionAlignment(upright ? Qt::AlignTop | (late ? Qt::AlignRight : Qt::AlignLeft)
                                      : Qt::AlignBottom | Qt::AlignLeft);
}

void LineChart::colourGraphs() {
  clearPlottables();
  clearItems();
  xAxis->setVisible(!empty());
  yAxis->setVisible(!empty());
  if (empty()) return;

  std::optional<QCPRange> xs;
  std::optional<QCPRange> ys;
  const auto include = [](std::optional<QCPRange>& range, double value) {
    if (std::isfinite(value)) range = range ? range->expanded(value) : QCPRange(value, value);
  };
  for (const Chart::Series& series : chart_.series) {
    addSeries(series);
    for (const Chart::Point& point : series.points) {
      include(xs, point.x);
      for (const double y : {point.y, point.low, point.high}) include(ys, y);
    }
  }
  scale(*xAxis, chart_.x, xs.value_or(QCPRange(0, 1)));
  scale(*yAxis, chart_.y, ys.value_or(QCPRange(0, 1)));
  axisRect()->setMinimumMargins({0, 7, 18 + qRound(legendWidth()), 0});
  plotLayout()->setOuterRect(rect());
  updateLayout();  // labels are placed by their pixels
  for (int place = 0; const Chart::Rule& rule : chart_.rules) addRule(rule, place++);
}

double LineChart::legendWidth() const {
  double widest = 0;
  for (const Chart::Series& series : chart_.series) {
    if (!series.name.isEmpty()) widest = std::max(widest, kKeyWidth + widthOf(series.name, smallFont()));
  }
  return std::min(widest, 0.4 * width());
}

void LineChart::paintLegend(QCPPainter& painter) const {
  const double pitch = std::min(18.0, (height() - 4.0) / static_cast<double>(chart_.series.size()));
  QRectF row(width() - legendWidth(), 4, legendWidth(), pitch);
  for (const Chart::Series& series : chart_.series) {
    if (series.name.isEmpty()) continue;
    painter.setPen(penOf(series));
    painter.drawLine(QLineF(row.left(), row.center().y(), row.left() + kKeyWidth - 6, row.center().y()));
    if (hasMarks(chart_, series)) {
      const QCPScatterStyle mark = markOf(chart_, series);
      mark.applyTo(&painter, {});
      mark.drawShape(&painter, row.left() + kKeyWidth / 2 - 3, row.center().y());
    }
    paintText(painter, row.adjusted(kKeyWidth, 0, 0, 0), series.name, theme().text);
    row.translate(0, pitch);
  }
}

void LineChart::paintEvent(QPaintEvent* event) {
  Plot::paintEvent(event);
  QCPPainter painter(this);
  painter.setFont(smallFont());
  painter.setRenderHint(QPainter::Antialiasing);
  empty() ? paintNote(painter, rect(), chart_.whenEmpty) : paintLegend(painter);
}

QString LineChart::tipAt(const QPointF& point) const {
  double nearest = 24;
  QString tip;
  for (const Chart::Series& series : chart_.series) {
    for (const Chart::Point& each : series.points) {
      const double distance =
          QLineF(point, {xAxis->coordToPixel(each.x), yAxis->coordToPixel(each.y)}).length();
      if (!(distance < nearest)) continue;
      nearest = distance;
      tip =
          QString("%1\n%2 at %3").arg(series.name, chart_.y.label(each.y), chart_.x.label(each.x)).trimmed();
      if (each.high > each.low)
        tip += QString("\nfrom %1 to %2").arg(chart_.y.label(each.low), chart_.y.label(each.high));
      if (each.hollow) tip += "\nextrapolated from a part of the input";
    }
  }
  return tip;
}

bool LineChart::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return Plot::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const QString tip = tipAt(help->pos());
  QToolTip::showText(help->globalPos(), tip.isEmpty() ? tip : tooltip(tip), this);
  return true;
}

}  // namespace ks::ui
