// Each sample must see the prototypes as the sample before it left them, so there seems to be nothing to
// share out. But a move changes distances in a way that distances alone decide (distanceAfterMove, in
// rules.h). So the whole card measures a round of up to 64 samples against the prototypes and each other; one
// warp then takes the samples in order, updating only that small table; and the whole card replays the moves
// on the vectors.

#include <cooperative_groups.h>

#include <bit>

#include "gpu/lvq/cuda/online.cuh"

namespace ks::lvq {
namespace {

constexpr int kMostRound = 2 * kWarpSize;
constexpr int kTile = 4;  // a warp measures this many vectors against as many

struct Slice {
  Vectors samples;
  Vectors prototypes;
  const int* labels;
  const Query* queries;
  int count;
  int batch;
  int round;
  std::int64_t seen;
  OnlineRule<float> rule;
  float* table;  ///< a row for each prototype and then for each sample of the round; a column for each sample
  float* rates;
};

/// Odd, so that a column of the table lies in all banks.
KS_PORTABLE int pitchOf(int round) {
  return round | 1;
}

struct Move {
  int prototype;
  int row;
  float share;
};

/// What a block keeps in shared memory, besides the table and the prototypes' rates and labels.
struct Round {
  Query queries[kMostRound];
  float rates[kMostRound];
  Move moves[2 * kMostRound];  ///< of the prototypes that this block looks after
  int moveCount;
};

/// The grid's warps share the tiles of the table. A tile that reaches over the edge repeats the last vector.
__device__ void measureRound(const Slice& slice, const Query* queries, int count) {
  const int rows = slice.prototypes.count + count;
  const auto vector = [&](int row) {
    const int sample = min(row, rows - 1) - slice.prototypes.count;
    return reinterpret_cast<const float4*>(sample < 0 ? slice.prototypes[row]
                                                      : slice.samples[queries[sample].row]);
  };
  const int tilesAcross = divideUp(count, kTile);
  const auto blocks = static_cast<int>(gridDim.x);
  for (int tile = warpIndex() * blocks + static_cast<int>(blockIdx.x);
       tile < divideUp(rows, kTile) * tilesAcross; tile += kWarps * blocks) {
    const int top = tile / tilesAcross * kTile;
    const int left = tile % tilesAcross * kTile;
    float sums[kTile][kTile] = {};
#pragma unroll 2
    for (int k = laneIndex(); k < slice.samples.stride / 4; k += kWarpSize) {
      float4 across[kTile];
#pragma unroll
      for (int j = 0; j < kTile; ++j) across[j] = vector(slice.prototypes.count + left + j)[k];
#pragma unroll
      for (int i = 0; i < kTile; ++i) {
        const float4 down = vector(top + i)[k];
#pragma unroll
        for (int j = 0; j < kTile; ++j) sums[i][j] += squaredDifference<float>(down, across[j]);
      }
    }
    float mine = 0;  // lane n keeps the tile's nth sum
#pragma unroll
    for (int n = 0; n < kTile * kTile; ++n) {
      const float sum = cuda::warpSum(sums[n / kTile][n % kTile]);
      if (laneIndex() == n) mine = sum;
    }
    const int row = top + laneIndex() / kTile;
    const int column = left + laneIndex() % kTile;
    if (row < min(rows, top + kTile) && column < count)
      slice.table[row * pitchOf(slice.round) + column] = mine;
  }
}

__device__ unsigned warpMin(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(cuda::kWholeWarp, value);
#else
  return cuda::warpReduce(value, [](unsigned a, unsigned b) { return min(a, b); });
#endif
}

struct Nearest {
  int index;
  float distance;
};

/// The warp finds the least of a column. Floats that are not negative are ordered as their bits are.
__device__ Nearest nearestIn(const float* column, int pitch, int count, int except) {
  constexpr unsigned kNone = ~0U;
  unsigned least = kNone;
  unsigned index = kNone;
#pragma unroll 2
  for (int prototype = laneIndex(); prototype < count; prototype += kWarpSize) {
    const int cell = prototype * pitch;
    const unsigned bits = __float_as_uint(fabsf(column[cell]));
    if (bits < least && prototype != except) {
      least = bits;
      index = prototype;
    }
  }
  const unsigned leastOfAll = warpMin(least);
  return {static_cast<int>(warpMin(least == leastOfAll ? index : kNone)), __uint_as_float(leastOfAll)};
}

/// One warp applies the rule to each sample in turn, and lists the moves that fall to its block.
__device__ void walkRound(const Slice& slice, Round& round, int count, float* table, float* rates,
                          const short* labels) {
  const int prototypes = slice.prototypes.count;
  const int pitch = pitchOf(slice.round);
  int moveCount = 0;
  for (int sample = 0; sample < count; ++sample) {
    const Query query = round.queries[sample];
    const Nearest first = nearestIn(table + sample, pitch, prototypes, -1);
    const Nearest second =
        slice.rule.needsSecond() ? nearestIn(table + sample, pitch, prototypes, first.index) : first;
    float rate = rates[first.index];
    const Moves<float> moves =
        slice.rule.moves({first.distance, labels[first.index] == query.label},
                         {second.distance, labels[second.index] == query.label}, round.rates[sample], rate);
    const auto move = [&](Nearest prototype, float share) {
      if (share == 0) return;
#pragma unroll
      for (int half = 0; half < kMostRound; half += kWarpSize) {
        const int later = half + laneIndex();
        if (later <= sample || later >= count) continue;
        float& distance = table[prototype.index * pitch + later];
        distance = distanceAfterMove(distance, prototype.distance,
                                     table[(prototypes + sample) * pitch + later], share);
      }
      if ((prototype.index & (gridDim.x - 1)) != blockIdx.x) return;
      if (laneIndex() == 0) round.moves[moveCount] = {prototype.index, query.row, share};
      ++moveCount;
    };
    move(first, moves.first);
    move(second, moves.second);
    __syncwarp();
    if (laneIndex() == 0) rates[first.index] = rate;
    __syncwarp();
  }
  if (laneIndex() == 0) round.moveCount = moveCount;
}

/// A thread keeps to its own features, so moves of one prototype need no barrier between them.
__device__ void replayRound(const Slice& slice, const Round& round) {
  for (int k = 4 * static_cast<int>(threadIdx.x); k < slice.samples.stride; k += 4 * kThreads) {
    for (int index = 0; index < round.moveCount; ++index) {
      const Move move = round.moves[index];
      const float4 x = slice.samples.four(move.row, k);
      float4& w = slice.prototypes.four(move.prototype, k);
      const float4 old = w;
      w = {old.x + move.share * (x.x - old.x), old.y + move.share * (x.y - old.y),
           old.z + move.share * (x.z - old.z), old.w + move.share * (x.w - old.w)};
    }
  }
}

//! @card "Learn online" cuda
//! Each sample must see the prototypes as the one before left them, which seems to leave nothing to share
//! out. So the whole grid measures a round of up to 64 samples, one warp takes them in order using only that
//! table, and the grid replays the moves. It is all one launch, whose blocks wait for each other twice in a
//! round. That one warp and those waits limit it, however large the card is.
/// The grid is a power of two. Every block makes the same walk for itself, which is quicker than waiting for
/// one.
__global__ void __launch_bounds__(kThreads, 1) learnOnline(cuda::Stamps stamps, Slice slice) {
  const cuda::Timed timed(stamps);
  extern __shared__ float4 memory[];
  __shared__ cuda::Unset<Round> room;
  Round& round = room.value();
  const int prototypes = slice.prototypes.count;
  const int fours = divideUp((prototypes + slice.round) * pitchOf(slice.round), 4);
  auto* table = reinterpret_cast<float*>(memory);
  auto* rates = reinterpret_cast<float*>(memory + fours);
  auto* labels = reinterpret_cast<short*>(rates + prototypes);
  const auto thread = static_cast<int>(threadIdx.x);
  for (int index = thread; index < prototypes; index += kThreads) {
    rates[index] = slice.rates[index];
    labels[index] = static_cast<short>(slice.labels[index]);
  }

  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  for (int first = 0, count = 0; first < slice.count; first += count) {
    // Rounds start anew with each batch, so that they do not depend on where a slice ends.
    count = min(min(slice.round, slice.batch - first % slice.batch), slice.count - first);
    if (thread < count) {
      round.queries[thread] = slice.queries[first + thread];
      round.rates[thread] = slice.rule.rateAt(slice.seen + first + thread);
    }
    __syncthreads();
    measureRound(slice, round.queries, count);
    grid.sync();
#pragma unroll 8
    for (int index = thread; index < fours; index += kThreads)
      memory[index] = __ldcg(reinterpret_cast<const float4*>(slice.table) + index);
    __syncthreads();
    if (warpIndex() == 0) walkRound(slice, round, count, table, rates, labels);
    __syncthreads();
    replayRound(slice, round);
    grid.sync();
  }
  if (blockIdx.x == 0) cuda::blockCopy(rates, prototypes, slice.rates);
}

std::size_t tableSize(int prototypes, int round) {
  return roundUp((prototypes + round) * pitchOf(round), 4);
}

std::size_t sharedBytes(int prototypes, int round) {
  return tableSize(prototypes, round) * sizeof(float) + prototypes * (sizeof(float) + sizeof(short));
}

int longestRound(const Device& device, const Plan& plan) {
  int round = std::min(plan.batch, kMostRound);
  while (round > 1 && sharedBytes(plan.prototypes, round) + sizeof(Round) > device.sharedBytes) round /= 2;
  return round;
}

Shape shapeFor(const Device& device, int prototypes, int round) {
  const int tiles = divideUp(prototypes + round, kTile) * divideUp(round, kTile);
  const int blocks = std::min(device.processors, divideUp(tiles, 2));
  return {std::bit_floor(static_cast<unsigned>(blocks)), kThreads, sharedBytes(prototypes, round)};
}

}  // namespace

DeviceOnlineLearner::DeviceOnlineLearner(Context& context, cuda::Stream& stream, const Plan& plan,
                                         const DeviceVectors& prototypes)
    : stream_(stream),
      prototypes_(prototypes),
      rule_(plan),
      batch_(plan.batch),
      round_(longestRound(context.device(), plan)),
      shape_(shapeFor(context.device(), prototypes.count, round_)),
      table_(context, "Round's distances", tableSize(prototypes.count, round_)),
      rates_(context, "Rates", prototypes.count) {
  const std::vector<float> rates(rates_.size(), rule_.startRate);
  //! @card "Clear table" cuda
  //! Fills the table of a round's distances with zeros, on the card itself.
  stream.zero("Clear table", table_.view());
  stream.upload<float>("Upload model", rates, rates_.view());
  stream.finish();
}

void DeviceOnlineLearner::learn(const Vectors& samples, DeviceSpan<Query> queries, const int* labels,
                                std::int64_t seen) {
  const auto count = static_cast<int>(queries.size);
  const double values = static_cast<double>(count) * samples.stride;
  stream_.launchTogether({"Learn online", values * sizeof(float), 3 * values * (prototypes_.count + round_)},
                         shape_, learnOnline,
                         {samples, prototypes_, labels, queries.data, count, batch_, round_, seen, rule_,
                          table_.data(), rates_.data()});
  prototypes_.round(stream_, "Round prototypes");
}

}  // namespace ks::lvq
