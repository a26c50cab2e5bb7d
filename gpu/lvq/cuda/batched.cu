// The second rung: the data stays on the card, and one launch measures many pairs. Every pair still reads
// both of its vectors for itself, and all distances go to memory and come back, only to be compared.

#include "gpu/lvq/cuda/device_engine.cuh"

namespace ks::lvq {
namespace {

//! @card "Measure pairs" cuda double
//! Each thread sums one sample's squared distance to one prototype, in double precision. There is now work
//! for the whole card, but every pair reads both of its vectors for itself. Neighbouring threads read samples
//! that lie far apart, so a warp's load touches 32 cache lines. Every distance is then written to device
//! memory.
//! @loads 8 bytes for 3 operations: a value of each vector for each term
/// One thread for each pair. Neighbouring threads share a prototype, and their samples lie far apart.
///
/// Each thread comes back to its own cache line eight times, and a full multiprocessor has too many threads
/// for those lines to stay. The bounds let the compiler spend registers on loading ahead instead.
__global__ void __launch_bounds__(kThreads, 4)
    measurePairs(cuda::Stamps stamps, Search search, int first, int count, double* distances) {
  const cuda::Timed timed(stamps);
  const std::int64_t pair = cuda::globalThread();
  const auto prototype = static_cast<int>(pair / count);
  if (prototype >= search.prototypes.count) return;
  const int row = search.rowOf(first + static_cast<int>(pair % count));
  double sum = 0;
  for (int k = 0; k < search.samples.stride; k += 4) {
    sum += squaredDifference<double>(search.samples.four(row, k), search.prototypes.four(prototype, k));
  }
  distances[pair] = sum;
}

//! @card "Pick nearest" cuda double
//! Each thread reads one sample's distances back and keeps the nearest right and wrong prototypes. That is
//! one comparison for 8 bytes, on a table that the fused method never stores.
/// One thread for each sample.
__global__ void pickNearest(cuda::Stamps stamps, Search search, int first, int count,
                            const double* distances) {
  const cuda::Timed timed(stamps);
  const auto sample = static_cast<int>(cuda::globalThread());
  if (sample >= count) return;
  Match match;
  for (int prototype = 0; prototype < search.prototypes.count; ++prototype) {
    match.offer(prototype, search.labels[prototype] == search.queries[first + sample].label,
                distances[prototype * count + sample]);
  }
  search.own[first + sample] = match.own;
  search.other[first + sample] = match.other;
}

class Batched final : public DeviceEngine {
 public:
  Batched(Context& context, const Task& task)
      : DeviceEngine(context, task),
        rowsAtOnce_(std::min(task.space.rows(), kMostPairs / task.model.size())),
        distances_(context, "Distances", static_cast<std::size_t>(rowsAtOnce_) * task.model.size()) {}

  double rowsPerSearch() const override { return rowsFor(2e7); }

 private:
  static constexpr int kMostPairs = 4 << 20;

  void findNearest(cuda::Stream& stream, const Search& search) override {
    for (int first = 0; first < search.count; first += rowsAtOnce_) {
      const int count = std::min(rowsAtOnce_, search.count - first);
      const int pairs = count * search.prototypes.count;
      const double table = pairs * static_cast<double>(sizeof(double));
      const double stride = search.samples.stride;
      stream.launch({"Measure pairs", count * stride * sizeof(float) + table, 3 * stride * pairs},
                    {divideUp(pairs, kThreads), kThreads}, measurePairs, search, first, count,
                    distances_.data());
      stream.launch({"Pick nearest", table, static_cast<double>(pairs)},
                    {divideUp(count, kThreads), kThreads}, pickNearest, search, first, count,
                    distances_.data());
    }
  }

  int rowsAtOnce_;
  DeviceBuffer<double> distances_;
};

}  // namespace

std::unique_ptr<Engine> makeBatched(Context& context, const Task& task) {
  return std::make_unique<Batched>(context, task);
}

}  // namespace ks::lvq
