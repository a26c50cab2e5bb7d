#include "gpu/runtime/buffer.h"

#include <fmt/format.h>

#include <new>
#include <utility>

#ifdef KS_WITH_CUDA
#include "gpu/runtime/cuda/check.h"
#endif

namespace ks {
namespace {

constexpr std::align_val_t kHostAlignment{64};

/// Returns null when memory has run out.
void* acquire([[maybe_unused]] const Device& device, Memory kind, std::size_t bytes) {
  if (kind == Memory::Host) return ::operator new(bytes, kHostAlignment, std::nothrow);
#ifdef KS_WITH_CUDA
  cuda::check(cudaSetDevice(device.index), "selecting the device");
  void* address = nullptr;
  const cudaError_t status =
      kind == Memory::Device ? cudaMalloc(&address, bytes) : cudaMallocHost(&address, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cuda::forgetLastError();
    return nullptr;
  }
  cuda::check(status, "allocating memory");
  return address;
#else
  throw Error("this build has no CUDA support");
#endif
}

void release(Memory kind, void* address) noexcept {
  if (kind == Memory::Host) ::operator delete(address, kHostAlignment);
#ifdef KS_WITH_CUDA
  if (kind == Memory::Pinned) cuda::checkQuietly(cudaFreeHost(address), "freeing pinned memory");
  if (kind == Memory::Device) cuda::checkQuietly(cudaFree(address), "freeing device memory");
#endif
}

[[noreturn]] void refuse(std::string_view name, Memory kind, std::size_t bytes) {
  const std::string message =
      fmt::format("out of {} memory: '{}' needs {} MB", kind == Memory::Device ? "device" : "main", name,
                  (bytes + 999'999) / 1'000'000);
  if (kind == Memory::Host) throw Error(message);
  throw DeviceError(message);
}

}  // namespace

Allocation::Allocation(Context& context, std::string_view name, Memory kind, std::size_t bytes)
    : ledger_(&context.ledger()), kind_(kind), ticket_(ledger_->enter({std::string(name), kind, bytes})) {
  context.countAllocation();
  try {
    // The description is the limit, so that a large card can stand in for a small one.
    const bool fits = kind != Memory::Device || ledger_->liveBytes(kind) <= context.device().memoryBytes;
    if (fits && !Fault::strikes(Operation::Allocation, name))
      address_ = acquire(context.device(), kind, std::max<std::size_t>(bytes, 1));
    if (address_ == nullptr) refuse(name, kind, bytes);
  } catch (...) {
    ledger_->strike(ticket_);
    throw;
  }
}

Allocation::Allocation(Allocation&& other) noexcept
    : ledger_(other.ledger_),
      kind_(other.kind_),
      ticket_(other.ticket_),
      address_(std::exchange(other.address_, nullptr)) {}

Allocation& Allocation::operator=(Allocation&& other) noexcept {
  std::swap(ledger_, other.ledger_);
  std::swap(kind_, other.kind_);
  std::swap(ticket_, other.ticket_);
  std::swap(address_, other.address_);
  return *this;
}

Allocation::~Allocation() {
  if (address_ == nullptr) return;
  release(kind_, address_);
  ledger_->strike(ticket_);
}

}  // namespace ks
