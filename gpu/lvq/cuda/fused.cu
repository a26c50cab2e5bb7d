// The top rung: one kernel multiplies a tile of samples by a tile of prototypes on the tensor cores, in half
// precision, and keeps a running arg-min for each sample. The distances never leave the registers. A rounded
// product gives only an interval for a distance (see screen.h). Where the lowest intervals overlap, a warp
// measures those prototypes again, in double precision.

#include "gpu/lvq/cuda/device_engine.cuh"
#include "gpu/lvq/cuda/tile_product.cuh"

namespace ks::lvq {
namespace {

// For many samples, the tile is as wide as the prototypes fill, so that the samples are read seldom.
using Tile64x256 = StagedProduct<Tiling<1, 4, 4, 8>, 4>;
using Tile128x128 = StagedProduct<Tiling<2, 2, 4, 8>, 3>;
using Tile128x64 = StagedProduct<Tiling<4, 1, 2, 8>, 3>;
// With 16 rows, a batch of a thousand still spreads over the card. The wider waits for memory once, and not
// for tile after tile.
using Tile16x512 = DirectProduct<Tiling<1, 16, 1, 4>, 2>;
using Tile16x64 = DirectProduct<Tiling<1, 8, 1, 1>, 5>;

/// A float in shared memory that many threads may lower at once. It is kept as an int of the same order,
/// since only those have an atomic minimum.
class AtomicMinimum {
 public:
  __device__ void reset() { bits_ = __float_as_int(HUGE_VALF); }
  __device__ void lower(float value) { atomicMin(&bits_, reorder(__float_as_int(value))); }
  __device__ float value() const { return __int_as_float(reorder(bits_)); }

 private:
  __device__ static int reorder(int bits) { return bits < 0 ? bits ^ 0x7FFFFFFF : bits; }

  int bits_;
};

/// A sample's running arg-min over the prototypes of its own class, or over all the others.
template <int Columns>
struct ArgMin {
  static constexpr int kWords = Columns / 32;

