#include "ui/lvq/vector_pictures.h"

#include <QPainter>
#include <array>
#include <cmath>

#include "ui/common/figure_mode.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"

namespace ks::ui {
namespace {

template <class ValueAt>
QImage makeImage(const lvq::ImageShape& shape, const ValueRange& range, double side, const ValueAt& valueAt) {
  const int stride =
      std::max(1, static_cast<int>(std::max(shape.rows, shape.columns) / std::max(side, 16.0)));
  QImage image((shape.columns + stride - 1) / stride, (shape.rows + stride - 1) / stride,
               QImage::Format_RGB32);
  const double gain = 255 / (range.high - range.low);
  const auto level = [&](int feature) {
    const double value = (valueAt(feature) - range.low) * gain;
    return value > 0 ? static_cast<int>(std::min(value, 255.0) + 0.499) : 0;
  };
  const int width = image.width();
  for (int y = 0; y < image.height(); ++y) {
    auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
    for (int x = 0; x < width; ++x) {
      const int feature = (y * shape.columns + x) * stride * shape.channels;
      const int first = level(feature);
      line[x] = shape.channels == 3 ? qRgb(first, level(feature + 1), level(feature + 2))
                                    : qRgb(first, first, first);
    }
  }
  return image;
}

/// Of all but the most extreme hundredth of the prototypes' values, judged by a few thousand.
ValueRange usualValues(const lvq::Model& model) {
  std::vector<double> values(std::min<std::size_t>(model.prototypes.size(), 8192));
  if (values.empty()) return {};
  for (std::size_t index = 0; index < values.size(); ++index) {
    constexpr std::size_t kPrime = 1'000'003;  // so that the picks do not line up with rows or channels
    const std::size_t pick = index * kPrime % model.prototypes.size();
    values[index] =
        model.scaling.undo(static_cast<int>(pick % model.schema.features), model.prototypes[pick]);
  }
  const auto ranked = [&](std::ptrdiff_t rank) {
    std::nth_element(values.begin(), values.begin() + rank, values.end());
    return values[rank];
  };
  const std::ptrdiff_t tail = std::ssize(values) / 200;
  return {ranked(tail), ranked(std::ssize(values) - 1 - tail)};
}

ValueRange notEmpty(const ValueRange& range) {
  return range.high > range.low ? range
                                : ValueRange{range.low, range.low + std::max(1.0, std::abs(range.low))};
}

}  // namespace

ValueRange pixelRange(const lvq::Model& model) {
  const ValueRange usual = usualValues(model);
  const auto fits = [&](const ValueRange& range, double stray) {
    const double span = range.high - range.low;
    return usual.low >= range.low - stray * std::min(span, usual.high - range.low) &&
           usual.high <= range.high + stray * span && usual.high - usual.low >= 0.25 * span;
  };
  const lvq::Scaling& scaling = model.scaling;
  const auto uniform = [](const std::vector<double>& values) {
    return !values.empty() && std::ranges::count(values, values.front()) == std::ssize(values);
  };
  if (uniform(scaling.offsets) && uniform(scaling.factors)) {
    const ValueRange unit{scaling.undo(0, 0), scaling.undo(0, 1)};
    const bool ofBytes = unit.low == 0 && std::abs(unit.high - 256) < 2;
    if (fits(unit, ofBytes ? 4 : 0.6)) return unit;
  }
  for (const ValueRange& customary :
       std::array<ValueRange, 5>{{{0, 1}, {-1, 1}, {0, 16}, {0, 255}, {0, 65'535}}}) {
    if (fits(customary, 0.5)) return customary;
  }
  return notEmpty(usual);
}

ValueRange pixelRange(const lvq::Dataset& dataset) {
  if (dataset.rows() == 0) return {};
  ValueRange range{dataset.value(0, 0), dataset.value(0, 0)};
  for (int row = 0; row < dataset.rows(); row += 1 + dataset.rows() / 64) {
    for (const double value : dataset.sample(row))
      range = {std::min(range.low, value), std::max(range.high, value)};
  }
  return notEmpty(range);
}

QImage imageOf(const lvq::Model& model, int prototype, const ValueRange& range, double side) {
  const float* scaled = scaledPrototype(model, prototype).data();
  return makeImage(model.schema.image, range, side,
                   [&](int feature) { return model.scaling.undo(feature, scaled[feature]); });
}

QImage imageOf(const lvq::Dataset& dataset, int row, const ValueRange& range, double side) {
  return makeImage(dataset.schema.image, range, side,
                   [&](int feature) { return dataset.value(row, feature); });
}

QImage imageOf(const lvq::ImageShape& shape, std::span<const double> values, const ValueRange& range) {
  return makeImage(shape, range, lvq::kMaxFeatures, [&](int feature) { return values[feature]; });
}

QSizeF tileSize(const lvq::ImageShape& shape, double side) {
  const double longer = std::max(shape.rows, shape.columns);
  return {side * std::max(shape.columns / longer, 0.25), side * std::max(shape.rows / longer, 0.25)};
}

void paintImage(QPainter& painter, const QRectF& box, const QImage& image) {
  const double zoom = box.width() * pixelRatio(*painter.device()) / image.width();
  const bool antialiased = painter.testRenderHint(QPainter::Antialiasing);
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setRenderHint(QPainter::SmoothPixmapTransform, zoom < 3);
  painter.drawImage(box.toRect(), image);
  painter.setRenderHint(QPainter::Antialiasing, antialiased);
}

ValueRange profileRange(const lvq::Model& model) {
  if (model.prototypes.empty()) return {};
  const auto [least, most] = std::ranges::minmax(model.prototypes);
  const ValueRange range = notEmpty({least, most});
  const double step = std::exp2(std::floor(std::log2((range.high - range.low) / 4)));
  return {std::floor(range.low / step - 0.1) * step, std::ceil(range.high / step + 0.1) * step};
}

std::span<const float> scaledPrototype(const lvq::Model& model, int prototype) {
  const auto features = static_cast<std::size_t>(model.schema.features);
  return std::span(model.prototypes).subspan(prototype * features, features);
}

std::vector<float> scaledSample(const lvq::Model& model, const lvq::Dataset& dataset, int row) {
  std::vector<float> values(model.schema.features);
  for (int feature = 0; feature < model.schema.features; ++feature)
    values[feature] = model.scaling.apply(feature, dataset.value(row, feature));
  return values;
}

void paintProfile(QPainter& painter, const QRectF& box, std::span<const float> values,
                  const ValueRange& range, const QPen& pen, int stride) {
  const auto count = static_cast<int>(values.size());
  const double pitch = box.width() / count;
  const auto at = [&](int feature) {
    return QPointF(box.left() + (feature + 0.5) * pitch,
                   box.bottom() - range.share(values[feature]) * box.height());
  };
  stride = std::min(std::max(stride, static_cast<int>(1 / pitch)), std::max(count - 1, 1));
  QList<QLineF> lines;  // a wide polyline is far slower
  for (int feature = stride; feature < count; feature += stride)
    lines.append({at(feature - stride), at(feature)});
  if (count == 1) lines.append({at(0) - QPointF(pitch / 4, 0), at(0) + QPointF(pitch / 4, 0)});
  painter.setPen(pen);
  painter.drawLines(lines);
}

QString listValues(const lvq::Schema& schema, std::span<const double> values, int near) {
  constexpr int kMost = 10;
  const int first = std::clamp(near - kMost / 2, 0, std::max(schema.features - kMost, 0));
  const int end = std::min(first + kMost, schema.features);
  QStringList lines;
  for (int feature = first; feature < end; ++feature)
    lines.append(oneLine(schema.featureName(feature)) + ": " + formatValue(values[feature]));
  if (schema.features > kMost) lines.append(QString("and %1 more").arg(formatCount(schema.features - kMost)));
  return lines.join('\n');
}

QString rowTitle(const lvq::Dataset& dataset, int row) {
  if (row < std::ssize(dataset.rowNames) && !dataset.rowNames[row].empty())
    return oneLine(dataset.rowNames[row]);
  const bool tested = row >= dataset.mainRows();
  if (row < std::ssize(dataset.lines) && dataset.lines[row] > 0)
    return (tested ? "test line " : "line ") + formatCount(static_cast<double>(dataset.lines[row]));
  return (tested ? "test row " : "row ") + formatCount(row + 1 - (tested ? dataset.mainRows() : 0));
}

}  // namespace ks::ui
