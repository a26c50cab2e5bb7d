#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <span>
#include <vector>

#include "gpu/runtime/buffer.h"
#include "gpu/runtime/cuda/check.h"
#include "gpu/runtime/cuda/kernel_files.h"
#include "gpu/runtime/cuda/small_copies.h"

namespace ks::cuda {

class LaunchLog;

/// A CUDA stream on which everything is checked, named for profilers, and timed.
///
/// Work is asynchronous until `finish`. An owner declares its Stream after its buffers: the stream then goes
/// first, and waits for whatever an exception left in flight.
class Stream {
 public:
  explicit Stream(Context& context);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  cudaStream_t handle() const { return stream_.get(); }
  const Device& card() const { return card_; }

#ifdef __CUDACC__
  template <class... Parameters>
  void launch(const Work& work, const Shape& shape, void (*kernel)(Stamps, Parameters...),
              std::type_identity_t<Parameters>... arguments) {
    Stamps stamps;
    void* addresses[] = {&stamps, static_cast<void*>(&arguments)...};
    launch(work, shape, reinterpret_cast<const void*>(kernel), addresses, false);
  }

  /// For a kernel whose blocks wait for each other. They must all fit on the card at once.
  template <class Parameter>
  void launchTogether(const Work& work, const Shape& shape, void (*kernel)(Stamps, Parameter),
                      std::type_identity_t<Parameter> argument) {
    Stamps stamps;
    void* addresses[] = {&stamps, &argument};
    launch(work, shape, reinterpret_cast<const void*>(kernel), addresses, true);
  }
#endif

  template <class T>
  void upload(const Name& name, std::span<const std::type_identity_t<T>> from, DeviceSpan<T> to) {
    copy(name, to.data, to.size * sizeof(T), from.data(), from.size_bytes(), Transfer::ToCard);
  }

  /// By the copy engine, whatever their size, which leaves the multiprocessors to another stream. The pieces
  /// are timed as one copy.
  void uploadAside(const Name& name, std::span<const CopyRange> pieces);

  /// To the start of a `__constant__` array, which no kernel may write to.
  template <class T, std::size_t Size>
  void uploadToSymbol(const Name& name, std::span<const std::type_identity_t<T>> from, T (&to)[Size]) {
    if (from.size() > Size) throw std::length_error("constants do not fit their array");
    copyToSymbol(name, static_cast<const void*>(&to), from.data(), from.size_bytes());
  }

  template <class T>
  void download(const Name& name, DeviceSpan<T> from, std::span<T> to) {
    copy(name, to.data(), to.size_bytes(), from.data, from.size * sizeof(T), Transfer::FromCard);
  }

  template <class T>
  void zero(const Name& name, DeviceSpan<T> span) {
    copy(name, span.data, span.size * sizeof(T), nullptr, span.size * sizeof(T), Transfer::None);
  }

  /// Names and times whatever `enqueue()` puts on this stream.
  template <class Enqueue>
  void timed(const Timing& timing, const Enqueue& enqueue) {
    timed(timing, &enqueue, [](const void* erased) { (*static_cast<const Enqueue*>(erased))(); });
  }

  /// Waits for all work, and moves its timings to the context.
  void finish();

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const noexcept;
  };

  struct Prepared {
    const void* kernel;
    Shape shape;
    Footprint footprint;
    std::size_t paddedBytes;  ///< of dynamic shared memory: more than the shape's only on a limited card
  };

  Prepared prepare(const void* kernel, const Shape& shape);

  /// The first of `arguments` points to the kernel's Stamps, which are filled in here.
  void launch(const Work& work, const Shape& shape, const void* kernel, void** arguments, bool together);
  void timed(const Timing& timing, const void* enqueue, void (*call)(const void*));
  void copy(const Name& name, void* to, std::size_t room, const void* from, std::size_t bytes,
            Transfer transfer);
  void copyToSymbol(const Name& name, const void* symbol, const void* from, std::size_t bytes);

  template <class Body>
  void guarded(const Body& body);

  Device card_;
  SmallCopies smallCopies_;
  std::vector<Prepared> prepared_;
  std::unique_ptr<LaunchLog> log_;  ///< null if the context is not timed
  std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Destroy> stream_;
};

}  // namespace ks::cuda
