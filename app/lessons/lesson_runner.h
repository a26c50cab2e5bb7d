#pragma once

#include <set>

#include "app/cli/interrupt.h"
#include "app/lessons/lesson_inputs.h"
#include "app/lessons/run_driver.h"
#include "app/workbench.h"
#include "gpu/jobs/request.h"
#include "ui/teach/lesson_text.h"

namespace ks::app {

/// What one step hands on to the next.
struct LessonState {
  Results results;
  std::optional<Until> pausedAt;  ///< the place from which `run` may go on
  std::set<const Workbench*> visited;
};

/// What a step has said and pointed at so far.
struct StepContent {
  struct Mark {
    QString target;
    QString label;
  };

  std::vector<ui::Passage> passages;
  QString notes;
  std::vector<Mark> marks;
};

/// Carries out a lesson's steps on a stage, one at a time, without ever waiting.
class LessonRunner : public QObject {
  Q_OBJECT

 public:
  /// May throw Error. The figure's panel is never empty.
  using FigureTaker = std::function<void(const cue::Figure& figure, const QString& caption)>;

  /// With `takeFigure` nobody is watching, so all goes as fast as it can, and a mistake in what is shown or
  /// said is listed in `mistakes` and passed over.
  explicit LessonRunner(Stage& stage, FigureTaker takeFigure = {});

  void setDevice(const DeviceChoice& device) { device_ = device; }

  /// Ends in `done`, `failed` or `interrupted`, sent from the event loop, unless `leave` comes first.
  void perform(std::shared_ptr<const Lesson> lesson, int step, LessonState state);
  void hurry();
  void leave();

  bool busy() const { return lesson_ != nullptr; }
  const LessonState& state() const { return state_; }
  const StepContent& content() const { return content_; }
  const std::vector<Mistake>& mistakes() const { return mistakes_; }  ///< also the one that has failed a step

 Q_SIGNALS:
  void progressed();
  void done();
  void failed(const QString& why);
  void interrupted();  ///< the user has stopped its run, or started another
  void warned(const std::string& warning);

 private:
  void advance();
  void warn(const std::string& cause);
  bool settled();

  // Each returns whether it is done. If not, it is called again when there is news.
  bool carryOut(const cue::Load& load);
  bool carryOut(const cue::Set& set);
  bool carryOut(const cue::Run& run);
  bool carryOut(const cue::Race& race);
  bool carryOut(const cue::Sequel& sequel);
  bool carryOut(const cue::Pin& pin);
  bool carryOut(const cue::View& view);

  bool carryOut(const cue::Point& point);
  bool carryOut(const cue::Say& say);
  bool carryOut(const cue::Figure& figure);
  bool carryOut(const cue::Picture& picture);
  bool carryOut(const cue::Keep& keep);
  bool carryOut(const cue::Expect& expect);

  Request requestOn(const DeviceChoice& device, const QString& view) const;
  void prepare();
  void resetView();
  bool drive(const std::function<Request(const DeviceChoice&)>& make, const std::optional<Until>& until,
             const std::optional<Until>& from);

  bool collectRun(const std::optional<Until>& until);

  Stage& stage_;
  FigureTaker takeFigure_;
  LessonInputs inputs_;
  RunDriver driver_;
  DeviceChoice device_;

  std::shared_ptr<const Lesson> lesson_;
  std::span<const Cue> cues_;  ///< those still to come
  LessonState state_;
  StepContent content_;
  std::vector<Mistake> mistakes_;
  std::unique_ptr<QObject> settling_;
  int lastSaid_ = 0;          ///< its line
  bool figureSince_ = false;  ///< a figure has come since that line
  bool settled_ = false;
  bool hurried_ = false;
};

/// The panel of a figure that names none.
QString defaultPanel(const Stage& stage);

}  // namespace ks::app
