#include "gpu/lvq/rules.h"

#include <numbers>

namespace ks::lvq {

Steps stepsAt(const Plan& plan, std::int64_t seen, double spread, int features) {
  const std::int64_t batchesPerEpoch = divideUp(plan.trainRows, plan.batch);
  const std::int64_t batchesDone =
      seen / plan.trainRows * batchesPerEpoch + seen % plan.trainRows / plan.batch;
  const auto done = static_cast<double>(batchesDone);
  const double progress = done / static_cast<double>(batchesPerEpoch * plan.epochs);
  const double size = plan.rate * (1 + std::cos(std::numbers::pi * progress)) / 2 /
                      (1 - std::pow(AdamStep::kFirstDecay, done + 1));
  const double secondScale = 1 / (1 - std::pow(AdamStep::kSecondDecay, done + 1));
  // The projection's rows are kept at a length of 1 on average, which makes their entries about 1/√features.
  return {{size * spread, secondScale}, {size / std::sqrt(features), secondScale}};
}

}  // namespace ks::lvq
