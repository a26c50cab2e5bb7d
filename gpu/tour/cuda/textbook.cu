// `textbook`: one thread anneals one chain, with its own cuRAND state and its tour in global memory.
//
// This is the design that most people write first. The threads of a warp read unrelated addresses, and all
// wait while one of them reverses a segment; compare its timings with `warp`.

#include <curand_kernel.h>

#include <algorithm>
#include <atomic>

#include "gpu/runtime/cuda/stream.h"
#include "gpu/runtime/cuda/warp.cuh"
#include "gpu/tour/engine.h"
#include "gpu/tour/metric_copy.h"
#include "gpu/tour/parameters.h"
#include "gpu/tour/textbook.h"

namespace ks::tour {
namespace {

constexpr int kMostConstantSites = 127;  // constant memory is 64 KB, and cuRAND keeps a little there too

__constant__ int constantDistances[kMostConstantSites * kMostConstantSites];

struct ConstantMatrix {
  int size;

  __device__ int operator()(int from, int to) const { return constantDistances[from * size + to]; }
};

/// There is one constant array in the process. An engine that finds it taken computes its distances.
class ConstantLease {
 public:
  explicit ConstantLease(int sites) : held_(sites <= kMostConstantSites && !taken().exchange(true)) {}
  ConstantLease(const ConstantLease&) = delete;
  ConstantLease& operator=(const ConstantLease&) = delete;
  ~ConstantLease() {
    if (held_) taken() = false;
  }

  bool held() const { return held_; }

 private:
  static std::atomic<bool>& taken() {
    static std::atomic<bool> flag = false;
    return flag;
  }

  bool held_;
};

struct Chains {
  int size;
  int* tours;
  curandState* generators;
  ChainReport* reports;
  std::int64_t* swaps;
};

//! @card "seed cuRAND" cuda
//! Each thread sets up a random generator of its own. cuRAND skips ahead to a separate part of one sequence
//! for each, which costs far more than drawing a number, so it is done once.
__global__ void seedGenerators(cuda::Stamps stamps, Chains chains, std::uint64_t seed) {
  const cuda::Timed timed(stamps);
  const std::int64_t chain = cuda::globalThread();
  curandState generator{};
  curand_init(seed, chain, 0, &generator);
  chains.generators[chain] = generator;
}

//! @card "restart chains" cuda
//! Each block copies the best tour into one chain. Neighbouring threads write neighbouring addresses, which
//! is the pattern that memory serves best.
/// One block copies the tour into one chain.
__global__ void copyTourToChains(cuda::Stamps stamps, Chains chains, const int* tour, std::int64_t length) {
  const cuda::Timed timed(stamps);
  cuda::blockCopy(tour, chains.size, chains.tours + static_cast<std::size_t>(blockIdx.x) * chains.size);
  if (threadIdx.x == 0) chains.reports[blockIdx.x] = {length, 0, 0};
}

template <class Distance>
__global__ void __launch_bounds__(1024)
    annealThreads(cuda::Stamps stamps, Chains chains, Distance distance, Cooling cooling) {
  const cuda::Timed timed(stamps);
  const std::int64_t chain = cuda::globalThread();
  curandState generator = chains.generators[chain];
  ChainReport report = chains.reports[chain];
  auto uniform = [&generator] { return curand_uniform(&generator); };
  chains.swaps[chain] = annealTextbookChain(chains.tours + chain * chains.size, chains.size, distance,
                                            uniform, cooling, report);
  chains.generators[chain] = generator;
  chains.reports[chain] = report;
}

/// Chains slow each other down once there are more than the multiprocessors' caches can serve.
double iterationsPerStep(const Device& device, int chains) {
  constexpr double kAlone = 4000;
  constexpr int kChainsPerProcessor = 32;
  return kAlone / divideUp(chains, kChainsPerProcessor * device.processors);
}

template <class Metric>
class CudaTextbook final : public Textbook {
 public:
  CudaTextbook(Context& context, const SearchSpace& space, const Metric& metric, const Values& values)
      : Textbook(context, space, values, {iterationsPerStep(context.device(), chainsIn(values, space)), 1}),
        shape_{static_cast<int>(*kBlocks.in(values)), static_cast<int>(*kThreads.in(values))},
        size_(space.size()),
        count_(chainsIn(values, space)),
        metric_(context, metric, size_),
        constant_(space.size()),
        bestTour_(context, "best tour", size_),
        tours_(context, "chain tours", size_ * count_),
        generators_(context, "cuRAND states", count_),
        reports_(context, "chain reports", count_),
        swaps_(context, "chain swaps", count_),
        hostReports_(context, "chain reports", count_),
        hostSwaps_(context, "chain swaps", count_),
        chains_{space.size(), tours_.data(), generators_.data(), reports_.data(), swaps_.data()},
        stream_(context) {
    if (constant_.held()) {
      uploadMatrix(metric);
    } else {
      metric_.upload(stream_, metric);
    }
    stream_.launch({"seed cuRAND", static_cast<double>(sizeof(curandState) * count_)}, shape_, seedGenerators,
                   chains_, seedIn(values));
    stream_.finish();
  }

