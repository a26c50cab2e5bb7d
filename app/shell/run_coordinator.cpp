#include "app/shell/run_coordinator.h"

#include "app/io/wording.h"
#include "ui/common/format.h"

namespace ks::app {

RunCoordinator::RunCoordinator(Runner& runner, Replay& replay, const Controllers& controllers)
    : runner_(runner), replay_(replay), controllers_(controllers) {
  connect(&runner, &Runner::probed, this, [this](const DeviceList& devices) {
    devices_ = devices;
    Q_EMIT choicesChanged();
  });
  connect(&runner, &Runner::started, this, &RunCoordinator::begin);
  connect(&runner, &Runner::updated, this, &RunCoordinator::update);
  connect(&runner, &Runner::finished, this, &RunCoordinator::finish);
  for (const auto& controller : controllers)
    connect(controller.get(), &Controller::settingsChosen, this, &RunCoordinator::takeUpSettings);
  connect(this, &RunCoordinator::choicesChanged, this, &RunCoordinator::offerMethods);
  offerMethods();
}

void RunCoordinator::show(const Workbench* workbench) {
  shown_ = workbench;
  Q_EMIT workbenchShown();
  Q_EMIT choicesChanged();
}

const Workbench* RunCoordinator::racing() const {
  return contest_.as<RaceRequest>() != nullptr && runner_.active() ? workbenchOf(contest_) : nullptr;
}

bool RunCoordinator::ownsRun() const {
  return (runner_.active() && watching_ && running_ == shown_) || racing() == shown_;
}

bool RunCoordinator::needsAllCores() const {
  const std::optional<RunLocation>& location = lastToRun().log().location;
  const bool onCpu = lastToRun().wantsAllCores() && location && location->device.backend == Backend::Cpu;
  return runner_.state() == Runner::State::Running && (onCpu || racing() != nullptr) && !runner_.replaying();
}

void RunCoordinator::setDevice(const DeviceChoice& device) {
  device_ = device;
  Q_EMIT choicesChanged();
}

void RunCoordinator::offerMethods() {
  for (const auto& controller : controllers_) controller->setDevice(device_, devices());
  const std::optional<RunLocation> location = showsRecording() ? replay_.take()->location() : std::nullopt;
  if (!location) return;
  recordedDevices_ = {location->cpu};
  if (location->device.backend == Backend::Cuda) recordedDevices_.cards = {location->device};
  controllers_[workbenchOf(replay_.take()->request)].setDevice({}, &recordedDevices_);
}

void RunCoordinator::chooseDevice(const DeviceChoice& device) {
  Q_EMIT deviceChosen(device);
  if (std::exchange(device_, device) != device) takeUpSettings();
}

void RunCoordinator::chooseMethod(const std::string& name) {
  if (name == shown().method().name) return;
  shown().setMethod(name);
  takeUpSettings();
}

void RunCoordinator::takeUpSettings() {
  Q_EMIT choicesChanged();
  if (ownsRun() && watching_ && !shown().onErrand() && !runner_.replaying())
    run(runner_.state() == Runner::State::Paused);
}

void RunCoordinator::runOrResume() {
  if (showsRecording() && (running_ == shown_ || !watching_)) return replay_.play();
  if (ownsRun() && !runner_.replaying() && runner_.state() == Runner::State::Paused)
    return runner_.setPaused(false);
  run();
}

void RunCoordinator::step() {
  ownsRun() ? runner_.step() : run(true);
}

void RunCoordinator::run(bool paused) {
  runDerived(std::identity(), paused);
}

void RunCoordinator::runDerived(const std::function<Request(const Request&)>& derive, bool paused) {
  replay_.close();
  if (shown().hasInput()) shown().attempt([&] { runner_.start(derive(shown().request()), paused); });
}

void RunCoordinator::runLoaded(const Input& input, const std::optional<Settings>& settings) {
  replay_.close();
  Controller& target = controllers_[workbenchOf(input)];
  const auto mistyped = [&target](const Error& error) { target.fail(error.message()); };
  runner_.start(settings ? target.requestWith(input, *settings) : target.requestAnyway(input, mistyped));
}

void RunCoordinator::abandon() {
  replay_.close();
  runner_.abandon();
}

void RunCoordinator::begin(const Request& request) {
  if (std::exchange(cpuOffered_, false)) Q_EMIT failed("");
  progress_ = {};
  const std::optional<Slot> slot = slotOf(request);
  contest_ = slot && slot != Slot::Run ? request : Request();
  const Workbench* workbench = workbenchOf(request);
  watching_ = workbench != nullptr && controllers_[workbench].adopt(request);
  if (workbench == nullptr) return;

  Controller& controller = controllers_[workbench];
  // A race from the command line has its input shown when it ends, as that work would slow the rungs.
  const bool unseen = !watching_ && !controller.hasInput();
  if (unseen) {
    const auto showInput = [this, &controller, input = request.input()] {
      controller.setInput(input);
      Q_EMIT progressed(true);
    };
    connect(&runner_, &Runner::finished, this, showInput, Qt::SingleShotConnection);
  }
  if ((watching_ || unseen) && !runner_.replaying()) device_ = request.settings().device;
  if (watching_) running_ = workbench;
  show(workbench);
}

void RunCoordinator::update(const Update& update) {
  if (update.progress) progress_ = *update.progress;
  if (watching_) lastToRun().update(update);
  Q_EMIT progressed(watching_ && (update.location || !update.warnings.empty()));
}

void RunCoordinator::finish(const Outcome& outcome) {
  const Request contest = std::exchange(contest_, {});
  if (watching_) lastToRun().finish(outcome);
  if (outcome.kind != Outcome::Kind::Failed) {
    Q_EMIT progressed(true);
    return;
  }

  Buttons buttons;
  cpuOffered_ = outcome.cardFailed() && !runner_.replaying() && (watching_ || contest);
  if (cpuOffered_) {
    const Workbench* workbench = watching_ ? running_ : workbenchOf(contest);
    buttons.push_back({kGoOnWithCpu, [this, contest, workbench] { goOnWithCpu(contest, workbench); }});
  }
  if (watching_ || contest) Q_EMIT failed(ui::text(outcome.message), buttons);
  // If the card that was asked for is missing or lost, the next Run uses whatever there is.
  if (devices_) device_ = usableDevice(device_, devices());
  Q_EMIT choicesChanged();
}

void RunCoordinator::goOnWithCpu(Request contest, const Workbench* workbench) {
  device_ = {DeviceChoice::Kind::Cpu};
  Q_EMIT deviceChosen(device_);
  show(workbench);
  if (contest) {
    contest.setDevice(device_);
    runner_.start(contest);
  } else if (!shown().resume()) {
    run();
  }
}

DeviceChoice usableDevice(const DeviceChoice& choice, const DeviceList* devices) {
  const auto asked = [&choice](const Device& card) { return choice.index < 0 || choice.index == card.index; };
  const bool there = devices != nullptr && std::ranges::any_of(devices->cards, asked);
  return choice.kind != DeviceChoice::Kind::Cuda || there ? choice : DeviceChoice();
}

}  // namespace ks::app
