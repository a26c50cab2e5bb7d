// The loops that a card is calibrated with. Each counts as it goes, and leaves its count where the host can
// check it.

#include "gpu/lab/calibration.h"
#include "gpu/lvq/cuda/tensor_tile.cuh"
#include "gpu/runtime/cuda/stream.h"

namespace ks::lab {
namespace {

using lvq::TensorTile;

constexpr int kThreads = 256;
constexpr int kChains = 8;
constexpr int kStepsPerRound = 16;
constexpr int kLoadsInFlight = 4;

/// Independent chains, so that the arithmetic units need not wait for a result.
template <class Real>
__global__ void multiplyAdd(cuda::Stamps stamps, Real one, int rounds, unsigned* counts) {
  const cuda::Timed timed(stamps);
  Real chains[kChains];
  for (int chain = 0; chain < kChains; ++chain) chains[chain] = -chain * one;
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int step = 0; step < kStepsPerRound; ++step) {
      for (Real& chain : chains) chain = chain * one + one;
    }
  }
  unsigned count = 0;
  for (int chain = 0; chain < kChains; ++chain) count += static_cast<unsigned>(chains[chain] + chain);
  counts[cuda::globalThread()] = count / kChains / kStepsPerRound;
}

/// `halves` is 1/8 twice over, so that each product of tiles adds a half to every sum.
__global__ void multiplyTiles(cuda::Stamps stamps, unsigned halves, int rounds, unsigned* counts) {
  const cuda::Timed timed(stamps);
  const uint4 row{halves, halves, halves, halves};
  TensorTile tiles[kChains];
  for (int chain = 0; chain < kChains; ++chain) tiles[chain].upper.x = static_cast<float>(chain);
  for (int round = 0; round < rounds; ++round) {
    for (TensorTile& tile : tiles) tile.add(row, row, row);
  }
  unsigned count = 0;
  for (const TensorTile& tile : tiles) count += static_cast<unsigned>(2 * tile.lower.y);
  counts[cuda::globalThread()] = count / kChains;
}

/// Every byte is 1. The loads pass the multiprocessor's own cache by. With `to`, all that is read is also
/// written.
__global__ void moveBytes(cuda::Stamps stamps, const uint4* from, uint4* to, int loads, int rounds,
                          unsigned* counts) {
  const cuda::Timed timed(stamps);
  const std::int64_t threads = std::int64_t{kThreads} * gridDim.x;
  unsigned count = 0;
  for (int round = 0; round < rounds; ++round) {
    // Each round starts elsewhere, or a compiler might keep what the last one read. It stays in the block's
    // own lines, since a card may serve two blocks with one read of the cache.
    const std::int64_t own =
        std::int64_t{blockIdx.x} * kThreads + (threadIdx.x + round * kWarpSize) % kThreads;
    for (int load = 0; load < loads; load += kLoadsInFlight) {
      uint4 values[kLoadsInFlight];
      for (int index = 0; index < kLoadsInFlight; ++index)
        values[index] = __ldcg(from + (load + index) * threads + own);
      for (int index = 0; index < kLoadsInFlight; ++index) {
        count += values[index].x & values[index].y & values[index].z & values[index].w & 1;
        if (to != nullptr) to[(load + index) * threads + own] = values[index];
      }
    }
  }
  counts[cuda::globalThread()] = count / loads;
}

/// Shared memory and the L1 cache are one store with one path to the lanes. Only here is no load a miss.
__global__ void readShared(cuda::Stamps stamps, int rounds, unsigned* counts) {
  const cuda::Timed timed(stamps);
  __shared__ volatile unsigned ones[kStepsPerRound * kThreads];
  for (int step = 0; step < kStepsPerRound; ++step) ones[step * kThreads + threadIdx.x] = 1;
  unsigned count = 0;
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int step = 0; step < kStepsPerRound; ++step) count += ones[step * kThreads + threadIdx.x];
  }
  counts[cuda::globalThread()] = count / kStepsPerRound;
}

class Calibration {
 public:
  explicit Calibration(Context& context)
      : context_(context),
        shape_{std::int64_t{context.device().processors} * 4, kThreads},
        threads_(shape_.blocks * kThreads),
        loads_(loadsFor(std::min<std::size_t>(1 << 29, context.device().memoryBytes / 16))),
        data_(context, "calibration data", 2 * threads_ * loads_),
        counts_(context, "calibration counts", threads_),
        hostCounts_(context, "calibration counts", threads_),
        staging_(context, "calibration data", std::min<std::size_t>(data_.size() / 2, 1 << 20)),
        stream_(context) {}

