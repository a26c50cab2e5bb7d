#include "gpu/runtime/cuda/check.h"

#include <fmt/format.h>

#include <cstdio>

#include "gpu/runtime/error.h"

namespace ks::cuda {
namespace {

/// CUDA returns these from every later call, until the process ends.
bool isSticky(cudaError_t status) {
  switch (status) {
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
    case cudaErrorECCUncorrectable:
    case cudaErrorUnknown:
      return true;
    default:
      return false;
  }
}

}  // namespace

void check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return;
  forgetLastError();
  const std::string message = fmt::format("CUDA failed ({}): {}", doing, cudaGetErrorString(status));
  if (isSticky(status)) throw DeviceLost(message);
  throw DeviceError(message);
}

void checkQuietly(cudaError_t status, const char* doing) noexcept {
  if (status == cudaSuccess) return;
  forgetLastError();
  if (!isSticky(status)) std::fprintf(stderr, "CUDA failed (%s): %s\n", doing, cudaGetErrorString(status));
}

void forgetLastError() noexcept {
  static_cast<void>(cudaGetLastError());
}

}  // namespace ks::cuda
