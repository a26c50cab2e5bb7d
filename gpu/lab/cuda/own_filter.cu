// A user's `fir` as a filter engine: one launch for each band of each chunk, as `direct` has.
//
// The exercise promises at most 1,024 taps, and a bank has far more. A kernel whose source sizes an array
// gets them in pieces, whose outputs are added up.

#include <map>

#include "gpu/filter/cuda/device_engine.h"
#include "gpu/filter/cuda/direct.h"
#include "gpu/runtime/cuda/warp.cuh"
#include "gpu/warps/card_run.h"
#include "gpu/warps/cuda/loaded_kernel.h"
#include "gpu/warps/exercise.h"

namespace ks::lab {
namespace {

constexpr int kThreads = 256;
constexpr int kPieceTaps = 1024;

__global__ void moveSamples(cuda::Stamps stamps, const float* from, float* to, int count, bool add) {
  const cuda::Timed timed(stamps);
  const std::int64_t index = cuda::globalThread();
  if (index < count) to[index] = from[index] + (add ? to[index] : 0);
}

/// The kernel and its scratch buffers. As a base, they outlive the engine's streams.
struct OwnParts {
  warps::LoadedKernel loaded;
  DeviceBuffer<float> aligned;
  DeviceBuffer<float> piece;
  std::vector<DeviceBuffer<float>> taps;
};

class OwnFilter final : private OwnParts, public filter::DeviceEngine {
 public:
  OwnFilter(Context& context, const warps::Kernel& kernel, const filter::Bank& bank,
            const filter::Layout& layout)
      : OwnParts{{context, kernel.ptx},
                 {context, "aligned samples",
                  static_cast<std::size_t>(layout.chunkFrames + std::int64_t{2} * layout.halo)},
                 {context, "output of a piece", static_cast<std::size_t>(layout.chunkFrames)},
                 {}},
        DeviceEngine(context, bank, layout),
        kernel_(kernel),
        name_(warps::timingNameOf(kernel)),
        constantTaps_(warps::constantArrayOf(kernel, "taps")),
        loadsVectors_(kernel.ptx.find(".v2.") != std::string::npos ||
                      kernel.ptx.find(".v4.") != std::string::npos) {
    for (const filter::Band& band : bank.bands) {
      taps.push_back(uploadConstants("band taps", std::vector<float>(band.taps.rbegin(), band.taps.rend())));
      tapsAtOnce_.push_back(tapsAtOnce(static_cast<int>(band.taps.size())));
    }
  }

  void filter() override {
    for (int band = 0; band < bank().size(); ++band) filterBand(band);
    stream().finish();
  }

 private:
  void filterBand(int band) {
    const auto frames = static_cast<int>(loadedFrames());
    const auto all = static_cast<int>(taps[band].size());
    const float* samples = input() - bank().bands[band].half();
    if (loadsVectors_) {  // the exercise also promises an aligned input
      move("align samples", samples, aligned.data(), frames + all - 1, false);
      samples = aligned.data();
    }
    for (int first = 0; first < all; first += tapsAtOnce_[band]) {
      const int count = std::min(tapsAtOnce_[band], all - first);
      const float* some = taps[band].data() + first;
      loaded.setConstant(stream(), constantTaps_, some, count * sizeof(float));
      loaded.launch(stream(), {name_, 2.0 * sizeof(float) * (frames + count), 2.0 * frames * count, band},
                    planFor(frames, count),
                    {samples + first, some, first == 0 ? output(band) : piece.data()});
      if (first > 0) move("add a piece of the taps", piece.data(), output(band), frames, true);
    }
  }

  void move(const Name& name, const float* from, float* to, int count, bool add) {
    stream().launch({name, (add ? 3.0 : 2.0) * sizeof(float) * count, add ? 1.0 * count : 0},
                    {divideUp(count, kThreads), kThreads}, moveSamples, from, to, count, add);
  }

  int tapsAtOnce(int all) {
    try {
      if (!loaded.hasFixedArrays()) return planFor(static_cast<int>(chunkFrames()), all).sizes.back().value;
    } catch (const warps::Refusal&) {
      // Ignored on purpose: so many taps would need too much shared memory.
    }
    return kPieceTaps;
  }

  const warps::Launch& planFor(int frames, int count) {
    if (const auto known = plans_.find({frames, count}); known != plans_.end()) return known->second;
    const std::vector<warps::Size> sizes{{"n", frames}, {"tapCount", count}};
    return plans_.emplace(std::pair(frames, count), warps::cardPlanOf(kernel_, sizes)).first->second;
  }

  const warps::Kernel& kernel_;
  Name name_;
  std::string constantTaps_;
  bool loadsVectors_;
  std::vector<int> tapsAtOnce_;
  std::map<std::pair<int, int>, warps::Launch> plans_;
};

}  // namespace

std::unique_ptr<filter::Engine> makeOwnFilter(Context& context, const warps::Kernel& kernel,
                                              const filter::Bank& bank, const filter::Sizing& sizing) {
  return std::make_unique<OwnFilter>(context, kernel, bank,
                                     filter::directLayout(context.device(), bank, sizing));
}

}  // namespace ks::lab
