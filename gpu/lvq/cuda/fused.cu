// The top rung: one kernel multiplies a tile of samples by a tile of prototypes on the tensor cores, in half
// precision, and keeps only each sample's leader. The distances never reach memory. Where rounding leaves a
// doubt about the leader (see screen.h), the warp settles it on the spot in double precision.

#include "gpu/lvq/cuda/device_engine.cuh"
#include "gpu/lvq/cuda/tensor_tile.cuh"

namespace ks::lvq {
namespace {

constexpr int kHeat = 2 * kWarpSize;  // the prototypes that challenge a leader together: two in each lane

/// A block's tile of products. Its warps stand in a grid, and each has Down × Across tensor tiles.
template <int WarpsDown, int WarpsAcross, int Down, int Across, int Unroll, int Blocks>
struct Tiling {
  static constexpr int kWarpCount = WarpsDown * WarpsAcross;
  static constexpr int kWarpsAcross = WarpsAcross;
  static constexpr int kDown = Down;
  static constexpr int kAcross = Across;
  static constexpr int kUnroll = Unroll;
  static constexpr int kBlocks = Blocks;  ///< that are to share a multiprocessor
  static constexpr int kRows = WarpsDown * Down * TensorTile::kRows;
  static constexpr int kColumns = WarpsAcross * Across * TensorTile::kColumns;
  static constexpr int kPitch = kColumns + 8;  ///< so that the rows of a tensor tile fall in different banks
};

using ManyRows = Tiling<4, 1, 2, 8, 1, 4>;  // 128 × 64: each value that is loaded is used many times
using FewRows = Tiling<1, 8, 1, 1, 5, 2>;   // 16 × 64: a batch of a thousand still spreads over the card
using FewWideRows =
    Tiling<1, 16, 1, 4, 2, 1>;  // 16 × 512: and waits for memory once, not for tile after tile

/// The nearest prototype so far, and bounds on its score.
struct Leader {
  int index = -1;
  Interval interval{HUGE_VALF, HUGE_VALF};
};

/// The lane's share of a rounded vector.
__device__ const uint4* laneShare(const Vectors& vectors, int row) {
  return reinterpret_cast<const uint4*>(vectors.roundedRow(row)) + TensorTile::member();
}

/// The warp's part of the block's products. Rows and columns over the edge repeat the last.
template <class Tiles>
__device__ void multiply(const Search& search, int firstQuery, int firstPrototype,
                         float (*products)[Tiles::kPitch]) {
  const int top = warpIndex() / Tiles::kWarpsAcross * Tiles::kDown * TensorTile::kRows + TensorTile::group();
  const int left = warpIndex() % Tiles::kWarpsAcross * Tiles::kAcross * TensorTile::kColumns;
  const uint4* rows[2 * Tiles::kDown];
  const uint4* columns[Tiles::kAcross];
#pragma unroll
  for (int i = 0; i < 2 * Tiles::kDown; ++i) {
    rows[i] = laneShare(search.samples, search.rowOf(min(firstQuery + top + 8 * i, search.count - 1)));
  }
#pragma unroll
  for (int j = 0; j < Tiles::kAcross; ++j) {
    const int prototype = firstPrototype + left + j * TensorTile::kColumns + TensorTile::group();
    columns[j] = laneShare(search.prototypes, min(prototype, search.prototypes.count - 1));
  }

  TensorTile tiles[Tiles::kDown][Tiles::kAcross];
#pragma unroll Tiles::kUnroll
  for (int k = 0; k < search.samples.stride / 8; k += TensorTile::kDepth / 8) {
    uint4 samples[2 * Tiles::kDown];
#pragma unroll
    for (int i = 0; i < 2 * Tiles::kDown; ++i) samples[i] = __ldg(rows[i] + k);
#pragma unroll
    for (int j = 0; j < Tiles::kAcross; ++j) {
      const uint4 prototype = __ldg(columns[j] + k);
#pragma unroll
      for (int i = 0; i < 2 * Tiles::kDown; i += 2)
        tiles[i / 2][j].add(samples[i], samples[i + 1], prototype);
    }
  }

#pragma unroll
  for (int i = 0; i < Tiles::kDown; ++i) {
#pragma unroll
    for (int j = 0; j < Tiles::kAcross; ++j) {
      const int row = top + i * TensorTile::kRows;
      const int column = left + j * TensorTile::kColumns + 2 * TensorTile::member();
      *reinterpret_cast<float2*>(&products[row][column]) = tiles[i][j].upper;
      *reinterpret_cast<float2*>(&products[row + 8][column]) = tiles[i][j].lower;
    }
  }
}

/// Measures the holder, unless it is −1, and each prototype whose bit is set, and returns the nearest.
__device__ int settle(const Search& search, int query, int holder, int firstPrototype, std::uint64_t rivals) {
  double least = holder < 0 ? 0 : warpDistance<double>(search, query, holder);
  for (; rivals != 0; rivals &= rivals - 1) {
    const int rival = firstPrototype + __ffsll(static_cast<long long>(rivals)) - 1;
    if (const auto distance = warpDistance<double>(search, query, rival); holder < 0 || distance < least) {
      holder = rival;
      least = distance;
    }
  }
  return holder;
}

/// One of the lane's two prototypes, as a challenger.
struct Entrant {
  bool entered;
  Interval interval;

