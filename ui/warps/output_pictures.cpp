#include "ui/warps/output_pictures.h"

#include <cmath>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

namespace ks::ui {
namespace {

/// In a row above the plot, where it covers nothing.
void putLegendAbove(QCustomPlot& plot) {
  plot.plotLayout()->insertRow(0);
  auto* row = new QCPLayoutGrid;
  plot.plotLayout()->addElement(0, 0, row);
  row->addElement(0, 0, new QCPLayoutElement(&plot));
  row->addElement(0, 1, plot.legend);
  row->setColumnStretchFactor(1, 0.001);
  plot.plotLayout()->setRowStretchFactor(0, 0.001);
  plot.plotLayout()->setRowSpacing(0);
  plot.legend->setFillOrder(QCPLegend::foColumnsFirst);
  plot.legend->setMargins({0, 0, 14, 0});
  plot.legend->setFont(smallFont());
  plot.legend->setIconSize(18, 14);
  plot.legend->setBrush(Qt::NoBrush);
  plot.legend->setBorderPen(Qt::NoPen);
  plot.legend->setVisible(true);
  plot.setAutoAddPlottableToLegend(false);
}

void listInLegend(QCustomPlot& plot) {
  plot.legend->clearItems();
  for (int index = 0; index < plot.graphCount(); ++index) {
    if (plot.graph(index)->dataCount() > 0) plot.graph(index)->addToLegend();
  }
}

}  // namespace

QString elementName(const warps::Buffer& buffer, int index) {
  const QString name = QString("%1[%2]").arg(text(buffer.name)).arg(index);
  return buffer.columns > 0
             ? name + QString(", row %1, column %2").arg(index / buffer.columns).arg(index % buffer.columns)
             : name;
}

OutputPlot::OutputPlot() {
  setObjectName("outputPlot");
  putLegendAbove(*this);
  for (const char* name : {"reference", "kernel", "wrong"}) addGraph()->setName(name);
  graph(2)->setLineStyle(QCPGraph::lsNone);
  xAxis->setLabel("Element");
  labelTicks<QCPAxisTicker>(xAxis, [](double tick) {
    return tick == std::round(tick) && tick >= 0 ? formatCount(tick) : QString();
  });
  labelTicks<QCPAxisTicker>(yAxis, formatValue);
}

void OutputPlot::setResult(const warps::Result& result) {
  const warps::Buffer& output = result.report.buffers[result.output];
  const auto count = static_cast<int>(output.words.size());
  const std::optional<warps::Comparison>& comparison = result.comparison;

  // The scale is the reference's, so that one wild value does not flatten it. Those beyond lie on the edge.
  double low = 0;
  double high = 0;
  for (int index = 0; index < count; ++index) {
    const double value = comparison ? comparison->reference[index] : output[index];
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  const double margin = high > low ? 0.1 * (high - low) : 1;
  const auto shown = [&](int index) { return std::clamp(output[index], low - margin, high + margin); };

  std::array<QVector<QCPGraphData>, 3> points;
  for (int index = 0; index < count; ++index) {
    if (comparison) points[0].append({1.0 * index, comparison->reference[index]});
    points[1].append({1.0 * index, shown(index)});
  }
  for (const int index : comparison ? comparison->wrong : std::vector<int>())
    points[2].append({1.0 * index, std::isnan(output[index]) ? comparison->reference[index] : shown(index)});
  for (int index = 0; const auto& each : points) graph(index++)->data()->set(each, true);

  few_ = count <= 64;
  dotted_ = few_ || output.type == warps::Buffer::Type::Int;
  const double side = std::max(0.5, 0.005 * count);
  xAxis->setRange(-side, count - 1 + side);
  yAxis->setRange(low - 1.3 * margin, high + 1.3 * margin);
  yAxis->setLabel(text(output.name));
  listInLegend(*this);
  refresh();
}

void OutputPlot::colourGraphs() {
  const QColor pale = withAlpha(theme().green, 0.35);
  graph(0)->setPen(QPen(pale, 4));
  graph(1)->setPen(QPen(theme().accent, 1));
  const std::array<QCPScatterStyle, 2> dots{{{QCPScatterStyle::ssDisc, pale, few_ ? 12.0 : 7},
                                             {QCPScatterStyle::ssDisc, theme().accent, few_ ? 5 : 2.5}}};
  for (const int index : {0, 1}) {
    graph(index)->setLineStyle(dotted_ ? QCPGraph::lsNone : QCPGraph::lsLine);
    graph(index)->setScatterStyle(dotted_ ? dots.at(index) : QCPScatterStyle());
  }
  if (few_) graph(1)->setLineStyle(QCPGraph::lsImpulse);
  graph(2)->setScatterStyle(
      QCPScatterStyle(QCPScatterStyle::ssDisc, theme().rose, graph(2)->dataCount() > 200 ? 2.5 : 8));
  legend->setTextColor(theme().muted);
}

ResponsePlot::ResponsePlot() {
  setObjectName("responsePlot");
  putLegendAbove(*this);
  for (const char* name : {"of the taps", "of the kernel"}) addGraph()->setName(name);
  xAxis->setLabel("Frequency, as a share of the sample rate");
  xAxis->setRange(0, 0.5);
  yAxis->setLabel("Gain in dB");
  labelTicks<QCPAxisTicker>(xAxis, formatValue);
  labelTicks<QCPAxisTicker>(yAxis, formatValue);
}

void ResponsePlot::setResponse(const warps::Response& response) {
  constexpr double kFloor = -100;
  constexpr double kCeiling = 60;
  double top = 0;
  for (int index = 0; const std::vector<float>* gains : {&response.wanted, &response.measured}) {
    QVector<QCPGraphData> points;
    const auto gaps = static_cast<double>(std::max<std::size_t>(gains->size(), 2) - 1);
    for (const float gain : *gains) {
      points.append(
          {0.5 * static_cast<double>(points.size()) / gaps, std::clamp<double>(gain, kFloor, kCeiling)});
      top = std::max(top, points.back().value);
    }
    graph(index++)->data()->set(points, true);
  }
  yAxis->setRange(kFloor - 2, top + 6);
  listInLegend(*this);
  refresh();
}

void ResponsePlot::colourGraphs() {
  graph(0)->setPen(QPen(withAlpha(theme().green, 0.35), 4));
  graph(1)->setPen(QPen(theme().accent, 1.5));
  legend->setTextColor(theme().muted);
}

void MatrixPictures::setResult(std::shared_ptr<const warps::Result> result) {
  pictures_.clear();
  result_ = std::move(result);
  refresh();
}

double MatrixPictures::valueIn(const warps::Buffer* buffer, int index) const {
  return buffer != nullptr ? (*buffer)[index] : result_->comparison->reference[index];
}

void MatrixPictures::arrange() {
  pictures_.clear();
  if (!result_) return;
  const warps::Buffer& output = result_->report.buffers[result_->output];
  const warps::Buffer& input = result_->launch.buffers.front();
  const std::optional<warps::Comparison>& comparison = result_->comparison;
  if (input.columns > 0 && result_->output != 0)
    pictures_.push_back({.title = text(input.name), .buffer = &input});
  pictures_.push_back(
      {.title = text(output.name) + (comparison && !comparison->wrong.empty() ? ", wrong in red" : ""),
       .buffer = &output});
  if (comparison) pictures_.push_back({.title = "reference"});

  double low = std::numeric_limits<double>::max();
  double high = -low;
  for (int index = 0; index < std::ssize(output.words); ++index) {
    const double value = valueIn(pictures_.back().buffer, index);
    low = std::isfinite(value) ? std::min(low, value) : low;
    high = std::isfinite(value) ? std::max(high, value) : high;
  }

  constexpr double kTitle = 20;
  const double room = (width() + 12.0) / static_cast<double>(pictures_.size());
  for (double left = 0; Picture & picture : pictures_) {
    const warps::Buffer& shape = picture.buffer != nullptr ? *picture.buffer : output;
    const int columns = shape.columns;
    picture.image = QImage(columns, static_cast<int>(shape.words.size()) / columns, QImage::Format_RGB32);
    for (int index = 0; index < columns * picture.image.height(); ++index) {
      const double share = (valueIn(picture.buffer, index) - low) / (high > low ? high - low : 1);
      QColor colour = std::isnan(share) ? theme().card
                                        : blend(theme().hover, theme().accent, std::clamp(share, 0.0, 1.0));
      if (picture.buffer == &output && comparison && std::ranges::binary_search(comparison->wrong, index))
        colour = blend(colour, theme().rose, 0.85);
      picture.image.setPixel(index % columns, index / columns, colour.rgb());
    }
    const QSizeF size =
        QSizeF(picture.image.size()).scaled(room - 12, height() - kTitle, Qt::KeepAspectRatio);
    picture.box = {
        QPointF(left + (room - 12 - size.width()) / 2, kTitle + (height() - kTitle - size.height()) / 2),
        size};
    left += room;
  }
}

void MatrixPictures::draw(QPainter& painter) {
  painter.setFont(fontOf(12));
  for (const Picture& picture : pictures_) {
    paintText(painter, {picture.box.left() - 40, picture.box.top() - 20, picture.box.width() + 80, 18},
              picture.title, theme().muted, Qt::AlignHCenter);
    painter.setRenderHint(QPainter::SmoothPixmapTransform, picture.box.width() < picture.image.width());
    painter.drawImage(picture.box, picture.image);
  }
}

QString MatrixPictures::describe(const QPointF& point) const {
  for (const Picture& picture : pictures_) {
    if (!picture.box.contains(point)) continue;
    const QPointF cell = (point - picture.box.topLeft()) * picture.image.width() / picture.box.width();
    const int index =
        std::min(static_cast<int>(cell.y()), picture.image.height() - 1) * picture.image.width() +
        std::min(static_cast<int>(cell.x()), picture.image.width() - 1);
    const warps::Buffer& output = result_->report.buffers[result_->output];
    const warps::Buffer& buffer = picture.buffer != nullptr ? *picture.buffer : output;
    const QString line = elementName(buffer, index) + " is " + formatValue(buffer[index]);
    return &buffer == &output && result_->comparison
               ? line + "; the reference is " + formatValue(valueIn(nullptr, index))
               : line;
  }
  return {};
}

}  // namespace ks::ui