 private:
  //! @card "upload constant matrix" cuda
  //! Copies every distance to the card's 64 KB of constant memory, which is enough for 127 cities.
  void uploadMatrix(const Metric& metric) {
    std::vector<int> matrix;
    matrix.reserve(size_ * size_);
    for (int from = 0; from < chains_.size; ++from) {
      for (int to = 0; to < chains_.size; ++to) matrix.push_back(metric(from, to));
    }
    stream_.uploadToSymbol("upload constant matrix", matrix, constantDistances);
    stream_.finish();
  }

  void restartChains() override {
    constexpr int kCopyThreads = 128;
    //! @card "upload best tour" cuda
    //! Copies the best tour so far to the card, for all chains to start from.
    stream_.upload("upload best tour", best(), bestTour_.view());
    stream_.launch({"restart chains", static_cast<double>(sizeof(int) * tours_.size())},
                   {count_, kCopyThreads}, copyTourToChains, chains_, bestTour_.data(), bestLength());
  }

  std::int64_t annealChains(const Cooling& cooling) override {
    const double proposals = static_cast<double>(cooling.iterations) * count_;
    const double bytes = 4 * sizeof(int) * proposals;
    if (constant_.held()) {
      stream_.launch({"anneal threads (constant)", bytes, proposals}, shape_, annealThreads<ConstantMatrix>,
                     chains_, ConstantMatrix{chains_.size}, cooling);
    } else {
      stream_.launch({"anneal threads", bytes, proposals}, shape_, annealThreads<Metric>, chains_,
                     metric_.view(), cooling);
    }
    //! @card "download lengths" cuda method=textbook
    //! Fetches each chain's length and counts after a launch. The copy is small, so its fixed cost matters
    //! more than the bus's speed.
    stream_.download("download lengths", reports_.view(), hostReports_.view());
    //! @card "download swap counts" cuda
    //! Fetches how many cities each chain swapped, from which the next launch is sized.
    stream_.download("download swap counts", swaps_.view(), hostSwaps_.view());
    stream_.finish();

    const std::size_t shortest = shortestChain(reports());
    offer(hostReports_[shortest].length,
          [&](std::span<int> best) { fetchChain(static_cast<int>(shortest), best); });
    return *std::max_element(hostSwaps_.data(), hostSwaps_.data() + count_);
  }

  std::span<const ChainReport> reports() const override { return hostReports_.view(); }

  void fetchChain(int chain, std::span<int> order) override {
    //! @card "download tour" cuda method=textbook
    //! Fetches one chain's tour, when it is the best so far or is being watched.
    stream_.download("download tour", tours_.view(chain * size_, size_), order);
    stream_.finish();
  }

  Shape shape_;
  std::size_t size_;
  int count_;
  MetricCopy<Metric, Memory::Device> metric_;
  ConstantLease constant_;
  DeviceBuffer<int> bestTour_;
  DeviceBuffer<int> tours_;
  DeviceBuffer<curandState> generators_;
  DeviceBuffer<ChainReport> reports_;
  DeviceBuffer<std::int64_t> swaps_;
  PinnedBuffer<ChainReport> hostReports_;
  PinnedBuffer<std::int64_t> hostSwaps_;
  Chains chains_;
  cuda::Stream stream_;
};

}  // namespace

std::unique_ptr<Engine> makeCudaTextbook(Context& context, const SearchSpace& space, const Values& values) {
  return makeForMetric<CudaTextbook>(context, space, values);
}

}  // namespace ks::tour
