#pragma once

#include <optional>

#include "gpu/runtime/cuda/stream.h"

namespace ks::cuda {

/// Empty if cuFFT can be loaded, else the reason. The library is opened at run time: it is large, and a
/// normal link would stop the program on machines that lack it.
std::string whyNoCufft();

/// A cuFFT plan for `batch` consecutive, unnormalised complex transforms of `size` points. Its work area is
/// an ordinary buffer, and so in the ledger.
class FftPlan {
 public:
  enum class Direction { Forward, Inverse };

  FftPlan(Context& context, int size, int batch);

  /// `from` and `to` may be the same.
  void run(Stream& stream, const Name& name, int part, Direction direction, float2* from, float2* to);

 private:
  struct Handle {
    Handle();
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle();

    int value = 0;
  };

  int size_;
  int batch_;
  Handle handle_;
  std::optional<DeviceBuffer<std::byte>> workArea_;
};

}  // namespace ks::cuda
