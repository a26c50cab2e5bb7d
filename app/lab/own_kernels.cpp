#include "app/lab/own_kernels.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/io/text.h"
#include "app/warps/compile_job.h"
#include "gpu/lab/own_rungs.h"
#include "gpu/warps/annotations.h"

namespace ks::app {
namespace {

std::vector<int> choicesOfKnob(const warps::Kernel& kernel, std::string_view name) {
  std::vector<std::string> names;
  for (const warps::Knob& knob : warps::knobsOf(kernel.source)) {
    if (knob.name == name) return knob.choices;
    names.push_back(knob.name);
  }
  if (names.empty()) names.emplace_back("none");
  throw UsageError(
      fmt::format("{} has no knob {}; it has {}", kernel.name, quote(name), fmt::join(names, ", ")));
}

class VariantsJob final : public Job {
 public:
  VariantsJob(VariantsRequest request, JobTools tools)
      : Job(std::move(tools)), request_(std::move(request)) {}

 private:
  bool advance() override {
    postResult(share(withVariants(std::move(request_.sweep), tools().stop)));
    return false;
  }

  VariantsRequest request_;
};

}  // namespace

void addVersion(OwnKernels& kernels, const warps::Kernel& kernel) {
  const auto same = std::ranges::find(kernels, kernel.source, &warps::Kernel::source);
  if (same != kernels.end()) {
    std::rotate(same, same + 1, kernels.end());
    return;
  }
  warps::Kernel version = kernel;
  version.piece.reset();
  for (int number = 2; std::ranges::count(kernels, version.name, &warps::Kernel::name) > 0; ++number)
    version.name = fmt::format("{} ({})", kernel.name, number);
  kernels.push_back(share(std::move(version)));
}

RaceRequest withVariants(RaceRequest request, const std::stop_token& stop) {
  const std::string_view name = request.knob != nullptr ? lab::nameInSource(*request.knob) : "";
  if (name.empty()) return request;
  const OwnKernels kernels = std::exchange(request.subject.kernels, {});
  if (kernels.empty()) throw UsageError("a sweep of a knob needs a kernel of your own in the race");

  std::vector<double>& values = request.knobValues;
  if (values.empty()) std::ranges::copy(choicesOfKnob(*kernels.front(), name), std::back_inserter(values));
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  if (std::ssize(values) > lab::kMostKnobValues)
    throw UsageError(
        fmt::format("a sweep takes at most {} values of a knob: choose some", lab::kMostKnobValues));
  for (const double value : values) {
    for (const auto& kernel : kernels) {
      const std::vector<int> choices = choicesOfKnob(*kernel, name);
      if (std::ranges::count(choices, value) == 0) {
        throw UsageError(fmt::format("in {}, {} can be {}, and not {}", kernel->name, name,
                                     fmt::join(choices, ", "), value));
      }
      warps::Kernel variant = *kernel;
      variant.source = warps::withKnob(kernel->source, name, static_cast<int>(value));
      request.subject.kernels.push_back(variant.source == kernel->source ? kernel
                                                                         : share(compiled(variant, stop)));
    }
  }
  return request;
}

std::unique_ptr<Job> makeJob(VariantsRequest request, JobTools tools) {
  return std::make_unique<VariantsJob>(std::move(request), std::move(tools));
}

}  // namespace ks::app