  int nearest;                  ///< of the earlier tiles, or −1
  float earlierTop;             ///< the lowest top of their intervals
  AtomicMinimum top;            ///< the same, with this tile's
  unsigned candidates[kWords];  ///< a bit for each prototype of this tile that reaches below `top`
};

/// What a block keeps in shared memory about its samples.
template <class Tiles>
struct Board {
  ArgMin<Tiles::kColumns> own[Tiles::kRows];
  ArgMin<Tiles::kColumns> other[Tiles::kRows];
  Extent extents[Tiles::kRows];
  int labels[Tiles::kRows];
};

/// Turns each of the lane's products into the bottom of its interval, and offers the lowest tops.
template <class Tiles>
__device__ void screenProducts(const Search& search, int firstPrototype, float summing,
                               typename Tiles::Products& products, Board<Tiles>& board) {
  const int last = search.prototypes.count - 1;
  if (firstPrototype + Tiles::lanePrototype() > last) return;
  float ownTops[Tiles::kLaneRows];
  float otherTops[Tiles::kLaneRows];
#pragma unroll
  for (int i = 0; i < Tiles::kLaneRows; ++i) ownTops[i] = otherTops[i] = HUGE_VALF;
#pragma unroll
  for (int j = 0; j < Tiles::kLaneColumns; ++j) {
    const int prototype = firstPrototype + Tiles::lanePrototype() + j;
    Extent extent = search.prototypes.extents[min(prototype, last)];
    if (prototype > last) extent.square = HUGE_VALF;
    const int label = search.labels[min(prototype, last)];
#pragma unroll
    for (int i = 0; i < Tiles::kLaneRows; ++i) {
      const Interval interval = screen(products.at(i, j), board.extents[Tiles::row(i)], extent, summing);
      products.at(i, j) = interval.low;
      if (label == board.labels[Tiles::row(i)]) {
        ownTops[i] = fminf(ownTops[i], interval.high);
      } else {
        otherTops[i] = fminf(otherTops[i], interval.high);
      }
    }
  }
#pragma unroll
  for (int i = 0; i < Tiles::kLaneRows; ++i) {
    if (ownTops[i] < HUGE_VALF) board.own[Tiles::row(i)].top.lower(ownTops[i]);
    board.other[Tiles::row(i)].top.lower(otherTops[i]);
  }
}

/// Whichever interval reaches below the lowest top may hold the least score. Each lane marks those that it
/// has.
template <class Tiles>
__device__ void markCandidates(const Search& search, int firstPrototype, typename Tiles::Products& bottoms,
                               Board<Tiles>& board) {
  const int column = Tiles::lanePrototype();
  const int existing = search.prototypes.count - firstPrototype - column;
  if (existing <= 0) return;
  int labels[Tiles::kLaneColumns];
#pragma unroll
  for (int j = 0; j < Tiles::kLaneColumns; ++j)
    labels[j] = search.labels[firstPrototype + column + min(j, existing - 1)];
  const unsigned inside = (1U << min(existing, Tiles::kLaneColumns)) - 1;
#pragma unroll
  for (int i = 0; i < Tiles::kLaneRows; ++i) {
    const int row = Tiles::row(i);
    const float ownTop = board.own[row].top.value();
    const float otherTop = board.other[row].top.value();
    unsigned own = 0;
    unsigned reaching = 0;
#pragma unroll
    for (int j = 0; j < Tiles::kLaneColumns; ++j) {
      const bool isOwn = labels[j] == board.labels[row];
      if (isOwn) own |= 1U << j;
      if (!(bottoms.at(i, j) > (isOwn ? ownTop : otherTop))) reaching |= 1U << j;
    }
    reaching &= inside;
    if (reaching == 0) continue;
    atomicOr(&board.own[row].candidates[column / 32], (reaching & own) << column % 32);
    atomicOr(&board.other[row].candidates[column / 32], (reaching & ~own) << column % 32);
  }
}

/// One thread takes the tile's only candidate, as it nearly always can. It returns false if there is a doubt.
template <int Columns>
__device__ bool decide(const Search& search, int firstPrototype, float summing, const Extent& sample,
                       ArgMin<Columns>& best) {
  int count = 0;
  int candidate = 0;
  for (int word = 0; word < best.kWords; ++word) {
    const unsigned bits = best.candidates[word];
    count += __popc(bits);
    if (bits != 0) candidate = firstPrototype + 32 * word + __ffs(static_cast<int>(bits)) - 1;
  }
  if (count == 0) return true;

  // The interval of the nearest so far ends at the earlier top or above, so its width bounds its bottom.
  if (best.nearest >= 0) {
    const Interval interval = screen(0, sample, search.prototypes.extents[best.nearest], summing);
    if (best.earlierTop - (interval.high - interval.low) > best.top.value()) best.nearest = -1;
  }
  best.earlierTop = best.top.value();
  if (count > 1 || best.nearest >= 0) return false;
  best.nearest = candidate;
  best.candidates[(candidate - firstPrototype) / 32] = 0;
  return true;
}

/// The warp settles a doubt: the arg-min in double precision, over the nearest so far and the candidates.
template <int Columns>
__device__ void settle(const Search& search, int query, int firstPrototype, ArgMin<Columns>& best) {
  int nearest = best.nearest;
  double least = nearest < 0 ? 0 : warpDistance<double>(search, query, nearest);
  unsigned words = cuda::warpBallot(laneIndex() < best.kWords && best.candidates[laneIndex()] != 0);
  for (; words != 0; words &= words - 1) {
    const int word = __ffs(static_cast<int>(words)) - 1;
    for (unsigned bits = best.candidates[word]; bits != 0; bits &= bits - 1) {
      const int prototype = firstPrototype + 32 * word + __ffs(static_cast<int>(bits)) - 1;
      const auto distance = warpDistance<double>(search, query, prototype);
      if (nearest < 0 || distance < least) {
        nearest = prototype;
        least = distance;
      }
    }
  }
  __syncwarp();
  if (laneIndex() == 0) best.nearest = nearest;
  if (laneIndex() < best.kWords) best.candidates[laneIndex()] = 0;
}

/// Merges the tile's candidates into the arg-mins. These are dealt to the warps in turn, and so are the
/// doubts.
template <class Tiles>
__device__ void pickNearest(const Search& search, int firstQuery, int firstPrototype, float summing,
                            Board<Tiles>& board) {
  for (int first = warpIndex(); first < 2 * Tiles::kRows; first += Tiles::kThreadCount) {
    const auto slotOf = [first](int lane) { return first + lane * Tiles::kWarpCount; };
    const auto argMin = [&board](int slot) -> auto& {
      return slot < Tiles::kRows ? board.own[slot] : board.other[slot - Tiles::kRows];
    };
    const int slot = slotOf(laneIndex());
    const int row = slot % Tiles::kRows;
    const bool doubtful = slot < 2 * Tiles::kRows && firstQuery + row < search.count &&
                          !decide(search, firstPrototype, summing, board.extents[row], argMin(slot));
    __syncwarp();
    for (unsigned lanes = cuda::warpBallot(doubtful); lanes != 0; lanes &= lanes - 1) {
      const int inDoubt = slotOf(__ffs(static_cast<int>(lanes)) - 1);
      settle(search, firstQuery + inDoubt % Tiles::kRows, firstPrototype, argMin(inDoubt));
    }
  }
}

//! @card "Fused search" cuda tensor
//! The tensor cores multiply a tile of samples by a tile of prototypes in half precision, so each loaded
//! value is used many times. The same kernel keeps only each sample's arg-min, and no distance leaves the
//! registers. Where rounding leaves a doubt, a warp settles it in double precision, so the answers are exact.
//! Only the products are counted, and the arg-min is work on top of them.
template <class Tiles, int Blocks>
__global__ void __launch_bounds__(Tiles::kThreadCount, Blocks)
    searchTiles(cuda::Stamps stamps, Search search, float summing) {
  static_assert(Tiles::kRows <= Tiles::kThreadCount);
  const cuda::Timed timed(stamps);
  __shared__ cuda::Unset<Board<Tiles>> room;
  Board<Tiles>& board = room.value();
  const auto thread = static_cast<int>(threadIdx.x);
  const int firstQuery = static_cast<int>(blockIdx.x) * Tiles::kRows;
  if (thread < Tiles::kRows) {
    const int query = min(firstQuery + thread, search.count - 1);
    board.own[thread] = board.other[thread] = {.nearest = -1};
    board.own[thread].top.reset();
    board.other[thread].top.reset();
    board.extents[thread] = search.samples.extents[search.rowOf(query)];
    board.labels[thread] = search.queries[query].label;
  }

  for (int first = 0; first < search.prototypes.count; first += Tiles::kColumns) {
    typename Tiles::Products products = Tiles::multiply(search, firstQuery, first);
    __syncthreads();
    screenProducts(search, first, summing, products, board);
    __syncthreads();
    markCandidates(search, first, products, board);
    __syncthreads();
    pickNearest(search, firstQuery, first, summing, board);
  }

  __syncthreads();
  if (thread < min(Tiles::kRows, search.count - firstQuery)) {
    search.own[firstQuery + thread] = board.own[thread].nearest;
    search.other[firstQuery + thread] = board.other[thread].nearest;
  }
}

class Fused final : public DeviceEngine {
 public:
  Fused(Context& context, const Task& task) : DeviceEngine(context, task), device_(context.device()) {}

