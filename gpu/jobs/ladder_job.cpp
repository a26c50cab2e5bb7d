#include "gpu/jobs/job.h"
#include "gpu/lvq/ladder_timer.h"
#include "gpu/lvq/methods.h"

namespace ks::app {
namespace {

class LadderJob final : public Job {
 public:
  LadderJob(LadderRequest request, JobTools tools) : Job(std::move(tools)), request_(std::move(request)) {}

 private:
  bool advance() override {
    if (!timer_) setUp();
    const std::size_t rungs = timer_->ladder().rungs.size();
    const bool more = timer_->step();
    postProgress("Timing the search", timer_->progress());
    if (timer_->ladder().rungs.size() > rungs) {
      auto ladder = std::make_shared<const lvq::Ladder>(timer_->ladder());
      tools().mailbox.post([&](Update& update) { update.picture = std::move(ladder); });
    }
    return more;
  }

  void setUp() {
    const DeviceList devices = tools().devices(request_.device);
    const Placement placement = lvq::placeRun(*request_.dataset, {request_.device}, devices);
    Context& context = begin(placement, "ladder", request_.device, devices);
    std::string whyNoCard = devices.cards.empty() ? devices.whyNoCard : "the samples do not fit on the card";
    if (request_.device.kind == DeviceChoice::Kind::Cpu) whyNoCard = "the CPU was asked for";
    timer_.emplace(context, *request_.dataset, *request_.model, devices.cpu, std::move(whyNoCard));
  }

  LadderRequest request_;
  std::optional<lvq::LadderTimer> timer_;
};

}  // namespace

std::unique_ptr<Job> makeJob(LadderRequest request, JobTools tools) {
  return std::make_unique<LadderJob>(std::move(request), std::move(tools));
}

}  // namespace ks::app
