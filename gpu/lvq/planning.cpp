#include "gpu/lvq/planning.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "gpu/runtime/error.h"
#include "gpu/runtime/portable.h"
#include "gpu/runtime/random.h"

namespace ks::lvq {
namespace {

int wholeOr(const Parameter& parameter, const Values& values, int fallback) {
  return static_cast<int>(parameter.in(values).value_or(fallback));
}

std::vector<int> shuffledRows(const Dataset& dataset, int first, int end, Random& random) {
  std::vector<int> rows(end - first);
  std::iota(rows.begin(), rows.end(), first);
  std::erase_if(rows, [&](int row) { return dataset.labels[row] == kNoLabel; });
  random.shuffle(std::span(rows));
  return rows;
}

std::vector<int> classSizes(const Dataset& dataset, std::span<const int> rows) {
  std::vector<int> sizes(dataset.schema.classes());
  for (const int row : rows) ++sizes[dataset.labels[row]];
  return sizes;
}

/// Holds out the same share of every class, but never its last training row.
void split(const Dataset& dataset, std::optional<double> holdout, Layout& layout) {
  constexpr double kUsualHoldout = 0.2;
  Random random(layout.plan.seed, kSplitStream);
  layout.trainRows = shuffledRows(dataset, 0, dataset.mainRows(), random);
  if (!holdout && dataset.testRows > 0) {
    layout.testRows = shuffledRows(dataset, dataset.mainRows(), dataset.rows(), random);
    return;
  }
  if (dataset.testRows > 0) {
    layout.notes.push_back(fmt::format("The test samples ({}) are not used, since a held-out share is given.",
                                       dataset.testName));
  }
  std::vector<int> wanted = classSizes(dataset, layout.trainRows);
  for (int& count : wanted) {
    count = std::min(count - 1, static_cast<int>(std::lround(count * holdout.value_or(kUsualHoldout))));
  }
  std::vector<int> kept;
  for (const int row : layout.trainRows)
    (wanted[dataset.labels[row]]-- > 0 ? layout.testRows : kept).push_back(row);
  layout.trainRows = std::move(kept);
  // The first rows of each list stand for all of it, and the split has left rare classes at its ends.
  random.shuffle(std::span(layout.trainRows));
  random.shuffle(std::span(layout.testRows));
  layout.plan.heldOut = !layout.testRows.empty();
}

void checkFolds(const Dataset& dataset, int folds, Layout& layout) {
  if (folds > std::ssize(layout.trainRows)) {
    throw UsageError(fmt::format("folds must be at most {}, not {}: {} has no more training samples",
                                 layout.trainRows.size(), folds, dataset.name));
  }
  const std::vector<int> sizes = classSizes(dataset, layout.trainRows);
  if (std::ranges::count_if(sizes, [](int size) { return size > 1; }) < 2)
    throw Error(fmt::format("{}: folds need at least two classes of two samples or more", dataset.name));
  const auto smallest =
      std::ranges::min_element(sizes, {}, [folds](int size) { return size > 0 ? size : folds; });
  if (*smallest == 0 || *smallest >= folds) return;
  const std::string& name = dataset.schema.classNames[smallest - sizes.begin()];
  layout.notes.push_back(
      *smallest == 1
          ? fmt::format("The class '{}' has one training sample, which its fold cannot get right.", name)
          : fmt::format("The class '{}' has {} training samples, so only {} of the {} folds test it.", name,
                        *smallest, *smallest, folds));
}

/// Deals the training rows to the folds class after class, so that their sizes differ by one at most, in all
/// and in each class.
void takeFold(const Dataset& dataset, int fold, int folds, Layout& layout) {
  const std::vector<int> sizes = classSizes(dataset, layout.trainRows);
  std::vector<int> places(sizes.size());
  std::exclusive_scan(sizes.begin(), sizes.end(), places.begin(), 0);
  layout.testRows.clear();
  for (const int row : std::exchange(layout.trainRows, {}))
    (places[dataset.labels[row]]++ % folds == fold ? layout.testRows : layout.trainRows).push_back(row);
  layout.plan.heldOut = true;
}

/// Up to here a class has room for many prototypes, and often a winding border that needs them.
constexpr int kFewFeatures = 3;

int usualPrototypes(int features, int rows, int classes) {
  constexpr int kRowsForEach = 25;
  const int most = features <= kFewFeatures ? 20 : 5;
  return classes * std::clamp(rows / classes / kRowsForEach, 1, std::min(most, kMaxPrototypes / classes));
}

/// Deals the prototypes round, larger classes first, and passes over a class that has one for each row.
std::vector<int> sharePrototypes(std::span<const int> sizes, int total) {
  std::vector<int> bySize(sizes.size());
  std::iota(bySize.begin(), bySize.end(), 0);
  std::ranges::stable_sort(bySize, [&](int a, int b) { return sizes[a] > sizes[b]; });
  std::vector<int> labels;
  for (int round = 0; round < sizes[bySize.front()] && std::ssize(labels) < total; ++round) {
    for (const int label : bySize) {
      if (round < sizes[label] && std::ssize(labels) < total) labels.push_back(label);
    }
  }
  std::ranges::sort(labels);
  return labels;
}

void choosePrototypes(const Dataset& dataset, const Values& values, Layout& layout) {
  const std::vector<int> sizes = classSizes(dataset, layout.trainRows);
  const auto classes = static_cast<int>(std::ranges::count_if(sizes, [](int size) { return size > 0; }));
  if (classes < 2) throw Error(fmt::format("{}: training needs at least two classes", dataset.name));
  const auto rows = static_cast<int>(layout.trainRows.size());
  const int wanted = wholeOr(kPrototypes, values, usualPrototypes(dataset.schema.features, rows, classes));
  if (wanted < classes) {
    throw UsageError(
        fmt::format("prototypes must be at least {}, not {}: it is the total over the {} classes of {}",
                    classes, wanted, classes, dataset.name));
  }
  layout.labels = sharePrototypes(sizes, wanted);
  layout.plan.prototypes = static_cast<int>(layout.labels.size());
  if (layout.plan.prototypes < wanted) {
    layout.notes.push_back(fmt::format("Using {} prototypes, not {}: one for each training sample.",
                                       layout.plan.prototypes, wanted));
  }
}

// docs/reference/classifiers.md says how the defaults were chosen.

/// With few features, prototypes that start among the samples are close together, and long steps would only
/// shake them. From the class means they have far to go.
double usualRate(const Recipe& recipe, int features) {
  if (isOnline(recipe.algorithm)) return recipe.algorithm == Algorithm::Lvq1 ? 0.01 : 0.03;
  return features <= kFewFeatures && recipe.start != Start::Means ? 0.01 : 0.06;
}

/// A steep cost learns only from samples near a border, so it needs many samples for each prototype.
double usualSteepness(const Plan& plan) {
  const double steepness =
      std::clamp(2 * std::sqrt(plan.trainRows / static_cast<double>(plan.prototypes)), 10.0, 40.0);
  return std::round(plan.recipe.algorithm == Algorithm::Gmlvq ? steepness / 2 : steepness);
}

void chooseSchedule(int features, const Values& values, Layout& layout) {
  Plan& plan = layout.plan;
  plan.rate = kRate.in(values).value_or(usualRate(plan.recipe, features));
  plan.window = kWindow.in(values).value_or(plan.recipe.algorithm == Algorithm::Lvq21 ? 0.05 : 0.1);
  plan.steepness = kSteepness.in(values).value_or(usualSteepness(plan));
  plan.epsilon = kEpsilon.in(values).value_or(0);

  // An epoch has some fifty steps, and a run at least five hundred, where the rows allow.
  const auto part = static_cast<int>(std::bit_floor(static_cast<unsigned>(std::max(1, plan.trainRows / 48))));
  const bool online = isOnline(plan.recipe.algorithm);
  plan.batch = online ? std::clamp(part / 8, 1, 64) : wholeOr(kBatch, values, std::clamp(part, 32, 1024));
  plan.batch = std::min(plan.batch, plan.trainRows);
  const int enough =
      online ? divideUp(20'000, plan.trainRows) : divideUp(500, divideUp(plan.trainRows, plan.batch));
  plan.epochs = wholeOr(kEpochs, values, plan.subset ? 1 : std::clamp(enough, 10, 100));

  if (plan.recipe.algorithm != Algorithm::Gmlvq) return;
  plan.rank = wholeOr(kRank, values, std::min(features, 32));
  if (plan.rank > features) {
    layout.notes.push_back(
        fmt::format("Using rank {}, not {}: there are no more features.", features, plan.rank));
    plan.rank = features;
  }
}

}  // namespace

Layout layOut(const Dataset& dataset, const Recipe& recipe, const Values& values,
              std::optional<int> mostPairs, std::optional<int> fold) {
  Layout layout;
  Plan& plan = layout.plan;
  plan.recipe = recipe;
  if (recipe.scale == Scale::Auto)
    plan.recipe.scale = dataset.schema.isImage() ? Scale::Common : Scale::Columns;
  plan.seed = static_cast<std::uint64_t>(kSeed.in(values).value_or(0));
  const int folds = wholeOr(kFolds, values, 0);
  const std::optional<double> holdout = kHoldout.in(values);
  split(dataset, !holdout && folds > 0 && dataset.testRows == 0 ? 0.0 : holdout, layout);
  if (folds > 0) checkFolds(dataset, folds, layout);
  if (fold) takeFold(dataset, *fold, folds, layout);
  choosePrototypes(dataset, values, layout);

  const int mostRows = mostPairs ? std::max(1, *mostPairs / plan.prototypes) : dataset.rows();
  plan.trainRows = std::min(mostRows, static_cast<int>(layout.trainRows.size()));
  plan.testRows = std::min(mostRows, static_cast<int>(layout.testRows.size()));
  plan.subset = plan.trainRows < std::ssize(layout.trainRows) || plan.testRows < std::ssize(layout.testRows);
  if (plan.subset) {
    layout.notes.push_back(
        fmt::format("This method is so slow that it runs on a subset: {} of {} training samples, and {} of "
                    "{} test samples.",
                    plan.trainRows, layout.trainRows.size(), plan.testRows, layout.testRows.size()));
  }
  chooseSchedule(dataset.schema.features, values, layout);
  return layout;
}

}  // namespace ks::lvq
