#pragma once

#include <cuda_pipeline_primitives.h>

#include "gpu/lvq/cuda/tensor_tile.cuh"

// A block multiplies a tile of samples by a tile of prototypes on the tensor cores, and the products stay in
// its registers. Rows over the edge repeat the last. Columns start again from the first, since all blocks
// asking for one prototype would queue at one line of the cache.

namespace ks::lvq {

/// How a block shares out its tile. Its warps stand in a grid, and each has Down × Across tensor tiles.
template <int WarpsDown, int WarpsAcross, int Down, int Across>
struct Tiling {
  static constexpr int kWarpCount = WarpsDown * WarpsAcross;
  static constexpr int kThreadCount = kWarpCount * kWarpSize;
  static constexpr int kRows = WarpsDown * Down * TensorTile::kRows;
  static constexpr int kColumns = WarpsAcross * Across * TensorTile::kColumns;
  static constexpr int kDown = Down;
  static constexpr int kAcross = Across;
  static constexpr int kLaneRows = 2 * Down;  ///< a lane holds the products of so many rows and columns
  static constexpr int kLaneColumns = 2 * Across;

  /// Where the warp's part begins.
  __device__ static int top() { return warpIndex() / WarpsAcross * Down * TensorTile::kRows; }
  __device__ static int left() { return warpIndex() % WarpsAcross * Across * TensorTile::kColumns; }

  /// A lane has two columns of each tensor tile. The prototypes are dealt to the columns so that those of one
  /// lane are neighbours.
  __device__ static int prototypeAt(int column) {
    const int inWarp = column % (Across * TensorTile::kColumns);
    const int inTile = column % TensorTile::kColumns;
    return column - inWarp + inTile / 2 * kLaneColumns + inWarp / TensorTile::kColumns * 2 + inTile % 2;
  }

  /// The lane's `i`th row, and the first of its prototypes.
  __device__ static int row(int i) { return top() + 8 * i + TensorTile::group(); }
  __device__ static int lanePrototype() { return left() + TensorTile::member() * kLaneColumns; }

  struct Products {
    TensorTile tiles[Down][Across];

    /// Of the lane's `i`th row and `j`th prototype.
    __device__ float& at(int i, int j) {
      float2& pair = i % 2 == 0 ? tiles[i / 2][j / 2].upper : tiles[i / 2][j / 2].lower;
      return j % 2 == 0 ? pair.x : pair.y;
    }

    /// Adds 32 features. `ofColumn(j)` loads the lane's share of them for a tensor tile's columns.
    template <class OfColumn>
    __device__ void add(const uint4 (&rows)[kLaneRows], const OfColumn& ofColumn) {
#pragma unroll
      for (int j = 0; j < Across; ++j) {
        const uint4 column = ofColumn(j);
#pragma unroll
        for (int i = 0; i < Down; ++i) tiles[i][j].add(rows[2 * i], rows[2 * i + 1], column);
      }
    }
  };
};

inline constexpr int kShares = 4;  ///< of 16 bytes, in a vector's 32 features

__device__ inline const uint4* sampleShares(const Search& search, int query) {
  const int row = search.rowOf(min(query, search.count - 1));
  return reinterpret_cast<const uint4*>(search.samples.roundedRow(row)) + TensorTile::member();
}

__device__ inline const uint4* prototypeShares(const Search& search, int prototype) {
  const int row = prototype % search.prototypes.count;
  return reinterpret_cast<const uint4*>(search.prototypes.roundedRow(row)) + TensorTile::member();
}

/// Each warp loads its own operands, Unroll steps at once. That suits a tile in which warps share little.
template <class Tiles, int Unroll>
struct DirectProduct : Tiles {
  static constexpr std::size_t kSharedBytes = 0;

  __device__ static typename Tiles::Products multiply(const Search& search, int firstQuery,
                                                      int firstPrototype) {
    if (firstPrototype == 0) prefetchSamples(search, firstQuery);
    typename Tiles::Products products;
    if (firstPrototype + Tiles::left() >= search.prototypes.count) return products;

    const uint4* rows[Tiles::kLaneRows];
    const uint4* columns[Tiles::kAcross];
#pragma unroll
    for (int i = 0; i < Tiles::kLaneRows; ++i) rows[i] = sampleShares(search, firstQuery + Tiles::row(i));
#pragma unroll
    for (int j = 0; j < Tiles::kAcross; ++j) {
      const int column = Tiles::left() + j * TensorTile::kColumns + TensorTile::group();
      columns[j] = prototypeShares(search, firstPrototype + Tiles::prototypeAt(column));
    }

#pragma unroll Unroll
    for (int k = 0; k < search.samples.stride / TensorTile::kDepth * kShares; k += kShares) {
      uint4 samples[Tiles::kLaneRows];
#pragma unroll
      for (int i = 0; i < Tiles::kLaneRows; ++i) samples[i] = __ldg(rows[i] + k);
      products.add(samples, [&](int j) { return __ldg(columns[j] + k); });
    }
    return products;
  }

