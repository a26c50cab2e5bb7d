#pragma once

#include <QMainWindow>
#include <QStackedWidget>

#include "app/jobs/runner.h"
#include "app/shell/actions.h"
#include "app/shell/filter_files.h"
#include "app/shell/opener.h"
#include "ui/common/banner.h"
#include "ui/common/control_bar.h"
#include "ui/common/status_strip.h"
#include "ui/profile/timings_panel.h"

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

  void setView(ui::View view) { tours_.page()->map().setView(view); }
  void setView(ui::FilterView view) { filters_.page()->setView(view); }
  FilterController& filters() { return filters_; }

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void arrange();
  void connectRunControls();
  void connectFileActions();
  void connectViewControls();
  void connectFilters();
  void connectOpener();
  void connectRunner();

  Controller& controller(Workbench workbench);
  Controller& shown() { return controller(shown_); }
  bool shownIsRunning() const { return session_.runner.active() && running_ == shown_; }

  /// Shows an Error that `work` throws in the banner. Returns whether there was none.
  bool attempt(const std::function<void()>& work);
  void complain(const QString& why);
  void run(bool paused);
  void rerun();
  void chooseWorkbench(Workbench workbench);
  void runLoaded(const Input& input, const std::optional<Settings>& settings);
  void runFinished(const Outcome& outcome);
  void runStarted(Workbench workbench, const Input& input, const Settings& settings);

  void showChoices();
  void showRun();
  void showStatus();

  Session& session_;
  TourController tours_;
  FilterController filters_;
  Actions actions_;
  TourFiles tourFiles_;
  Opener opener_;
  FilterFiles filterFiles_;
  ui::ControlBar* controlBar_;
  ui::Banner* errors_ = new ui::Banner(ui::Banner::Tone::Error);
  ui::Banner* notes_ = new ui::Banner(ui::Banner::Tone::Note);
  QStackedWidget* pages_ = new QStackedWidget;
  ui::TimingsPanel* timings_ = new ui::TimingsPanel;
  ui::StatusStrip* status_ = new ui::StatusStrip;

  std::optional<DeviceList> devices_;
  DeviceChoice device_;
  Workbench shown_ = Workbench::Tour;
  Workbench running_ = Workbench::Tour;
  ui::Throttle runPace_;
  QString loadingPath_;
  QString filterNote_;     ///< on the last bank or taps file
  bool watching_ = false;  ///< the run is a workbench's, and not a command's export
  bool leaving_ = false;   ///< the user has said what is to become of unsaved edits
};

}  // namespace ks::app
