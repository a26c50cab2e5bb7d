// The first rung: a CPU program whose distance function was moved to the card. The kernels take a few
// microseconds, and everything around them far longer. Each buffer has an owner that frees it, whatever way
// the function is left: that is all it takes to keep the memory from creeping up.

#include "gpu/lvq/reference.h"
#include "gpu/runtime/cuda/stream.h"
#include "gpu/runtime/cuda/warp.cuh"

namespace ks::lvq {
namespace {

constexpr int kThreads = 256;

//! @card "Square differences" cuda double
//! Each thread squares the difference in one feature of one pair. That is a few blocks at most, so nearly all
//! of the card is idle and the time is that of the launch itself. The squares go to device memory, only for
//! the next kernel to read them back.
/// One thread for each feature.
__global__ void squareDifferences(cuda::Stamps stamps, const double* a, const double* b, int size,
                                  double* squares) {
  const cuda::Timed timed(stamps);
  const std::int64_t k = cuda::globalThread();
  if (k < size) squares[k] = (a[k] - b[k]) * (a[k] - b[k]);
}

//! @card "Sum squares" cuda double
//! One block adds up one pair's squares, halving the number of partial sums in shared memory until one is
//! left. It uses a single multiprocessor, and passes eight barriers to produce one number.
/// One block, which halves the number of partial sums until one is left.
__global__ void sumSquares(cuda::Stamps stamps, const double* squares, int size, double* total) {
  const cuda::Timed timed(stamps);
  __shared__ double sums[kThreads];
  const auto thread = static_cast<int>(threadIdx.x);
  sums[thread] = 0;
  for (int k = thread; k < size; k += kThreads) sums[thread] += squares[k];
  for (int half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (thread < half) sums[thread] += sums[thread + half];
  }
  if (thread == 0) *total = sums[0];
}

class Pairwise final : public Reference {
 public:
  Pairwise(Context& context, const Task& task)
      : Reference(context, task), context_(context), prototypeCount_(task.model.size()), stream_(context) {}

  double rowsPerSearch() const override { return 50.0 / prototypeCount_; }

 private:
  //! @card "Upload one vector" cuda
  //! Copies one sample or one prototype to the card, again for every pair that it is part of. A copy has a
  //! fixed cost of microseconds, and one vector is far too small to repay it.
  double distance(std::span<const double> a, std::span<const double> b) override {
    context_.checkStop();
    const auto size = static_cast<int>(a.size());
    const auto bytes = static_cast<double>(a.size_bytes());
    DeviceBuffer<double> sample = allocate("One sample", a.size());
    DeviceBuffer<double> prototype = allocate("One prototype", b.size());
    DeviceBuffer<double> squares = allocate("Squares", a.size());
    DeviceBuffer<double> sum = allocate("One distance", 1);
    stream_.upload<double>("Upload one vector", a, sample.view());
    stream_.upload<double>("Upload one vector", b, prototype.view());
    stream_.launch({"Square differences", 3 * bytes, 2.0 * size}, {divideUp(size, kThreads), kThreads},
                   squareDifferences, sample.data(), prototype.data(), size, squares.data());
    stream_.launch({"Sum squares", bytes, 1.0 * size}, {1, kThreads}, sumSquares, squares.data(), size,
                   sum.data());
    double total = 0;
    //! @card "Download one number" cuda
    //! Fetches one distance, 8 bytes, and the CPU waits for it before it starts on the next pair. The time is
    //! all fixed cost.
    stream_.download("Download one number", sum.view(), std::span(&total, 1));
    stream_.finish();
    for (DeviceBuffer<double>* buffer : {&sample, &prototype, &squares, &sum}) release(*buffer);
    return total;
  }

  bool timesCalls() const override { return false; }

  //! @card "Allocate one buffer" cpu
  //! Asks the driver for device memory, four times for every distance. The CPU does this while the card
  //! waits, which is why the other methods allocate once, before they start.
  DeviceBuffer<double> allocate(std::string_view name, std::size_t size) {
    const double start = nowMs();
    DeviceBuffer<double> buffer(context_, name, size);
    record("Allocate one buffer", start);
    return buffer;
  }

  //! @card "Free one buffer" cpu
  //! Gives device memory back, four times for every distance. The driver may first wait for the card, and the
  //! next distance asks for the same memory again.
  /// The owner would free it anyway. This also times it.
  void release(DeviceBuffer<double>& buffer) {
    const double start = nowMs();
    { const DeviceBuffer<double> last = std::move(buffer); }
    record("Free one buffer", start);
  }

  void record(const Name& name, double start) {
    context_.record({{name}, Activity::CpuStage, {1, 1}, start, nowMs() - start});
  }

  double nowMs() const { return context_.timed() ? context_.nowMs() : 0; }

  Context& context_;
  int prototypeCount_;
  cuda::Stream stream_;
};

}  // namespace

std::unique_ptr<Engine> makePairwise(Context& context, const Task& task) {
  return std::make_unique<Pairwise>(context, task);
}

}  // namespace ks::lvq
