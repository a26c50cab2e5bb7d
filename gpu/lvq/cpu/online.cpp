#include "gpu/lvq/cpu/online.h"

#include <utility>

#include "gpu/lvq/cpu/stage.h"
#include "gpu/lvq/cpu/vectors.h"

namespace ks::lvq {
namespace {

constexpr int kBlock = 12;
constexpr int kPartMultiple = 4;  // the width of a tile of distances

}  // namespace

OnlineLearner::OnlineLearner(Context& context, const Task& task, const Rows& prototypes)
    : context_(context),
      space_(task.space),
      batch_(task.plan.batch),
      rule_(task.plan),
      labels_(task.model.labels),
      prototypes_(prototypes),
      parts_(std::clamp(static_cast<int>(3 * kBlock * searchWork(task.model) / kLeastSharedOperations), 1,
                        threadCount())),
      samples_(context, "Block of samples", kBlock, space_.features()),
      table_(context, "Block's distances", kBlock, prototypes.count),
      rates_(context, "Rates", prototypes.count) {
  std::ranges::fill(rates_.view(), rule_.startRate);
}

void OnlineLearner::learn(std::span<const Query> queries, std::int64_t seen) {
  const double start = context_.nowMs();
  // Blocks start anew with each batch, so that they do not depend on where a call ends.
  forEachPiece(queries, batch_, [&](std::span<const Query> batch, int batchFirst) {
    forEachPiece(batch, kBlock, [&](std::span<const Query> block, int first) {
      context_.checkStop();
      measureBlock(block);
      walkBlock(block, seen + batchFirst + first);
    });
  });
  const auto count = static_cast<double>(queries.size());
  const Work work{"Learn online", count * space_.rowBytes(),
                  3 * count * prototypes_.count * space_.features()};
  context_.record({work, Activity::CpuStage, {parts_, parts_}, start, context_.nowMs() - start});
}

void OnlineLearner::measureBlock(std::span<const Query> block) {
  const Rows samples = samples_.part(0, static_cast<int>(block.size()));
  for (const Query& query : block) space_.prefetch(query.row);
  for (int index = 0; index < samples.count; ++index) space_.load(block[index].row, samples[index]);
  const int width = roundUp(divideUp(prototypes_.count, parts_), kPartMultiple);
  parallelFor(divideUp(prototypes_.count, width), [&](std::int64_t part, int) {
    const int first = static_cast<int>(part) * width;
    distances(samples, prototypes_.part(first, std::min(width, prototypes_.count - first)),
              {table_.data + first, samples.count, table_.stride});
  });
}

//! @card "Learn online" cpu
//! Each sample must see the prototypes as the one before left them. So 12 samples are measured against all
//! prototypes at once, in vector registers, and then taken in order. After a move, only that prototype's
//! distances are measured again. The walk is on one thread, and more cores help only with the measuring of a
//! large model.
void OnlineLearner::walkBlock(std::span<const Query> block, std::int64_t seen) {
  const auto count = static_cast<int>(block.size());
  for (int sample = 0; sample < count; ++sample) {
    const float* row = table_[sample];
    int first = row[1] < row[0] ? 1 : 0;
    int second = 1 - first;
    for (int index = 2; index < prototypes_.count; ++index) {
      if (row[index] < row[second]) second = row[index] < row[first] ? std::exchange(first, index) : index;
    }
    const auto neighbour = [&](int index) {
      return Neighbour<float>{row[index], labels_[index] == block[sample].label};
    };
    const auto move = [&](int index, float share) {
      if (share == 0) return;
      addDifference(prototypes_[index], share, samples_[sample], prototypes_[index], samples_.stride);
      for (int later = sample + 1; later < count; ++later) {
        table_[later][index] = distance(samples_[later], prototypes_[index], samples_.stride);
      }
    };
    const Moves<float> moves =
        rule_.moves(neighbour(first), neighbour(second), rule_.rateAt(seen + sample), rates_[first]);
    move(first, moves.first);
    move(second, moves.second);
  }
}

}  // namespace ks::lvq
