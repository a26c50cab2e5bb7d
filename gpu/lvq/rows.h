#pragma once

#include <algorithm>

#include "gpu/runtime/buffer.h"
#include "gpu/runtime/portable.h"

namespace ks::lvq {

/// The CPU's rows are padded with zeros to a multiple of this, the widest vector.
inline constexpr int kRowAlignment = 16;

/// A view of float vectors, one after the other.
struct Rows {
  float* data = nullptr;
  int count = 0;
  int stride = 0;

  float* operator[](int row) const { return data + static_cast<std::ptrdiff_t>(row) * stride; }
  Rows part(int first, int rows) const { return {(*this)[first], rows, stride}; }
  void clear() const { std::fill(data, (*this)[count], 0.0F); }

  /// From and to rows of `width` without padding.
  void assign(std::span<const float> packed, std::size_t width) const {
    for (std::size_t row = 0; row * width < packed.size(); ++row) {
      std::copy_n(&packed[row * width], width, (*this)[static_cast<int>(row)]);
    }
  }
  void pack(std::span<float> packed, std::size_t width) const {
    for (std::size_t row = 0; row * width < packed.size(); ++row) {
      std::copy_n((*this)[static_cast<int>(row)], width, &packed[row * width]);
    }
  }
};

/// Owns such rows, which start as zeros.
class HostRows : public Rows {
 public:
  HostRows(Context& context, std::string_view name, int rows, int width)
      : Rows{nullptr, rows, roundUp(width, kRowAlignment)},
        buffer_(context, name, static_cast<std::size_t>(rows) * stride) {
    data = buffer_.data();
    clear();
  }

 private:
  HostBuffer<float> buffer_;
};

}  // namespace ks::lvq
