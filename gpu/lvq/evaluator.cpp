#include "gpu/lvq/evaluator.h"

namespace ks::lvq {

int rowsForCall(double wish) {
  return static_cast<int>(std::clamp<double>(wish, 1, kMostQueries));
}

Verdict verdictOf(const Query& query, const Match& match) {
  return {query.row, match.winner(), static_cast<float>(std::min(match.ownDistance, match.otherDistance)),
          static_cast<float>(0 - relativeDistance(match.ownDistance, match.otherDistance))};
}

Evaluator::Evaluator(Context& context, const Dataset& dataset, std::span<const int> rows)
    : queries_(context, "Rows to score", rows.size()),
      matches_(context, "Matches", rows.size()),
      verdicts_(context, "Verdicts", rows.size()) {
  std::ranges::transform(rows, queries_.data(), [&](int row) { return Query{row, dataset.labels[row]}; });
}

bool Evaluator::evaluateNext(Engine& engine, int count) {
  const int piece = std::min(std::min(count, rows()) - answered_, rowsForCall(engine.rowsPerSearch()));
  if (piece <= 0) return false;
  engine.match(queries_.view(answered_, piece), matches_.view(answered_, piece));
  answered_ += piece;
  return true;
}

Score Evaluator::score(double steepness) {
  scored_ = answered_;
  int right = 0;
  double costs = 0;
  for (int index = 0; index < scored_; ++index) {
    const Match& match = matches_[index];
    verdicts_[index] = verdictOf(queries_[index], match);
    right += match.isRight() ? 1 : 0;
    costs += cost(static_cast<float>(match.ownDistance), static_cast<float>(match.otherDistance),
                  static_cast<float>(steepness));
  }
  const double count = std::max(1, scored_);
  return {scored_, rows(), right / count, costs / count};
}

}  // namespace ks::lvq
