#include "gpu/lvq/recipe.h"

#include <array>
#include <vector>

namespace ks::lvq {
namespace {

using Type = Parameter::Type;

// clang-format off
constexpr std::array<Choice, 6> kAlgorithms{{
    {"glvq", "GLVQ", "Descends a smooth count of the mistakes, a batch of samples at a time."},
    {"gmlvq", "GMLVQ", "GLVQ that also learns which features, and which mixtures of them, matter to the distance."},
    {"lvq1", "LVQ1", "Each sample pulls its nearest prototype if that has its class, and pushes it otherwise."},
    {"olvq1", "OLVQ1", "LVQ1 with a rate for each prototype, which falls when it is right and rises when it is wrong."},
    {"lvq2.1", "LVQ2.1", "A sample near the border between a right and a wrong prototype pulls one and pushes the other."},
    {"lvq3", "LVQ3", "LVQ2.1 that also pulls the two nearest gently if both are right, which keeps them among the data."},
}};

constexpr std::array<Choice, 3> kStarts{{
    {"kmeans", "k-means", "Each class is clustered on its own, and the prototypes start at the centres."},
    {"means", "Class means", "All of a class's prototypes start at its mean, just far enough apart to part ways."},
    {"samples", "Random samples", "Each prototype starts on a sample of its class."},
}};

constexpr std::array<Choice, 3> kScales{{
    {"auto", "Automatic", "One scale for the pixels of images, and a scale for each column of a table."},
    {"columns", "Each column", "Every feature is centred and divided by its standard deviation."},
    {"common", "One for all", "All features keep their relative sizes, as suits values in one unit."},
}};
// clang-format on

}  // namespace

// clang-format off
constexpr Parameter kAlgorithm = Parameter::choice("algorithm", "Algorithm", kAlgorithms,
    "The rule that moves the prototypes.");
constexpr Parameter kStart = Parameter::choice("start", "Start", kStarts,
    "Where the prototypes are before training.");
constexpr Parameter kScale = Parameter::choice("scale", "Scale", kScales,
    "How the features are made comparable: a scale for each column, or one for all as suits pixels.");
constexpr Parameter kPrototypes{"prototypes", "Prototypes", "", Type::Whole, 2, kMaxPrototypes, std::nullopt,
    "The total over all classes. More of them can follow a more winding border."};
constexpr Parameter kEpochs{"epochs", "Epochs", "", Type::Whole, 0, 100'000, std::nullopt,
    "Passes over the training samples. With 0 the start is scored as it is."};
constexpr Parameter kSeed{"seed", "Seed", "", Type::Whole, 0, 4'294'967'295, 1,
    "Decides the held-out share, the start and the order of the samples."};
constexpr Parameter kHoldout{"holdout", "Held out", "", Type::Real, 0, 0.9, std::nullopt,
    "The share of each class that is kept back for testing: 0.2 if there is no test file. If set, it takes the test file's place."};
constexpr Parameter kRate{"rate", "Learning rate", "", Type::Real, 1e-6, 1, std::nullopt,
    "The size of the first steps: a share of the way to the sample, or for GLVQ and GMLVQ of the data's spread."};
constexpr Parameter kBatch{"batch", "Batch", "", Type::Whole, 1, kMaxBatch, std::nullopt,
    "The samples whose gradients are summed for one update."};
constexpr Parameter kSteepness{"steepness", "Steepness", "", Type::Real, 0.1, 200, std::nullopt,
    "β in the cost sigmoid(β·μ). The higher it is, the more only samples near a border count."};
constexpr Parameter kRank{"rank", "Rank", "", Type::Whole, 1, kMaxRank, std::nullopt,
    "The dimensions that samples are projected to before distances are taken."};
constexpr Parameter kWindow{"window", "Window", "", Type::Real, 0.001, 1, std::nullopt,
    "The relative width of the strip along a border in which samples move prototypes."};
constexpr Parameter kEpsilon{"epsilon", "Epsilon", "", Type::Real, 0, 1, 0.1,
    "The share of the rate at which two right prototypes are pulled."};
// clang-format on

std::span<const Choice> algorithms() {
  return kAlgorithms;
}

std::span<const Choice> starts() {
  return kStarts;
}

std::span<const Choice> scales() {
  return kScales;
}

std::span<const Parameter* const> allParameters() {
  static constexpr std::array kAll{&kAlgorithm, &kStart, &kScale,  &kPrototypes, &kEpochs,  &kRate, &kBatch,
                                   &kSteepness, &kRank,  &kWindow, &kEpsilon,    &kHoldout, &kSeed};
  return kAll;
}

Parameters parametersOf(Algorithm algorithm) {
  Parameters taken(allParameters().begin(), allParameters().end());
  const auto onlyIf = [&taken](bool applies, const Parameter& parameter) {
    if (!applies) std::erase(taken, &parameter);
  };
  onlyIf(!isOnline(algorithm), kBatch);
  onlyIf(!isOnline(algorithm), kSteepness);
  onlyIf(algorithm == Algorithm::Gmlvq, kRank);
  onlyIf(algorithm == Algorithm::Lvq21 || algorithm == Algorithm::Lvq3, kWindow);
  onlyIf(algorithm == Algorithm::Lvq3, kEpsilon);
  return taken;
}

Recipe recipeIn(const Values& values) {
  return {kAlgorithm.chosenIn<Algorithm>(values), kStart.chosenIn<Start>(values),
          kScale.chosenIn<Scale>(values)};
}

}  // namespace ks::lvq
