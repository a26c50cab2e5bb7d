#pragma once

// The SIMT model: it runs PTX a warp at a time, counts what that would cost on a card, and checks it.

#include <stop_token>
#include <string_view>

#include "gpu/warps/kernel.h"
#include "gpu/warps/trace.h"

namespace ks::warps {

/// In instructions. Past either, a kernel is `endless`.
struct Budget {
  std::int64_t warp = 10'000'000;
  std::int64_t launch = 200'000'000;
};

/// Runs the entry named `kernel`. Throws Refusal or Cancelled.
Report simulate(std::string_view ptx, const Launch& launch, const std::stop_token& stop = {},
                const Budget& budget = {});

/// Runs it again, and keeps the steps of one warp round that moment.
Trace traceOf(std::string_view ptx, const Launch& launch, const Moment& moment,
              const std::stop_token& stop = {}, const Budget& budget = {});

/// One line of PTX that holds an instruction or a label.
struct PtxLine {
  int ptxLine = 0;
  int line = 0;  ///< of the source
  std::string text;
};

/// In the order of the text. Empty if that is no PTX.
std::vector<PtxLine> listingOf(std::string_view ptx);

}  // namespace ks::warps
