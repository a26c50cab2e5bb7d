#include "gpu/runtime/cuda/module.h"

#include <array>

#include "gpu/runtime/cuda/driver.h"

namespace ks::cuda {
namespace {

template <class Function>
Function* driverFunction(const char* name) {
  auto* function = findInDriver<Function>(name, 12000);
  if (function == nullptr) throw DeviceError(std::string("the NVIDIA driver lacks ").append(name));
  return function;
}

#define KS_DRIVER(name) decltype(&(name)) name##_ = driverFunction<decltype(name)>(#name)

struct Driver {
  KS_DRIVER(cuModuleLoadDataEx);
  KS_DRIVER(cuModuleUnload);
  KS_DRIVER(cuModuleGetFunction);
  KS_DRIVER(cuModuleGetGlobal);
  KS_DRIVER(cuFuncGetAttribute);
  KS_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor);
  KS_DRIVER(cuLaunchKernel);
};

const Driver& driver() {
  static const Driver kDriver;
  return kDriver;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): the driver was found before any module was loaded
void Module::Unload::operator()(CUmodule module) const noexcept {
  checkQuietly(statusOf(driver().cuModuleUnload_(module)), "unloading a kernel");
}

Module::Module(Context& context, const std::string& ptx, const std::string& entry) {
  check(cudaSetDevice(context.device().index), "selecting the device");
  std::array<char, 512> log{};
  std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes numbers so
  std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
  CUmodule module = nullptr;
  const CUresult loaded =
      driver().cuModuleLoadDataEx_(&module, ptx.c_str(), options.size(), options.data(), values.data());
  if (const std::string_view said = log.data(); loaded != CUDA_SUCCESS && !said.empty())
    throw Error(std::string("the driver refuses its PTX: ").append(said.substr(0, said.find('\n'))));
  check(statusOf(loaded), "loading a kernel");
  module_.reset(module);
  check(statusOf(driver().cuModuleGetFunction_(&function_, module, entry.c_str())), "loading a kernel");

  const auto attribute = [this](CUfunction_attribute which) {
    int value = 0;
    check(statusOf(driver().cuFuncGetAttribute_(&value, which, function_)), "describing a kernel");
    return value;
  };
  footprint_ = {attribute(CU_FUNC_ATTRIBUTE_NUM_REGS), attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
                attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)};
}

void Module::launch(Stream& stream, const Work& work, const Launch& launch) {
  const Shape shape{std::int64_t{launch.grid.x} * launch.grid.y * launch.grid.z,
                    static_cast<int>(launch.block.x * launch.block.y * launch.block.z),
                    static_cast<std::size_t>(launch.sharedBytes)};
  Timing timing{.work = work, .activity = Activity::Kernel, .shape = shape, .footprint = footprint_};
  check(statusOf(driver().cuOccupancyMaxActiveBlocksPerMultiprocessor_(
            &timing.footprint.residentBlocks, function_, shape.threads, shape.sharedBytes)),
        "sizing a launch");
  const dim3 grid = launch.grid;
  const dim3 block = launch.block;
  stream.timed(timing, [&] {
    check(statusOf(driver().cuLaunchKernel_(function_, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                            launch.sharedBytes, stream.handle(), launch.arguments, nullptr)),
          "launching a kernel");
  });
}

//! @card "fill constant array" cuda
//! Copies taps or prototypes, which are on the card already, to the kernel's __constant__ array.
void Module::setConstant(Stream& stream, const std::string& symbol, const void* from, std::size_t bytes) {
  CUdeviceptr to = 0;
  std::size_t room = 0;
  check(statusOf(driver().cuModuleGetGlobal_(&to, &room, module_.get(), symbol.c_str())),
        "finding a constant array");
  if (bytes > room) throw std::length_error("constants do not fit their array");
  const Work work{"fill constant array", static_cast<double>(bytes)};
  stream.timed({.work = work, .activity = Activity::Copy}, [&] {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's addresses are numbers
    void* array = reinterpret_cast<void*>(to);
    check(cudaMemcpyAsync(array, from, bytes, cudaMemcpyDeviceToDevice, stream.handle()), work.name.view());
  });
}

}  // namespace ks::cuda
