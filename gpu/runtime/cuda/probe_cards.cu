#include <string>

#include "gpu/runtime/cuda/probe_cards.h"
#include "gpu/runtime/cuda/stream.h"
#include "gpu/runtime/probe.h"

namespace ks::cuda {
namespace {

//! @card "probe" cuda
//! An empty kernel, which shows that the card can run this build's code.
__global__ void doNothing(Stamps stamps) {
  const Timed timed(stamps);
}

std::string versionText(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

int countCards() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "asking for the driver");
  if (driver == 0) throw Error(kNoDriver);
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw Error("the NVIDIA driver supports CUDA " + versionText(driver) + " and this build needs " +
                versionText(CUDART_VERSION));
  }
  if (status == cudaErrorNoDevice || (status == cudaSuccess && count == 0))
    throw Error("no NVIDIA card was found");
  check(status, "counting devices");
  return count;
}

/// A real launch also catches a card that this build has no code for.
Device tryCard(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "describing the device");
  Device card{
      .backend = Backend::Cuda,
      .index = index,
      .name = properties.name,
      .processors = properties.multiProcessorCount,
      .memoryBytes = properties.totalGlobalMem,
      .sharedBytes = properties.sharedMemPerBlockOptin,
      .limits = {properties.maxThreadsPerMultiProcessor, properties.maxBlocksPerMultiProcessor,
                 properties.regsPerMultiprocessor, static_cast<int>(properties.sharedMemPerMultiprocessor),
                 static_cast<int>(properties.reservedSharedMemPerBlock)}};
  try {
    Ledger ledger;
    Context context(card, ledger);
    Stream stream(context);
    stream.launch({"probe"}, {1, 1}, doNothing);
    stream.finish();
    compileKernelsIfNeeded();
  } catch (const Error& error) {
    throw Error(card.name + " cannot run this build's kernels; " + error.what());
  }
  return card;
}

}  // namespace

std::optional<std::size_t> freeBytesOf(const Device& card) noexcept {
  std::size_t unused = 0;
  std::size_t total = 0;
  if (cudaSetDevice(card.index) == cudaSuccess && cudaMemGetInfo(&unused, &total) == cudaSuccess)
    return unused;
  forgetLastError();
  return std::nullopt;
}

void probeCards(DeviceList& devices) {
  int count = 0;
  try {
    count = countCards();
  } catch (const Error& error) {
    devices.whyNoCard = error.what();
  }
  for (int index = 0; index < count; ++index) {
    try {
      devices.cards.push_back(tryCard(index));
    } catch (const Error& error) {
      devices.whyNoCard = error.what();
    }
  }
  if (!devices.cards.empty()) devices.whyNoCard.clear();
}

}  // namespace ks::cuda
