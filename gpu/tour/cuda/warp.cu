// `warp`: one warp anneals one chain, and everything that it touches lies in shared memory.
//
// Most proposals are rejected, so the 32 lanes try the next 32 sites of the sweep at once. The first that is
// accepted is carried out by all lanes together, and the sweep goes on from the site after it.

#include <curand_kernel.h>

#include <algorithm>

#include "gpu/runtime/cuda/stream.h"
#include "gpu/runtime/cuda/warp.cuh"
#include "gpu/tour/annealing.h"
#include "gpu/tour/engine.h"
#include "gpu/tour/metric_copy.h"
#include "gpu/tour/move.h"
#include "gpu/tour/parameters.h"
#include "gpu/tour/warp_layout.h"

namespace ks::tour {
namespace {

using cuda::kWholeWarp;
using Index = WarpLayout::Index;

struct Launch {
  const Index* toursIn;
  const int* parents;  ///< the tour in `toursIn` that each chain continues; null for its own
  Index* toursOut;
  ChainReport* reports;
  int chains;
  int draws;  ///< Philox calls by each lane; one feeds four proposals
  float heat;
  uint2 seed;
  unsigned number;  ///< of this launch, so that no counter is used twice
};

__device__ Move broadcast(const Move& move, int lane) {
  // Shared memory holds far fewer than 65,536 sites, so two fields fit one shuffle.
  const unsigned place = __shfl_sync(kWholeWarp, move.reversed << 16 | move.start, lane);
  const unsigned lengths = __shfl_sync(kWholeWarp, move.first << 16 | move.second, lane);
  return {static_cast<int>(place >> 16), static_cast<int>(place & 0xFFFF), static_cast<int>(lengths >> 16),
          static_cast<int>(lengths & 0xFFFF)};
}

//! @card "anneal warps" cuda
//! Each warp anneals one tour, with the tour, the cities and their neighbours all in shared memory. Most
//! moves are rejected, so the 32 lanes try 32 at once, and then carry out the first accepted one together.
//! Device memory is touched only at the start and the end. The work is look-ups, comparisons and branches
//! more than arithmetic, so it stays well under the roof.
//! @move 24 operations: the random allowance and two distances in the plane, which is the least that a move
//! needs
template <class Metric>
__global__ void __launch_bounds__(WarpLayout::kMostWarps* kWarpSize)
    annealWarps(cuda::Stamps stamps, Landscape<Metric, Index> land, Launch launch) {
  const cuda::Timed timed(stamps);
  using Point = typename Metric::Point;
  extern __shared__ __align__(16) unsigned char shared[];
  const int size = land.size;
  const WarpLayout layout{static_cast<std::size_t>(size), sizeof(Point)};

  // The block brings the tables into shared memory.
  auto* points = reinterpret_cast<Point*>(shared);
  auto* spacing = reinterpret_cast<float*>(shared + layout.spacingOffset());
  auto* neighbours = reinterpret_cast<Index*>(shared + layout.neighboursOffset());
  cuda::blockCopy(land.distance.points, size, points);
  cuda::blockCopy(land.spacing, size, spacing);
  cuda::blockCopy(land.neighbours, size * kNeighbours, neighbours);
  land.distance.points = points;
  land.spacing = spacing;
  land.neighbours = neighbours;
  __syncthreads();

  // Each warp brings in its tour, and inverts it.
  const int lane = static_cast<int>(threadIdx.x) % kWarpSize;
  const auto index = static_cast<int>(cuda::globalThread() / kWarpSize);
  if (index >= launch.chains) return;
  auto* order =
      reinterpret_cast<Index*>(shared + layout.chainOffset(static_cast<int>(threadIdx.x) / kWarpSize));
  const Chain<Index> chain{order, order + size};
  const std::size_t parent = launch.parents != nullptr ? launch.parents[index] : index;
  for (int position = lane; position < size; position += kWarpSize) {
    const Index site = launch.toursIn[parent * size + position];
    chain.order[position] = site;
    chain.position[site] = static_cast<Index>(position);
  }
  __syncwarp();

  // Anneal. Philox is a pure function of its counter, so there is no generator state to load or store.
  ChainReport report{};
  int site = static_cast<int>((launch.number * 2654435761U % size + lane) % size);
  for (int draw = 0; draw < launch.draws; ++draw) {
    const uint4 random = curand_Philox4x32_10(make_uint4(draw, launch.number, index, lane), launch.seed);
#pragma unroll
    for (const unsigned bits : {random.x, random.y, random.z, random.w}) {
      const Move mine = propose(land, chain, site, __shfl_sync(kWholeWarp, bits, 0), bits, launch.heat);
      const unsigned accepted = __ballot_sync(kWholeWarp, mine.reversed != 0);
      const int tried = accepted == 0 ? kWarpSize : __ffs(static_cast<int>(accepted));
      if (accepted != 0) {
        __syncwarp();
        forEachReversal(broadcast(mine, tried - 1), size, [&](int start, int length) {
          reverseShare(chain, size, start, length, lane, kWarpSize);
          __syncwarp();
        });
        ++report.accepted;
      }
      report.proposals += tried;
      site += tried;
      if (site >= size) site %= size;
    }
  }

  // Store the tour, and measure it.
  for (int position = lane; position < size; position += kWarpSize) {
    launch.toursOut[static_cast<std::size_t>(index) * size + position] = chain.order[position];
    report.length += land.distance(chain.order[position], chain.order[wrap(position + 1, size)]);
  }
  report.length = cuda::warpSum(report.length);
  if (lane == 0) launch.reports[index] = report;
}

/// One block on each multiprocessor. More warps hide more latency, but each chain then advances more slowly.
int defaultChains(const Device& device, int warpsThatFit) {
  constexpr int kWarpsPerBlock = 16;
  return device.processors * std::min(warpsThatFit, kWarpsPerBlock);
}

template <class Metric>
class WarpAnnealer final : public Engine {
 public:
  WarpAnnealer(Context& context, const SearchSpace& space, const Metric& metric, const Values& values)
      : Engine(context, space),
        context_(context),
        layout_{static_cast<std::size_t>(space.size()), sizeof(typename Metric::Point)},
        warpsThatFit_(layout_.warpsThatFit(context.device().sharedBytes)),
        chains_(checkedChains(kChains.in(values).value_or(defaultChains(context.device(), warpsThatFit_)),
                              space.size())),
        seed_(seedIn(values)),
        meanSpacing_(space.meanSpacing()),
        schedule_(space, values),
        selection_(context, chains_),
        metric_(context, metric, layout_.sites),
        spacing_(context, "site spacing", layout_.sites),
        neighbours_(context, "neighbour lists", layout_.sites * kNeighbours),
        tours_(context, "chain tours", layout_.sites * chains_),
        nextTours_(context, "chain tours, next", tours_.size()),
        parents_(context, "chain parents", chains_),
        reports_(context, "chain reports", chains_),
        hostReports_(context, "chain reports", chains_),
        hostTour_(context, "one chain", layout_.sites),
        land_{metric_.view(), neighbours_.data(), spacing_.data(), space.size()},
        stream_(context) {
    if (warpsThatFit_ == 0) throw Error("the problem does not fit in this card's shared memory");
    uploadProblem(space, metric);
  }

