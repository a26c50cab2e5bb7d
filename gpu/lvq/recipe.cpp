#include "gpu/lvq/recipe.h"

#include <vector>

namespace ks::lvq {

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
