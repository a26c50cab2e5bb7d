#include "gpu/runtime/cuda/stream.h"

#include <fmt/format.h>
#include <nvtx3/nvToolsExt.h>

#include "gpu/runtime/cuda/launch_log.h"
#include "gpu/runtime/cuda/smaller_card.h"
#include "gpu/runtime/residency.h"

namespace ks::cuda {
namespace {

constexpr std::size_t kMostPrepared = 64;

/// While it lives, Nsight gives its name to whatever this thread launches or copies.
class NamedRange {
 public:
  explicit NamedRange(const Name& name) { nvtxRangePushA(name.view().data()); }  // a Name ends in a zero
  NamedRange(const NamedRange&) = delete;
  NamedRange& operator=(const NamedRange&) = delete;
  ~NamedRange() { nvtxRangePop(); }
};

Timing timingOfCopy(const Name& name, std::size_t bytes, Transfer transfer) {
  return {.work = {name, static_cast<double>(bytes)}, .activity = Activity::Copy, .transfer = transfer};
}

}  // namespace

void Stream::Destroy::operator()(cudaStream_t stream) const noexcept {
  checkQuietly(cudaStreamSynchronize(stream), "draining a stream");
  checkQuietly(cudaStreamDestroy(stream), "destroying a stream");
}

Stream::Stream(Context& context) : card_(context.device()), smallCopies_(context) {
  check(cudaSetDevice(card_.index), "selecting the device");
  stream_.reset(createStream(card_));
  prepared_.reserve(kMostPrepared);
  if (context.timed()) log_ = std::make_unique<LaunchLog>(context, handle());
}

Stream::~Stream() = default;

Stream::Prepared Stream::prepare(const void* kernel, const Shape& shape) {
  for (const Prepared& known : prepared_) {
    if (known.kernel == kernel && known.shape.threads == shape.threads &&
        known.shape.sharedBytes == shape.sharedBytes)
      return known;
  }
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "loading a kernel");
  const std::size_t shared = shape.sharedBytes + attributes.sharedSizeBytes;
  if (shared > card_.sharedBytes) {
    throw DeviceError(
        fmt::format("a kernel needs {} bytes of shared memory for a block, and this card has {}", shared,
                    card_.sharedBytes));
  }

  Prepared prepared{kernel,
                    shape,
                    {attributes.numRegs, static_cast<int>(attributes.localSizeBytes),
                     static_cast<int>(attributes.sharedSizeBytes)},
                    shape.sharedBytes};
  int& resident = prepared.footprint.residentBlocks;
  const auto fit = [&] {
    // The allowance is the kernel's and not this stream's, so it is only ever raised.
    if (const auto bytes = static_cast<int>(prepared.paddedBytes);
        bytes > attributes.maxDynamicSharedSizeBytes)
      check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
            "reserving shared memory");
    check(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, shape.threads, prepared.paddedBytes),
        "sizing a launch");
  };
  fit();
  // Shared memory that the kernel never touches keeps out the blocks that a smaller card would not hold.
  if (const int allowed = std::max(1, residentBlocks(card_.limits, shape.threads, shared));
      allowed < resident) {
    prepared.paddedBytes = sharedBytesToHoldOnly(allowed) - attributes.sharedSizeBytes;
    fit();
  }
  if (prepared_.size() == kMostPrepared) prepared_.clear();
  return prepared_.emplace_back(prepared);
}

template <class Body>
void Stream::guarded(const Body& body) {
  try {
    if (log_ && log_->full()) finish();
    body();
  } catch (...) {
    smallCopies_.dropDownloads();
    throw;
  }
}

void Stream::launch(const Work& work, const Shape& shape, const void* kernel, void** arguments,
                    bool together) {
  guarded([&] {
    Fault::check(Operation::Launch, work.name.view());
    const Prepared prepared = prepare(kernel, shape);
    const Footprint& footprint = prepared.footprint;
    if (log_) *static_cast<Stamps*>(arguments[0]) = log_->nextStamps(shape, footprint);
    const NamedRange range(work.name);
    const dim3 grid(static_cast<unsigned>(shape.blocks));
    check(together ? cudaLaunchCooperativeKernel(kernel, grid, shape.threads, arguments, prepared.paddedBytes,
                                                 handle())
                   : cudaLaunchKernel(kernel, grid, shape.threads, arguments, prepared.paddedBytes, handle()),
          work.name.view());
    if (log_)
      log_->addKernel({.work = work, .activity = Activity::Kernel, .shape = shape, .footprint = footprint});
  });
}

void Stream::timed(const Timing& timing, const void* enqueue, void (*call)(const void*)) {
  guarded([&] {
    Fault::check(timing.activity == Activity::Copy ? Operation::Copy : Operation::Launch,
                 timing.work.name.view());
    if (log_) log_->beginOther(timing);
    const NamedRange range(timing.work.name);
    call(enqueue);
    if (log_) log_->endOther();
  });
}

void Stream::copy(const Name& name, void* to, std::size_t room, const void* from, std::size_t bytes,
                  Transfer transfer) {
  guarded([&] {
    if (bytes != room) throw std::length_error("the two ends of a copy differ in size");
    if (bytes == 0) return;
    const Timing timing = timingOfCopy(name, bytes, transfer);
    if (const std::optional<CopyRange> copied = smallCopies_.prepare({to, from, bytes}, transfer)) {
      Fault::check(Operation::Copy, name.view());
      const NamedRange range(name);
      check(launchCopy(handle(), *copied, log_ ? log_->nextReport() : StampReport()), name.view());
      if (log_) log_->addCopy(timing, *copied);
      return;
    }
    const cudaMemcpyKind kind =
        transfer == Transfer::ToCard ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    timed(timing, [&] {
      check(transfer == Transfer::None ? cudaMemsetAsync(to, 0, bytes, handle())
                                       : cudaMemcpyAsync(to, from, bytes, kind, handle()),
            name.view());
    });
  });
}

void Stream::uploadAside(const Name& name, std::span<const CopyRange> pieces) {
  std::size_t bytes = 0;
  for (const CopyRange& piece : pieces) bytes += piece.bytes;
  timed(timingOfCopy(name, bytes, Transfer::ToCard), [&] {
    for (const CopyRange& piece : pieces)
      check(cudaMemcpyAsync(piece.to, piece.from, piece.bytes, cudaMemcpyHostToDevice, handle()),
            name.view());
  });
}

void Stream::copyToSymbol(const Name& name, const void* symbol, const void* from, std::size_t bytes) {
  timed(timingOfCopy(name, bytes, Transfer::ToCard), [&] {
    check(cudaMemcpyToSymbolAsync(symbol, from, bytes, 0, cudaMemcpyHostToDevice, handle()), name.view());
  });
}

void Stream::finish() {
  try {
    if (log_) log_->close();
    check(cudaStreamSynchronize(handle()), "running a kernel");
  } catch (...) {
    smallCopies_.dropDownloads();
    throw;
  }
  smallCopies_.finishDownloads();
  if (log_) log_->settle();
}

}  // namespace ks::cuda