  StepReport step(const Slice& slice) override {
    constexpr double kDrawsPerStep = 1000;
    const bool selected = launches_ > 0 && selection_.choose(slice, hostReports_.view());
    //! @card "upload selection" cuda
    //! Tells each chain which tour to go on from, so that the longest tours give way to the shortest without
    //! being copied.
    if (selected) stream_.upload("upload selection", selection_.parents(), parents_.view());

    const int processors = context_.device().processors;
    const int warps = std::min(warpsThatFit_, divideUp(chains_, processors));
    const int blocks = divideUp(chains_, warps);
    const Launch launch{
        .toursIn = tours_.data(),
        .parents = selected || launches_ == 0 ? parents_.data() : nullptr,
        .toursOut = nextTours_.data(),
        .reports = reports_.data(),
        .chains = chains_,
        .draws = 1 + static_cast<int>(slice.effort * kDrawsPerStep / divideUp(blocks, processors)),
        .heat = schedule_.heat(slice),
        .seed = make_uint2(static_cast<unsigned>(seed_), static_cast<unsigned>(seed_ >> 32)),
        .number = launches_++};
    stream_.launch({"anneal warps", 2.0 * sizeof(Index) * static_cast<double>(tours_.size())},
                   {blocks, warps * kWarpSize, layout_.chainOffset(warps)}, annealWarps<Metric>, land_,
                   launch);
    //! @card "download lengths" cuda method=warp
    //! Fetches each chain's length and counts after a launch. The copy is small, so its fixed cost matters
    //! more than the bus's speed.
    stream_.download("download lengths", reports_.view(), hostReports_.view());
    stream_.finish();
    std::swap(tours_, nextTours_);

    const std::size_t shortest = shortestChain(hostReports_.view());
    offer(hostReports_[shortest].length,
          [&](std::span<int> best) { fetchChain(static_cast<int>(shortest), best); });

    const StepReport report = sumReports(hostReports_.view(), launch.heat * meanSpacing_);
    context_.amendOperations("anneal warps", report.proposals);
    return report;
  }

