#pragma once

#include <memory>

#include "gpu/runtime/context.h"
#include "gpu/warps/launch.h"

namespace ks::warps {

/// A kernel and the buffers of its launch, on the context's card.
class CardLaunch {
 public:
  CardLaunch() = default;
  CardLaunch(const CardLaunch&) = delete;
  CardLaunch& operator=(const CardLaunch&) = delete;
  virtual ~CardLaunch() = default;

  /// Launches it so many times, and waits.
  virtual void run(const Work& work, int times) = 0;

  /// `buffer` has the length of that one of the launch.
  virtual void download(std::size_t index, Buffer& buffer) = 0;
};

using CardLaunchFactory = std::unique_ptr<CardLaunch>(Context&, std::string_view ptx, const Launch&);

/// Throws Refusal, or Error if the driver or the card will not take it.
CardLaunchFactory makeCardLaunch;

}  // namespace ks::warps
