#include "app/io/file.h"
#include "app/tour/formats/tour_export.h"
#include "gpu/jobs/job.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/solver.h"

namespace ks::app {
namespace {

class TourJob final : public Job {
 public:
  TourJob(TourRequest request, JobTools tools) : Job(std::move(tools)), request_(std::move(request)) {}

  void obey(const Command& command) override {
    if (const auto* watch = std::get_if<tour::Watch>(&command)) request_.watch = *watch;
    if (const auto* place = std::get_if<Until>(&command)) until_ = *place;
    if (const auto* hold = std::get_if<HoldHeat>(&command); hold != nullptr && solver_)
      solver_->holdHeat(hold->heat);
  }

 private:
  bool advance() override {
    if (!solver_) {
      setUp();
      return true;
    }
    const tour::CurvePoint point = solver_->step();
    tools().mailbox.post([&](Update& update) { update.curve.push_back(point); });
    ++steps_;
    if (until_ && until_->isMet(point, steps_)) {
      until_.reset();
      arrive();
    }
    QString stage = describe(point.phase);
    stage[0] = stage[0].toUpper();
    postProgress(stage, solver_->progress());
    if (solver_->finished() && out_) {
      out_->write(tourFormatOf(request_.outPath).write(*request_.problem, solver_->snapshot().order));
      out_->commit();
    }
    return !solver_->finished();
  }

  void setUp() {
    if (!request_.outPath.isEmpty())
      out_.emplace(request_.outPath);  // so that a bad path fails before the work
    const Settings& settings = request_.settings;
    const DeviceList devices = tools().devices(settings.device);
    const Placement placement = tour::placeRun(*request_.problem, settings, devices);
    const auto& method = tour::methods()[placement.row];
    Context& context = begin(placement, method.info.name, settings.device, devices);
    solver_.emplace(context, *request_.problem, *method.make, settings.values, request_.startOrder);
    solver_->holdHeat(request_.heat);
  }

  bool postPicture() override {
    constexpr double kStaleSeconds = 0.2;  // the phases, the bound and the chains' lengths change regardless
    if (!solver_ || !request_.watch) return false;
    const bool news = *request_.watch != tour::Watch() || solver_->searchLength() != postedLength_ ||
                      sincePosted_.seconds() > kStaleSeconds;
    if (news) post(*request_.watch);
    return news;
  }

  void postRestingPicture() override {
    if (!solver_) return;
    try {
      post(request_.watch ? kFullWatch : tour::Watch());
    } catch (const std::exception&) {
      post({});  // the best tour is on the host, and outlives a stopped or lost device
    }
  }

  void post(const tour::Watch& watch) {
    postedLength_ = solver_->searchLength();
    auto snapshot = std::make_shared<const tour::Snapshot>(solver_->snapshot(watch));
    tools().mailbox.post([&](Update& update) { update.picture = std::move(snapshot); });
    sincePosted_ = {};
  }

  TourRequest request_;
  std::optional<OutputFile> out_;
  std::optional<tour::Solver> solver_;
  std::optional<Until> until_;
  std::int64_t steps_ = 0;
  std::int64_t postedLength_ = -1;
  Stopwatch sincePosted_;
};

}  // namespace

std::unique_ptr<Job> makeJob(TourRequest request, JobTools tools) {
  return std::make_unique<TourJob>(std::move(request), std::move(tools));
}

}  // namespace ks::app
