#include "gpu/runtime/context.h"

namespace ks {

Context::Context(Device device, Ledger& ledger, std::stop_token stop)
    : device_(std::move(device)), ledger_(ledger), stop_(std::move(stop)) {
  constexpr std::size_t kTimingsPerStep = 1024;
  timings_.reserve(kTimingsPerStep);
}

void Context::amendOperations(std::string_view name, double operations) {
  const auto newest = std::find_if(timings_.rbegin(), timings_.rend(),
                                   [name](const Timing& timing) { return timing.work.name.view() == name; });
  if (newest != timings_.rend()) newest->work.operations = operations;
}

}  // namespace ks
