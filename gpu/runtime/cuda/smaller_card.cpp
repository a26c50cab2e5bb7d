#include "gpu/runtime/cuda/smaller_card.h"

#include <map>
#include <mutex>

#include "gpu/runtime/cuda/driver.h"

namespace ks::cuda {
namespace {

int attributeOfCard(cudaDeviceAttr attribute) {
  int index = 0;
  int value = 0;
  check(cudaGetDevice(&index), "describing the device");
  check(cudaDeviceGetAttribute(&value, attribute, index), "describing the device");
  return value;
}

#if CUDART_VERSION >= 12050
#define KS_DRIVER(name) decltype(&(name)) name##_ = findInDriver<decltype(name)>(#name, 12050)

/// A green context is CUDA's name for a part of a card. Each lasts as long as the process.
class GreenContexts {
 public:
  /// Null if the driver cannot divide this card.
  cudaStream_t createStream(const Device& card) {
    if (cuGreenCtxStreamCreate_ == nullptr) return nullptr;
    const std::scoped_lock lock(mutex_);
    CUgreenCtx& part = parts_[{card.index, card.processors}];
    if (part == nullptr) part = setApart(card);
    CUstream stream = nullptr;
    if (part != nullptr)
      check(statusOf(cuGreenCtxStreamCreate_(&stream, part, CU_STREAM_NON_BLOCKING, 0)), "creating a stream");
    return stream;
  }

 private:
  CUgreenCtx setApart(const Device& card) const {
    CUdevice device = 0;
    CUdevResource all{};
    CUdevResource some{};
    CUdevResourceDesc description = nullptr;
    CUgreenCtx part = nullptr;
    unsigned groups = 1;
    const bool done =
        cuDeviceGet_(&device, card.index) == CUDA_SUCCESS &&
        cuDeviceGetDevResource_(device, &all, CU_DEV_RESOURCE_TYPE_SM) == CUDA_SUCCESS &&
        cuDevSmResourceSplitByCount_(&some, &groups, &all, nullptr,
                                     CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING,
                                     card.processors) == CUDA_SUCCESS &&
        cuDevResourceGenerateDesc_(&description, &some, 1) == CUDA_SUCCESS &&
        cuGreenCtxCreate_(&part, description, device, CU_GREEN_CTX_DEFAULT_STREAM) == CUDA_SUCCESS;
    return done ? part : nullptr;
  }

  KS_DRIVER(cuDeviceGet);
  KS_DRIVER(cuDeviceGetDevResource);
  KS_DRIVER(cuDevSmResourceSplitByCount);
  KS_DRIVER(cuDevResourceGenerateDesc);
  KS_DRIVER(cuGreenCtxCreate);
  KS_DRIVER(cuGreenCtxStreamCreate);
  std::mutex mutex_;
  std::map<std::pair<int, int>, CUgreenCtx> parts_;  ///< by card and size
};
#else
struct GreenContexts {
  static cudaStream_t createStream(const Device& /*card*/) { return nullptr; }
};
#endif

}  // namespace

cudaStream_t createStream(const Device& card) {
  cudaStream_t stream = nullptr;
  if (card.processors < attributeOfCard(cudaDevAttrMultiProcessorCount)) {
    static GreenContexts contexts;
    stream = contexts.createStream(card);
  }
  if (stream == nullptr)
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return stream;
}

std::size_t sharedBytesToHoldOnly(int blocks) {
  const int oneTooMany = attributeOfCard(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / (blocks + 1);
  return oneTooMany + 1 - attributeOfCard(cudaDevAttrReservedSharedMemoryPerBlock);
}

}  // namespace ks::cuda
