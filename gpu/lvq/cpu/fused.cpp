#include <limits>
#include <optional>

#include "gpu/lvq/cpu/descent.h"
#include "gpu/lvq/cpu/online.h"
#include "gpu/lvq/cpu/vectors.h"
#include "gpu/lvq/engine.h"

namespace ks::lvq {
namespace {

class CpuFused final : public Engine {
 public:
  CpuFused(Context& context, const Task& task)
      : space_(task.space),
        batch_(task.plan.batch),
        work_(searchWork(task.model)),
        prototypes_(context, "Prototypes", task.model.size(), space_.features()),
        projection_(context, "Projection", task.model.rank(), space_.features()),
        searcher_(context, task, prototypes_, projection_) {
    prototypes_.assign(task.model.prototypes, space_.features());
    projection_.assign(task.model.projection, space_.features());
    searcher_.refresh();
    if (task.plan.epochs == 0) return;
    if (isOnline(task.plan.recipe.algorithm)) {
      online_.emplace(context, task, prototypes_);
    } else {
      descent_.emplace(context, task, prototypes_, projection_, searcher_);
    }
  }

  double rowsPerSearch() const override {
    constexpr double kWorkPerPair = 64;  // screening one product takes as long as this many multiply-adds
    return 1.5e8 * threadCount() / (work_ + kWorkPerPair * prototypes_.count);
  }
  double rowsPerTraining() const override { return rowsPerSearch() / (online_ ? threadCount() + 1 : 1.5); }

  void search(std::span<const Query> queries, std::span<int> winners) override {
    searcher_.forEachTile("Search", queries, [&](const Searcher::Tile& tile, int first) {
      for (const Match& match : tile.matches) winners[first++] = match.other;
    });
  }

  void match(std::span<const Query> queries, std::span<Match> matches) override {
    searcher_.forEachTile("Search and measure", queries, [&](const Searcher::Tile& tile, int first) {
      for (int index = 0; index < tile.embedded.count; ++index) {
        const auto to = [&](int prototype) {
          return prototype < 0 ? std::numeric_limits<double>::infinity()
                               : exactDistance(tile.embedded[index], searcher_.embedded()[prototype],
                                               tile.embedded.stride);
        };
        const Match& match = tile.matches[index];
        matches[first + index] = {match.own, match.other, to(match.own), to(match.other)};
      }
    });
  }

  void train(std::span<const Query> queries, std::int64_t seen) override {
    if (online_) {
      online_->learn(queries, seen);
      searcher_.refresh();
    } else if (descent_) {
      forEachPiece(queries, batch_,
                   [&](std::span<const Query> batch, int first) { descent_->learn(batch, seen + first); });
    }
  }

  void read(Model& model) override {
    prototypes_.pack(model.prototypes, space_.features());
    projection_.pack(model.projection, space_.features());
  }

 private:
  const Space& space_;
  int batch_;
  double work_;
  HostRows prototypes_;
  HostRows projection_;
  Searcher searcher_;
  std::optional<OnlineLearner> online_;
  std::optional<Descent> descent_;
};

}  // namespace

std::unique_ptr<Engine> makeCpuFused(Context& context, const Task& task) {
  return std::make_unique<CpuFused>(context, task);
}

}  // namespace ks::lvq