  __device__ bool reaches(float limit) const { return entered && !(interval.low > limit); }
  __device__ float high() const { return entered ? interval.high : HUGE_VALF; }
};

/// The warp holds a heat of prototypes against one leader.
__device__ void challenge(const Search& search, int query, int firstPrototype, Entrant left, Entrant right,
                          Leader& leader) {
  const Leader old = leader;
  if (cuda::warpBallot(left.reaches(old.interval.high) || right.reaches(old.interval.high)) == 0) return;

  // Whichever interval reaches below the lowest top may hold the least score. Nearly always only one does.
  const float lowestTop =
      cuda::warpReduce(fminf(left.high(), right.high()), [](float a, float b) { return fminf(a, b); });
  const float limit = fminf(lowestTop, old.interval.high);
  const std::uint64_t rivals = cuda::warpBallot(left.reaches(limit)) |
                               std::uint64_t{cuda::warpBallot(right.reaches(limit))} << kWarpSize;
  const int holder = old.interval.low > limit ? -1 : old.index;
  const int winner = holder < 0 && __popcll(rivals) == 1
                         ? firstPrototype + __ffsll(static_cast<long long>(rivals)) - 1
                         : settle(search, query, holder, firstPrototype, rivals);
  __syncwarp();
  const int column = winner - firstPrototype;
  if (column >= 0 && column % kWarpSize == laneIndex()) {
    leader = {winner, {column < kWarpSize ? left.interval.low : right.interval.low, limit}};
  }
}

/// What a block knows of one of its samples.
struct Contest {
  Extent extent;
  int label;
  Leader own;
  Leader other;
};

/// The warp takes its rows of products in turn, for the prototypes from `first` on.
template <class Tiles>
__device__ void runHeat(const Search& search, int firstQuery, int first, float summing, const float* products,
                        Contest* contests) {
  const int left = first + laneIndex();
  const int right = left + kWarpSize;
  const int last = search.prototypes.count - 1;
  const Extent leftExtent = search.prototypes.extents[min(left, last)];
  const Extent rightExtent = search.prototypes.extents[min(right, last)];
  const int leftLabel = search.labels[min(left, last)];
  const int rightLabel = search.labels[min(right, last)];
  for (int row = warpIndex(); row < min(Tiles::kRows, search.count - firstQuery); row += Tiles::kWarpCount) {
    Contest& contest = contests[row];
    const float* product = products + row * Tiles::kPitch + laneIndex();
    const Interval ofLeft = screen(product[0], contest.extent, leftExtent, summing);
    const Interval ofRight = screen(product[kWarpSize], contest.extent, rightExtent, summing);
    const bool leftOwn = leftLabel == contest.label;
    const bool rightOwn = rightLabel == contest.label;
    const int query = firstQuery + row;
    challenge(search, query, first, {left <= last && leftOwn, ofLeft}, {right <= last && rightOwn, ofRight},
              contest.own);
    challenge(search, query, first, {left <= last && !leftOwn, ofLeft}, {right <= last && !rightOwn, ofRight},
              contest.other);
  }
  __syncwarp();
}

//! @card "Fused search" cuda tensor
//! The tensor cores multiply a tile of samples by a tile of prototypes in half precision, so each loaded
//! value is used many times. The same kernel keeps only each sample's leaders, and no distance reaches device
//! memory. Where rounding leaves a doubt, the warp settles it in double precision, so the answers are exact.
//! Only the products are counted, and picking the leaders is work on top of them.
template <class Tiles>
__global__ void __launch_bounds__(Tiles::kWarpCount* kWarpSize, Tiles::kBlocks)
    searchTiles(cuda::Stamps stamps, Search search, float summing) {
  const cuda::Timed timed(stamps);
  __shared__ __align__(8) float products[Tiles::kRows][Tiles::kPitch];
  __shared__ cuda::Unset<Contest[Tiles::kRows]> room;
  Contest* contests = room.value();
  const auto thread = static_cast<int>(threadIdx.x);
  const int firstQuery = static_cast<int>(blockIdx.x) * Tiles::kRows;
  const int query = firstQuery + thread;
  const bool hasQuery = thread < Tiles::kRows && query < search.count;
  if (hasQuery) contests[thread] = {search.samples.extents[search.rowOf(query)], search.queries[query].label};

  for (int first = 0; first < search.prototypes.count; first += Tiles::kColumns) {
    multiply<Tiles>(search, firstQuery, first, products);
    __syncthreads();
    for (int column = 0; column < min(Tiles::kColumns, search.prototypes.count - first); column += kHeat) {
      runHeat<Tiles>(search, firstQuery, first + column, summing, &products[0][column], contests);
    }
    __syncthreads();
  }

  if (hasQuery) {
    search.own[query] = contests[thread].own.index;
    search.other[query] = contests[thread].other.index;
  }
}

class Fused final : public DeviceEngine {
 public:
  Fused(Context& context, const Task& task)
      : DeviceEngine(context, task), processors_(context.device().processors) {}

  double rowsPerSearch() const override { return rowsFor(3e8); }

 private:
  void findNearest(cuda::Stream& stream, const Search& search) override {
    if (search.count >= processors_ * ManyRows::kRows / 2) {
      launch<ManyRows>(stream, search);
    } else if (search.prototypes.count > 2 * FewRows::kColumns) {
      launch<FewWideRows>(stream, search);
    } else {
      launch<FewRows>(stream, search);
    }
  }

  template <class Tiles>
  static void launch(cuda::Stream& stream, const Search& search) {
    const double stride = search.samples.stride;
    const Work work{"Fused search", (search.count + search.prototypes.count) * stride * sizeof(__half),
                    2 * stride * search.count * search.prototypes.count};
    stream.launch(work, {divideUp(search.count, Tiles::kRows), Tiles::kWarpCount * kWarpSize},
                  searchTiles<Tiles>, search, summingError(search.samples.stride));
  }

  int processors_;
};

}  // namespace

std::unique_ptr<Engine> makeCudaFused(Context& context, const Task& task) {
  return std::make_unique<Fused>(context, task);
}

}  // namespace ks::lvq
