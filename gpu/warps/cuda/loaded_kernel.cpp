#include "gpu/warps/cuda/loaded_kernel.h"

#include <fmt/format.h>

namespace ks::warps {

LoadedKernel::LoadedKernel(Context& context, std::string_view ptx)
    : linked_(linkForCard(ptx)), module_(context, linked_.text, linked_.entry) {}

bool LoadedKernel::hasFixedArrays() const {
  const Footprint& footprint = module_.footprint();
  return footprint.staticSharedBytes > 0 || footprint.localBytes > 0 || !linked_.constants.empty();
}

void LoadedKernel::setConstant(cuda::Stream& stream, std::string_view array, const void* from,
                               std::size_t bytes) {
  const auto found = linked_.constants.find(array);
  if (found == linked_.constants.end()) return;
  const auto& [symbol, room] = found->second;
  if (std::cmp_less(room, bytes))
    throw Error(fmt::format("`{}` has {} bytes, and this input needs {}", array, room, bytes));
  module_.setConstant(stream, symbol, from, bytes);
}

void LoadedKernel::launch(cuda::Stream& stream, const Work& work, const Launch& plan,
                          std::vector<const void*> buffers) {
  std::vector<int> sizes(plan.sizes.size());
  std::ranges::transform(plan.sizes, sizes.begin(), &Size::value);
  std::vector<void*> arguments;
  arguments.reserve(buffers.size() + sizes.size());
  for (const void*& buffer : buffers) arguments.push_back(static_cast<void*>(&buffer));
  for (int& size : sizes) arguments.push_back(&size);
  const auto extent = [](const Dim3& sides) { return dim3(sides.x, sides.y, sides.z); };
  module_.launch(stream, work, {extent(plan.grid), extent(plan.block), plan.sharedBytes, arguments.data()});
}

}  // namespace ks::warps
