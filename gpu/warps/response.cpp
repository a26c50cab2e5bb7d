#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "gpu/warps/model.h"
#include "gpu/warps/reference.h"

namespace ks::warps {
namespace {

/// In dB. What was not written counts as zero.
std::vector<float> gainsOf(const Buffer& taps, int count) {
  constexpr int kSteps = 256;
  constexpr double kFloor = 1e-6;
  std::vector<float> gains;
  for (int step = 0; step <= kSteps; ++step) {
    const std::complex<double> turn = std::polar(1.0, std::numbers::pi * step / kSteps);
    std::complex<double> sum = 0;
    for (int k = 0; k < count; ++k) sum = sum * turn + (std::isfinite(taps[k]) ? taps[k] : 0);
    gains.push_back(static_cast<float>(20 * std::log10(std::max(std::abs(sum), kFloor))));
  }
  return gains;
}

}  // namespace

void measureResponse(Result& result, std::string_view ptx, const std::stop_token& stop) {
  constexpr int kMargin = 16;  // on each side, for a kernel whose answer is shifted
  Launch launch = result.launch;
  if (launch.buffers.size() != 3) return;
  const auto n = static_cast<int>(std::min(launch.buffers[0].words.size(), launch.buffers[2].words.size()));
  const auto tapCount = static_cast<int>(launch.buffers[1].words.size());
  if (n < tapCount) return;  // the output cannot hold the answer

  std::ranges::fill(launch.buffers[0].words, 0);
  launch.buffers[0].words[std::min(n, tapCount + kMargin) - 1] = std::bit_cast<std::uint32_t>(1.0F);
  const Report report = simulate(ptx, launch, stop);
  if (!report.finished) return;
  result.response = {gainsOf(launch.buffers[1], tapCount),
                     gainsOf(report.buffers[result.output], std::min(n, tapCount + 2 * kMargin))};
}

}  // namespace ks::warps
