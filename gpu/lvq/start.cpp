#include "gpu/lvq/start.h"

#include <limits>
#include <numeric>

#include "gpu/lvq/cpu/vectors.h"
#include "gpu/lvq/directions.h"

namespace ks::lvq {
namespace {

/// Places one class's prototypes.
class ClassStart {
 public:
  /// `rows` are in random order, and no fewer than the centres.
  ClassStart(Context& context, const Space& space, std::span<const int> rows, const Rows& centres,
             Random random)
      : context_(context),
        space_(space),
        rows_(rows),
        centres_(centres),
        random_(random),
        tile_(context, "Tile of samples", kTile, space.features()),
        table_(context, "Tile of distances", kTile, centres.count) {}

  void onSamples() {
    for (int index = 0; index < centres_.count; ++index) space_.load(rows_[index], centres_[index]);
  }

  void onMean() {
    constexpr float kNudge = 0.02F;  // towards a sample each: equal prototypes would never part
    float* mean = centres_[0];
    float count = 0;
    for (const int row : rows_) {
      context_.checkStop();
      space_.load(row, tile_[0]);
      addDifference(mean, 1 / ++count, tile_[0], mean, tile_.stride);
    }
    for (int index = 1; index < centres_.count; ++index) {
      std::copy_n(mean, tile_.stride, centres_[index]);
      space_.load(rows_[index], tile_[0]);
      addDifference(centres_[index], kNudge, tile_[0], mean, tile_.stride);
    }
  }

  /// MacQueen's k-means, in which a centre is the running mean of the samples that it has won. Passes of
  /// growing length each start the means afresh, and settle sooner than Lloyd's passes over all samples do.
  void onClusters() {
    if (centres_.count == 1) return onMean();
    spreadSeeds();
    std::vector<float> counts(centres_.count);
    for (const int rowsPerCentre : {10, 10, 20, 20, 40, 80}) {
      std::ranges::fill(counts, 1.0F);
      const int rows = rowsPerCentre * std::max(centres_.count, 25);
      for (int done = 0; done < rows; done += kTile) learnTile(counts);
    }
  }

 private:
  static constexpr int kTile = 12;

  /// k-means++: each seed is drawn with a chance that grows as its squared distance from the seeds before.
  void spreadSeeds() {
    const int count = std::min(static_cast<int>(rows_.size()), std::max(200, 8 * centres_.count));
    std::vector<double> least(count, std::numeric_limits<double>::infinity());
    int drawn = 0;
    for (int index = 0; index < centres_.count; ++index) {
      context_.checkStop();
      space_.load(rows_[drawn], centres_[index]);
      for (int sample = 0; sample < count; ++sample) {
        space_.load(rows_[sample], tile_[0]);
        least[sample] = std::min<double>(least[sample], distance(tile_[0], centres_[index], tile_.stride));
      }
      double left = random_.uniform() * std::accumulate(least.begin(), least.end(), 0.0);
      for (drawn = 0; drawn + 1 < count && left > least[drawn]; ++drawn) left -= least[drawn];
    }
  }

  void learnTile(std::span<float> counts) {
    context_.checkStop();
    for (int index = 0; index < kTile; ++index) space_.load(rows_[next_++ % rows_.size()], tile_[index]);
    distances(tile_, centres_, table_);
    for (int index = 0; index < kTile; ++index) {
      const auto winner =
          static_cast<int>(std::min_element(table_[index], table_[index] + centres_.count) - table_[index]);
      addDifference(centres_[winner], 1 / ++counts[winner], tile_[index], centres_[winner], tile_.stride);
    }
  }

  Context& context_;
  const Space& space_;
  std::span<const int> rows_;
  Rows centres_;
  Random random_;
  HostRows tile_;
  HostRows table_;
  std::size_t next_ = 0;
};

//! @card "Principal directions" cpu aside
//! Starts GMLVQ's projection along the directions in which the samples vary most, found in six rounds of
//! iteration.
std::vector<float> startProjection(Context& context, const Space& space, const Layout& layout) {
  const int rank = layout.plan.rank;
  std::vector<float> projection(static_cast<std::size_t>(rank) * space.features());
  context.stage({"Principal directions"}, [&] {
    const HostRows samples = centredSamples(context, space, layout.trainRows);
    Directions directions(context, rank, space.features(), samples.count, layout.plan.seed);
    constexpr int kRounds = 6;
    for (int round = 0; round < kRounds; ++round) {
      context.checkStop();
      directions.turnTowards(samples, 1);
    }
    directions.vectors().pack(projection, space.features());
  });
  return projection;
}

}  // namespace

void startModel(Context& context, const Dataset& dataset, const Space& space, const Layout& layout,
                Model& model) {
  std::vector<std::vector<int>> rowsOf(dataset.schema.classes());
  for (const int row : layout.trainRows) rowsOf[dataset.labels[row]].push_back(row);

  const HostRows prototypes(context, "Starting prototypes", layout.plan.prototypes, space.features());
  //! @card "Place prototypes" cpu aside
  //! Puts each class's prototypes on its clusters, its mean or some of its samples. Each class is one task,
  //! so few classes keep few cores busy.
  context.parallelStage({"Place prototypes"}, std::ssize(rowsOf), [&](std::int64_t label, int) {
    const auto own = std::ranges::equal_range(layout.labels, label);
    if (own.empty()) return;
    const Rows centres =
        prototypes.part(static_cast<int>(own.begin() - layout.labels.begin()), static_cast<int>(own.size()));
    ClassStart start(context, space, rowsOf[label], centres, Random(layout.plan.seed, kClassStreams + label));
    switch (layout.plan.recipe.start) {
      case Start::KMeans:
        return start.onClusters();
      case Start::Means:
        return start.onMean();
      case Start::Samples:
        return start.onSamples();
    }
  });

  model.labels = layout.labels;
  model.prototypes.resize(model.labels.size() * space.features());
  prototypes.pack(model.prototypes, space.features());
  if (layout.plan.rank > 0) model.projection = startProjection(context, space, layout);
}

}  // namespace ks::lvq
