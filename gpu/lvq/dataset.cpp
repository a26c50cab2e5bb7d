#include "gpu/lvq/dataset.h"

#include <fmt/format.h>

#include <algorithm>

namespace ks::lvq {

std::string Schema::featureName(int feature) const {
  const bool named = feature < std::ssize(featureNames) && !featureNames[feature].empty();
  return named ? featureNames[feature] : fmt::format("Feature {}", feature + 1);
}

int Dataset::mainClasses() const {
  std::vector<bool> seen(schema.classNames.size());
  for (const int label : std::span(labels).first(mainRows())) {
    if (label != kNoLabel) seen[label] = true;
  }
  return static_cast<int>(std::count(seen.begin(), seen.end(), true));
}

std::vector<double> Dataset::sample(int row) const {
  std::vector<double> values(schema.features);
  for (int feature = 0; feature < schema.features; ++feature) values[feature] = value(row, feature);
  return values;
}

}  // namespace ks::lvq