  Ceilings measure() {
    constexpr unsigned kEighths = 0x3000'3000;
    constexpr double kChainOperations = 2.0 * kChains * kStepsPerRound;
    constexpr double kTileOperations =
        2.0 * kChains * TensorTile::kRows * TensorTile::kColumns * TensorTile::kDepth / kWarpSize;
    Ceilings ceilings{context_.device()};
    ceilings.singlePrecision = rateOf("calibrate arithmetic", kChainOperations, multiplyAdd<float>, 1.0F);
    ceilings.doublePrecision = rateOf("calibrate arithmetic", kChainOperations, multiplyAdd<double>, 1.0);
    const double tensor = rateOf("calibrate tensor cores", kTileOperations, multiplyTiles, kEighths);
    if (tensor > ceilings.singlePrecision)
      ceilings.tensor = tensor;  // else the card has none, and imitates them

    std::ranges::fill(staging_.view(), uint4{~0U / 255, ~0U / 255, ~0U / 255, ~0U / 255});
    const std::size_t half = data_.size() / 2;
    for (std::size_t first = 0; first < half; first += staging_.size()) {
      const std::size_t count = std::min(staging_.size(), half - first);
      stream_.upload<uint4>("calibrate upload", staging_.view(0, count), data_.view(first, count));
    }
    const DeviceSpan<uint4> piece = data_.view(0, staging_.size());
    ceilings.toCard = copyRate([&] { stream_.upload<uint4>("calibrate upload", staging_.view(), piece); });
    ceilings.fromCard = copyRate([&] { stream_.download("calibrate download", piece, staging_.view()); });

    const auto moving = [this](const uint4* from, uint4* to, int loads) {
      return rateOf("calibrate memory", (to != nullptr ? 2.0 : 1.0) * sizeof(uint4) * loads, moveBytes, from,
                    to, loads);
    };
    const double copying = moving(data_.data(), data_.data() + half, loads_);
    ceilings.memory = std::max(copying, moving(data_.data() + half, nullptr, loads_));
    ceilings.cache = std::max(ceilings.memory, moving(data_.data(), nullptr, kLoadsInFlight));
    ceilings.firstCache = rateOf("calibrate memory", sizeof(unsigned) * kStepsPerRound, readShared);
    return ceilings;
  }

 private:
  int loadsFor(std::size_t bytes) const {
    return roundUp(std::max(1, static_cast<int>(bytes / sizeof(uint4) / threads_)), kLoadsInFlight);
  }

  template <class Kernel, class... Arguments>
  double rateOf(const Name& name, double perThread, Kernel kernel, Arguments... arguments) {
    return bestRate(context_, perThread * static_cast<double>(threads_), [&](int rounds) {
      stream_.launch({name}, shape_, kernel, arguments..., rounds, counts_.data());
      stream_.finish();
      const double ms = context_.timings().back().durationMs;
      stream_.download("calibrate download", counts_.view(), hostCounts_.view());
      stream_.finish();
      if (std::ranges::count(hostCounts_.view(), static_cast<unsigned>(rounds)) != threads_)
        throw Error("the card's calibration gave a wrong result");
      return ms;
    });
  }

  template <class Copy>
  double copyRate(const Copy& copy) {
    return bestRate(context_, static_cast<double>(staging_.view().size_bytes()), [&](int rounds) {
      stream_.finish();
      const std::size_t before = context_.timings().size();
      for (int round = 0; round < rounds; ++round) copy();
      stream_.finish();
      double ms = 0;
      for (const Timing& timing : context_.timings().subspan(before)) ms += timing.durationMs;
      return ms;
    });
  }

  Context& context_;
  Shape shape_;
  std::int64_t threads_;
  int loads_;  ///< by each thread, to read half of `data_`
  DeviceBuffer<uint4> data_;
  DeviceBuffer<unsigned> counts_;
  PinnedBuffer<unsigned> hostCounts_;
  PinnedBuffer<uint4> staging_;
  cuda::Stream stream_;
};

}  // namespace

Ceilings calibrateCard(Context& context) {
  return Calibration(context).measure();
}

}  // namespace ks::lab
