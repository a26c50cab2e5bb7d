#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "gpu/runtime/cuda/check.h"

namespace ks::cuda {

/// The runtime's codes are the driver's.
inline cudaError_t statusOf(CUresult result) {
  return static_cast<cudaError_t>(result);
}

/// A function of the driver as CUDA `version` declared it, or null if the driver is older. It is found
/// through the runtime, since a program that is linked to the driver does not start without one.
template <class Function>
Function* findInDriver(const char* name, [[maybe_unused]] unsigned version) {
  void* address = nullptr;
#if CUDART_VERSION >= 12050
  const cudaError_t status = cudaGetDriverEntryPointByVersion(name, &address, version, cudaEnableDefault);
#else
  const cudaError_t status = cudaGetDriverEntryPoint(name, &address, cudaEnableDefault);
#endif
  if (status != cudaSuccess) forgetLastError();
  return status == cudaSuccess ? reinterpret_cast<Function*>(address) : nullptr;
}

}  // namespace ks::cuda
