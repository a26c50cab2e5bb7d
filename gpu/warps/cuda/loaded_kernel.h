#pragma once

#include "gpu/runtime/cuda/module.h"
#include "gpu/warps/card/linking.h"

namespace ks::warps {

/// A user's kernel on a card. An owner declares it before its Stream.
class LoadedKernel {
 public:
  /// Throws Refusal, or Error if the driver refuses it.
  LoadedKernel(Context& context, std::string_view ptx);

  /// Whether its source sizes an array, which may then be too small for sizes past its exercise's.
  bool hasFixedArrays() const;

  /// Copies device memory to its `__constant__` array of that name, if it has one.
  void setConstant(cuda::Stream& stream, std::string_view array, const void* from, std::size_t bytes);

  /// `buffers` are on the card, and stand for those of `plan`.
  void launch(cuda::Stream& stream, const Work& work, const Launch& plan, std::vector<const void*> buffers);

 private:
  LinkedPtx linked_;
  cuda::Module module_;
};

}  // namespace ks::warps
