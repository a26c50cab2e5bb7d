#pragma once

#include <optional>

#include "gpu/lvq/dataset.h"
#include "gpu/lvq/recipe.h"

namespace ks::lvq {

/// The generator's stream for each use of the seed, so that changing one use leaves the others alone.
enum RandomStream : std::uint32_t {
  kSplitStream,
  kDirectionStream,
  kClassStreams,
  kEpochStreams = kClassStreams + kMaxClasses
};

/// A plan, and the rows and prototypes that it speaks of.
struct Layout {
  Plan plan;
  std::vector<int> trainRows;  ///< in random order; a subset is the first Plan::trainRows
  std::vector<int> testRows;   ///< likewise
  std::vector<int> labels;     ///< of the prototypes, in the order of the classes
  std::vector<std::string> notes;
};

/// Splits the rows, shares the prototypes among the classes, and fills in the defaults. With `mostPairs`, an
/// epoch is cut to about that many distances. With `fold`, that part of the training rows, counted from 0,
/// takes the place of the test rows. Throws Error for data that cannot be learned from, and UsageError.
Layout layOut(const Dataset& dataset, const Recipe& recipe, const Values& values,
              std::optional<int> mostPairs = {}, std::optional<int> fold = {});

}  // namespace ks::lvq
