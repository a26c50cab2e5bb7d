#include "app/lvq/formats/answers_file.h"
#include "app/io/file.h"
#include "gpu/jobs/job.h"
#include "gpu/lvq/classifier.h"
#include "gpu/lvq/methods.h"

namespace ks::app {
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
    auto result = std::make_shared<const lvq::Classification>(classifier_->result());
    if (out_) {
      const QByteArray bytes = writeAnswers(*result);
      out_->write(bytes);
      out_->commit();
    }
    tools().mailbox.post([&](Update& update) { update.picture = std::move(result); });
    return false;
  }

  void setUp() {
    if (!request_.outPath.isEmpty())
      out_.emplace(request_.outPath);  // so that a bad path fails before the work
    const Settings& settings = request_.settings;
    const DeviceList devices = tools().devices(settings.device);
    const Placement placement = lvq::placeRun(*request_.dataset, settings, devices);
    const auto& method = lvq::methods()[placement.row];
    Context& context = begin(placement, method.info.name, settings.device, devices);
    classifier_.emplace(context, request_.dataset, request_.model, *method.make);
  }

  ClassifyRequest request_;
  std::optional<OutputFile> out_;
  std::optional<lvq::Classifier> classifier_;
};

}  // namespace

std::unique_ptr<Job> makeJob(ClassifyRequest request, JobTools tools) {
  return std::make_unique<ClassifyJob>(std::move(request), std::move(tools));
}

}  // namespace ks::app
