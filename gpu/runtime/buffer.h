#pragma once

#include <span>
#include <string_view>
#include <type_traits>

#include "gpu/runtime/context.h"

namespace ks {

/// Owns one block of memory and its line in the ledger. Nothing else in the engines allocates or frees.
class Allocation {
 public:
  /// Throws Error, naming the block, if the memory is not there.
  Allocation(Context& context, std::string_view name, Memory kind, std::size_t bytes);
  Allocation(Allocation&& other) noexcept;
  Allocation& operator=(Allocation&& other) noexcept;
  ~Allocation();

  void* address() const { return address_; }

 private:
  Ledger* ledger_;
  Memory kind_;
  std::uint64_t ticket_;
  void* address_ = nullptr;
};

/// A view of device memory: a type of its own, so that host code cannot read it by mistake.
template <class T>
struct DeviceSpan {
  T* data = nullptr;
  std::size_t size = 0;
};

/// A typed block that can be moved but not copied. Its elements start uninitialised.
template <class T, Memory Kind>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);
  static constexpr bool kOnHost = Kind != Memory::Device;

 public:
  Buffer(Context& context, std::string_view name, std::size_t size)
      : allocation_(context, name, Kind, size * sizeof(T)), size_(size) {}

  T* data() const { return static_cast<T*>(allocation_.address()); }
  std::size_t size() const { return size_; }

  /// A std::span of host memory, or a DeviceSpan of device memory.
  auto view(std::size_t first, std::size_t count) const {
    if (first > size_ || count > size_ - first) throw std::out_of_range("a view reaches outside its buffer");
    return std::conditional_t<kOnHost, std::span<T>, DeviceSpan<T>>{data() + first, count};
  }
  auto view() const { return view(0, size_); }

  T& operator[](std::size_t index) const {
    static_assert(kOnHost, "device memory is read through Stream::download");
    return data()[index];
  }

 private:
  Allocation allocation_;
  std::size_t size_;
};

template <class T>
using HostBuffer = Buffer<T, Memory::Host>;  ///< aligned for any vector instruction
template <class T>
using PinnedBuffer = Buffer<T, Memory::Pinned>;
template <class T>
using DeviceBuffer = Buffer<T, Memory::Device>;

}  // namespace ks
