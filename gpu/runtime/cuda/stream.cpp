#include "gpu/runtime/cuda/stream.h"

#include <utility>

namespace ks::cuda {
namespace {

constexpr std::size_t kSlots = 64;
constexpr std::size_t kSharedBytesWithoutOptIn = 48UL * 1024;

double millisecondsBetween(cudaEvent_t from, cudaEvent_t to) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, from, to), "reading an event");
  return milliseconds;
}

}  // namespace

void Stream::Destroy::operator()(cudaStream_t stream) const noexcept {
  checkQuietly(cudaStreamSynchronize(stream), "draining a stream");
  checkQuietly(cudaStreamDestroy(stream), "destroying a stream");
}

void Stream::Destroy::operator()(cudaEvent_t event) const noexcept {
  checkQuietly(cudaEventDestroy(event), "destroying an event");
}

Stream::Stream(Context& context) : context_(context) {
  check(cudaSetDevice(context.device().index), "selecting the device");
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  stream_.reset(stream);
  slots_.resize(kSlots);
  for (Slot& slot : slots_) {
    slot.start = makeEvent();
    slot.stop = makeEvent();
  }
}

Stream::Event Stream::makeEvent() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "creating an event");
  return Event(event);
}

void Stream::prepare(const void* kernel, const Shape& shape) {
  // CUDA loads a kernel on first use. Asking for its attributes does that here, outside the timed span.
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "loading a kernel");
  if (attributes.sharedSizeBytes + shape.sharedBytes > kSharedBytesWithoutOptIn) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(shape.sharedBytes)),
          "reserving shared memory");
  }
}

Stream::Slot& Stream::begin(const Timing& timing) {
  if (used_ == slots_.size()) finish();
  Slot& slot = slots_[used_];
  slot.timing = timing;
  slot.timing.startMs = context_.nowMs();
  check(cudaEventRecord(slot.start.get(), handle()), "recording an event");
  return slot;
}

void Stream::copy(const Name& name, void* to, std::size_t room, const void* from, std::size_t bytes,
                  cudaMemcpyKind kind) {
  if (bytes != room) throw std::length_error("the two ends of a copy differ in size");
  if (bytes == 0) return;
  timed({name, static_cast<double>(bytes)}, Activity::Copy, {},
        [&] { check(cudaMemcpyAsync(to, from, bytes, kind, handle()), name.view()); });
}

void Stream::finish() {
  check(cudaStreamSynchronize(handle()), "running a kernel");
  // The stream was idle when the first slot began, which ties the device's clock to the run's.
  const double origin = slots_.front().timing.startMs;
  for (Slot& slot : std::span(slots_).first(std::exchange(used_, 0))) {
    slot.timing.startMs = origin + millisecondsBetween(slots_.front().start.get(), slot.start.get());
    slot.timing.durationMs = millisecondsBetween(slot.start.get(), slot.stop.get());
    context_.record(slot.timing);
  }
}

}  // namespace ks::cuda
