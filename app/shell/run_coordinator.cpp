#include "app/shell/run_coordinator.h"

#include "app/io/wording.h"
#include "ui/common/format.h"

namespace ks::app {

RunCoordinator::RunCoordinator(Runner& runner, Replay& replay, const Controllers& controllers)
    : runner_(runner), replay_(replay), controllers_(controllers) {
  connect(&runner, &Runner::probed, this, [this](const DeviceList& devices) {
    devices_ = devices;
    if (std::exchange(newDevices_, false) && device_ != usableDevice(device_, &devices)) {
      device_ = {};
      Q_EMIT deviceChosen(device_);
    }
    Q_EMIT choicesChanged();
    goOnIfDue();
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
  return runner_.state() == Runner::State::Running && (onCpu || racing() != nullptr) &&
         !runner_.replaying() && !onServer_;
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
  unfinished_.reset();
}

void RunCoordinator::probeAgain() {
  devices_.reset();
  newDevices_ = true;
  Q_EMIT choicesChanged();
  runner_.probe();
}

RunCoordinator::Unfinished RunCoordinator::runInHand() const {
  return {watching_ ? running_ : workbenchOf(contest_), contest_, runner_.state() == Runner::State::Paused};
}

void RunCoordinator::moveRun() {
  if (!runner_.active() || runner_.replaying() || !travels_) return;
  const bool wanted = (watching_ || contest_) && runner_.state() != Runner::State::Stopping;
  const std::optional<Unfinished> work = wanted ? std::optional(runInHand()) : std::nullopt;
  runner_.abandon();
  unfinished_ = work;
  goOn(device_);
}

void RunCoordinator::goOn(const DeviceChoice& device) {
  setDevice(devices_ ? usableDevice(device, devices()) : device);
  if (!unfinished_) return;
  unfinished_->due = true;
  // Not at once, since others have yet to hear that the run has ended.
  QMetaObject::invokeMethod(this, &RunCoordinator::goOnIfDue, Qt::QueuedConnection);
}

void RunCoordinator::goOnIfDue() {
  if (devices_ && unfinished_ && unfinished_->due) resume(*std::exchange(unfinished_, std::nullopt));
}

void RunCoordinator::resume(Unfinished work) {
  show(work.workbench);
  if (work.contest) {
    work.contest.setDevice(device_);
    runner_.start(work.contest, work.paused);
  } else if (!shown().resume()) {
    run(work.paused);
  } else if (work.paused) {
    runner_.setPaused(true);
  }
  if (work.cardLoss.isEmpty()) return;
  afterLoss_ = complained_ = true;
  const bool onCard = devices_ && !devices_->cards.empty();
  Q_EMIT failed(work.cardLoss + (onCard ? " The run has gone on in a fresh engine."
                                        : " No card is left, so the run has gone on with the CPU."));
}

void RunCoordinator::begin(const Request& request) {
  if (std::exchange(complained_, false)) Q_EMIT failed("");
  travels_ = wire::travels(request);
  onServer_ = afterLoss_ = false;
  progress_ = {};
  const std::optional<Slot> slot = slotOf(request);
  contest_ = slot && slot != Slot::Run ? request : Request();
  const Workbench* workbench = workbenchOf(request);
  watching_ = workbench != nullptr && controllers_[workbench].adopt(request);
  if (workbench == nullptr) return;

  Controller& controller = controllers_[workbench];
  if (!watching_ || !controller.onErrand()) unfinished_.reset();  // an errand may start by itself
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
  if (update.location) onServer_ = update.location->device.remote;
  if (watching_) lastToRun().update(update);
  Q_EMIT progressed(watching_ && (update.location || !update.warnings.empty()));
}

void RunCoordinator::finish(const Outcome& outcome) {
  constexpr double kAtOnceSeconds = 10;
  std::optional<Unfinished> work = watching_ || contest_ ? std::optional(runInHand()) : std::nullopt;
  contest_ = {};
  if (watching_) lastToRun().finish(outcome);
  if (outcome.kind != Outcome::Kind::Failed) {
    Q_EMIT progressed(true);
    return;
  }

  const bool live = work && !runner_.replaying();
  const bool lostAgain = afterLoss_ && outcome.seconds < kAtOnceSeconds;
  if (live && outcome.lost == Outcome::Loss::Link) {
    unfinished_ = work;  // Servers tells of it
  } else if (live && outcome.lost == Outcome::Loss::Card && !lostAgain && !guided_) {
    work->cardLoss = ui::text(outcome.message);
    unfinished_ = work;
    probeAgain();
    goOn(device_);
  } else if (live && outcome.cardFailed()) {
    const auto onCpu = [this, again = *work] {
      device_ = {DeviceChoice::Kind::Cpu};
      Q_EMIT deviceChosen(device_);
      resume(again);
    };
    complained_ = true;
    Q_EMIT failed(ui::text(outcome.message), {{kGoOnWithCpu, onCpu}});
  } else if (work) {
    Q_EMIT failed(ui::text(outcome.message));
  }
  // If the card that was asked for is missing, the next Run uses whatever there is.
  if (devices_) device_ = usableDevice(device_, devices());
  Q_EMIT choicesChanged();
}

DeviceChoice usableDevice(const DeviceChoice& choice, const DeviceList* devices) {
  const auto asked = [&choice](const Device& card) { return choice.index < 0 || choice.index == card.index; };
  const bool there = devices != nullptr && std::ranges::any_of(devices->cards, asked);
  return choice.kind != DeviceChoice::Kind::Cuda || there ? choice : DeviceChoice();
}

}  // namespace ks::app
