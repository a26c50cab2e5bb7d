#include "app/lessons/draft.h"

#include <QRegularExpression>

#include "app/lessons/script.h"
#include "app/lessons/script_lines.h"
#include "app/lessons/take_search.h"
#include "app/lessons/vocabulary.h"
#include "app/session/input_reader.h"

namespace ks::app {
namespace {

/// Writes the step that leads to what the stage shows.
class StepWriter {
 public:
  StepWriter(Stage& stage, QString spareFolder, QStringList recordingPaths)
      : stage_(stage),
        workspace_(stage.capture()),
        bench_(workspace_.bench(workspace_.shown)),
        view_(stage.view()),
        spare_(std::move(spareFolder)),
        recordingPaths_(std::move(recordingPaths)) {
    if (!bench_.request) refuse("a step needs an input; open one first, and see that its settings are valid");
    results_.input = bench_.request.input();
    results_.scope.workbench = workspace_.shown;
  }

  QStringList write(const QString& figureName) {
    const QString lab = view_["lab"].toString();
    const Vocabulary& vocabulary = workspace_.shown->vocabulary;
    sentence_ = vocabulary.sentenceOnInput;
    if (lab == "compare" && bench_[Slot::Pinned] && addRun(*bench_[Slot::Pinned], Slot::Pinned))
      lines_ << "pin";
    if (bench_[Slot::Run] && addRun(*bench_[Slot::Run], Slot::Run)) {
      sentence_ = vocabulary.sentenceOnRun;
    } else {
      lines_ << loadLine(results_.input) << "set device auto" << lines::settings(bench_.request, spare_);
    }
    if (view_["view"] == "ladder" && bench_[Slot::Ladder] && results_.scope.ran)
      addContest(*bench_[Slot::Ladder], Slot::Ladder);
    if (lab == "race" && bench_[Slot::Race]) addContest(*bench_[Slot::Race], Slot::Race);
    if (lab == "sweep" && bench_[Slot::Sweep]) addContest(*bench_[Slot::Sweep], Slot::Sweep);
    lines_ << lines::view(view_, results_.input, results_.scope.ran);

    const bool ofLab = lab != "closed" && lab != "timings";
    const bool ofMain = std::ranges::count(stage_.panels(), vocabulary.mainPanel, &Panel::name) > 0;
    const QString panel = ofLab || view_["expanded"].toBool()
                              ? " of lab"
                              : (ofMain ? QString(" of ") + vocabulary.mainPanel : "");
    return QStringList{"step " + heading(ofLab ? lab : view_["view"].toString())}
           << lines_ << "> " + sentence_ << "figure " + figureName + panel;
  }

  QString inputName() const {
    return ui::text(workspace_.shown->reader.nameOf(results_.input)).simplified().left(200);
  }
  const Results& results() const { return results_; }
  const QStringList& recordingPaths() const { return recordingPaths_; }

 private:
  QString loadLine(const Input& input) const { return lines::load(input, workspace_.origins, spare_); }

  /// A run from a recording that is built in, or that the lesson names, is played again; any other is made on
  /// the user's device.
  QString deviceLine(const RunRecord& take, Slot slot) {
    const QString name =
        QFileInfo(stage_.recorder().sourceOf(workspace_.shown, slot).value_or("")).baseName();
    const auto named = [&] {
      return std::ranges::any_of(recordingPaths_,
                                 [&name](const QString& path) { return QFileInfo(path).baseName() == name; });
    };
    if (!named() && kBuiltInRecordings.contains(name)) recordingPaths_ << builtInRecordingPath(name);
    if (named()) return ranOnCard(take) ? "set device gpu" : "set device recorded";
    const bool cardThere = stage_.devices() != nullptr && !stage_.devices()->cards.empty();
    return cardThere && !ranOnCard(take) ? "set device cpu" : "set device auto";
  }

