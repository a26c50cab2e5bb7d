#include "gpu/runtime/cuda/kernel_files.h"

#include <cstdlib>
#include <string_view>
#include <utility>

#include "gpu/runtime/cuda/check.h"

namespace ks::cuda {
namespace {

const KernelFile* firstFile = nullptr;

cudaFuncAttributes load(const KernelFile& file) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, file.kernel), "loading a kernel");
  return attributes;
}

bool driverCompiles() {
  if (const char* forced = std::getenv("CUDA_FORCE_PTX_JIT");
      forced != nullptr && std::string_view(forced) == "1")
    return true;
  const cudaFuncAttributes attributes = load(*firstFile);
  return attributes.binaryVersion != attributes.ptxVersion;
}

}  // namespace

KernelFile::KernelFile(const void* anyKernel) noexcept
    : kernel(anyKernel), next(std::exchange(firstFile, this)) {}

void compileKernelsIfNeeded() {
  if (!driverCompiles()) return;
  for (const KernelFile* file = firstFile; file != nullptr; file = file->next) load(*file);
}

}  // namespace ks::cuda