  std::span<const ChainReport> reports() const override { return hostReports_.view(); }

  void fetchChain(int chain, std::span<int> order) override {
    //! @card "download tour" cuda method=warp
    //! Fetches one chain's tour, when it is the best so far or is being watched.
    stream_.download("download tour", tours_.view(chain * layout_.sites, layout_.sites), hostTour_.view());
    stream_.finish();
    std::copy_n(hostTour_.data(), order.size(), order.begin());
  }

 private:
  /// The first launch copies the few start tours to all chains, through `parents_`.
  void uploadProblem(const SearchSpace& space, const Metric& metric) {
    const HostBuffer<int> starts = makeStartTours(context_, space, chains_, seed_);
    const std::span<const int> first = starts.view(0, layout_.sites);
    offerTour(space.length(first), first);

    const std::vector<Index> narrowStarts(starts.data(), starts.data() + starts.size());
    const std::vector<Index> narrowNeighbours(space.neighbours().begin(), space.neighbours().end());
    std::vector<int> parents(chains_);
    for (int chain = 0; chain < chains_; ++chain)
      parents[chain] = chain % static_cast<int>(starts.size() / first.size());

    metric_.upload(stream_, metric);
    stream_.upload("upload problem", space.spacing(), spacing_.view());
    stream_.upload("upload problem", narrowNeighbours, neighbours_.view());
    stream_.upload("upload problem", narrowStarts, tours_.view(0, starts.size()));
    stream_.upload("upload problem", parents, parents_.view());
    stream_.finish();
  }

  Context& context_;
  WarpLayout layout_;
  int warpsThatFit_;
  int chains_;
  std::uint64_t seed_;
  double meanSpacing_;
  HeatSchedule schedule_;
  Selection selection_;
  unsigned launches_ = 0;
  MetricCopy<Metric, Memory::Device> metric_;
  DeviceBuffer<float> spacing_;
  DeviceBuffer<Index> neighbours_;
  DeviceBuffer<Index> tours_;
  DeviceBuffer<Index> nextTours_;
  DeviceBuffer<int> parents_;
  DeviceBuffer<ChainReport> reports_;
  PinnedBuffer<ChainReport> hostReports_;
  PinnedBuffer<Index> hostTour_;
  Landscape<Metric, Index> land_;
  cuda::Stream stream_;
};

}  // namespace

std::unique_ptr<Engine> makeWarpAnnealer(Context& context, const SearchSpace& space, const Values& values) {
  return makeForMetric<WarpAnnealer>(context, space, values);
}

}  // namespace ks::tour
