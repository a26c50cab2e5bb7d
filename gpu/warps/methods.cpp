// The one place where a user's kernel meets the choice of building with or without CUDA.

#include "gpu/warps/card/card_launch.h"

namespace ks::warps {

std::unique_ptr<CardLaunch> makeCardLaunch([[maybe_unused]] Context& context,
                                           [[maybe_unused]] std::string_view ptx,
                                           [[maybe_unused]] const Launch& launch) {
#ifdef KS_WITH_CUDA
  CardLaunchFactory makeCudaLaunch;
  return makeCudaLaunch(context, ptx, launch);
#else
  throw Error("this build was made without the CUDA toolkit");
#endif
}

}  // namespace ks::warps
