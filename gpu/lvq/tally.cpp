#include "gpu/lvq/tally.h"

#include <algorithm>

namespace ks::lvq {

Tally::Tally(const Dataset& dataset, const Model& model, std::span<const Verdict> verdicts)
    : classes_(dataset.schema.classes()) {
  for (const Verdict& verdict : verdicts) {
    const int truth = dataset.labels[verdict.row];
    if (truth == kNoLabel) continue;
    const int answer = model.labels[verdict.winner];
    ++samples_;
    ++classes_[truth].samples;
    ++classes_[answer].answers;
    classes_[truth].right += answer == truth ? 1 : 0;
  }
}

double Tally::accuracy() const {
  double right = 0;
  for (const Counts& counts : classes_) right += counts.right;
  return right / std::max(1, samples_);
}

double Tally::balancedAccuracy() const {
  double recalls = 0;
  int present = 0;
  for (const Counts& counts : classes_) {
    recalls += counts.recall().value_or(0);
    present += counts.samples > 0 ? 1 : 0;
  }
  return recalls / std::max(1, present);
}

int Tally::commonest() const {
  return static_cast<int>(std::ranges::max_element(classes_, {}, &Counts::samples) - classes_.begin());
}

double Tally::commonestShare() const {
  return 1.0 * classes_[commonest()].samples / std::max(1, samples_);
}

std::optional<int> Tally::mostlyMissed() const {
  const auto recall = [](const Counts& counts) { return counts.recall().value_or(1); };
  const auto worst = std::ranges::min_element(classes_, {}, recall);
  return recall(*worst) < 0.5 ? std::optional(static_cast<int>(worst - classes_.begin())) : std::nullopt;
}

}  // namespace ks::lvq
