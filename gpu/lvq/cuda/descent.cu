#include "gpu/lvq/cuda/descent.cuh"

namespace ks::lvq {
namespace {

using Weights = DeviceDescent::Weights;

//! @card "Weigh samples" cuda
//! Each warp measures one sample against its nearest right and wrong prototypes, and works out how hard it
//! pulls on each. It reads three vectors and does a few operations on each value. A batch is little work for
//! a card, so the launch is a good part of the time.
/// One warp for each sample: how hard it pulls its two prototypes. That is the derivative of the batch's mean
/// cost by each distance, times 2. With `bySamples` it also gives the cost's gradient by the projected
/// sample.
__global__ void weighSamples(cuda::Stamps stamps, Search search, float steepness, Slopes<float>* pulls,
                             float* bySamples) {
  const cuda::Timed timed(stamps);
  const int query = globalWarp();
  if (query >= search.count) return;
  const int own = search.own[query];
  const int other = search.other[query];
  const Slopes<float> slope =
      slopes(warpDistance<float>(search, query, own), warpDistance<float>(search, query, other), steepness);
  const auto count = static_cast<float>(search.count);
  const Slopes<float> pull{2 * slope.own / count, 2 * slope.other / count};
  if (laneIndex() == 0) pulls[query] = pull;
  if (bySamples == nullptr) return;
  for (int k = laneIndex(); k < search.samples.stride; k += kWarpSize) {
    const float value = search.samples[query][k];
    bySamples[query * search.samples.stride + k] =
        pull.own * (value - search.prototypes[own][k]) + pull.other * (value - search.prototypes[other][k]);
  }
}

/// Every thread gets the block's sum.
__device__ float blockSum(float value) {
  __shared__ float sums[kWarps];
  value = cuda::warpSum(value);
  if (laneIndex() == 0) sums[warpIndex()] = value;
  __syncthreads();
  return cuda::warpSum(laneIndex() < kWarps ? sums[laneIndex()] : 0);
}

struct Pull {
  int row;
  float weight;
};

/// The block lists the samples that pull a prototype, in their order, and returns how many there are. Each
/// warp goes over its own stretch of the batch twice: to count, and then to write behind the warps before it.
__device__ int listPulls(const Search& search, const Slopes<float>* pulls, int prototype, Pull* list) {
  __shared__ int counts[kWarps];
  const int stretch = roundUp(search.count, kThreads) / kWarps;
  const int first = warpIndex() * stretch + laneIndex();
  const auto pullsIt = [&](int query) {
    return query < search.count && (search.own[query] == prototype) != (search.other[query] == prototype);
  };
  int count = 0;
#pragma unroll 4
  for (int query = first; query < first + stretch; query += kWarpSize) count += pullsIt(query) ? 1 : 0;
  count = cuda::warpSum(count);
  if (laneIndex() == 0) counts[warpIndex()] = count;
  __syncthreads();

  int next = cuda::warpSum(laneIndex() < warpIndex() ? counts[laneIndex()] : 0);
  for (int query = first; query < first + stretch; query += kWarpSize) {
    const bool listed = pullsIt(query);
    const unsigned lanes = cuda::warpBallot(listed);
    if (listed) {
      list[next + __popc(lanes & ((1U << laneIndex()) - 1))] = {
          search.rowOf(query), search.own[query] == prototype ? pulls[query].own : pulls[query].other};
    }
    next += __popc(lanes);
  }
  __syncthreads();
  return cuda::warpSum(laneIndex() < kWarps ? counts[laneIndex()] : 0);
}

/// The block sums the cost's gradient by one of the search's prototypes, with four features in each thread.
__device__ void sumPulls(const Search& search, const Slopes<float>* pulls, int prototype, float* gradient) {
  __shared__ Pull list[kMaxBatch];
  const int count = listPulls(search, pulls, prototype, list);
  for (int k = 4 * static_cast<int>(threadIdx.x); k < search.samples.stride; k += 4 * kThreads) {
    const float4 w = search.prototypes.four(prototype, k);
    float4 sum{};
#pragma unroll 8
    for (int index = 0; index < count; ++index) {
      const Pull pull = list[index];
      const float4 x = search.samples.four(pull.row, k);
      sum = {sum.x + pull.weight * (w.x - x.x), sum.y + pull.weight * (w.y - x.y),
             sum.z + pull.weight * (w.z - x.z), sum.w + pull.weight * (w.w - x.w)};
    }
    *reinterpret_cast<float4*>(gradient + k) = sum;
  }
  __syncthreads();
}

__device__ float* gradientOf(const Weights& weights, int row) {
  return weights.gradient + static_cast<std::int64_t>(row) * weights.values.stride;
}

/// The block takes Adam's step for one row, and rounds it for the next search.
__device__ void descend(const Weights& weights, int row, const AdamStep& step) {
  const auto thread = static_cast<int>(threadIdx.x);
  const float* gradient = gradientOf(weights, row);
  float* first = weights.first + static_cast<std::int64_t>(row) * weights.values.stride;
  float second = weights.second[row];
  float square = 0;
#pragma unroll 4
  for (int k = thread; k < weights.features; k += kThreads) square += gradient[k] * gradient[k];
  const float gain = step.gain(second, blockSum(square) / static_cast<float>(weights.features));
  for (int k = thread; k < weights.features; k += kThreads) {
    const float moment = AdamStep::first(first[k], gradient[k]);
    weights.values[row][k] += gain * moment;
    first[k] = moment;
  }
  __syncthreads();
  if (thread == 0) weights.second[row] = second;
  if (warpIndex() == 0) roundRow(weights.values, row);
}

//! @card "Move prototypes" cuda
//! Each block lists the samples that pull on one prototype, sums their pulls, and takes Adam's step.
//! Gathering by prototype needs no atomic additions, so runs repeat exactly. There are only as many blocks as
//! prototypes, and the launch lasts as long as the one with the most samples.
/// GLVQ, with one block for each prototype.
__global__ void movePrototypes(cuda::Stamps stamps, Search search, const Slopes<float>* pulls,
                               Weights prototypes, AdamStep step) {
  const cuda::Timed timed(stamps);
  const auto prototype = static_cast<int>(blockIdx.x);
  sumPulls(search, pulls, prototype, gradientOf(prototypes, prototype));
  descend(prototypes, prototype, step);
}

// GMLVQ follows the chain rule through y = Ωx and v = Ωw. The gradient by w is Ωᵀ (∂/∂v), and that by Ω is
// Σ (∂/∂v) wᵀ + Σ (∂/∂y) xᵀ.

//! @card "Prototypes' gradients" cuda
//! Each block sums the pulls on one projected prototype, and takes the sum back through the projection.
//! Neighbouring threads read neighbouring features, but there are only as many blocks as prototypes.
/// One block for each prototype.
__global__ void findPrototypeGradients(cuda::Stamps stamps, Search search, const Slopes<float>* pulls,
                                       float* byProjected, Vectors projection, Weights prototypes) {
  const cuda::Timed timed(stamps);
  const auto prototype = static_cast<int>(blockIdx.x);
  float* byThis = byProjected + static_cast<std::int64_t>(prototype) * search.prototypes.stride;
  sumPulls(search, pulls, prototype, byThis);
  for (int k = static_cast<int>(threadIdx.x); k < prototypes.features; k += kThreads) {
    float sum = 0;
#pragma unroll 8
    for (int axis = 0; axis < projection.count; ++axis) sum += byThis[axis] * projection[axis][k];
    gradientOf(prototypes, prototype)[k] = sum;
  }
}

constexpr int kAxesAtOnce = 4;
constexpr int kManyWarps = 16;

//! @card "Projection's gradient" cuda
//! Sums over the batch and the prototypes how the cost changes with each entry of the projection, which is a
//! matrix product. A block takes four directions and 32 features, so each loaded value feeds four
//! multiply-adds. Its 16 warps share the rows and add up their parts in a fixed order, without atomics.
/// One block for four axes and 32 features, a feature in each lane. Its warps share the prototypes and the
/// samples.
__global__ void __launch_bounds__(kManyWarps* kWarpSize)
    findProjectionGradient(cuda::Stamps stamps, Search search, Vectors samples, Vectors prototypes,
                           const float* byProjected, Weights projection) {
  const cuda::Timed timed(stamps);
  __shared__ float sums[kManyWarps][kAxesAtOnce][kWarpSize];
  const int blocksAcross = samples.stride / kWarpSize;
  const int firstAxis = static_cast<int>(blockIdx.x) / blocksAcross * kAxesAtOnce;
  const int k = static_cast<int>(blockIdx.x) % blocksAcross * kWarpSize + laneIndex();
  float4 sum{};
  const auto add = [&](int index, float value) {
    const auto by = *reinterpret_cast<const float4*>(&byProjected[index * search.samples.stride + firstAxis]);
    sum = {sum.x + by.x * value, sum.y + by.y * value, sum.z + by.z * value, sum.w + by.w * value};
  };
#pragma unroll 4
  for (int index = warpIndex(); index < prototypes.count; index += kManyWarps)
    add(index, prototypes[index][k]);
#pragma unroll 8
  for (int query = warpIndex(); query < search.count; query += kManyWarps) {
    add(prototypes.count + query, samples[search.queries[query].row][k]);
  }
  sums[warpIndex()][0][laneIndex()] = sum.x;
  sums[warpIndex()][1][laneIndex()] = sum.y;
  sums[warpIndex()][2][laneIndex()] = sum.z;
  sums[warpIndex()][3][laneIndex()] = sum.w;
  __syncthreads();
  if (warpIndex() >= min(kAxesAtOnce, projection.values.count - firstAxis)) return;
  float total = 0;
  for (const auto& ofWarp : sums) total += ofWarp[warpIndex()][laneIndex()];
  gradientOf(projection, firstAxis + warpIndex())[k] = total;
}

//! @card "Move rows" cuda
//! Each block takes Adam's step for one prototype or one row of the projection, and renews its half-precision
//! copy. One launch serves both, since either alone is very little work.
/// One block for each prototype, and then one for each row of the projection.
__global__ void moveRows(cuda::Stamps stamps, Weights prototypes, Weights projection, Steps steps) {
  const cuda::Timed timed(stamps);
  const auto row = static_cast<int>(blockIdx.x);
  if (row < prototypes.values.count) {
    descend(prototypes, row, steps.prototypes);
  } else {
    descend(projection, row - prototypes.values.count, steps.projection);
  }
}

//! @card "Normalise projection" cuda
//! Each thread scales one entry of the projection, so that its rows keep a mean square length of 1. It is so
//! little work that the launch is most of the time.
/// One thread for each value. It brings the rows' mean square length back to 1.
__global__ void normalise(cuda::Stamps stamps, Vectors projection) {
  const cuda::Timed timed(stamps);
  const std::int64_t index = cuda::globalThread();
  float square = 0;
  for (int axis = laneIndex(); axis < projection.count; axis += kWarpSize)
    square += projection.extents[axis].square;
  square = cuda::warpSum(square);
  if (index < static_cast<std::int64_t>(projection.count) * projection.stride && square > 0) {
    projection.values[index] *= sqrtf(static_cast<float>(projection.count) / square);
  }
}

}  // namespace

//! @card "Clear moments" cuda
//! Fills the running averages of the Adam optimiser with zeros, on the card itself.
DeviceDescent::Moments::Moments(Context& context, cuda::Stream& stream, const DeviceVectors& values,
                                int features)
    : gradient_(context, "Gradient", values.size()),
      first_(context, "First moments", values.size()),
      second_(context, "Second moments", values.count),
      weights_{values, features, gradient_.data(), first_.data(), second_.data()} {
  stream.zero("Clear moments", first_.view());
  stream.zero("Clear moments", second_.view());
}

DeviceDescent::DeviceDescent(Context& context, cuda::Stream& stream, const Task& task, const Vectors& samples,
                             const DeviceVectors& prototypes, const DeviceVectors& projection)
    : stream_(stream),
      plan_(task.plan),
      spread_(task.space.spread()),
      samples_(samples),
      ofPrototypes_(context, stream, prototypes, task.space.features()),
      ofProjection_(context, stream, projection, task.space.features()),
      pulls_(context, "Pulls", plan_.batch),
      byProjected_(context, "Gradient by projections",
                   (pulls_.size() + prototypes.count) * roundUp(projection.count, kWarpSize)) {}

void DeviceDescent::learn(const Search& search, std::int64_t seen) {
  const Weights& prototypes = ofPrototypes_.weights();
  const Steps steps = stepsAt(plan_, seen, spread_, prototypes.features);
  const bool projects = ofProjection_.weights().values.count > 0;
  const std::size_t stride = search.samples.stride;
  const auto values = static_cast<double>(search.count * stride);
  stream_.launch({"Weigh samples", values * sizeof(float), 6 * values}, warpForEach(search.count),
                 weighSamples, search, static_cast<float>(plan_.steepness), pulls_.data(),
                 projects ? byProjected_.data() + search.prototypes.count * stride : nullptr);
  if (projects) return moveBoth(search, steps);
  stream_.launch({"Move prototypes", values * sizeof(float), 6 * values}, {prototypes.values.count, kThreads},
                 movePrototypes, search, pulls_.data(), prototypes, steps.prototypes);
}

void DeviceDescent::moveBoth(const Search& search, const Steps& steps) {
  const Weights& prototypes = ofPrototypes_.weights();
  const Weights& projection = ofProjection_.weights();
  const int count = prototypes.values.count;
  const int rank = projection.values.count;
  const double rowBytes = samples_.stride * static_cast<double>(sizeof(float));
  const double rowWork = 2.0 * rank * samples_.stride;
  stream_.launch({"Prototypes' gradients", (count + rank) * rowBytes, count * rowWork}, {count, kThreads},
                 findPrototypeGradients, search, pulls_.data(), byProjected_.data(), projection.values,
                 prototypes);
  const int blocks = divideUp(rank, kAxesAtOnce) * (samples_.stride / kWarpSize);
  stream_.launch(
      {"Projection's gradient", (count + search.count) * rowBytes, (count + search.count) * rowWork},
      {blocks, kManyWarps * kWarpSize}, findProjectionGradient, search, samples_, prototypes.values,
      byProjected_.data(), projection);
  stream_.launch({"Move rows", 5 * (count + rank) * rowBytes, 8.0 * (count + rank) * samples_.stride},
                 {count + rank, kThreads}, moveRows, prototypes, projection, steps);
  stream_.launch({"Normalise projection", 2 * rank * rowBytes, rowWork / 2},
                 {divideUp(rank * samples_.stride, kThreads), kThreads}, normalise, projection.values);
}

}  // namespace ks::lvq
