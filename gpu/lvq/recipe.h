#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "gpu/runtime/parameter.h"

namespace ks::lvq {

inline constexpr int kMaxPrototypes = 4'096;
inline constexpr int kMaxRank = 64;
inline constexpr int kMaxBatch = 4'096;

enum class Algorithm { Glvq, Gmlvq, Lvq1, Olvq1, Lvq21, Lvq3 };
enum class Start { KMeans, Means, Samples };
enum class Scale { Auto, Columns, Common };

/// Each in the order of its enumeration. The first is the default.
std::span<const Choice> algorithms();
std::span<const Choice> starts();
std::span<const Choice> scales();

inline const Choice& describe(Algorithm algorithm) {
  return algorithms()[static_cast<int>(algorithm)];
}

/// Whether each sample moves the prototypes before the next is looked at.
constexpr bool isOnline(Algorithm algorithm) {
  return algorithm != Algorithm::Glvq && algorithm != Algorithm::Gmlvq;
}

/// The values of the choices, as the engines take them.
struct Recipe {
  Algorithm algorithm = Algorithm::Glvq;
  Start start = Start::KMeans;
  Scale scale = Scale::Auto;

  bool operator==(const Recipe&) const = default;
};

Recipe recipeIn(const Values& values);

extern const Parameter kAlgorithm;
extern const Parameter kStart;
extern const Parameter kScale;
extern const Parameter kPrototypes;
extern const Parameter kEpochs;
extern const Parameter kSeed;
extern const Parameter kHoldout;
extern const Parameter kRate;
extern const Parameter kBatch;
extern const Parameter kSteepness;
extern const Parameter kRank;
extern const Parameter kWindow;
extern const Parameter kEpsilon;

std::span<const Parameter* const> allParameters();
Parameters parametersOf(Algorithm algorithm);

/// What a run really uses: the user's values, and the defaults for this input.
struct Plan {
  Recipe recipe;  ///< its scale is not Auto
  int prototypes = 0;
  int epochs = 0;
  std::uint64_t seed = 0;
  double rate = 0;
  int batch = 0;  ///< the samples of one update; online, the fewest that a step takes
  double steepness = 0;
  int rank = 0;  ///< 0 unless GMLVQ
  double window = 0;
  double epsilon = 0;

  int trainRows = 0;  ///< the samples of one epoch
  int testRows = 0;
  bool heldOut = false;  ///< the test rows are a stratified share of the main file
  bool subset = false;   ///< the method is so slow that those are only some of the rows
};

}  // namespace ks::lvq
