#include "ui/filter/bank_plot.h"

#include "gpu/filter/band_title.h"
#include "ui/common/format.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

using Kind = ResponseOptions::Kind;
using Role = ResponseTrace::Role;

constexpr int kLegendHeight = 20;

QString writeTick(double value) {
  return QString::number(std::abs(value) < 1e-14 ? 0 : value, 'g', 7).replace('-', QChar(u'−'));
}

QString writeHertzTick(double hertz) {
  return hertz < 1000 ? writeTick(hertz) : writeTick(hertz / 1000) + "k";
}

QPen maskPen() {
  return {withAlpha(theme().text, 0.75), 1};
}

}  // namespace

BankPlot::BankPlot() {
  setObjectName("bankPlot");
  setAccessibleName("Responses of the bank");
  axisRect()->setMinimumMargins({52, kLegendHeight, 14, 0});
  const auto ticker = labelTicks<QCPAxisTicker>(yAxis, writeTick);
  ticker->setTickCount(6);
  setUpAxes();
}

void BankPlot::setPicture(std::shared_ptr<const filter::BankPicture> picture) {
  const bool sameAxes = picture && picture_ && picture->sampleRate == picture_->sampleRate &&
                        (options_.kind == Kind::Sum || picture->chosen == picture_->chosen ||
                         (options_.kind == Kind::Magnitude && options_.zoom == ResponseOptions::Zoom::Bank));
  if (!sameAxes && !held_) movedX_ = movedY_ = false;
  picture_ = std::move(picture);
  redraw();
}

void BankPlot::setOptions(const ResponseOptions& options) {
  const ResponseOptions old = std::exchange(options_, options);
  if (old.kind != options.kind || old.zoom != options.zoom || old.causal != options.causal)
    movedX_ = movedY_ = false;
  if (old.inOctaves() != options.inOctaves()) setUpAxes();
  redraw();
}

