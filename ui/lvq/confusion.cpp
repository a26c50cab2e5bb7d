#include "ui/lvq/confusion.h"

#include <algorithm>
#include <tuple>

namespace ks::ui {

Confusion::Confusion(std::shared_ptr<const lvq::Snapshot> snapshot)
    : snapshot_(std::move(snapshot)),
      counts_(static_cast<std::size_t>(schema().classes()) * schema().classes()),
      tally_(*snapshot_->dataset, snapshot_->model, snapshot_->judged()) {
  for (const lvq::Verdict& verdict : snapshot_->judged()) {
    const ClassPair cell = cellOf(verdict);
    if (cell.truth == lvq::kNoLabel) continue;
    if (++counts_[cell.truth * schema().classes() + cell.answer] == 1 && cell.isMistake())
      mistakes_.push_back(cell);
  }
  std::ranges::sort(mistakes_, {},
                    [this](ClassPair cell) { return std::tuple(-count(cell), cell.truth, cell.answer); });
}

ClassPair Confusion::cellOf(const lvq::Verdict& verdict) const {
  return {snapshot_->dataset->labels[verdict.row], snapshot_->model.labels[verdict.winner]};
}

std::vector<lvq::Verdict> Confusion::verdictsOf(ClassPair cell) const {
  std::vector<lvq::Verdict> verdicts;
  std::ranges::copy_if(snapshot_->judged(), std::back_inserter(verdicts),
                       [&](const lvq::Verdict& verdict) { return cellOf(verdict) == cell; });
  std::ranges::stable_sort(verdicts, {}, &lvq::Verdict::margin);
  return verdicts;
}

}  // namespace ks::ui
