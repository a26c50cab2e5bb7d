#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gpu/lvq/snapshot.h"

namespace ks::lvq {

/// Verdicts, counted for each class. Rows without a label are left out.
class Tally {
 public:
  struct Counts {
    int samples = 0;  ///< of the class
    int answers = 0;  ///< that name the class
    int right = 0;

    std::optional<double> recall() const { return shareOf(samples); }
    std::optional<double> precision() const { return shareOf(answers); }

   private:
    std::optional<double> shareOf(int whole) const {
      return whole > 0 ? std::optional(1.0 * right / whole) : std::nullopt;
    }
  };

  Tally(const Dataset& dataset, const Model& model, std::span<const Verdict> verdicts);

  const Counts& operator[](int label) const { return classes_[label]; }
  int samples() const { return samples_; }
  double accuracy() const;
  double balancedAccuracy() const;  ///< the mean recall of the classes that have samples

  /// To answer with the commonest class every time would have its share for an accuracy.
  int commonest() const;
  double commonestShare() const;

  /// The class with the lowest recall, if most of its samples are missed.
  std::optional<int> mostlyMissed() const;

 private:
  std::vector<Counts> classes_;
  int samples_ = 0;
};

}  // namespace ks::lvq