  double rowsPerSearch() const override { return rowsFor(3e8); }

 private:
  void findNearest(cuda::Stream& stream, const Search& search) override {
    const bool manyRows = search.count >= 64 * device_.processors;
    const int columns = search.prototypes.count;
    if (manyRows && columns > 128 && fits<Tile64x256>()) {
      launch<Tile64x256, 2>(stream, search);
    } else if (manyRows && columns > 64 && fits<Tile128x128>()) {
      launch<Tile128x128, 2>(stream, search);
    } else if (manyRows) {
      launch<Tile128x64, 3>(stream, search);
    } else if (columns > 128) {
      launch<Tile16x512, 1>(stream, search);
    } else {
      launch<Tile16x64, 2>(stream, search);
    }
  }

  template <class Tiles>
  bool fits() const {
    return Tiles::kSharedBytes + sizeof(Board<Tiles>) <= device_.sharedBytes;
  }

  /// So many blocks are to share a multiprocessor.
  template <class Tiles, int Blocks>
  static void launch(cuda::Stream& stream, const Search& search) {
    const double stride = search.samples.stride;
    const Work work{"Fused search", (search.count + search.prototypes.count) * stride * sizeof(__half),
                    2 * stride * search.count * search.prototypes.count};
    stream.launch(work, {divideUp(search.count, Tiles::kRows), Tiles::kThreadCount, Tiles::kSharedBytes},
                  searchTiles<Tiles, Blocks>, search, summingError(search.samples.stride));
  }

  const Device& device_;
};

}  // namespace

std::unique_ptr<Engine> makeCudaFused(Context& context, const Task& task) {
  return std::make_unique<Fused>(context, task);
}

}  // namespace ks::lvq