 private:
  /// Each thread asks for one cache line of the samples, so that the steps do not each wait for memory.
  __device__ static void prefetchSamples(const Search& search, int firstQuery) {
    constexpr int kLine = 128 / sizeof(__half);
    const auto thread = static_cast<int>(threadIdx.x);
    const int row = search.rowOf(min(firstQuery + thread % Tiles::kRows, search.count - 1));
    if (const int k = thread / Tiles::kRows * kLine; k < search.samples.stride)
      asm volatile("prefetch.global.L2 [%0];" : : "l"(search.samples.roundedRow(row) + k));
  }
};

/// Starts a copy to shared memory. Cards before compute capability 8.0 finish it here.
__device__ inline void startCopy(uint4* to, const uint4* from) {
#if __CUDA_ARCH__ >= 800
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(to));
  asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" : : "r"(address), "l"(from) : "memory");
#else
  *to = __ldg(from);
#endif
}

/// Loads four matrices of 8 × 8 halves from shared memory, each into a register as the tensor cores want it.
/// `rowAt(matrix, row)` says where a row lies.
template <class RowAt>
__device__ uint4 loadMatrices(const RowAt& rowAt) {
#if __CUDA_ARCH__ >= 750
  const auto address =
      static_cast<unsigned>(__cvta_generic_to_shared(rowAt(laneIndex() / 8, laneIndex() % 8)));
  uint4 loaded;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(loaded.x), "=r"(loaded.y), "=r"(loaded.z), "=r"(loaded.w)
               : "r"(address)
               : "memory");
  return loaded;
#else
  // What that instruction does, for cards without it.
  const auto of = [&](int matrix) {
    return reinterpret_cast<const unsigned*>(rowAt(matrix, TensorTile::group()))[TensorTile::member()];
  };
  return {of(0), of(1), of(2), of(3)};
#endif
}

/// The block copies each operand to shared memory once, in a ring of stages of 32 features. The later stages
/// are on their way while the warps multiply the first.
template <class Tiles, int Stages>
struct StagedProduct : Tiles {
  /// The samples, and then the prototypes.
  struct Stage {
    uint4 shares[Tiles::kRows + Tiles::kColumns][kShares];

    /// The shares are swizzled, so that a matrix's eight rows lie in different banks. `first` is a multiple
    /// of 8.
    __device__ uint4* at(int first, int row, int share) {
      return &shares[first + row][share ^ (row / 2 % 4)];
    }
  };
  static constexpr std::size_t kSharedBytes = Stages * sizeof(Stage);

  __device__ static typename Tiles::Products multiply(const Search& search, int firstQuery,
                                                      int firstPrototype) {
    extern __shared__ __align__(128) uint4 ring[];
    auto* stages = reinterpret_cast<Stage*>(ring);
    const int steps = search.samples.stride / TensorTile::kDepth;

    // Four threads copy a vector's 32 features, and each thread serves several vectors.
    constexpr int kAtOnce = Tiles::kThreadCount / kShares;
    constexpr int kCopies = (Tiles::kRows + Tiles::kColumns) / kAtOnce;
    static_assert(Tiles::kRows % kAtOnce == 0 && Tiles::kColumns % kAtOnce == 0);
    const int mine = static_cast<int>(threadIdx.x) / kShares;
    const uint4* sources[kCopies];
#pragma unroll
    for (int copy = 0; copy < kCopies; ++copy) {
      const int vector = copy * kAtOnce + mine;
      sources[copy] =
          copy * kAtOnce < Tiles::kRows
              ? sampleShares(search, firstQuery + vector)
              : prototypeShares(search, firstPrototype + Tiles::prototypeAt(vector - Tiles::kRows));
    }
    const auto fetch = [&](int step, Stage& stage) {
      if (step < steps) {
#pragma unroll
        for (int copy = 0; copy < kCopies; ++copy)
          startCopy(stage.at(copy * kAtOnce, mine, TensorTile::member()), sources[copy] + step * kShares);
      }
      __pipeline_commit();
    };

    typename Tiles::Products products;
    for (int step = 0; step < Stages - 1; ++step) fetch(step, stages[step]);
    for (int step = 0, full = 0, free = Stages - 1; step < steps; ++step) {
      // After the barrier this step's stage is full, and the last step's is free to be filled again.
      __pipeline_wait_prior(Stages - 2);
      __syncthreads();
      addStage(stages[full], products);
      fetch(step + Stages - 1, stages[free]);
      free = full;
      full = full + 1 < Stages ? full + 1 : 0;
    }
    return products;
  }

 private:
  __device__ static void addStage(Stage& stage, typename Tiles::Products& products) {
    uint4 samples[Tiles::kLaneRows];
#pragma unroll
    for (int i = 0; i < Tiles::kLaneRows; i += 2) {
      // A tensor tile takes 16 features of its upper and its lower rows at once, in four registers running.
      const auto sixteenFrom = [&](int share) {
        return loadMatrices([&](int matrix, int row) {
          return stage.at(Tiles::top() + 8 * (i + matrix % 2), row, share + matrix / 2);
        });
      };
      const uint4 front = sixteenFrom(0);
      const uint4 back = sixteenFrom(2);
      samples[i] = {front.x, front.z, back.x, back.z};
      samples[i + 1] = {front.y, front.w, back.y, back.w};
    }
    products.add(samples, [&](int j) {
      const int first = Tiles::kRows + Tiles::left() + j * TensorTile::kColumns;
      return loadMatrices([&](int matrix, int row) { return stage.at(first, row, matrix); });
    });
  }
};

}  // namespace ks::lvq
