#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <span>
#include <vector>

#include "gpu/runtime/buffer.h"
#include "gpu/runtime/cuda/check.h"

namespace ks::cuda {

/// A CUDA stream on which everything is checked, and timed between two events from a fixed pool.
///
/// Work is asynchronous until `finish`. An owner declares its Stream after its buffers: the stream then goes
/// first, and waits for whatever an exception left in flight.
class Stream {
 public:
  explicit Stream(Context& context);

  cudaStream_t handle() const { return stream_.get(); }

#ifdef __CUDACC__
  template <class... Parameters>
  void launch(const Work& work, const Shape& shape, void (*kernel)(Parameters...),
              std::type_identity_t<Parameters>... arguments) {
    prepare(reinterpret_cast<const void*>(kernel), shape);
    timed(work, Activity::Kernel, shape, [&] {
      kernel<<<static_cast<unsigned>(shape.blocks), shape.threads, shape.sharedBytes, handle()>>>(
          arguments...);
      check(cudaGetLastError(), work.name.view());
    });
  }

  /// For a kernel whose blocks wait for each other. They must all fit on the card at once.
  template <class Parameter>
  void launchTogether(const Work& work, const Shape& shape, void (*kernel)(Parameter),
                      std::type_identity_t<Parameter> argument) {
    const auto* function = reinterpret_cast<const void*>(kernel);
    void* address = &argument;
    prepare(function, shape);
    timed(work, Activity::Kernel, shape, [&] {
      check(cudaLaunchCooperativeKernel(function, static_cast<unsigned>(shape.blocks), shape.threads,
                                        &address, shape.sharedBytes, handle()),
            work.name.view());
    });
  }
#endif

  template <class T>
  void upload(const Name& name, std::span<const std::type_identity_t<T>> from, DeviceSpan<T> to) {
    copy(name, to.data, to.size * sizeof(T), from.data(), from.size_bytes(), cudaMemcpyHostToDevice);
  }

  template <class T>
  void download(const Name& name, DeviceSpan<T> from, std::span<T> to) {
    copy(name, to.data(), to.size_bytes(), from.data, from.size * sizeof(T), cudaMemcpyDeviceToHost);
  }

  template <class T>
  void zero(const Name& name, DeviceSpan<T> span) {
    const std::size_t bytes = span.size * sizeof(T);
    if (bytes == 0) return;
    timed({name, static_cast<double>(bytes)}, Activity::Copy, {},
          [&] { check(cudaMemsetAsync(span.data, 0, bytes, handle()), name.view()); });
  }

  /// Times whatever `enqueue()` puts on this stream.
  template <class Enqueue>
  void timed(const Work& work, Activity activity, const Shape& shape, const Enqueue& enqueue) {
    Slot& slot = begin({work, activity, shape});
    enqueue();
    check(cudaEventRecord(slot.stop.get(), handle()), "recording an event");
    ++used_;
  }

  /// Waits for all work, and moves its timings to the context.
  void finish();

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const noexcept;
    void operator()(cudaEvent_t event) const noexcept;
  };
  using Event = std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, Destroy>;

  struct Slot {
    Event start;
    Event stop;
    Timing timing;
  };

  static Event makeEvent();
  static void prepare(const void* kernel, const Shape& shape);
  Slot& begin(const Timing& timing);
  void copy(const Name& name, void* to, std::size_t room, const void* from, std::size_t bytes,
            cudaMemcpyKind kind);

  Context& context_;
  std::vector<Slot> slots_;
  std::size_t used_ = 0;
  std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Destroy> stream_;
};

/// The first `count` elements of a `__constant__` or `__device__` array.
template <class Array>
DeviceSpan<std::remove_extent_t<Array>> viewOfSymbol(Array& symbol, std::size_t count) {
  if (count > std::extent_v<Array>) throw std::out_of_range("a view reaches outside its array");
  void* address = nullptr;
  check(cudaGetSymbolAddress(&address, static_cast<const void*>(&symbol)), "locating a device array");
  return {static_cast<std::remove_extent_t<Array>*>(address), count};
}

}  // namespace ks::cuda
