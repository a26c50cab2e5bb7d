#pragma once

#include <QMainWindow>
#include <QStackedWidget>

#include "app/session/runner.h"
#include "app/lessons/lesson_controller.h"
#include "app/shell/actions.h"
#include "app/shell/documents.h"
#include "app/shell/figure_files.h"
#include "app/filter/window/filter_files.h"
#include "app/lab/window/lab_controller.h"
#include "app/lvq/window/lvq_files.h"
#include "app/shell/opener.h"
#include "app/shell/recordings.h"
#include "app/shell/start_controller.h"
#include "ui/common/banner.h"
#include "ui/common/control_bar.h"
#include "ui/common/status_strip.h"

namespace ks::app {

/// Shows whatever runs in a session, and lets the user start and steer runs there.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  /// `session` must outlive the window.
  explicit MainWindow(Session& session);
  ~MainWindow() override;

  /// Loads an input, and then runs it with `settings`, or without them as the controls are set. If the load
  /// fails, what is on screen stays, and goes on running.
  void open(const LoadRequest& source, const std::optional<Settings>& settings = {});

  /// Any file: also a workspace, a recording or a lesson.
  void openFile(const QString& path);

  /// With `opened`, which is called if it does open, the file is not listed as recent.
  void openLesson(const QString& nameOrPath, const std::function<void()>& opened = {});
  void showStartPage(bool shown);
  void setDevice(const DeviceChoice& choice);

  /// By its name for --view, in each workbench that has one.
  void setView(std::string_view name);
  FilterController& filters() { return filters_; }
  LvqController& classifiers() { return classifiers_; }
  LabController& lab() { return lab_; }
  WindowStage& stage() { return stage_; }
  Documents& documents() { return documents_; }
  Recordings& recordings() { return recordings_; }
  LessonController& lessons() { return lessons_; }

  /// What persists between starts.
  QJsonObject settings() const;
  void setSettings(const QJsonObject& settings);

  /// What the user has made and not saved.
  struct Edits {
    ProblemPointer cities;
    std::optional<filter::BankSpec> bank;

    bool operator==(const Edits&) const = default;
  };
  Edits edits();

  /// Shows a message with ways to go on.
  void offer(const QString& message, const std::vector<ui::Banner::Remedy>& remedies);

  /// Whether a page is still working something out, after its run has ended.
  bool busy() const { return lab_.busy() || std::ranges::any_of(controllers_, &Controller::busy); }

 Q_SIGNALS:
  void closing();

 protected:
  void closeEvent(QCloseEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  friend class WindowStage;

  void arrange();
  void connectRunControls();
  void connectFileActions();
  void connectViewControls();
  void connectFilters();
  void connectClassifiers();
  void connectLab();
  void adoptRace(const RaceRequest& race);
  void connectOpener();
  void connectRunner();
  void connectDocuments();
  void connectRecordings();
  void connectLessons();
  void showRecent();

  Controller& controller(Workbench workbench) { return *controllers_[static_cast<int>(workbench)]; }
  Controller& shown() { return controller(shown_); }
  bool shownIsRunning() const { return session_.runner.active() && watching_ && running_ == shown_; }

  /// The one that Stop stops: a file that is being read or classified comes before the run.
  Runner& foremost();

  /// Shows an Error that `work` throws in the banner. Returns whether there was none.
  bool attempt(const std::function<void()>& work);
  void complain(const QString& why);
  void openAsShown(const LoadRequest& source);
  void run(bool paused);
  void rerun();
  void zoom(Controller::Zoom zoom);
  void chooseWorkbench(Workbench workbench);
  void showWorkbench(Workbench workbench);  ///< even if it is empty
  bool showsRecording() const { return replay_.take() && !replay_.source().isEmpty(); }
  void abandonRun();
  void announce(const QString& news);
  void protectLesson(const std::function<void()>& then);
  void saveLesson(const std::function<void()>& then);
  void runLoaded(const Input& input, const std::optional<Settings>& settings);
  void runFinished(const Outcome& outcome);
  void runStarted(const Request& request);
  void goOnWithCpu(std::optional<Request> contest, Workbench workbench);

  void showChoices();
  void showRun();
  void showStatus();
  void showActions();
  void showLabRoom();

  Session& session_;
  Journal journal_{session_};
  Replay replay_{session_.runner, journal_};
  TourController tours_;
  FilterController filters_;
  LvqController classifiers_;
  std::array<Controller*, kWorkbenches> controllers_{&tours_, &filters_, &classifiers_};
  LabController lab_;
  WindowStage stage_{*this};
  LessonController lessons_{stage_, this};
  Recordings recordings_{stage_};
  FigureFiles figures_{this, stage_};
  Documents documents_;
  StartController start_;
  Background background_;
  Actions actions_;
  TourFiles tourFiles_;
  Opener opener_;
  FilterFiles filterFiles_;
  LvqFiles lvqFiles_;
  ui::ControlBar* controlBar_;
  ui::Banner* errors_ = new ui::Banner(ui::Banner::Tone::Error);
  ui::Banner* notes_ = new ui::Banner(ui::Banner::Tone::Note);
  QStackedWidget* pages_ = new QStackedWidget;
  QSplitter* splitter_ = ui::makeSplitter(Qt::Vertical, {{pages_, 1}, {lab_.panel(), 1}});
  ui::StatusStrip* status_ = new ui::StatusStrip;

  std::optional<DeviceList> devices_;
  DeviceList recordedDevices_;
  DeviceChoice device_;
  std::optional<Request> contest_;             ///< the race or ladder that is under way
  std::optional<filter::BankSpec> savedBank_;  ///< in a workspace
  QString news_;                               ///< in the status line, for a moment
  QTimer newsClock_;
  Workbench shown_ = Workbench::Tour;
  Workbench running_ = Workbench::Tour;
  ui::Throttle runPace_;
  int labShare_ = 0;
  bool watching_ = false;    ///< the run is a workbench's, and not a race or a command's export
  bool cpuOffered_ = false;  ///< in the banner, until the next run
  bool leaving_ = false;     ///< the user has said what is to become of unsaved edits
};

}  // namespace ks::app
