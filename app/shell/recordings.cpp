#include "app/shell/recordings.h"

#include <set>

#include "app/shell/captions.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

bool isRace(const RunRecordPointer& take) {
  return take->request.as<RaceRequest>() != nullptr;
}

bool isLadder(const RunRecordPointer& take) {
  return slotOf(take->request) == Slot::Ladder;
}

bool isRun(const RunRecordPointer& take) {
  return !isRace(take) && !isLadder(take);
}

}  // namespace

Recordings::Recordings(WindowStage& stage) : stage_(stage) {
  Replay* replay = &stage.replay();
  bar_->hide();
  connect(replay, &Replay::changed, this, &Recordings::showBar);
  connect(bar_, &ui::ReplayBar::playToggled, this,
          [replay] { replay->playing() ? replay->pause() : replay->play(); });
  connect(bar_, &ui::ReplayBar::sought, this, [replay](double seconds) { replay->seek(seconds); });
  connect(bar_, &ui::ReplayBar::speedChosen, replay, &Replay::setSpeed);
  connect(bar_, &ui::ReplayBar::takeChosen, this, &Recordings::choose);
  connect(bar_, &ui::ReplayBar::closed, replay, &Replay::close);
}

void Recordings::open(Recording recording) {
  opening_ = true;
  stage_.recorder().noteOrigins(recording.origins);
  recording_ = std::move(recording);
  const std::vector<RunRecordPointer>& takes = recording_->takes;
  const auto first = std::ranges::find_if(takes, isRun);
  std::set<const Workbench*> cleared;
  for (const RunRecordPointer& take : takes) {
    if (cleared.insert(workbenchOf(take->request)).second) stage_.forget(workbenchOf(take->request));
  }
  for (const RunRecordPointer& take : takes) {
    if (isRace(take)) stage_.showResult(take, ui::text(recording_->name));
  }
  if (first != takes.end()) stage_.setView({{"lab", "closed"}});
  opening_ = false;
  const int asked = std::exchange(firstTake_, 0);
  if (asked > std::ssize(takes))
    Q_EMIT failed(
        QString("%1 has no take %2; its last is %3")
            .arg(ui::text(recording_->name), QString::number(asked), QString::number(takes.size())));
  if (asked > 0 && asked <= std::ssize(takes)) return choose(asked - 1);
  choose(first == takes.end() ? 0 : static_cast<int>(first - takes.begin()));
}

void Recordings::choose(int index) {
  if (!recording_) return;
  const Recording recording = *recording_;
  const QString name = ui::text(recording.name);
  const RunRecordPointer& take = recording.takes.at(index);
  // A ladder or a race is shown beside the run that came before it.
  for (int earlier = index - 1; !isRun(take) && earlier >= 0; --earlier) {
    if (!isRun(recording.takes[earlier])) continue;
    stage_.showResult(recording.takes[earlier], name);
    break;
  }
  // A race is played back by its own panel, from its results.
  if (!isRun(take)) {
    stage_.showResult(take, name);
    if (isRace(take) && std::ranges::none_of(recording.takes, isRun)) stage_.setView({{"expanded", true}});
    return;
  }
  stage_.replay().open(take, name);
  stage_.replay().play();
}

void Recordings::playMethod(const QString& method) {
  const RunRecordPointer shown = stage_.replay().take();
  if (!recording_)
    throw Error(
        QString("This is one recorded run. Close the recording to run ‘%1’ here.").arg(method).toStdString());
  QStringList methods;
  int best = -1;
  for (int index = 0; index < std::ssize(recording_->takes); ++index) {
    const RunRecordPointer& take = recording_->takes[index];
    if (!isRun(take) || workbenchOf(take->request) != workbenchOf(shown->request)) continue;
    methods << ui::text(take->location().value_or(RunLocation()).method);
    const auto sameInput = [&](int other) {
      return recording_->takes[other]->request.input() == shown->request.input();
    };
    if (methods.back() == method && (best < 0 || (sameInput(index) && !sameInput(best)))) best = index;
  }
  if (best >= 0) return choose(best);
  methods.removeDuplicates();
  throw Error(QString("This recording has no run of ‘%1’%2. Close it to run that method here.")
                  .arg(method, methods.isEmpty() ? "" : ", only of " + methods.join(", "))
                  .toStdString());
}

int Recordings::chosen() const {
  if (!recording_) return -1;
  const auto found = std::ranges::find(recording_->takes, stage_.replay().take());
  return found == recording_->takes.end() ? -1 : static_cast<int>(found - recording_->takes.begin());
}

void Recordings::showLadder() {
  const int index = chosen();
  if (index < 0 || isLadder(recording_->takes[index])) return;
  const auto& takes = recording_->takes;
  auto ladder = std::find_if(takes.begin() + index, takes.end(), isLadder);
  if (ladder == takes.end()) ladder = std::ranges::find_if(takes, isLadder);
  if (ladder != takes.end()) choose(static_cast<int>(ladder - takes.begin()));
}

void Recordings::showBar() {
  if (opening_) return;
  const Replay& replay = stage_.replay();
  const RunRecord* take = replay.source().isEmpty() ? nullptr : replay.take().get();
  const int index = chosen();
  if (index < 0) recording_.reset();
  if (std::exchange(titled_, take) != take) {
    bar_->setVisible(take != nullptr);
    if (take != nullptr) {
      QStringList titles;
      for (const RunRecordPointer& each : recording_ ? recording_->takes : std::vector{replay.take()})
        titles << QString("%1. %2").arg(titles.size() + 1).arg(titleOf(*each));
      bar_->setRecording(replay.source(), ui::text(take->location().value_or(RunLocation()).device.label()),
                         recording_ ? recording_->date.toString(Qt::ISODate) : "");
      bar_->setTakes(titles, std::max(0, index));
      bar_->setSpeed(replay.speed());
    }
    Q_EMIT changed();
  }
  if (take != nullptr) bar_->setPosition(replay.seconds(), take->seconds(), replay.playing());
}

void Recordings::start(const QString& path) {
  stage_.recorder().startRecording(path, stage_.workbench());
  path_ = path;
  Q_EMIT changed();
}

void Recordings::stop() {
  if (!stage_.recorder().recording() || stopping()) return;
  Session& session = stage_.session();
  if (!calibrator_) {
    calibrator_.emplace(session.engines);
    connect(&*calibrator_, &Runner::finished, this, &Recordings::finish);
    connect(&*calibrator_, &Runner::updated, this, [this](const Update& update) {
      if (const auto all = update.result.as<std::vector<lab::Ceilings>>()) ceilings_ = *all;
    });
  }
  // Ceilings are true only of an idle device.
  paused_ = session.runner.state() == Runner::State::Running;
  session.runner.setPaused(true);
  calibrator_->start(CalibrateRequest{stage_.recorder().recordedDevice()});
  Q_EMIT changed();
}

void Recordings::finish() {
  try {
    const std::vector<std::string> inputs = stage_.recorder().finishRecording(std::exchange(ceilings_, {}));
    Q_EMIT saved(path_, ui::text(contentsRemark(path_, inputs)));
  } catch (const Error& error) {
    Q_EMIT failed(error.what());
  }
  if (paused_) stage_.session().runner.setPaused(false);
  Q_EMIT changed();
}

}  // namespace ks::app
