#include "app/warps/storage.h"

#include <QScopeGuard>

#include "app/storage/codec.h"
#include "app/storage/inputs.h"
#include "app/warps/stored_values.h"
#include "app/warps/workbench.h"
#include "gpu/jobs/warps_jobs.h"

namespace ks::app {
namespace {

void storeVersion(Fields& f, KernelVersion& version) {
  storeHeld(f, version.kernel);
  f.check(f.has("result"), "result", "it is missing");
  f.shared("result", "kernel_results", version.result, storeKernelResult);
}

void storeKernelRequest(Fields& f, KernelRequest& request) {
  storeHeld(f, request.kernel);
  storeSettings(f, request.settings, *warpsWorkbench());
  if (!f.inputs().skipping) f.maybe("pinned", request.pinned, storeVersion);
}

void storeKernelPicture(Fields& f, warps::Result& result, const KernelRequest& /*request*/) {
  storeKernelResult(f, result);
}

class WarpsCodec final : public Codec {
 public:
  WarpsCodec() {
    pool = "kernels";
    kinds = {runKind("kernel", storeKernelRequest, storeKernelPicture)};
  }

  void storeInput(Fields& f, Input& input, bool /*whole*/) const override {
    storeAs<warps::Kernel>(f, input, storeKernel);
  }

  void storeSource(Fields& f, LoadRequest& source) const override {
    f.check(source.files().isEmpty(), "file", "a kernel is held, and never read from its file again");
  }

  void storeSubject(Fields& f, lab::Subject& /*subject*/) const override {
    f.fail("workbench", "a kernel has no race");
  }

  void storeAttachments(Fields& /*f*/, BenchState& /*bench*/) const override {}

  bool sameShape(const Input& one, const Input& other) const override {
    const auto kernel = one.as<warps::Kernel>();
    const auto twin = other.as<warps::Kernel>();
    const auto originOf = [](const warps::Kernel& each) { return each.piece ? each.piece->origin : ""; };
    const auto exerciseOf = [](const warps::Kernel& each) {
      return each.exercise ? each.exercise->text : "";
    };
    return kernel->source == twin->source && exerciseOf(*kernel) == exerciseOf(*twin) &&
           originOf(*kernel) == originOf(*twin);
  }

  double passingBytes(const Request& /*request*/) const override { return 0; }
};

}  // namespace

void storeHeld(Fields& f, std::shared_ptr<const warps::Kernel>& kernel) {
  InputStore& inputs = f.inputs();
  if (f.reading()) return inputs.store(f, "kernel", kernel);
  const Origins all = inputs.origins;
  const auto restore = qScopeGuard([&] { inputs.origins = all; });
  std::erase_if(inputs.origins,
                [](const Origin& origin) { return !origin.isBuiltIn() || !origin.source.options.empty(); });
  inputs.store(f, "kernel", kernel);
}

const Codec& warpsCodec() {
  static const WarpsCodec kCodec;
  return kCodec;
}

}  // namespace ks::app
