#pragma once

#include <QByteArrayView>
#include <numeric>
#include <set>
#include <stdexcept>

#include "app/io/reading.h"
#include "gpu/filter/bank_spec.h"
#include "gpu/filter/signal.h"
#include "gpu/lvq/model.h"
#include "gpu/tour/checks.h"

// What the engines and the views rely on in a value that a reader has accepted.

#define KS_REQUIRE(...) ks::fuzz::require(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__)

namespace ks::fuzz {

/// Not an Error, which would pass for a refusal.
inline void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(std::string("broken invariant: ") + what);
}

/// False for NaN.
template <class Numbers>
bool allWithin(const Numbers& numbers, double least, double most) {
  return std::ranges::all_of(numbers, [=](double number) { return number >= least && number <= most; });
}

template <class Numbers>
bool allFinite(const Numbers& numbers) {
  return std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
}

inline bool areUtf8(const std::vector<std::string>& texts) {
  return std::ranges::all_of(texts,
                             [](const std::string& text) { return QByteArrayView(text).isValidUtf8(); });
}

inline void verify(const tour::Problem& problem) {
  const int size = problem.size();
  KS_REQUIRE(size <= tour::kMaxCities);
  KS_REQUIRE((problem.names.empty() || std::ssize(problem.names) == size) && areUtf8(problem.names));
  for (const auto [x, y, z] : problem.cities) {
    KS_REQUIRE(allWithin(std::array{x, y, z}, -tour::kMaxCoordinate, tour::kMaxCoordinate));
    KS_REQUIRE(problem.rule != tour::Rule::GreatCircle || (std::abs(y) <= 90 && std::abs(x) <= 360));
  }
  KS_REQUIRE((problem.rule == tour::Rule::Explicit) == (problem.matrix != nullptr));
  KS_REQUIRE(!problem.matrix || problem.matrix->size() == size);
  for (const auto [from, to] : problem.fixedEdges)
    KS_REQUIRE(from != to && allWithin(std::array{from, to}, 0, size - 1));
  if (size == 0) return;
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 0);
  KS_REQUIRE(allWithin(std::array{problem.length(order)}, 0, tour::kMaxWeight * size));
  for (const auto [x, y] : problem.layout()) KS_REQUIRE(std::isfinite(x) && std::isfinite(y));
}

inline void verify(const filter::Signal& signal) {
  KS_REQUIRE(signal.sampleRate >= 1 && signal.sampleRate <= filter::kMaxSampleRate);
  KS_REQUIRE(signal.channelCount() >= 1 && signal.channelCount() <= filter::kMaxChannels);
  KS_REQUIRE(signal.frames() >= 1 && signal.frames() <= filter::kMaxFrames);
  for (const std::vector<float>& channel : signal.channels)
    KS_REQUIRE(std::ssize(channel) == (signal.stream ? 0 : signal.frames()));
  constexpr std::int64_t kFrames = 512;
  filter::SignalReader reader(signal);
  for (const std::int64_t first : {signal.frames() - kFrames / 2, std::int64_t{0}}) {
    for (const std::vector<float>& channel : reader.cut({first, kFrames}).channels)
      KS_REQUIRE(allFinite(channel));
  }
}

inline void verify(const filter::BankSpec& spec) {
  using Kind = filter::BankSpec::Kind;
  KS_REQUIRE(spec.fraction >= 1 && spec.fraction <= filter::kMaxFraction);
  KS_REQUIRE((spec.kind != Kind::Custom || !spec.bands.empty()) &&
             spec.bands.size() <= filter::kMaxCustomBands);
  KS_REQUIRE(std::ranges::is_sorted(spec.bands, {}, &filter::BandSpec::lowHz));
  for (const filter::BandSpec& band : spec.bands) KS_REQUIRE(band.fault().empty());
  KS_REQUIRE((spec.kind == Kind::Taps) == (spec.taps != nullptr));
  if (!spec.taps) return;
  KS_REQUIRE(spec.taps->size() >= 1 && spec.taps->size() <= filter::kMaxBands);
  KS_REQUIRE(spec.taps->sampleRate >= 0 && spec.taps->sampleRate <= filter::kMaxSampleRate);
  for (const filter::Band& band : spec.taps->bands) {
    KS_REQUIRE(band.taps.size() % 2 == 1 && band.taps.size() <= filter::kMaxTaps && allFinite(band.taps));
    KS_REQUIRE(allWithin(std::array{band.lowHz, band.centreHz, band.highHz}, 0, 1e7));
  }
}

inline void verify(const lvq::Schema& schema) {
  KS_REQUIRE(schema.features >= 1 && schema.features <= lvq::kMaxFeatures);
  KS_REQUIRE(schema.classes() >= 1 && schema.classes() <= lvq::kMaxClasses);
  KS_REQUIRE(schema.featureNames.empty() || std::ssize(schema.featureNames) == schema.features);
  KS_REQUIRE(areUtf8(schema.featureNames) && areUtf8(schema.classNames));
  const auto [rows, columns, channels] = schema.image;
  KS_REQUIRE(!schema.isImage() || std::int64_t{rows} * columns * channels == schema.features);
}

inline void verify(const lvq::Dataset& dataset) {
  verify(dataset.schema);
  KS_REQUIRE(dataset.testRows >= 0 && dataset.mainRows() >= 1);
  KS_REQUIRE(dataset.bytes.empty() != dataset.numbers.empty());
  KS_REQUIRE(dataset.bytes.size() + dataset.numbers.size() ==
             dataset.labels.size() * dataset.schema.features);
  KS_REQUIRE(allWithin(dataset.numbers, -lvq::kMaxMagnitude, lvq::kMaxMagnitude));
  KS_REQUIRE(allWithin(dataset.labels, lvq::kNoLabel, dataset.schema.classes() - 1));
  KS_REQUIRE(dataset.lines.empty() || dataset.lines.size() == dataset.labels.size());
  KS_REQUIRE(dataset.rowNames.empty() || dataset.rowNames.size() == dataset.labels.size());
}

inline void verify(const lvq::Model& model) {
  verify(model.schema);
  const std::size_t features = model.schema.features;
  KS_REQUIRE(model.size() >= 1 && model.size() <= lvq::kMaxPrototypes);
  KS_REQUIRE(allWithin(model.labels, 0, model.schema.classes() - 1));
  KS_REQUIRE(model.scaling.offsets.size() == features && allFinite(model.scaling.offsets));
  KS_REQUIRE(model.scaling.factors.size() == features && allFinite(model.scaling.factors));
  KS_REQUIRE(std::ranges::min(model.scaling.factors) > 0);
  KS_REQUIRE(model.prototypes.size() == features * model.size() && allFinite(model.prototypes));
  KS_REQUIRE(model.projection.size() == features * model.rank() && allFinite(model.projection));
  KS_REQUIRE((model.algorithm == lvq::Algorithm::Gmlvq) == (model.rank() > 0));
}

inline void verify(const Input& input) {
  if (const auto problem = input.as<tour::Problem>()) return verify(*problem);
  if (const auto signal = input.as<filter::Signal>()) return verify(*signal);
  KS_REQUIRE(input.as<lvq::Dataset>() != nullptr);
  verify(*input.as<lvq::Dataset>());
}

}  // namespace ks::fuzz
