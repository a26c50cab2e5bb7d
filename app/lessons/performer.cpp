#include "app/lessons/performer.h"

#include <QJsonArray>

#include "app/lessons/requests.h"
#include "app/lessons/script.h"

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

Performer::Performer(Stage& stage, FigureTaker takeFigure)
    : stage_(stage), takeFigure_(std::move(takeFigure)), supplies_(stage), driver_(stage) {
  connect(&supplies_, &Supplies::ready, this, &Performer::advance, Qt::QueuedConnection);
  connect(&supplies_, &Supplies::warned, this, &Performer::warned);
  connect(&driver_, &RunDriver::ended, this, &Performer::advance, Qt::QueuedConnection);
}

void Performer::perform(std::shared_ptr<const Lesson> lesson, int step, LessonState state) {
  leave();
  lesson_ = std::move(lesson);
  cues_ = lesson_->steps[step].cues;
  state_ = std::move(state);
  content_ = {};
  settled_ = false;
  hurried_ = takeFigure_ && !stage_.journal().recording();  // a recording is to be watched later
  QMetaObject::invokeMethod(this, &Performer::advance, Qt::QueuedConnection);
}

void Performer::hurry() {
  hurried_ = true;
  driver_.hurry();
}

void Performer::leave() {
  lesson_.reset();
  cues_ = {};
  if (settling_) settling_.release()->deleteLater();
  driver_.leave();
}

void Performer::advance() {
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
        lesson_->fail(cues_.front().line, error.what());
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

void Performer::warn(const std::string& cause) {
  Q_EMIT warned(QString("%1: line %2: ")
                    .arg(QFileInfo(lesson_->path).fileName(), QString::number(cues_.front().line))
                    .toStdString() +
                cause);
}

bool Performer::settled() {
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

bool Performer::readBank(Setup& setup) {
  if (setup.bankPath.isEmpty()) return true;
  const RunLog* log = supplies_.loaded({.path = setup.bankPath, .takesOverlays = true});
  if (log == nullptr) return false;
  if (!log->findings.bank) refuse(setup.bankPath + ": this is not a saved bank");
  setup.bank = *log->findings.bank;
  return true;
}

bool Performer::carryOut(const cue::Load& load) {
  const RunLog* log = supplies_.loaded(load.setup.source);
  if (log == nullptr) return false;
  const Workbench workbench = load.setup.workbench();
  Results& results = state_.results;
  Results fresh;
  fresh.scope.workbench = workbench;
  fresh.scope.kept = results.scope.kept;
  fresh.setup = load.setup;
  fresh.input = std::get<Input>(log->picture);
  results = std::move(fresh);
  prepare();
  if (state_.visited.insert(workbench).second) resetView();
  if (log->findings.tour || log->findings.outline) {
    Workspace workspace = stage_.capture();
    workspace.bench(workbench).reference = log->findings.tour;
    workspace.bench(workbench).outline = log->findings.outline;
    stage_.restore(workspace);
  }
  return true;
}

/// Whatever the user had in sight, the lesson begins as it does without a display.
void Performer::resetView() {
  const QJsonObject view = stage_.view();
  const QJsonArray none;
  const QJsonObject usual{{"map", QJsonArray{1, 0.5, 0.5}},
                          {"span", none},
                          {"selection", none},
                          {"timeline", none},
                          {"muted", none},
                          {"solo", none},
                          {"calibration", QJsonValue()}};
  QJsonObject changes{
      {"view", viewsFor(state_.results.setup.workbench()).front()}, {"lab", "closed"}, {"expanded", false}};
  for (const QString& key : usual.keys()) {
    if (view.contains(key)) changes[key] = usual[key];
  }
  stage_.setView(changes);
}

bool Performer::carryOut(const cue::Set& set) {
  Setup setup = set.setup;
  if (!readBank(setup)) return false;
  state_.results.setup = std::move(setup);
  prepare();
  return true;
}

void Performer::prepare() {
  const Results& results = state_.results;
  stage_.prepare(requestFor(results.setup, *results.input, deviceFor(stage_.devices()), {}));
  state_.pausedAt.reset();
  settled_ = false;
}

bool Performer::carryOut(const cue::Pin& /*pin*/) {
  stage_.pin();
  settled_ = false;
  return true;
}

bool Performer::carryOut(const cue::View& view) {
  if (!settled()) return false;
  QJsonObject changes = view.changes;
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

bool Performer::carryOut(const cue::Gain& gain) {
  if (!settled()) return false;
  QJsonArray gains = stage_.view()["gains"].toArray();
  if (gains.isEmpty()) refuse("there are no bands before the first 'run'");
  if (gain.band > gains.size())
    refuse(QString("there is no band %1; the last is %2").arg(gain.band).arg(gains.size()));
  for (int band = 1; band <= gains.size(); ++band) {
    if (gain.band == 0 || gain.band == band) gains[band - 1] = gain.decibels;
  }
  return carryOut(cue::View{{{"gains", gains}}});
}

bool Performer::carryOut(const cue::Point& point) {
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

bool Performer::carryOut(const cue::Say& say) {
  const int line = cues_.front().line;
  if (std::exchange(lastSaid_, line) != line - 1) content_.markdown += '\n';
  content_.markdown += say.markdown.fill(state_.results.lookup()) + '\n';
  return true;
}

bool Performer::carryOut(const cue::Figure& figure) {
  if (!takeFigure_) return true;
  if (!settled()) return false;
  cue::Figure placed = figure;
  if (placed.panel.isEmpty()) placed.panel = defaultPanel(stage_);
  takeFigure_(placed, figure.caption.fill(state_.results.lookup()));
  return true;
}

bool Performer::carryOut(const cue::Keep& keep) {
  state_.results.scope.kept[keep.name] = keep.formula.evaluate(state_.results.lookup());
  return true;
}

}  // namespace ks::app
