#include "gpu/jobs/lvq_jobs.h"
#include "gpu/lvq/classifier.h"
#include "gpu/lvq/methods.h"

namespace ks {
namespace {

class ClassifyJob final : public Job {
 public:
  ClassifyJob(ClassifyRequest request, JobTools tools)
      : Job(std::move(tools)), request_(std::move(request)) {}

 private:
  bool advance() override {
    if (!classifier_) setUp();
    const bool more = classifier_->step();
    postProgress("Classifying", classifier_->progress());
    if (more) return true;
    postResult(share(classifier_->result()));
    return false;
  }

  void setUp() {
    const Settings& settings = request_.settings;
    const DeviceList devices = tools().devices(settings.device);
    const Placement placement = lvq::placeRun(*request_.dataset, settings, devices);
    const auto& method = lvq::methods()[placement.row];
    Context& context = begin(placement, method.info.name, settings.device, devices);
    classifier_.emplace(context, request_.dataset, request_.model, *method.make);
  }

  ClassifyRequest request_;
  std::optional<lvq::Classifier> classifier_;
};

}  // namespace

std::unique_ptr<Job> makeJob(ClassifyRequest request, JobTools tools) {
  return std::make_unique<ClassifyJob>(std::move(request), std::move(tools));
}

}  // namespace ks
