#pragma once

#include "app/io/scratch_folder.h"
#include "app/lessons/lesson_runner.h"

namespace ks::app {

/// Goes back and forth through a lesson, while the user is free to do other things between its steps.
class Guide : public QObject {
  Q_OBJECT

 public:
  enum class State { Busy, Resting, Interrupted, Failed };

  /// Without a lesson, `addStep` must come first. One with mistakes can only be edited.
  Guide(Stage& stage, const DeviceChoice& device, std::optional<Lesson> lesson);
  ~Guide() override;

  void setDevice(const DeviceChoice& device) { lessonRunner_.setDevice(device); }

  void next();
  void back();
  void first();

  /// Shows the step as it ended, or starts it again if it never did.
  void resume();

  /// Takes a new text for the script. The steps before its first change stay as they ended.
  void rewrite(const QString& script);

  /// Hurries through all that lies before the step.
  void jumpTo(int step);

  /// These throw Error. The guide goes to the new step if it follows the one in hand.
  void addStep();
  void save(const QString& path);
  void saveCopy(const QString& path) const;

  void markUnsaved();

  const Lesson& lesson() const { return *lesson_; }  ///< the last one that had no mistakes
  const Lesson& typed() const { return *typed_; }
  const std::vector<Mistake>& failure() const { return lessonRunner_.mistakes(); }  ///< of the last step
  int step() const { return step_; }
  int steps() const { return static_cast<int>(lesson_->steps.size()); }
  State state() const { return state_; }
  const StepContent& content() const {
    return state_ == State::Resting ? scenes_[step_].content : lessonRunner_.content();
  }
  bool unsaved() const { return unsaved_; }

 Q_SIGNALS:
  void changed();
  void complained(const QString& why);

 private:
  /// A step as it ended.
  struct Scene {
    Workspace workspace;
    QJsonObject view;
    LessonState state;
    StepContent content;
  };

  /// What moves whenever anybody works the runner.
  using Bookmark = std::tuple<RunId, Runner::State, double, int>;

  void goTo(int step);
  void bringBack(int step);
  void keep(LessonState state, StepContent content);
  void setState(State state);
  Bookmark bookmark() const;

  Stage& stage_;
  LessonRunner lessonRunner_;
  std::shared_ptr<const Lesson> lesson_;
  std::shared_ptr<const Lesson> typed_;
  std::vector<Scene> scenes_;  ///< of the steps from the first on
  ScratchFolder spare_;        ///< for the inputs that have no file yet
  int step_ = 0;
  std::optional<int> goal_;  ///< of a jump
  int updates_ = 0;
  State state_ = State::Resting;
  Bookmark rested_;
  bool unsaved_ = false;
};

}  // namespace ks::app
