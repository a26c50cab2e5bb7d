#include "gpu/lvq/space.h"

#include <cmath>
#include <numeric>

#include "gpu/lvq/cpu/vectors.h"

namespace ks::lvq {
namespace {

Scaling byteScaling(int features) {
  return {std::vector<double>(features), std::vector<double>(features, Space::kByteFactor)};
}

/// Welford's running mean and variance, which stay exact for a constant column.
struct Moments {
  double mean = 0;
  double squares = 0;

  void add(double value, double count) {
    const double step = value - mean;
    mean += step / count;
    squares += step * (value - mean);
  }
};

double meanVariance(std::span<const Moments> columns, double count) {
  const auto add = [](double sum, const Moments& column) { return sum + column.squares; };
  return std::accumulate(columns.begin(), columns.end(), 0.0, add) / count /
         static_cast<double>(columns.size());
}

}  // namespace

Scaling fitScaling(const Context& context, const Dataset& dataset, std::span<const int> rows, Scale scale) {
  const int features = dataset.schema.features;
  Scaling scaling = byteScaling(features);
  if (scale == Scale::Common && !dataset.bytes.empty()) return scaling;

  std::vector<Moments> columns(features);
  double count = 0;
  for (const int row : rows) {
    context.checkStop();
    ++count;
    for (int feature = 0; feature < features; ++feature)
      columns[feature].add(dataset.value(row, feature), count);
  }
  const double common = meanVariance(columns, count);
  for (int feature = 0; feature < features; ++feature) {
    const double variance = scale == Scale::Common ? common : columns[feature].squares / count;
    scaling.offsets[feature] = columns[feature].mean;
    scaling.factors[feature] = variance > 0 ? 1 / std::sqrt(variance) : 1;
  }
  return scaling;
}

Space::Space(Context& context, const Dataset& dataset, const Scaling& scaling, std::span<const int> typical)
    : rows_(dataset.rows()),
      features_(dataset.schema.features),
      bytes_(scaling == byteScaling(features_) ? dataset.bytes : std::span<const std::uint8_t>()),
      floats_(context, "Scaled samples", bytes_.empty() ? static_cast<std::size_t>(rows_) * features_ : 0) {
  if (bytes_.empty()) {
    const auto values = static_cast<double>(floats_.size());
    //! @card "Scale samples" cpu double aside
    //! Scales every feature of every sample and stores it in single precision, once, on one thread.
    context.stage({"Scale samples", values * (sizeof(double) + sizeof(float)), 2 * values}, [&] {
      float* next = floats_.data();
      for (int row = 0; row < rows_; ++row) {
        context.checkStop();
        for (int feature = 0; feature < features_; ++feature, ++next) {
          *next = scaling.apply(feature, dataset.value(row, feature));
          reach_ = std::max(reach_, std::abs(*next));
        }
      }
    });
  }
  if (const double spread = measureSpread(typical); spread > 0) spread_ = spread;
}

double Space::measureSpread(std::span<const int> typical) const {
  const std::size_t enough = std::max(200, 400'000 / features_);
  std::vector<Moments> columns(features_);
  std::vector<float> values(features_);
  double count = 0;
  for (const int row : typical.first(std::min(typical.size(), enough))) {
    load(row, values.data());
    ++count;
    for (int feature = 0; feature < features_; ++feature) columns[feature].add(values[feature], count);
  }
  return count > 0 ? std::sqrt(meanVariance(columns, count)) : 0;
}

void Space::load(int row, float* to) const {
  const std::size_t first = static_cast<std::size_t>(row) * features_;
  if (bytes_.empty()) {
    std::copy_n(&floats_[first], features_, to);
  } else {
    widen(bytes_.subspan(first, features_), kByteFactor, to);
  }
}

void Space::prefetch(int row) const {
  const std::size_t first = static_cast<std::size_t>(row) * features_;
  fetchSoon(bytes_.empty() ? std::as_bytes(floats().subspan(first, features_))
                           : std::as_bytes(bytes_.subspan(first, features_)));
}

}  // namespace ks::lvq
