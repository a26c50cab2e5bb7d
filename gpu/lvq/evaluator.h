#pragma once

#include "gpu/lvq/engine.h"
#include "gpu/lvq/snapshot.h"

namespace ks::lvq {

/// The rows for one call of an engine that asks for about `wish`.
int rowsForCall(double wish);

Verdict verdictOf(const Query& query, const Match& match);

/// Scores an engine's prototypes on a fixed list of rows, or on the first of them.
class Evaluator {
 public:
  Evaluator(Context& context, const Dataset& dataset, std::span<const int> rows);

  int rows() const { return static_cast<int>(queries_.size()); }

  /// Forgets the answers so far, which were of other prototypes.
  void restart() { answered_ = 0; }

  /// Makes one call of the engine, if fewer than `count` rows are answered. Returns whether it did.
  bool evaluateNext(Engine& engine, int count);

  /// Scores the answers. Until then `verdicts` stay those of the last scoring, so that a cancelled evaluation
  /// loses nothing.
  Score score(double steepness);
  std::span<const Verdict> verdicts() const { return verdicts_.view(0, scored_); }

 private:
  HostBuffer<Query> queries_;
  HostBuffer<Match> matches_;
  HostBuffer<Verdict> verdicts_;
  int answered_ = 0;
  int scored_ = 0;
};

}  // namespace ks::lvq
