#include "gpu/runtime/cuda/fft_plan.h"

#include <cufft.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "gpu/platform/platform.h"

namespace ks::cuda {
namespace {

/// The cuFFT of the toolkit that built this, or else a later one. The calls used here are the same in both.
platform::Library loadCufft() {
  constexpr int kVersionInCuda13 = 12;
  platform::Library own("cufft", CUFFT_VER_MAJOR, KS_CUDA_LIBRARY_DIR);
  int driver = 0;
  if (own.handle != nullptr || cudaDriverGetVersion(&driver) != cudaSuccess || driver < 13000) return own;
  return {"cufft", std::max(CUFFT_VER_MAJOR, kVersionInCuda13), KS_CUDA_LIBRARY_DIR};
}

/// cuFFT's entry points. The library stays loaded for the life of the process.
struct Cufft {
  decltype(&cufftCreate) create = nullptr;
  decltype(&cufftDestroy) destroy = nullptr;
  decltype(&cufftSetAutoAllocation) setAutoAllocation = nullptr;
  decltype(&cufftMakePlan1d) makePlan1d = nullptr;
  decltype(&cufftSetWorkArea) setWorkArea = nullptr;
  decltype(&cufftSetStream) setStream = nullptr;
  decltype(&cufftExecC2C) execC2C = nullptr;
  std::string failure;

  Cufft() {
    const platform::Library library = loadCufft();
    if (library.handle == nullptr) {
      failure = fmt::format("cuFFT ({}) is not installed", library.file);
      return;
    }
    const auto bind = [&]<class Function>(Function& function, const char* name) {
      function = reinterpret_cast<Function>(library.find(name));
      if (function == nullptr) failure = fmt::format("{} lacks {}", library.file, name);
    };
    bind(create, "cufftCreate");
    bind(destroy, "cufftDestroy");
    bind(setAutoAllocation, "cufftSetAutoAllocation");
    bind(makePlan1d, "cufftMakePlan1d");
    bind(setWorkArea, "cufftSetWorkArea");
    bind(setStream, "cufftSetStream");
    bind(execC2C, "cufftExecC2C");
  }
};

const Cufft& cufft() {
  static const Cufft library;
  return library;
}

void checkFft(cufftResult status, std::string_view doing) {
  if (status == CUFFT_SUCCESS) return;
  check(cudaDeviceSynchronize(), doing);  // cuFFT's codes do not tell whether the device is lost
  if (status == CUFFT_ALLOC_FAILED) throw DeviceError(fmt::format("out of device memory ({})", doing));
  throw DeviceError(fmt::format("cuFFT failed ({}): code {}", doing, static_cast<int>(status)));
}

}  // namespace

std::string whyNoCufft() {
  return cufft().failure;
}

FftPlan::Handle::Handle() {
  if (!cufft().failure.empty()) throw Error(cufft().failure);
  checkFft(cufft().create(&value), "creating a plan");
}

FftPlan::Handle::~Handle() {
  if (cufft().destroy(value) != CUFFT_SUCCESS) std::fputs("cuFFT failed (destroying a plan)\n", stderr);
}

//! @card "cuFFT planning" cpu aside
//! cuFFT chooses and prepares its kernels for this size of transform. It happens once, on the CPU, and for a
//! short signal it can take longer than all the filtering.
FftPlan::FftPlan(Context& context, int size, int batch) : size_(size), batch_(batch) {
  std::size_t workBytes = 0;
  context.stage({"cuFFT planning"}, [&] {
    checkFft(cufft().setAutoAllocation(handle_.value, 0), "planning");
    checkFft(cufft().makePlan1d(handle_.value, size, CUFFT_C2C, batch, &workBytes), "planning");
  });
  workArea_.emplace(context, "cuFFT work area", workBytes);
  checkFft(cufft().setWorkArea(handle_.value, workArea_->data()), "planning");
}

//! @card "forward FFT" cuda method=fft
//! cuFFT transforms all blocks of the chunk in one call, once for all bands. Its kernels are NVIDIA's own, so
//! the source here is only the call. A transform too long for shared memory takes several passes over device
//! memory, of which the bytes here count one.
//! @card "inverse FFT" cuda
//! cuFFT turns one band's products back into samples, in one call for each band. Its kernels are NVIDIA's
//! own, so the source here is only the call. It has to read what the product just wrote, and write what the
//! trimming will read again: the traffic that the fused method saves.
void FftPlan::run(Stream& stream, const Name& name, int part, Direction direction, float2* from, float2* to) {
  const double points = static_cast<double>(size_) * batch_;
  const Work work{name, 2 * sizeof(float2) * points, 5 * points * std::log2(size_), part};
  checkFft(cufft().setStream(handle_.value, stream.handle()), name.view());
  stream.timed({work, Activity::LibraryCall, {batch_}}, [&] {
    const int sign = direction == Direction::Forward ? CUFFT_FORWARD : CUFFT_INVERSE;
    checkFft(cufft().execC2C(handle_.value, from, to, sign), name.view());
  });
}

}  // namespace ks::cuda
