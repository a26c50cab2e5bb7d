#pragma once

// CUDA loads a source file's kernels when one of them is first used. If the build has no code for the card,
// the driver then compiles the whole file from PTX, which takes seconds and must not come out of a run's
// time.

namespace ks::cuda {

/// Notes a source file, by one of its kernels.
struct KernelFile {
  explicit KernelFile(const void* anyKernel) noexcept;

  const void* kernel;
  const KernelFile* next;
};

/// If the driver has to compile for the current card, has it do so now for every file. It keeps the results
/// on disk for later starts.
void compileKernelsIfNeeded();

#ifdef __CUDACC__
// Every source file that can launch a kernel gets these two of its own.
static __global__ void markFile() {}
static const KernelFile kThisFile(reinterpret_cast<const void*>(markFile));
#endif

}  // namespace ks::cuda
