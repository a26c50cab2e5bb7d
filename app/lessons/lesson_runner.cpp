#include "app/lessons/lesson_runner.h"

#include <QJsonArray>

#include "app/lessons/run_source.h"
#include "app/lessons/script.h"
#include "app/lessons/take_search.h"
#include "app/lessons/vocabulary.h"
#include "app/session/input_reader.h"

namespace ks::app {
namespace {

/// A lesson may write a kernel's name as its facts do.
QString kernelNamed(const QString& name, const Results& results) {
  QStringList names = namesIn(results.run.timings.rows());
  for (const lab::Rung& rung : results.race ? results.race->rungs : std::vector<lab::Rung>())
    names += namesIn(rung.kernels.rows());
  const auto found = std::ranges::find(names, hyphenated(name), hyphenated);
  return found == names.end() ? name : *found;
}

/// No later cue depends on it.
bool onlyShows(const Cue& each) {
  const auto is = [&each]<class... Kind>() { return (std::holds_alternative<Kind>(each.what) || ...); };
  return is.operator()<cue::View, cue::Point, cue::Say, cue::Picture, cue::Figure, cue::Expect>();
}

bool hasOverlays(const LoadRequest& source) {
  return std::ranges::any_of(source.workbench->reader.options, [&](const InputOption* option) {
    return option->isOverlay() && source.has(*option);
  });
}

bool hasPassed(const Until& place, const RunLog& log, const Workbench& workbench) {
  return workbench.runs.reaches(place, log.curve, log.points - 1);
}

double firstCallOf(const QString& kernel, const LessonLog& run) {
  if (run.firstCallMs.empty()) refuse("'after' needs a run whose single timings were kept");
  QStringList names;
  for (const auto& [name, ms] : run.firstCallMs) names << hyphenated(ui::text(name));
  return std::next(run.firstCallMs.begin(), pickName("kernel", hyphenated(kernel), names))->second;
}

}  // namespace

QString defaultPanel(const Stage& stage) {
  return stage.view()["expanded"].toBool() ? "lab" : "page";
}

LessonRunner::LessonRunner(Stage& stage, FigureTaker takeFigure)
    : stage_(stage), takeFigure_(std::move(takeFigure)), inputs_(stage), driver_(stage) {
  connect(&inputs_, &LessonInputs::ready, this, &LessonRunner::advance, Qt::QueuedConnection);
  connect(&inputs_, &LessonInputs::warned, this, &LessonRunner::warned);
  connect(&driver_, &RunDriver::ended, this, &LessonRunner::advance, Qt::QueuedConnection);
}

void LessonRunner::perform(std::shared_ptr<const Lesson> lesson, int step, LessonState state) {
  leave();
  lesson_ = std::move(lesson);
  cues_ = lesson_->steps[step].cues;
  state_ = std::move(state);
  content_ = {};
  if (!takeFigure_) mistakes_.clear();
  settled_ = false;
  hurried_ = takeFigure_ && !stage_.recorder().recording();  // a recording is to be watched later
  QMetaObject::invokeMethod(this, &LessonRunner::advance, Qt::QueuedConnection);
}

void LessonRunner::hurry() {
  hurried_ = true;
  driver_.hurry();
}

void LessonRunner::leave() {
  lesson_.reset();
  cues_ = {};
  if (settling_) settling_.release()->deleteLater();
  driver_.leave();
}

void LessonRunner::advance() {
  if (!busy()) return;
  if (driver_.state() == RunDriver::State::Interrupted) {
    leave();
    Q_EMIT interrupted();
    return;
  }
  try {
    for (; !cues_.empty(); cues_ = cues_.subspan(1)) {
      try {
        if (!std::visit([this](const auto& what) { return carryOut(what); }, cues_.front().what)) break;
      } catch (const std::exception& error) {
        mistakes_.push_back({cues_.front().line, error.what()});
        if (!takeFigure_ || !onlyShows(cues_.front())) lesson_->fail(mistakes_);
      }
    }
  } catch (const Error& error) {
    leave();
    Q_EMIT failed(error.what());
    return;
  }
  if (!cues_.empty() || !settled()) {
    Q_EMIT progressed();
    return;
  }
  leave();
  Q_EMIT done();
}

void LessonRunner::warn(const std::string& cause) {
  Q_EMIT warned(QString("%1: line %2: ")
                    .arg(QFileInfo(lesson_->path).fileName(), QString::number(cues_.front().line))
                    .toStdString() +
                cause);
}

bool LessonRunner::settled() {
  if (settled_ || settling_) return settled_;
  settling_ = std::make_unique<QObject>();
  stage_.whenSettled(settling_.get(), [this, waiter = settling_.get()] {
    if (settling_.get() != waiter) return;
    settling_.release()->deleteLater();
    settled_ = true;
    advance();
  });
  return false;
}

bool LessonRunner::carryOut(const cue::Load& load) {
  const Loaded* loaded = inputs_.loaded(load.setup.source);
  if (loaded == nullptr) return false;
  const Workbench* workbench = load.setup.workbench();
  Results& results = state_.results;
  Results fresh;
  fresh.scope.workbench = workbench;
  fresh.scope.kept = results.scope.kept;
  fresh.setup = load.setup;
  fresh.input = loaded->input;
  results = std::move(fresh);
  prepare();
  if (state_.visited.insert(workbench).second) resetView();
  if (hasOverlays(load.setup.source)) {
    Workspace workspace = stage_.capture();
    workspace.bench(workbench).attachments = loaded->attachments;
    stage_.restore(workspace);
  }
  return true;
}

/// Whatever the user had in sight, the lesson begins as it does without a display.
void LessonRunner::resetView() {
  const QJsonObject view = stage_.view();
  const Workbench& workbench = *state_.results.setup.workbench();
  const QJsonObject& usual = workbench.vocabulary.usualView;
  QJsonObject changes{
      {"view", workbench.views.front()}, {"lab", "closed"}, {"expanded", false}, {"timeline", QJsonArray()}};
  for (const QString& key : usual.keys()) {
    if (view.contains(key)) changes[key] = usual[key];
  }
  stage_.setView(changes);
}

bool LessonRunner::carryOut(const cue::Set& set) {
  Setup setup = set.setup;
  if (!setup.attachmentPath.isEmpty()) {
    const Loaded* loaded = inputs_.loaded({.path = setup.attachmentPath, .takesAttachments = true});
    if (loaded == nullptr) return false;
    setup.workbench()->vocabulary.attach(*loaded, setup);
  }
  state_.results.setup = std::move(setup);
  prepare();
  return true;
}

Request LessonRunner::requestOn(const DeviceChoice& device, const QString& view) const {
  const Setup& setup = state_.results.setup;
  return setup.workbench()->vocabulary.request(setup, state_.results.input,
                                               {device, setup.method, setup.values}, view);
}

void LessonRunner::prepare() {
  stage_.prepare(requestOn(deviceFor(state_.results.setup.device, device_, stage_.devices()), {}));
  state_.pausedAt.reset();
  settled_ = false;
}

bool LessonRunner::carryOut(const cue::Pin& /*pin*/) {
  stage_.pin();
  settled_ = false;
  return true;
}

bool LessonRunner::carryOut(const cue::View& view) {
  if (!settled()) return false;
  QJsonObject changes = view.changesOf ? view.changesOf(stage_.view()) : view.changes;
  if (changes.contains("kernel"))
    changes["kernel"] = kernelNamed(changes["kernel"].toString(), state_.results);
  if (!view.after.isEmpty()) {
    const double start = firstCallOf(view.after, state_.results.run);
    changes["timeline"] = QJsonArray{start + view.changes["timeline"][0].toDouble(),
                                     start + view.changes["timeline"][1].toDouble()};
  }
  stage_.setView(changes);
  settled_ = false;
  return true;
}

bool LessonRunner::carryOut(const cue::Point& point) {
  if (!settled()) return false;
  const QString label = point.label.fill(state_.results.lookup());
  try {
    stage_.find(point.target);
    content_.marks.push_back({point.target, label});
  } catch (const UsageError& error) {
    if (takeFigure_) throw;
    warn(error.what());  // a small window leaves panels out
  }
  return true;
}

bool LessonRunner::carryOut(const cue::Say& say) {
  using Kind = ui::Passage::Kind;
  const int line = cues_.front().line;
  const QString said = (std::exchange(lastSaid_, line) != line - 1 ? "\n" : "") +
                       say.markdown.fill(state_.results.lookup()) + '\n';
  if (say.role == cue::Say::Role::Note) {
    content_.notes += said;
    return true;
  }
  const Kind kind = say.role == cue::Say::Role::Answer ? Kind::Answer : Kind::Text;
  std::vector<ui::Passage>& passages = content_.passages;
  if (std::exchange(figureSince_, false) || passages.empty() || passages.back().kind != kind)
    passages.push_back({kind});
  passages.back().markdown += said;
  return true;
}

bool LessonRunner::carryOut(const cue::Picture& picture) {
  const QImage* image = inputs_.picture(picture.path);
  if (image == nullptr) return false;
  const QString caption = escapeMarkdown(picture.caption.fill(state_.results.lookup()));
  content_.passages.push_back({ui::Passage::Kind::Picture, caption, *image});
  return true;
}

bool LessonRunner::carryOut(const cue::Expect& expect) {
  if (const QString found = expect.claim.refutation(state_.results.lookup()); !found.isEmpty())
    warn(QString("the text expects %1, and here that is not so: %2")
             .arg(expect.claim.text, found)
             .toStdString());
  return true;
}

bool LessonRunner::carryOut(const cue::Figure& figure) {
  if (!takeFigure_) return true;
  if (!settled()) return false;
  figureSince_ = true;
  cue::Figure placed = figure;
  if (placed.panel.isEmpty()) placed.panel = defaultPanel(stage_);
  takeFigure_(placed, figure.caption.fill(state_.results.lookup()));
  return true;
}

bool LessonRunner::carryOut(const cue::Keep& keep) {
  state_.results.scope.kept[keep.name] = keep.formula.evaluate(state_.results.lookup());
  return true;
}

bool LessonRunner::carryOut(const cue::Run& run) {
  const bool passed =
      run.until && hasPassed(*run.until, state_.results.run, *state_.results.setup.workbench());
  const auto make = [this](const DeviceChoice& device) {
    return requestOn(device, stage_.view()["view"].toString());
  };
  return drive(make, run.until, passed ? std::nullopt : state_.pausedAt);
}

bool LessonRunner::carryOut(const cue::Race& race) {
  const auto make = [&](const DeviceChoice& device) {
    lab::Subject subject = raceFor(requestOn(device, {})).subject;
    subject.values = race.values;
    return RaceRequest{subject, device, race.methods, race.knob, race.knobValues};
  };
  return drive(make, {}, {});
}

bool LessonRunner::carryOut(const cue::Sequel& sequel) {
  return drive([&](const DeviceChoice& device) { return sequel.request(state_.results, device); }, {}, {});
}

bool LessonRunner::drive(const std::function<Request(const DeviceChoice&)>& make,
                         const std::optional<Until>& until, const std::optional<Until>& from) {
  if (driver_.state() != RunDriver::State::Idle) return collectRun(until);
  if (!settled()) return false;  // what the views still work on would slow the run
  const LessonDevice wanted = state_.results.setup.device;
  const bool wantsCard = wanted == LessonDevice::Gpu && device_.kind != DeviceChoice::Kind::Cpu;
  const DeviceList* devices = wantsCard ? inputs_.devices() : nullptr;
  if (wantsCard && devices == nullptr) return false;
  const DeviceChoice device = deviceFor(wanted, device_, devices);
  const bool recorded = wanted == LessonDevice::Recorded
                            ? !stage_.recorder().recording()
                            : wanted == LessonDevice::Gpu && device.kind != DeviceChoice::Kind::Cuda;
  RunDriver::Order order{make(device), until, from, state_.results.setup.pace};
  if (recorded && !findRecorded(order, *lesson_, state_.results, inputs_, stage_.recorder())) return false;
  driver_.go(order, hurried_);
  return false;
}

bool LessonRunner::collectRun(const std::optional<Until>& until) {
  if (driver_.state() == RunDriver::State::Going) return false;
  const LessonLog& log = driver_.log();
  if (driver_.state() == RunDriver::State::Failed) throw Error(log.outcome->message);
  driver_.leave();
  state_.results.note(log, driver_.slot());
  const bool ended = log.outcome && log.outcome->kind == Outcome::Kind::Done;
  state_.pausedAt = ended ? std::nullopt : until;
  settled_ = false;
  if (until && ended && !hasPassed(*until, log, *state_.results.setup.workbench()))
    warn("the run ended before it got there");
  const std::string trouble = state_.results.setup.workbench()->vocabulary.warningOn(state_.results);
  if (takeFigure_ && !trouble.empty()) warn(trouble);
  for (const std::string& warning : takeFigure_ ? log.warnings : std::vector<std::string>())
    Q_EMIT warned(warning);
  return true;
}

}  // namespace ks::app