void BankPlot::setUpAxes() {
  xAxis->setScaleType(options_.inOctaves() ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
  xAxis->setRange(10, 24000);
  if (!options_.inOctaves()) {
    labelTicks<QCPAxisTicker>(xAxis, writeTick)->setTickCount(8);
  } else {
    labelTicks<DecadeTicker>(xAxis, writeHertzTick)->setTickCount(8);
  }
}

void BankPlot::setInput(const filter::Curve& input) {
  input_ = input;
  refresh();
}

void BankPlot::setLocation(const QString& location) {
  location_ = location;
  update();
}

void BankPlot::setPlaceholder(const QString& why) {
  placeholder_ = why;
  update();
}

void BankPlot::zoom(QCPAxis& axis, double pixel, double factor) {
  if (!picture_) return;
  const QCPRange range = axis.range();
  const bool alongX = &axis == xAxis;
  const double least = !alongX ? 1e-7 * std::max({std::abs(range.lower), std::abs(range.upper), 1e-4})
                               : (options_.inTime() ? 8e3 / picture_->sampleRate : 1e-4 * range.upper);
  if (factor < 1 ? range.size() < least : range.size() > 1e9) return;
  axis.scaleRange(factor, axis.pixelToCoord(pixel));
  (alongX ? movedX_ : movedY_) = true;
  redraw();
}

void BankPlot::pan(QPointF pixels) {
  if (!picture_) return;
  const auto shift = [](QCPAxis& axis, double by) {
    return QCPRange(axis.pixelToCoord(axis.coordToPixel(axis.range().lower) - by),
                    axis.pixelToCoord(axis.coordToPixel(axis.range().upper) - by));
  };
  const QCPRange limits = model().limits();
  const double by = std::max(
      xAxis->coordToPixel(xAxis->range().upper) - xAxis->coordToPixel(limits.upper),
      std::min(pixels.x(), xAxis->coordToPixel(xAxis->range().lower) - xAxis->coordToPixel(limits.lower)));
  xAxis->setRange(shift(*xAxis, by));
  movedX_ = true;
  if (movedY_) yAxis->setRange(shift(*yAxis, pixels.y()));
  redraw();
}

void BankPlot::fit() {
  movedX_ = movedY_ = false;
  redraw();
}

void BankPlot::hold(bool held) {
  held_ = held;
  redraw();
}

void BankPlot::redraw() {
  refresh();
  update();
}

QPointF BankPlot::pixelOf(double x, double y) const {
  constexpr double kFar = 1e6;
  return {std::clamp(xAxis->coordToPixel(x), -kFar, kFar), std::clamp(yAxis->coordToPixel(y), -kFar, kFar)};
}

QPen BankPlot::penOf(Role role, int band) const {
  const auto count = static_cast<int>(picture_->bands.size());
  const QColor colour = theme().band(band, count);
  const bool behindSum = options_.kind == Kind::Sum;
  switch (role) {
    case Role::Input:
      return {withAlpha(theme().muted, 0.7), 1};
    case Role::Skirt:
      return {blend(theme().card, colour, 0.2), 1};
    case Role::Remainder:
      return {theme().faint, 1.2};
    case Role::Band:
      return {blend(theme().card, colour, count > 40 ? 0.45 : (behindSum ? 0.6 : 0.8)), count > 40 ? 1 : 1.4};
    case Role::Chosen:
    case Role::Stems:
      return {colour, role == Role::Stems ? 1.2 : 2};
    case Role::SecondSum:
      return {theme().faint, 1};
    case Role::Sum:
      return {theme().text, 2};
    case Role::Measured:
      return {theme().text, 2.6, Qt::DotLine, Qt::RoundCap};
  }
  return {};
}

void BankPlot::addTrace(const ResponseTrace& trace) {
  // Lines far outside the plot are slow to clip.
  const QCPRange y = yAxis->range();
  QVector<QCPGraphData> points = trace.points;
  for (QCPGraphData& point : points)
    point.value = std::clamp(point.value, y.lower - y.size(), y.upper + y.size());

  QCPGraph* graph = addGraph();
  const QPen pen = penOf(trace.role, trace.band);
  graph->setPen(pen);
  if (trace.role == Role::Measured) {
    constexpr double kDotPitch = 8;
    QPointF last(-kDotPitch, -kDotPitch);
    points.removeIf([&](const QCPGraphData& point) {
      if (std::isnan(point.value)) return true;
      const QPointF at = pixelOf(point.key, point.value);
      if (QLineF(last, at).length() < kDotPitch) return true;
      last = at;
      return false;
    });
    graph->setLineStyle(QCPGraph::lsNone);
    graph->setScatterStyle({QCPScatterStyle::ssCircle, QPen(Qt::NoPen), pen.color(), pen.widthF() + 0.6});
  } else if (trace.role == Role::Stems) {
    graph->setLineStyle(QCPGraph::lsImpulse);
    graph->setScatterStyle({QCPScatterStyle::ssCircle, QPen(Qt::NoPen), pen.color(), 5});
  }
  graph->data()->set(points, true);

  if (trace.role == Role::Input || (trace.role == Role::Chosen && options_.kind == Kind::Magnitude)) {
    QCPGraph* floor = addGraph();
    floor->setData({xAxis->range().lower, xAxis->range().upper}, {y.lower - y.size(), y.lower - y.size()});
    graph->setChannelFillGraph(floor);
    graph->setBrush(withAlpha(pen.color(), trace.role == Role::Input ? 0.13 : 0.16));
  }
}

void BankPlot::colourGraphs() {
  clearGraphs();
  for (QCPAxis* axis : {xAxis, yAxis}) axis->setVisible(picture_ != nullptr);
  if (!picture_) return;
  const ResponseTraces traces = model();
  const QCPRange limits = traces.limits();
  const QCPRange kept(std::max(xAxis->range().lower, limits.lower),
                      std::min(xAxis->range().upper, limits.upper));
  const bool stays =
      (movedX_ || held_) && xAxis->range().lower < limits.upper && xAxis->range().upper > limits.lower;
  xAxis->setRange(stays ? kept : traces.home());
  const std::vector<ResponseTrace> shown = traces.traces(xAxis->range(), std::max(2, width()));
  if (!movedY_ && !held_) yAxis->setRange(traces.heightFor(shown, xAxis->range()));
  xAxis->setLabel(traces.xTitle());
  yAxis->setLabel(traces.yTitle());
  for (const auto phase :
       {QCPLayoutElement::upPreparation, QCPLayoutElement::upMargins, QCPLayoutElement::upLayout})
    plotLayout()->update(phase);  // so that points can be thinned by their pixels
  for (const ResponseTrace& trace : shown) addTrace(trace);
}

std::optional<filter::Mask> BankPlot::shownMask() const {
  if (!options_.mask || options_.kind != Kind::Magnitude) return std::nullopt;
  return filter::maskOf(picture_->bands[picture_->chosen]->band, picture_->sampleRate, 1);
}

void BankPlot::paintMask(QPainter& painter) const {
  const std::optional<filter::Mask> limits = shownMask();
  if (!limits) return;
  const filter::Verdict& verdict = picture_->bands[picture_->chosen]->verdict.value();
  for (const auto& [curve, outwards] : {std::pair(&limits->upper, -1), std::pair(&limits->lower, 1)}) {
    QPolygonF line;
    for (std::size_t point = 0; point < curve->hertz.size(); ++point)
      line << pixelOf(curve->hertz[point], curve->decibels[point]);
    // A shadow marks the side that the gain must keep out of.
    QPolygonF shadow = line.translated(0, 6 * outwards);
    std::reverse(shadow.begin(), shadow.end());
    painter.setPen(Qt::NoPen);
    painter.setBrush(withAlpha(theme().text, 0.1));
    painter.drawPolygon(line + shadow);
    painter.setPen(maskPen());
    for (qsizetype point = 1; point < line.size(); ++point) painter.drawLine(line[point - 1], line[point]);
  }
  if (verdict.marginDb < 0 && verdict.tightestHz > 0) {
    painter.setPen(QPen(theme().rose, 1.8));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(pixelOf(verdict.tightestHz, model().valueAt(verdict.tightestHz)), 5, 5);
  }
}

std::vector<BankPlot::LegendEntry> BankPlot::legendEntries() const {
  std::vector<LegendEntry> entries;
  if (!picture_) return entries;
  const auto add = [&](const QString& title, Role role) {
    entries.push_back({title, penOf(role, picture_->chosen)});
  };
  if (options_.kind != Kind::Sum) {
    const QString label = text(filter::withHertz(filter::bandLabel(picture_->bands[picture_->chosen]->band)));
    add(label == "all" ? "the filter" : label + " band", Role::Chosen);
  } else if (picture_->twoForms && picture_->form == filter::Form::Analyser) {
    add("sum of the powers, as levels add", Role::Sum);
    add("sum of the outputs", Role::SecondSum);
  } else {
    add("sum of the bands, with their gains", Role::Sum);
  }
  if (options_.inDecibels() && !picture_->remainders.empty()) add("remainders", Role::Remainder);
  if (shownMask()) entries.push_back({"IEC 61260-1 class 1 limits", maskPen()});
  if (options_.kind == Kind::Magnitude && options_.input && !input_.hertz.empty()) add("input", Role::Input);
  if (options_.kind != Kind::Sum && picture_->measuredCloseUp) add("measured: " + location_, Role::Measured);
  return entries;
}

QStringList BankPlot::legendTitles() const {
  QStringList titles;
  for (const LegendEntry& entry : legendEntries()) titles << entry.title;
  return titles;
}

void BankPlot::paintLegend(QPainter& painter) const {
  constexpr int kMiddle = kLegendHeight / 2 - 1;
  int left = axisRect()->left();
  for (const auto& [title, pen] : legendEntries()) {
    painter.setPen(pen);
    painter.drawLine(left, kMiddle, left + 16, kMiddle);
    left += 22;
    const QString shown = painter.fontMetrics().elidedText(title, Qt::ElideRight, width() - left);
    painter.setPen(theme().muted);
    painter.drawText(QRect(left, 0, width(), 2 * kMiddle), Qt::AlignVCenter, shown);
    left += painter.fontMetrics().horizontalAdvance(shown) + 16;
  }
}

void BankPlot::paintEvent(QPaintEvent* event) {
  Plot::paintEvent(event);
  QPainter painter(this);
  if (!picture_) {
    painter.setPen(theme().muted);
    painter.drawText(rect().adjusted(60, 0, -60, 0), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
    return;
  }
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setFont(xAxis->tickLabelFont());
  paintLegend(painter);
  painter.setClipRect(axisRect()->rect());
  paintMask(painter);
}

}  // namespace ks::ui
