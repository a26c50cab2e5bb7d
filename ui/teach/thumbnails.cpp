#include "ui/teach/thumbnails.h"

#include <QPainter>
#include <algorithm>
#include <array>
#include <complex>
#include <numbers>

#include "ui/common/theme.h"
#include "ui/lvq/vector_pictures.h"
#include "ui/tour/city_map.h"

namespace ks::ui {
namespace {

constexpr QSize kSize(320, 200);
constexpr QRectF kInside(14, 12, 292, 176);

/// Halfway between the two themes' colours.
constexpr std::array<QRgb, 6> kInks{0x358BEA, 0xEB8530, 0x25AE80, 0xB46BE4, 0xEC5284, 0x8592A8};

QColor ink(int index) {
  return kInks[index % kInks.size()];
}

template <class Paint>
QImage painted(const Paint& paint) {
  QImage image(2 * kSize, QImage::Format_ARGB32_Premultiplied);
  image.setDevicePixelRatio(2);
  image.fill(Qt::transparent);
  QPainter painter(&image);
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  painter.setPen(Qt::NoPen);
  paint(painter);
  painter.end();
  return image;
}

void paintCities(QPainter& painter, const tour::Problem& problem, std::span<const int> order) {
  constexpr int kMostDots = 60'000;
  // The map only borrows the problem.
  const CityMap map(std::shared_ptr<const tour::Problem>(std::shared_ptr<void>(), &problem));
  const QRectF bounds = map.bounds();
  const double zoom = std::min(kInside.width() / bounds.width(), kInside.height() / bounds.height());
  const auto at = [&](int city) { return kInside.center() + zoom * (map.points()[city] - bounds.center()); };
  const double crowding = std::sqrt(problem.size());

  painter.setPen(QPen(ink(0), std::clamp(50 / crowding, 0.3, 1.6), Qt::SolidLine, Qt::RoundCap));
  for (std::size_t leg = problem.route.open ? 1 : 0; leg < order.size(); ++leg) {
    const QLineF line(at(order[(leg + order.size() - 1) % order.size()]), at(order[leg]));
    const bool crossesTheRim = problem.isGeographic() && std::abs(line.dx()) > kInside.width() / 2;
    if (!crossesTheRim) painter.drawLine(line);
  }
  if (!order.empty() && (problem.drawing || problem.size() > 600)) return;

  const double radius = std::clamp((order.empty() ? 50 : 22) / crowding, 0.35, 3.0);
  painter.setPen(Qt::NoPen);
  painter.setBrush(ink(order.empty() ? 0 : 1));
  for (int city = 0; city < problem.size(); city += 1 + problem.size() / kMostDots)
    painter.drawEllipse(at(city), radius, radius);
}

/// The amplitude at `pitch`, in radians a sample, under a Hann window of a few periods in the middle.
double amplitudeAt(std::span<const float> samples, double pitch, double shortest) {
  using std::numbers::pi;
  const auto length = static_cast<std::size_t>(
      std::min<double>(std::max(24 * pi / pitch, shortest), static_cast<double>(samples.size())));
  const std::complex<double> turn = std::polar(1.0, pitch);
  const std::complex<double> windowTurn = std::polar(1.0, 2 * pi / static_cast<double>(length));
  std::complex<double> phase = 1;
  std::complex<double> window = 1;
  std::complex<double> sum;
  for (const float sample : samples.subspan((samples.size() - length) / 2, length)) {
    sum += sample * (1 - window.real()) * phase;
    phase *= turn;
    window *= windowTurn;
  }
  return std::abs(sum) / static_cast<double>(length);
}

void paintSound(QPainter& painter, const filter::Signal& signal) {
  constexpr int kSlices = 73;
  constexpr int kPitches = 36;
  constexpr double kOctaves = 8.5;
  constexpr double kRangeDb = 42;
  constexpr std::int64_t kExcerpt = 8192;
  filter::SignalReader reader(signal);
  std::vector<double> levels;
  std::vector<double> peaks;
  for (int slice = 0; slice < kSlices; ++slice) {
    const std::int64_t middle = signal.frames() * (2 * slice + 1) / (std::int64_t{2} * kSlices);
    const std::vector<float> samples = reader.cut({middle - kExcerpt / 2, kExcerpt}).channels.front();
    const std::int64_t own = std::clamp<std::int64_t>(signal.frames() / kSlices, 2, kExcerpt);
    const auto [low, high] = std::ranges::minmax(std::span(samples).subspan((kExcerpt - own) / 2, own));
    peaks.push_back(std::max(-low, high));
    for (int row = 0; row < kPitches; ++row)
      levels.push_back(
          amplitudeAt(samples, 2.2 * std::exp2(-kOctaves * row / kPitches), static_cast<double>(own)));
  }

  const double loudest = std::max(std::ranges::max(levels), 1e-12);
  const double highest = std::max(std::ranges::max(peaks), 1e-12);
  const QSizeF cell(kInside.width() / kSlices, 3.5);
  const double axis = kInside.bottom() - 21;
  for (int slice = 0; slice < kSlices; ++slice) {
    const double x = kInside.left() + slice * cell.width();
    for (int row = 0; row < kPitches; ++row) {
      const double strength = 1 + 20 * std::log10(levels[slice * kPitches + row] / loudest + 1e-9) / kRangeDb;
      const double depth = 2.0 * row / kPitches;
      const QColor colour = depth < 1 ? blend(ink(0), ink(3), depth) : blend(ink(3), ink(1), depth - 1);
      painter.fillRect(QRectF({x, kInside.top() + row * cell.height()}, cell),
                       withAlpha(colour, std::pow(std::clamp(strength, 0.0, 1.0), 1.4)));
    }
    const double reach = std::max(0.5, 21 * peaks[slice] / highest);
    painter.fillRect(QRectF(x + 0.5, axis - reach, cell.width() - 1.5, 2 * reach), ink(5));
  }
}

void paintImages(QPainter& painter, const lvq::Dataset& dataset) {
  constexpr int kAcross = 5;
  constexpr int kDown = 3;
  const ValueRange range = pixelRange(dataset);
  const double side = kInside.width() / kAcross;
  std::vector<int> searched(std::max(1, dataset.schema.classes()));
  for (int cell = 0; cell < kAcross * kDown; ++cell) {
    const int label = cell % static_cast<int>(searched.size());
    int& row = searched[label];
    while (row < dataset.rows() && dataset.labels[row] != label) ++row;
    if (row == dataset.rows()) continue;
    QImage image = imageOf(dataset, row++, range, 2 * side).convertToFormat(QImage::Format_ARGB32);
    for (int y = 0; dataset.schema.image.channels == 1 && y < image.height(); ++y)
      for (int x = 0; x < image.width(); ++x)
        image.setPixelColor(x, y, withAlpha(ink(label), qGray(image.pixel(x, y)) / 255.0));
    const int line = cell / kAcross;
    QRectF box({}, tileSize(dataset.schema.image, side - 4));
    box.moveCenter(kInside.topLeft() + side * QPointF(cell % kAcross + 0.5, line + 0.5));
    painter.drawImage(box, image);
  }
}

/// The share of the feature's variance that lies between the classes.
double parting(const lvq::Dataset& dataset, std::span<const int> rows, int feature) {
  double mean = 0;
  for (const int row : rows) mean += dataset.value(row, feature) / static_cast<double>(rows.size());
  std::vector<std::pair<double, int>> sums(dataset.schema.classes());
  double total = 0;
  for (const int row : rows) {
    const double offset = dataset.value(row, feature) - mean;
    sums[dataset.labels[row]].first += offset;
    ++sums[dataset.labels[row]].second;
    total += offset * offset;
  }
  double between = 0;
  for (const auto& [sum, count] : sums) between += sum * sum / std::max(1, count);
  return total > 0 ? between / total : 0;
}

void paintScatter(QPainter& painter, const lvq::Dataset& dataset) {
  constexpr int kMostDots = 1500;
  std::vector<int> rows;
  for (int row = 0; row < dataset.rows(); row += 1 + dataset.rows() / kMostDots)
    if (dataset.labels[row] != lvq::kNoLabel) rows.push_back(row);
  if (rows.empty()) return;

  std::vector<std::pair<double, int>> ranked(dataset.schema.features);
  for (int feature = 0; feature < dataset.schema.features; ++feature)
    ranked[feature] = {-parting(dataset, rows, feature), feature};
  std::ranges::sort(ranked);
  const auto [across, up] = std::minmax(ranked[0].second, ranked[ranked.size() > 1 ? 1 : 0].second);
  const auto rangeOf = [&](int feature) {
    const auto [low, high] =
        std::ranges::minmax(rows, {}, [&](int row) { return dataset.value(row, feature); });
    const ValueRange range{dataset.value(low, feature), dataset.value(high, feature)};
    return range.high > range.low ? range : ValueRange{-1, 1};
  };
  const ValueRange xs = rangeOf(across);
  const ValueRange ys = rangeOf(up);
  const QRectF box = kInside.adjusted(16, 2, -16, -2);
  for (const int row : rows) {
    painter.setBrush(withAlpha(ink(dataset.labels[row]), 0.8));
    painter.drawEllipse(QPointF(box.left() + box.width() * xs.share(dataset.value(row, across)),
                                box.bottom() - box.height() * ys.share(dataset.value(row, up))),
                        2.2, 2.2);
  }
}

}  // namespace

QImage thumbnailOf(const tour::Problem& problem, std::span<const int> order) {
  return painted([&](QPainter& painter) {
    if (problem.size() > 0) paintCities(painter, problem, order);
  });
}

QImage thumbnailOf(const filter::Signal& signal) {
  return painted([&](QPainter& painter) {
    if (signal.frames() > 0 && signal.channelCount() > 0) paintSound(painter, signal);
  });
}

QImage thumbnailOf(const lvq::Dataset& dataset) {
  return painted([&](QPainter& painter) {
    if (dataset.rows() == 0 || dataset.schema.features == 0) return;
    dataset.schema.isImage() ? paintImages(painter, dataset) : paintScatter(painter, dataset);
  });
}

}  // namespace ks::ui
