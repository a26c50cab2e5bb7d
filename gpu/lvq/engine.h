#pragma once

#include <memory>

#include "gpu/lvq/rules.h"
#include "gpu/lvq/space.h"

namespace ks::lvq {

/// One row of the Space, and the class that it should be given.
struct Query {
  int row = 0;
  int label = kNoLabel;
};

/// A query's nearest prototype of its own class, and of any other. Where there is none, the index is −1 and
/// the distance infinite.
struct Match {
  int own = -1;
  int other = -1;
  double ownDistance = HUGE_VAL;  ///< squared
  double otherDistance = HUGE_VAL;

  /// Takes the prototype if it is the nearest of its kind so far.
  KS_PORTABLE void offer(int prototype, bool ownClass, double distance) {
    if (ownClass && (own < 0 || distance < ownDistance)) {
      own = prototype;
      ownDistance = distance;
    } else if (!ownClass && (other < 0 || distance < otherDistance)) {
      other = prototype;
      otherDistance = distance;
    }
  }

  KS_PORTABLE bool isRight() const {
    if (own < 0 || other < 0) return own >= 0;
    return ownDistance < otherDistance || (ownDistance == otherDistance && own < other);
  }
  KS_PORTABLE int winner() const { return isRight() ? own : other; }
};

/// What an engine is built for. It copies the model and the plan, and the space must outlive it.
struct Task {
  const Space& space;
  const Model& model;
  Plan plan;  ///< the default, for an engine that only searches
};

/// The most queries in one call.
inline constexpr int kMostQueries = 65'536;

/// Holds the prototypes on one device. Every engine finds the same nearest prototypes: those of squared
/// distances summed in double precision, and the first among equals.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// About how many queries make a call of some milliseconds. It is not measured, so that runs repeat.
  virtual double rowsPerSearch() const = 0;
  virtual double rowsPerTraining() const { return rowsPerSearch(); }

  /// The search alone, for queries without labels.
  virtual void search(std::span<const Query> queries, std::span<int> winners) = 0;

  virtual void match(std::span<const Query> queries, std::span<Match> matches) = 0;

  /// Learns from whole batches, of which an epoch's last may be short. `seen` samples came before them. How
  /// the batches are shared among calls changes no result.
  virtual void train(std::span<const Query> queries, std::int64_t seen) = 0;

  /// Overwrites the prototypes and the projection of a model of the same shape.
  virtual void read(Model& model) = 0;
};

using EngineFactory = std::unique_ptr<Engine>(Context&, const Task&);

/// Calls `body(piece, first)` for each run of `size` queries; the last may be shorter.
template <class Body>
void forEachPiece(std::span<const Query> queries, int size, const Body& body) {
  const auto count = static_cast<int>(queries.size());
  for (int first = 0; first < count; first += size)
    body(queries.subspan(first, std::min(size, count - first)), first);
}

/// The multiply-adds that it takes to find one sample's nearest prototype.
inline double searchWork(const Model& model) {
  const double features = model.schema.features;
  return model.rank() > 0 ? model.rank() * (features + model.size()) : features * model.size();
}

}  // namespace ks::lvq
