// The top rung: one kernel multiplies a tile of samples by a tile of prototypes on the tensor cores, in half
// precision, and keeps a running arg-min for each sample. The distances never reach memory. A rounded product
// gives only an interval for a distance (see screen.h). Where the lowest intervals overlap, the warp measures
// those prototypes again on the spot, in double precision.

#include "gpu/lvq/cuda/device_engine.cuh"
#include "gpu/lvq/cuda/tensor_tile.cuh"

namespace ks::lvq {
namespace {

constexpr int kGroup = 2 * kWarpSize;  // the prototypes that a warp compares at once: two in each lane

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

/// A running arg-min: the nearest prototype so far, and bounds on its score.
struct ArgMin {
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

/// The arg-min in double precision, over `current` (unless it is −1) and each prototype whose bit is set.
__device__ int exactArgMin(const Search& search, int query, int current, int firstPrototype,
                           std::uint64_t doubtful) {
  double least = current < 0 ? 0 : warpDistance<double>(search, query, current);
  for (; doubtful != 0; doubtful &= doubtful - 1) {
    const int prototype = firstPrototype + __ffsll(static_cast<long long>(doubtful)) - 1;
    if (const auto distance = warpDistance<double>(search, query, prototype);
        current < 0 || distance < least) {
      current = prototype;
      least = distance;
    }
  }
  return current;
}

/// One of the lane's two prototypes. It is eligible if it exists and is of a class that the arg-min covers.
struct Candidate {
  bool eligible;
  Interval interval;

  __device__ bool reaches(float limit) const { return eligible && !(interval.low > limit); }
  __device__ float high() const { return eligible ? interval.high : HUGE_VALF; }
};

/// Merges a group of prototypes into a running arg-min, by a min-reduction over the warp. Most groups have
/// nothing that could be nearer, and leave after one ballot.
__device__ void updateArgMin(const Search& search, int query, int firstPrototype, Candidate left,
                             Candidate right, ArgMin& best) {
  const ArgMin old = best;
  if (cuda::warpBallot(left.reaches(old.interval.high) || right.reaches(old.interval.high)) == 0) return;

  // Whichever interval reaches below the lowest top may hold the least score. Nearly always only one does.
  const float lowestTop =
      cuda::warpReduce(fminf(left.high(), right.high()), [](float a, float b) { return fminf(a, b); });
  const float limit = fminf(lowestTop, old.interval.high);
  const std::uint64_t doubtful = cuda::warpBallot(left.reaches(limit)) |
                                 std::uint64_t{cuda::warpBallot(right.reaches(limit))} << kWarpSize;
  const int current = old.interval.low > limit ? -1 : old.index;
  const int nearest = current < 0 && __popcll(doubtful) == 1
                          ? firstPrototype + __ffsll(static_cast<long long>(doubtful)) - 1
                          : exactArgMin(search, query, current, firstPrototype, doubtful);
  __syncwarp();
  const int column = nearest - firstPrototype;
  if (column >= 0 && column % kWarpSize == laneIndex()) {
    best = {nearest, {column < kWarpSize ? left.interval.low : right.interval.low, limit}};
  }
}

/// A sample's two arg-mins: over the prototypes of its own class, and over all the others.
struct SampleState {
  Extent extent;
  int label;
  ArgMin own;
  ArgMin other;
};

/// For each of its samples in turn, the warp updates both arg-mins with the group from `first` on.
template <class Tiles>
__device__ void scanGroup(const Search& search, int firstQuery, int first, float summing,
                          const float* products, SampleState* states) {
  const int left = first + laneIndex();
  const int right = left + kWarpSize;
  const int last = search.prototypes.count - 1;
  const Extent leftExtent = search.prototypes.extents[min(left, last)];
  const Extent rightExtent = search.prototypes.extents[min(right, last)];
  const int leftLabel = search.labels[min(left, last)];
  const int rightLabel = search.labels[min(right, last)];
  for (int row = warpIndex(); row < min(Tiles::kRows, search.count - firstQuery); row += Tiles::kWarpCount) {
    SampleState& state = states[row];
    const float* product = products + row * Tiles::kPitch + laneIndex();
    const Interval ofLeft = screen(product[0], state.extent, leftExtent, summing);
    const Interval ofRight = screen(product[kWarpSize], state.extent, rightExtent, summing);
    const bool leftOwn = leftLabel == state.label;
    const bool rightOwn = rightLabel == state.label;
    const int query = firstQuery + row;
    updateArgMin(search, query, first, {left <= last && leftOwn, ofLeft},
                 {right <= last && rightOwn, ofRight}, state.own);
    updateArgMin(search, query, first, {left <= last && !leftOwn, ofLeft},
                 {right <= last && !rightOwn, ofRight}, state.other);
  }
  __syncwarp();
}

//! @card "Fused search" cuda tensor
//! The tensor cores multiply a tile of samples by a tile of prototypes in half precision, so each loaded
//! value is used many times. The same kernel keeps only each sample's arg-min, and no distance reaches device
//! memory. Where rounding leaves a doubt, the warp settles it in double precision, so the answers are exact.
//! Only the products are counted, and the arg-min is work on top of them.
template <class Tiles>
__global__ void __launch_bounds__(Tiles::kWarpCount* kWarpSize, Tiles::kBlocks)
    searchTiles(cuda::Stamps stamps, Search search, float summing) {
  const cuda::Timed timed(stamps);
  __shared__ __align__(8) float products[Tiles::kRows][Tiles::kPitch];
  __shared__ cuda::Unset<SampleState[Tiles::kRows]> room;
  SampleState* states = room.value();
  const auto thread = static_cast<int>(threadIdx.x);
  const int firstQuery = static_cast<int>(blockIdx.x) * Tiles::kRows;
  const int query = firstQuery + thread;
  const bool hasQuery = thread < Tiles::kRows && query < search.count;
  if (hasQuery) states[thread] = {search.samples.extents[search.rowOf(query)], search.queries[query].label};

  for (int first = 0; first < search.prototypes.count; first += Tiles::kColumns) {
    multiply<Tiles>(search, firstQuery, first, products);
    __syncthreads();
    for (int column = 0; column < min(Tiles::kColumns, search.prototypes.count - first); column += kGroup) {
      scanGroup<Tiles>(search, firstQuery, first + column, summing, &products[0][column], states);
    }
    __syncthreads();
  }

  if (hasQuery) {
    search.own[query] = states[thread].own.index;
    search.other[query] = states[thread].other.index;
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
