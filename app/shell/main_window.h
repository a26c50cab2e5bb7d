#pragma once

#include <QMainWindow>
#include <QStackedWidget>

#include "app/jobs/runner.h"
#include "app/shell/actions.h"
#include "app/shell/filter_files.h"
#include "app/shell/lab_controller.h"
#include "app/shell/lvq_files.h"
#include "app/shell/opener.h"
#include "app/shell/trace_export.h"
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

  /// By its name for --view, in each workbench that has one.
  void setView(std::string_view name);
  FilterController& filters() { return filters_; }
  LvqController& classifiers() { return classifiers_; }
  LabController& lab() { return lab_; }

  /// Whether a page is still working something out, after its run has ended.
  bool busy() const { return lab_.busy() || std::ranges::any_of(controllers_, &Controller::busy); }

 protected:
  void closeEvent(QCloseEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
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
  void runLoaded(const Input& input, const std::optional<Settings>& settings);
  void runFinished(const Outcome& outcome);
  void runStarted(const Request& request);

  void showChoices();
  void showRun();
  void showStatus();
  void showActions();
  void showLabRoom();

  Session& session_;
  TourController tours_;
  FilterController filters_;
  LvqController classifiers_;
  std::array<Controller*, kWorkbenches> controllers_{&tours_, &filters_, &classifiers_};
  LabController lab_;
  TraceExport traceExport_;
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
  DeviceChoice device_;
  Workbench shown_ = Workbench::Tour;
  Workbench running_ = Workbench::Tour;
  ui::Throttle runPace_;
  int labShare_ = 0;
  bool watching_ = false;  ///< the run is a workbench's, and not a race or a command's export
  bool leaving_ = false;   ///< the user has said what is to become of unsaved edits
};

}  // namespace ks::app
