#include "app/lvq/formats/pixel_grid.h"

#include <QRegularExpression>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/io/text.h"

namespace ks::app {
namespace {

/// 0 unless `count` is a square.
int sideOf(int count) {
  const int side = static_cast<int>(std::lround(std::sqrt(count)));
  return side * side == count ? side : 0;
}

bool allMatch(const std::vector<std::string>& titles, const QRegularExpression& pattern) {
  return !titles.empty() && std::ranges::all_of(titles, [&pattern](const std::string& title) {
    return pattern.match(QString::fromStdString(title)).hasMatch();
  });
}

/// From titles that give a row and a column, from 0 or from 1: "1x1" to "28x28", or "pixel_0_0" on.
lvq::ImageShape shapeInTitles(const lvq::Schema& schema) {
  static const QRegularExpression kPlace(R"(^(?|(\d{1,4})x(\d{1,4})|(?:pixel|pix|px)_?(\d{1,4})_(\d{1,4}))$)",
                                         QRegularExpression::CaseInsensitiveOption);
  if (!allMatch(schema.featureNames, kPlace)) return {};
  const auto first = kPlace.match(QString::fromStdString(schema.featureNames.front()));
  const auto last = kPlace.match(QString::fromStdString(schema.featureNames.back()));
  const auto extent = [&](int axis) {
    return last.captured(axis).toInt() - first.captured(axis).toInt() + 1;
  };
  const bool fits = extent(1) > 1 && extent(2) > 1 && extent(1) * extent(2) == schema.features;
  return fits ? lvq::ImageShape{extent(1), extent(2), 1} : lvq::ImageShape();
}

/// Some of a table's rows, less their mean.
class Deviations {
 public:
  explicit Deviations(const lvq::Dataset& table) {
    constexpr int kMostRows = 256;
    const int count = std::min(table.rows(), kMostRows);
    std::vector<double> mean(table.schema.features);
    rows_.reserve(count);
    for (std::int64_t index = 0; index < count; ++index) {
      rows_.push_back(table.sample(static_cast<int>(index * table.rows() / count)));
      for (std::size_t at = 0; at < mean.size(); ++at) mean[at] += rows_.back()[at] / count;
    }
    for (std::vector<double>& row : rows_) std::ranges::transform(row, mean, row.begin(), std::minus());
    variance_ = covariance(0);
  }

  /// A series is alike in neighbours too, but fades with distance: it has no second peak a row further on.
  bool formGrid(int side, int channels) const {
    constexpr double kClearly = 0.15;
    const double below = covariance(side * channels);
    const double between =
        std::max({covariance(side / 2 * channels), channels > 1 ? covariance(side) : 0, 0.0});
    return covariance(channels) > kClearly * variance_ && below > between + kClearly * variance_;
  }

 private:
  double covariance(int lag) const {
    double sum = 0;
    for (const std::vector<double>& row : rows_)
      sum = std::inner_product(row.begin() + lag, row.end(), row.begin(), sum);
    return sum;
  }

  std::vector<std::vector<double>> rows_;
  double variance_ = 0;
};

template <class Value>
void transposeEach(std::vector<Value>& values, int rows, int columns) {
  std::vector<Value> stored(static_cast<std::size_t>(rows) * columns);
  for (auto image = values.begin(); image != values.end(); image += std::ssize(stored)) {
    std::copy_n(image, stored.size(), stored.begin());
    for (int at = 0; at < rows * columns; ++at) image[at % columns * rows + at / columns] = stored[at];
  }
}

}  // namespace

lvq::ImageShape findImageShape(const lvq::Dataset& table) {
  constexpr int kLeastUntitledSide = 8;
  const lvq::Schema& schema = table.schema;
  if (const lvq::ImageShape shape = shapeInTitles(schema); shape.rows > 0) return shape;

  const int channels = schema.features % 3 == 0 && sideOf(schema.features / 3) > 0 ? 3 : 1;
  const int side = sideOf(schema.features / channels);
  static const QRegularExpression kPixel(R"(^(pixel|pix|px)[ _.]?\d+$)",
                                         QRegularExpression::CaseInsensitiveOption);
  static const QRegularExpression kNumbered(R"(^\D*\d+$)");
  if (side > 1 && channels == 1 && allMatch(schema.featureNames, kPixel)) return {side, side, 1};
  const bool anonymous = schema.featureNames.empty() || allMatch(schema.featureNames, kNumbered);
  if (side < kLeastUntitledSide || !anonymous || !Deviations(table).formGrid(side, channels)) return {};
  return {side, side, channels};
}

void turnEmnistUpright(lvq::Dataset& part) {
  lvq::ImageShape& shape = part.schema.image;
  if (shape.channels != 1 || !part.schema.featureNames.empty() || !upperCase(part.name).starts_with("EMNIST"))
    return;
  transposeEach(part.bytes, shape.rows, shape.columns);
  transposeEach(part.numbers, shape.rows, shape.columns);
  std::swap(shape.rows, shape.columns);
}

}  // namespace ks::app
