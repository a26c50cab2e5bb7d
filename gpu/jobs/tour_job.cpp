#include <algorithm>
#include <cctype>

#include "gpu/jobs/tour_jobs.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/solver.h"

namespace ks {
namespace {

class TourJob final : public Job {
 public:
  TourJob(TourRequest request, JobTools tools) : Job(std::move(tools)), request_(std::move(request)) {}

  void obey(const Command& command) override {
    if (const auto* watch = std::any_cast<tour::Watch>(&command)) {
      request_.watched = true;
      request_.watch = *watch;
    }
    if (const auto* place = std::any_cast<Until>(&command)) until_ = *place;
    if (const auto* hold = std::any_cast<HoldHeat>(&command); hold != nullptr && solver_)
      solver_->holdHeat(hold->heat);
  }

 private:
  bool advance() override {
    if (!solver_) {
      setUp();
      return true;
    }
    const tour::CurvePoint point = solver_->step();
    tools().mailbox.post([&](Update& update) { update.curve.add(point); });
    ++steps_;
    if (until_ && hasReached(*until_, point, steps_)) {
      until_.reset();
      arrive();
    }
    std::string stage = describe(point.phase);
    stage[0] = static_cast<char>(std::toupper(stage[0]));
    postProgress(stage, solver_->progress());
    return !solver_->finished();
  }

  void setUp() {
    const Settings& settings = request_.settings;
    const DeviceList devices = tools().devices(settings.device);
    const Placement placement = tour::placeRun(*request_.problem, settings, devices);
    const auto& method = tour::methods()[placement.row];
    Context& context = begin(placement, method.info.name, settings.device, devices);
    solver_.emplace(context, *request_.problem, *method.make, settings.values, request_.startOrder,
                    request_.heat);
  }

  bool postLatest() override {
    constexpr double kStaleSeconds = 0.2;  // the phases, the bound and the chains' lengths change regardless
    if (!solver_ || !request_.watched) return false;
    const bool news = request_.watch != tour::Watch() || solver_->searchLength() != postedLength_ ||
                      sincePosted_.seconds() > kStaleSeconds;
    if (news) post(request_.watch);
    return news;
  }

  void postAtRest() override {
    if (!solver_) return;
    try {
      post(request_.watched ? kFullWatch : tour::Watch());
    } catch (const std::exception&) {
      post({});  // the best tour is on the host, and outlives a stopped or lost device
    }
  }

  void post(const tour::Watch& watch) {
    postedLength_ = solver_->searchLength();
    postResult(std::make_shared<const tour::Snapshot>(solver_->snapshot(watch)));
    sincePosted_ = {};
  }

  TourRequest request_;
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

bool hasReached(const Until& place, const tour::CurvePoint& point, std::int64_t step) {
  using Kind = Until::Kind;
  if (place.kind == Kind::Step) return static_cast<double>(step) >= place.value;
  return place.kind != Kind::Epoch &&
         (place.kind == Kind::Heat ? point.heat : point.temperature) <= place.value;
}

}  // namespace ks
