#include "app/jobs/job.h"
#include "gpu/filter/analysis.h"
#include "gpu/filter/design.h"
#include "gpu/filter/methods.h"
#include "gpu/filter/overview.h"

namespace ks::app {
namespace {

class FilterJob final : public Job {
 public:
  FilterJob(FilterRequest request, JobTools tools) : Job(std::move(tools)), request_(std::move(request)) {}

 private:
  bool advance() override {
    if (!analysis_) {
      setUp();
      changed_ = true;
      return true;
    }
    const bool filtering = !analysis_->filtered();
    analysis_->step();
    changed_ = changed_ || filtering || analysis_->finished();
    postProgress(analysis_->filtered() && request_.check ? "Checking against the reference" : "Filtering",
                 analysis_->progress());
    return !analysis_->finished();
  }

  void setUp() {
    const filter::Signal& signal = *request_.signal;
    const DeviceList devices = tools().devices(request_.settings.device);
    const Placement placement = filter::placeRun(request_.settings, devices);
    const auto& method = filter::methods()[placement.row];
    Context& context = begin(placement, method.info.name, request_.settings.device, devices);

    filter::Bank bank = filter::designAnalyser(request_.bank, signal.sampleRate, tools().stop);
    postWarnings(bank.notes);
    filter::Analysis::Options options{.check = request_.check};
    auto overview = std::make_shared<const filter::Overview>(
        makeOverview(context, signal, std::move(bank), request_.plots));
    analysis_.emplace(context, signal, std::move(overview), *method.make, std::move(options));
  }

  bool postPicture() override {
    if (!std::exchange(changed_, false)) return false;
    auto snapshot = std::make_shared<const filter::Snapshot>(analysis_->snapshot());
    tools().mailbox.post([&](Update& update) { update.picture = std::move(snapshot); });
    return true;
  }

  FilterRequest request_;
  std::optional<filter::Analysis> analysis_;
  bool changed_ = false;
};

}  // namespace

std::unique_ptr<Job> makeJob(FilterRequest request, JobTools tools) {
  return std::make_unique<FilterJob>(std::move(request), std::move(tools));
}

}  // namespace ks::app
