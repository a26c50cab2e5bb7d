#include "gpu/warps/card/card_launch.h"

#include "gpu/warps/cuda/loaded_kernel.h"

namespace ks::warps {
namespace {

class CudaLaunch final : public CardLaunch {
 public:
  CudaLaunch(Context& context, std::string_view ptx, const Launch& launch)
      : plan_{launch.grid, launch.block, launch.sharedBytes, {}, launch.sizes},
        kernel_(context, ptx),
        stream_(context) {
    for (const Buffer& buffer : launch.buffers) addresses_.push_back(upload(context, buffer));
    for (const Buffer& array : launch.constants)
      kernel_.setConstant(stream_, array.name, upload(context, array), std::span(array.words).size_bytes());
    stream_.finish();
  }

  void run(const Work& work, int times) override {
    for (int time = 0; time < times; ++time) kernel_.launch(stream_, work, plan_, addresses_);
    stream_.finish();
  }

  //! @card "download output" cuda
  //! Fetches what the kernel's first launch wrote, to compare it with the exercise's reference.
  void download(std::size_t index, Buffer& buffer) override {
    stream_.download("download output", buffers_[index].view(), std::span(buffer.words));
    stream_.finish();
  }

 private:
  //! @card "upload buffer" cuda
  //! Copies one of the exercise's buffers to the card, once for all launches. The output goes too, so that an
  //! element which the kernel does not write is found.
  const void* upload(Context& context, const Buffer& buffer) {
    const auto& onCard = buffers_.emplace_back(context, buffer.name, buffer.words.size());
    stream_.upload("upload buffer", buffer.words, onCard.view());
    return onCard.data();
  }

  Launch plan_;
  LoadedKernel kernel_;
  std::vector<DeviceBuffer<std::uint32_t>> buffers_;
  std::vector<const void*> addresses_;
  cuda::Stream stream_;
};

}  // namespace

std::unique_ptr<CardLaunch> makeCudaLaunch(Context& context, std::string_view ptx, const Launch& launch) {
  return std::make_unique<CudaLaunch>(context, ptx, launch);
}

}  // namespace ks::warps
