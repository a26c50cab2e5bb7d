#pragma once

#include <string>

#include "gpu/runtime/cuda/stream.h"

// NOLINTBEGIN(readability-identifier-naming): the driver names them
struct CUmod_st;
struct CUfunc_st;
// NOLINTEND(readability-identifier-naming)

namespace ks::cuda {

/// One kernel that the driver has compiled from PTX. It writes no Stamps, so a launch is timed from the stamp
/// before it to the stamp after. An owner declares it before its Stream.
class Module {
 public:
  struct Launch {
    dim3 grid;
    dim3 block;
    int sharedBytes = 0;
    void** arguments = nullptr;
  };

  Module(Context& context, const std::string& ptx, const std::string& entry);

  const Footprint& footprint() const { return footprint_; }  ///< as yet without its resident blocks

  void launch(Stream& stream, const Work& work, const Launch& launch);

  /// Copies device memory to the start of a `__constant__` array.
  void setConstant(Stream& stream, const std::string& symbol, const void* from, std::size_t bytes);

 private:
  struct Unload {
    void operator()(CUmod_st* module) const noexcept;
  };

  std::unique_ptr<CUmod_st, Unload> module_;
  CUfunc_st* function_ = nullptr;
  Footprint footprint_;
};

}  // namespace ks::cuda
