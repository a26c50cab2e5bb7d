// `reference`: the double-precision definition, run over a whole signal. It is very slow.

#include "gpu/filter/reference.h"

#include "gpu/filter/cpu/host_engine.h"

namespace ks::filter {
namespace {

class ReferenceEngine final : public HostEngine {
 public:
  ReferenceEngine(Context& context, const Bank& bank, const Sizing& sizing, Reference reference)
      : HostEngine(context, bank, Layout(sizing, reference.chunkFrames(), 0)),
        reference_(std::move(reference)) {}

  void filter() override {
    reference_.run(channel(), {chunk().first - fed().first, chunk().count});
    for (int band = 0; band < bank().size(); ++band) {
      const std::span<const double> exact = reference_.output(band);
      std::transform(exact.begin(), exact.end(), output(band).begin(),
                     [](double y) { return static_cast<float>(y); });
    }
  }

 private:
  Reference reference_;
};

}  // namespace

std::unique_ptr<Engine> makeCpuReference(Context& context, const Bank& bank, const Sizing& sizing) {
  return std::make_unique<ReferenceEngine>(context, bank, sizing, Reference(context, bank));
}

}  // namespace ks::filter
