#pragma once

#include "gpu/lvq/snapshot.h"
#include "gpu/lvq/tally.h"

namespace ks::ui {

/// A cell of the confusion matrix.
struct ClassPair {
  int truth = 0;
  int answer = 0;

  bool isMistake() const { return truth != answer; }
  bool operator==(const ClassPair&) const = default;
};

/// The verdicts that a snapshot is judged by, counted by true class and answer.
class Confusion {
 public:
  explicit Confusion(std::shared_ptr<const lvq::Snapshot> snapshot);

  const lvq::Snapshot& snapshot() const { return *snapshot_; }
  const lvq::Schema& schema() const { return snapshot_->dataset->schema; }
  int count(ClassPair cell) const { return counts_[cell.truth * schema().classes() + cell.answer]; }
  int total(int truth) const { return tally_[truth].samples; }
  const lvq::Tally& tally() const { return tally_; }

  /// The cells off the diagonal that are not empty, commonest first.
  const std::vector<ClassPair>& mistakes() const { return mistakes_; }

  /// Worst first: the surest mistakes, or the least sure of the right answers.
  std::vector<lvq::Verdict> verdictsOf(ClassPair cell) const;

 private:
  ClassPair cellOf(const lvq::Verdict& verdict) const;

  std::shared_ptr<const lvq::Snapshot> snapshot_;
  std::vector<int> counts_;
  lvq::Tally tally_;
  std::vector<ClassPair> mistakes_;
};

}  // namespace ks::ui
