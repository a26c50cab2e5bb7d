#pragma once

#include "gpu/lvq/dataset.h"
#include "gpu/lvq/recipe.h"

namespace ks::lvq {

/// Takes a file's values to those that the prototypes live among: (value − offset) · factor.
struct Scaling {
  std::vector<double> offsets;  ///< one for each feature
  std::vector<double> factors;  ///< likewise, and above zero

  float apply(int feature, double value) const;
  double undo(int feature, float scaled) const { return scaled / factors[feature] + offsets[feature]; }

  bool operator==(const Scaling&) const = default;
};

/// A classifier. A sample takes the label of the nearest prototype, or of the first among equally near ones.
/// The squared distance is |x − w|², or with a projection Ω, |Ω(x − w)|².
struct Model {
  Schema schema;
  Algorithm algorithm = Algorithm::Glvq;
  Scaling scaling;
  std::vector<int> labels;        ///< of each prototype
  std::vector<float> prototypes;  ///< one after the other, scaled
  std::vector<float> projection;  ///< `rank()` rows of `schema.features`; empty unless GMLVQ

  int size() const { return static_cast<int>(labels.size()); }
  int rank() const {
    return schema.features == 0 ? 0 : static_cast<int>(projection.size()) / schema.features;
  }

  /// In the file's units.
  std::vector<double> prototype(int index) const;

  /// Each feature's share of the distance: the diagonal of ΩᵀΩ, summing to 1. Empty without a projection.
  std::vector<double> relevances() const;

  /// Takes a sample in the file's units to where distances are Euclidean. It is an affine map.
  std::vector<double> embed(std::span<const double> sample) const;

  /// The squared distance from a sample in the file's units to each prototype.
  std::vector<double> distances(std::span<const double> sample) const;

  bool operator==(const Model&) const = default;
};

}  // namespace ks::lvq