  void note(const RunRecord& take) {
    LessonLog log;
    for (const TimedUpdate& moment : take.moments) log.follow(moment.update);
    log.outcome = take.outcome;
    results_.note(log, slotOf(take.request).value());
  }

  bool addRun(const RunRecord& take, Slot slot) {
    const QString run = lines::run(take);
    if (run.isEmpty()) return false;
    lines_ << loadLine(take.request.input()) << deviceLine(take, slot)
           << lines::settings(take.request, spare_) << run;
    if (slot == Slot::Pinned) return true;
    note(take);
    place_ = run.section("until", 1);
    return true;
  }

  void addContest(const RunRecord& take, Slot slot) {
    if (!take.outcome || take.outcome->kind != Outcome::Kind::Done)
      refuse("let the race, the sweep or the ladder finish first");
    if (take.request.input() != results_.input)
      refuse("the lab shows another input; run the race or the sweep again first");
    const auto* race = take.request.as<RaceRequest>();
    if (race != nullptr && !race->subject.kernels.empty())
      refuse("a lesson cannot race kernels of your own; drop them, and run it again first");
    note(take);
    place_.clear();
    const QString device = deviceLine(take, slot);
    if (lines_.filter("set device").back() != device) lines_ << device;
    lines_ << (race != nullptr ? lines::race(*race) : "ladder");
    const QString side = device.endsWith("gpu") ? "gpu" : "cpu";
    if (slot == Slot::Sweep) {
      sentence_ = ui::text(race->knob->question) +
                  QString(" On {sweep %1 device}, the best value of %2 is **{sweep %1 fastest best value}**.")
                      .arg(side, ui::text(race->knob->parameter->name));
    } else {
      sentence_ =
          QString("On {%1 %2 device} the fastest is **{%1 %2 fastest method}**, with {%1 %2 fastest time}.")
              .arg(race != nullptr ? "race" : "ladder", side);
    }
  }

  QString heading(QString shown) const {
    shown = workspace_.shown->vocabulary.headingOf(shown);
    shown[0] = shown[0].toUpper();
    return QString("%1: %2%3").arg(shown, inputName(), place_.isEmpty() ? "" : ", at" + place_);
  }

  Stage& stage_;
  Workspace workspace_;
  const BenchState& bench_;
  QJsonObject view_;
  QString spare_;
  QStringList recordingPaths_;
  Results results_;
  QStringList lines_;
  QString sentence_;
  QString place_;
};

QString freeFigureName(const Lesson& lesson) {
  for (std::size_t number = lesson.steps.size() + 1;; ++number) {
    const QString name = QString("step-%1").arg(number);
    if (!lesson.script.contains(QRegularExpression(name + "\\b", QRegularExpression::CaseInsensitiveOption)))
      return name;
  }
}

}  // namespace

Draft withViewAsStep(const Lesson* lesson, Stage& stage, const QString& spareFolder) {
  const Lesson before = lesson != nullptr ? *lesson : Lesson{"The new lesson"};
  StepWriter writer(stage, spareFolder, before.recordingPaths);
  const QStringList step = writer.write(freeFigureName(before));

  QStringList lines = before.script.trimmed().split('\n');
  if (lesson == nullptr)
    lines = QStringList{QString("%1 %2").arg(kLessonMark).arg(kLessonVersion),
                        "title A look at " + writer.inputName()};
  for (const QString& path : writer.recordingPaths().mid(before.recordingPaths.size())) {
    const qsizetype title =
        lines.indexOf(QRegularExpression("\\s*title\\s.*", QRegularExpression::CaseInsensitiveOption));
    lines.insert(title + 1, "recording " + QFileInfo(path).baseName());
  }
  Draft draft{parseLesson((lines << "" << step << "").join('\n'), before.path), writer.results()};
  for (const Cue& cue : draft.lesson.steps.back().cues) {
    if (const auto* say = std::get_if<cue::Say>(&cue.what))
      draft.markdown += say->markdown.fill(draft.results.lookup());
  }
  return draft;
}

}  // namespace ks::app
