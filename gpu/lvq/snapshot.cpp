#include "gpu/lvq/snapshot.h"

#include <cmath>

namespace ks::lvq {

double CrossValidation::meanAccuracy() const {
  double sum = 0;
  for (const Score& fold : folds) sum += fold.accuracy;
  return sum / static_cast<double>(folds.size());
}

double CrossValidation::deviation() const {
  const double mean = meanAccuracy();
  double squares = 0;
  for (const Score& fold : folds) squares += (fold.accuracy - mean) * (fold.accuracy - mean);
  return std::sqrt(squares / static_cast<double>(folds.size() - 1));
}

}  // namespace ks::lvq
