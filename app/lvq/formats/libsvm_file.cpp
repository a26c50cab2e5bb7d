#include "app/lvq/formats/libsvm_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/io/text.h"
#include "gpu/runtime/plural.h"

namespace ks::app {
namespace {

struct SparsePair {
  int index = 0;
  std::string_view value;
};

std::optional<SparsePair> sparsePairOf(std::string_view word) {
  const std::size_t colon = word.find(':');
  const std::optional<int> index =
      colon == std::string_view::npos ? std::nullopt : parseCount(word.substr(0, colon));
  if (!index) return std::nullopt;
  return SparsePair{*index, word.substr(colon + 1)};
}

/// A line without its comment and its query's number.
struct SparseRow {
  explicit SparseRow(std::string_view line) : pairs(trim(line.substr(0, line.find('#')))) {
    std::string_view rest = pairs;
    if (const std::string_view word = takeWord(rest); word.find(':') == std::string_view::npos) {
      label = word;
      pairs = trim(rest);
    }
    if (pairs.starts_with("qid:")) takeWord(pairs);
  }

  std::string_view label;
  std::string_view pairs;
};

template <class Visit>
void forEachSparseRow(const Reading& reading, std::string_view text, double from, const Visit& visit) {
  const auto size = static_cast<double>(text.size());
  for (std::int64_t line = 1; !text.empty(); ++line) {
    if (line % 256 == 0) reading.progress(from + (1 - static_cast<double>(text.size()) / size) / 2);
    if (const SparseRow row(takeLine(text)); !row.label.empty() || !row.pairs.empty()) visit(row, line);
  }
}

/// A feature's name carries its index, so that a model knows where the count began.
std::string indexName(std::int64_t index) {
  return fmt::format("Index {}", index);
}

struct SparseExtent {
  std::int64_t rows = 0;
  int lowest = 1;
  std::int64_t highest = -1;
};

SparseExtent sparseExtentOf(const Reading& reading, std::string_view text) {
  constexpr std::size_t kHeaderBytes = 400;  // in which scikit-learn says so
  SparseExtent extent;
  if (text.substr(0, kHeaderBytes).find("# Column indices are zero-based") != std::string_view::npos)
    extent.lowest = 0;
  forEachSparseRow(reading, text, 0, [&](SparseRow row, std::int64_t line) {
    int before = -1;
    for (std::string_view word; !(word = takeWord(row.pairs)).empty();) {
      const std::optional<SparsePair> pair = sparsePairOf(word);
      if (!pair) reading.fail(line, quote(word) + " is not a pair of index:value");
      if (pair->index <= before)
        reading.fail(line, fmt::format("index {} follows {}, but indices must rise", pair->index, before));
      before = pair->index;
      extent.lowest = std::min(extent.lowest, before);
    }
    extent.highest = std::max<std::int64_t>(extent.highest, before);
    checkSize(reading, ++extent.rows, 0, 1);
  });
  return extent;
}

std::string sparseLabel(const Reading& reading, std::string_view label, std::int64_t line) {
  if (isMissing(label)) return {};
  if (label.find(',') != std::string_view::npos)
    reading.fail(line, quote(label) + " is several labels, and a sample can have only one class");
  if (const std::optional<double> number = parseNumber(label); number && *number != std::floor(*number))
    reading.fail(line, fmt::format("the label {} is a measurement, not a class", quote(label)));
  return className(label);
}

}  // namespace

bool isLibsvm(std::string_view text) {
  while (!text.empty()) {
    SparseRow row(takeLine(text));
    if (row.pairs.empty() && !row.label.empty() && !parseNumber(row.label)) return false;
    // Times of day, and degrees with minutes, are written like pairs too. Such a row settles nothing.
    bool likeMinutes = !row.pairs.starts_with("1:") || row.pairs.find(" 2:") == std::string_view::npos;
    int before = -1;
    for (std::string_view word; !(word = takeWord(row.pairs)).empty();) {
      const std::optional<SparsePair> pair = sparsePairOf(word);
      if (!pair || pair->index <= before || !(parseNumber(pair->value) || isMissing(pair->value)))
        return false;
      const std::string_view whole = pair->value.substr(0, pair->value.find('.'));
      likeMinutes &= whole.size() == 2 && parseCount(whole).value_or(60) < 60;
      before = pair->index;
    }
    if (!likeMinutes) return true;
  }
  return false;
}

lvq::Dataset readLibsvm(Reading& reading, std::string_view text, const PartOptions& options) {
  const SparseExtent extent = sparseExtentOf(reading, text);
  int base = extent.lowest;
  std::int64_t features = std::max<std::int64_t>(0, extent.highest + 1 - base);
  if (const lvq::Schema* target = options.target) {
    const std::string first = target->featureName(0);
    const bool sparse = first == indexName(0) || first == indexName(1);
    if (sparse) base = first == indexName(0) ? 0 : 1;
    if (sparse && (extent.lowest < base || extent.highest - base >= target->features)) {
      reading.warn(fmt::format("indices outside {} to {} were left out, since {} has no such features.", base,
                               base + target->features - 1, options.targetName()));
    }
    if (sparse || features < target->features) features = target->features;
  }
  PartBuilder builder(reading, options, features);
  builder.expect(extent.rows, 1);

  std::vector<double> values(features);
  forEachSparseRow(reading, text, 0.5, [&](SparseRow row, std::int64_t line) {
    const std::string label = sparseLabel(reading, row.label, line);
    std::string lack = label.empty() && options.needsLabels() ? "the label is missing" : "";
    std::ranges::fill(values, 0);
    while (const std::optional<SparsePair> pair = sparsePairOf(takeWord(row.pairs))) {
      const std::optional<double> value = parseNumber(pair->value);
      if (value && std::abs(*value) <= lvq::kMaxMagnitude) {
        if (pair->index >= base && pair->index - base < features) values[pair->index - base] = *value;
      } else if (isMissing(pair->value)) {
        lack = fmt::format("the value at index {} is missing", pair->index);
      } else {
        reading.fail(line, fmt::format("{} at index {} is not a number within ±{}", quote(pair->value),
                                       pair->index, lvq::kMaxMagnitude));
      }
    }
    lack.empty() ? builder.add(values, builder.labelOf(label), line)
                 : builder.skip(fmt::format("line {}", line), lack);
  });
  reading.understood.push_back(
      fmt::format("LIBSVM, {} {} from index {}", features, nounFor(features, "feature"), base));
  lvq::Dataset part = builder.finish();
  for (std::int64_t feature = 0; feature < features; ++feature)
    part.schema.featureNames.push_back(indexName(base + feature));
  return part;
}

}  // namespace ks::app
