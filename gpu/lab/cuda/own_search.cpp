// A user's `nearest` as a rung. The samples go to the card once, as those of the built-in methods do.

#include <fmt/format.h>

#include "gpu/lab/own_trials.h"
#include "gpu/warps/card_run.h"
#include "gpu/warps/cuda/loaded_kernel.h"
#include "gpu/warps/exercise.h"

namespace ks::lab {
namespace {

constexpr int kMostOfEither = 1024;  // as the exercise promises

/// A whole number of 64 rows, so that each launch's buffers are aligned.
int rowsPerLaunch(const Device& card, int prototypes, int features) {
  constexpr double kTermsPerProcessor = 2e7;
  constexpr double kMostFloats = 1 << 28;
  const double rows = std::min(kTermsPerProcessor * card.processors / prototypes, kMostFloats) / features;
  return roundUp(static_cast<int>(rows) + 1, 64);
}

class OwnSearch final : public Trial {
 public:
  OwnSearch(Context& context, const warps::Kernel& kernel, const lvq::Space& space, const lvq::Model& model,
            int rows, std::span<const int> exact)
      : name_(warps::timingNameOf(kernel)),
        features_(space.features()),
        rows_(rows),
        rowsAtOnce_(std::min(rows, rowsPerLaunch(context.device(), model.size(), features_))),
        exact_(exact),
        loaded_(context, kernel.ptx),
        samples_(context, "Samples", static_cast<std::size_t>(rows) * features_),
        prototypes_(context, "Prototypes", model.prototypes.size()),
        found_(context, "Winners", rows),
        winners_(context, "Winners", rows),
        stream_(context) {
    const auto planFor = [&](int count) {
      const std::vector<warps::Size> sizes{
          {"n", count}, {"prototypeCount", model.size()}, {"dimensions", features_}};
      return warps::cardPlanOf(kernel, sizes);
    };
    plan_ = planFor(rowsAtOnce_);
    lastPlan_ = planFor((rows - 1) % rowsAtOnce_ + 1);
    stream_.upload("Upload model", model.prototypes, prototypes_.view());
    loaded_.setConstant(stream_, warps::constantArrayOf(kernel, "prototypes"), prototypes_.data(),
                        prototypes_.size() * sizeof(float));
    uploadSamples(context, space);
  }

  void start(int /*lap*/) override { done_ = 0; }

  double step() override {
    const int count = std::min(rowsAtOnce_, rows_ - done_);
    const auto floats = static_cast<double>(prototypes_.size());
    loaded_.launch(
        stream_, {name_, sizeof(float) * (count * (features_ + 1.0) + floats), 3 * floats * count},
        count == rowsAtOnce_ ? plan_ : lastPlan_,
        {samples_.data() + std::int64_t{done_} * features_, prototypes_.data(), found_.data() + done_});
    stream_.download("Download winners", found_.view(done_, count), winners_.view(done_, count));
    stream_.finish();
    done_ += count;
    return static_cast<double>(done_) / rows_;
  }

  void annotate(Lap& lap) override { lap.compared = compared(); }

  std::optional<double> difference() override {
    double differing = 0;
    for (int row = 0; row < compared(); ++row) differing += winners_[row] != exact_[row] ? 1 : 0;
    return differing / compared();
  }

 private:
  int compared() const { return std::min(done_, static_cast<int>(exact_.size())); }

  void uploadSamples(Context& context, const lvq::Space& space) {
    constexpr int kPieceFloats = 1 << 22;
    const int most = std::min(rows_, kPieceFloats / features_);
    const std::size_t width = features_;
    const PinnedBuffer<float> tray(context, "Samples", most * width);
    for (int first = 0; first < rows_; first += most) {
      const int count = std::min(most, rows_ - first);
      for (int row = 0; row < count; ++row) space.load(first + row, &tray[row * width]);
      stream_.upload("Upload samples", tray.view(0, count * width),
                     samples_.view(first * width, count * width));
      stream_.finish();
    }
  }

  Name name_;
  int features_;
  int rows_;
  int rowsAtOnce_;
  int done_ = 0;
  std::span<const int> exact_;
  warps::Launch plan_;
  warps::Launch lastPlan_;
  warps::LoadedKernel loaded_;
  DeviceBuffer<float> samples_;
  DeviceBuffer<float> prototypes_;
  DeviceBuffer<int> found_;
  PinnedBuffer<int> winners_;
  cuda::Stream stream_;
};

}  // namespace

std::unique_ptr<Trial> makeOwnSearch(Context& context, const warps::Kernel& kernel, const lvq::Space& space,
                                     const lvq::Model& model, int rows, std::span<const int> exact) {
  if (std::max(model.size(), space.features()) > kMostOfEither) {
    throw Error(
        fmt::format("the exercise has at most {} prototypes and as many dimensions, and this has {} and {}",
                    kMostOfEither, model.size(), space.features()));
  }
  return std::make_unique<OwnSearch>(context, kernel, space, model, rows, exact);
}

}  // namespace ks::lab
