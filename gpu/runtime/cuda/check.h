#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

namespace ks::cuda {

/// Throws DeviceLost if `status` has ruined the CUDA context, and DeviceError for any other failure.
void check(cudaError_t status, std::string_view doing);

/// For destructors: reports a failure on standard error, unless it follows from a lost device.
void checkQuietly(cudaError_t status, const char* doing) noexcept;

/// Clears a failure that has been handled, so that the next launch is not blamed for it.
void forgetLastError() noexcept;

}  // namespace ks::cuda
