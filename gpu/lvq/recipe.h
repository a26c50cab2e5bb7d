#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "gpu/runtime/parameter.h"

namespace ks::lvq {

inline constexpr int kMaxPrototypes = 4'096;
inline constexpr int kMaxRank = 64;
inline constexpr int kMaxBatch = 4'096;
inline constexpr int kMaxFolds = 1'000;

enum class Algorithm { Glvq, Gmlvq, Lvq1, Olvq1, Lvq21, Lvq3 };
enum class Start { KMeans, Means, Samples };
enum class Scale { Auto, Columns, Common };

// Each list of choices has the order of its enumeration, and the first is the default.
// clang-format off
inline constexpr std::array<Choice, 6> kAlgorithms{{
    {"glvq", "GLVQ", "Descends a smooth count of the mistakes, a batch of samples at a time."},
    {"gmlvq", "GMLVQ", "GLVQ that also learns which features, and which mixtures of them, matter to the distance."},
    {"lvq1", "LVQ1", "Each sample pulls its nearest prototype if that has its class, and pushes it otherwise."},
    {"olvq1", "OLVQ1", "LVQ1 with a rate for each prototype, which falls when it is right and rises when it is wrong."},
    {"lvq2.1", "LVQ2.1", "A sample near the border between a right and a wrong prototype pulls one and pushes the other."},
    {"lvq3", "LVQ3", "LVQ2.1 that also pulls the two nearest gently if both are right, which keeps them among the data."},
}};

inline constexpr std::array<Choice, 3> kStarts{{
    {"kmeans", "k-means", "Each class is clustered on its own, and the prototypes start at the centres."},
    {"means", "Class means", "All of a class's prototypes start at its mean, just far enough apart to part ways."},
    {"samples", "Random samples", "Each prototype starts on a sample of its class."},
}};

inline constexpr std::array<Choice, 3> kScales{{
    {"auto", "Automatic", "One scale for the pixels of images, and a scale for each column of a table."},
    {"columns", "Each column", "Every feature is centred and divided by its standard deviation."},
    {"common", "One for all", "All features keep their relative sizes, as suits values in one unit."},
}};

inline constexpr Parameter kAlgorithm = Parameter::choice("algorithm", "Algorithm", kAlgorithms,
    "The rule that moves the prototypes.");
inline constexpr Parameter kStart = Parameter::choice("start", "Start", kStarts,
    "Where the prototypes are before training.");
inline constexpr Parameter kScale = Parameter::choice("scale", "Scale", kScales,
    "How the features are made comparable: a scale for each column, or one for all as suits pixels.");
inline constexpr Parameter kPrototypes{"prototypes", "Prototypes", "", Parameter::Type::Whole, 2, kMaxPrototypes, std::nullopt,
    "The total over all classes. More of them can follow a more winding border."};
inline constexpr Parameter kEpochs{"epochs", "Epochs", "", Parameter::Type::Whole, 0, 100'000, std::nullopt,
    "Passes over the training samples. With 0 the start is scored as it is."};
inline constexpr Parameter kSeed{"seed", "Seed", "", Parameter::Type::Whole, 0, 4'294'967'295, 1,
    "Decides the held-out share, the folds, the start and the order of the samples."};
inline constexpr Parameter kHoldout{"holdout", "Held out", "", Parameter::Type::Real, 0, 0.9, std::nullopt,
    "The share of each class that is kept back for testing: 0.2 if there is no test file. If set, it takes the test file's place."};
inline constexpr Parameter kFolds{"folds", "Folds", "", Parameter::Type::Whole, 0, kMaxFolds, 0,
    "Also cross-validate, in this many stratified folds of the training samples. Nothing is then held out unless that is set."};
inline constexpr Parameter kRate{"rate", "Learning rate", "", Parameter::Type::Real, 1e-6, 1, std::nullopt,
    "The size of the first steps: a share of the way to the sample, or for GLVQ and GMLVQ of the data's spread."};
inline constexpr Parameter kBatch{"batch", "Batch", "", Parameter::Type::Whole, 1, kMaxBatch, std::nullopt,
    "The samples whose gradients are summed for one update."};
inline constexpr Parameter kSteepness{"steepness", "Steepness", "", Parameter::Type::Real, 0.1, 200, std::nullopt,
    "β in the cost sigmoid(β·μ). The higher it is, the more only samples near a border count."};
inline constexpr Parameter kRank{"rank", "Rank", "", Parameter::Type::Whole, 1, kMaxRank, std::nullopt,
    "The dimensions that samples are projected to before distances are taken."};
inline constexpr Parameter kWindow{"window", "Window", "", Parameter::Type::Real, 0.001, 1, std::nullopt,
    "The relative width of the strip along a border in which samples move prototypes."};
inline constexpr Parameter kEpsilon{"epsilon", "Epsilon", "", Parameter::Type::Real, 0, 1, 0.1,
    "The share of the rate at which two right prototypes are pulled."};
// clang-format on

inline std::span<const Parameter* const> allParameters() {
  static constexpr std::array kAll{&kAlgorithm, &kStart, &kScale,  &kPrototypes, &kEpochs,  &kRate,  &kBatch,
                                   &kSteepness, &kRank,  &kWindow, &kEpsilon,    &kHoldout, &kFolds, &kSeed};
  return kAll;
}

inline std::span<const Choice> algorithms() {
  return kAlgorithms;
}

inline std::span<const Choice> starts() {
  return kStarts;
}

inline std::span<const Choice> scales() {
  return kScales;
}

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
