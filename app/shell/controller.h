#pragma once

#include <QJsonObject>
#include <QMenu>
#include <QWidget>

#include "app/session/run_log.h"
#include "app/shell/workbench_files.h"
#include "app/storage/workspace.h"

namespace ks::ui {
class ControlBar;
}

namespace ks::app {

/// The position of the view of that name in a page's table of views.
template <class View, class Table>
std::optional<View> findView(const Table& views, std::string_view name) {
  for (std::size_t index = 0; index < views.size(); ++index) {
    if (name == views[index].name) return static_cast<View>(index);
  }
  return std::nullopt;
}

class Opener;

struct ControllerContext {
  QWidget* window;
  Session& session;
  Opener& opener;
};

/// A workbench's actions, by their places in the window's menus. They are hidden while another is in sight.
struct MenuActions {
  QList<QAction*> opening, reading, saving, otherFiles;  ///< in the File menu
  QList<QAction*> history, tools;                        ///< Edit
  QList<QAction*> running;
  QList<QAction*> views, zooming;
  QMenu* menu = nullptr;  ///< of its own
};

/// One workbench as the window sees it: it turns the controls into requests, and updates into pictures.
class Controller : public QObject {
  Q_OBJECT

 public:
  const Workbench* workbench() const { return workbench_; }

  virtual QWidget* page() const = 0;
  virtual void takeFocus() { page()->setFocus(); }
  virtual WorkbenchFiles& files() = 0;
  virtual MenuActions makeMenus() = 0;

  /// The page has come into sight, or gone out of it.
  virtual void setShown(bool shown) = 0;

  /// By its name for --view. Returns whether the page has such a view.
  bool setView(std::string_view name);
  QString view() const { return workbench_->views[viewIndex()]; }

  /// Its own keys of Stage::view, in the order in which they are applied. `applyView` throws UsageError.
  virtual QStringList viewKeys() const { return {}; }
  virtual void readView(QJsonObject& /*view*/) const {}
  virtual void applyView(const QString& /*key*/, const QJsonValue& /*value*/) {}
  virtual bool viewNeedsResult() const { return false; }

  enum class Zoom { In, Out, Fit };
  virtual void zoom(Zoom /*zoom*/) {}

  /// The percentage of the height that the timings get under the current view. A low window with a lesson's
  /// text is `cramped`.
  virtual int timingsShare(bool cramped) const = 0;

  /// While the lab takes half the window, a page shows only its main pictures.
  virtual void setCompact(bool compact) = 0;

  /// Whether a run on the CPU would be slowed by what the window paints.
  virtual bool wantsAllCores() const { return false; }

  /// Whether anything on the page is still being worked out, apart from the run itself.
  virtual bool busy() const { return false; }

  /// While a command, a lesson or a recording has the worker, the page starts nothing by itself.
  virtual void setGuided(bool /*guided*/) {}
  virtual void setRecording(bool /*recording*/) {}

  /// Offers the methods that `choice` can run. `devices` is null until the probe has answered, and is kept.
  void setDevice(const DeviceChoice& choice, const DeviceList* devices);
  const DeviceChoice& device() const { return device_; }
  void setMethod(std::string name);
  const std::vector<MethodInfo>& offeredMethods() const { return offered_; }

  /// The chosen method if it is on offer, else the default.
  const MethodInfo& method() const;

  /// Fills the bar's list of devices. Returns false to leave it the usual one.
  virtual bool showDevices(ui::ControlBar& /*bar*/) const { return false; }

  /// For the status line: where the work is done, if not on the chosen device, and whether the seconds that
  /// the shown run took mean anything.
  virtual QString place() const { return {}; }
  virtual bool timed() const { return true; }

  const Input& input() const { return input_; }
  bool hasInput() const { return static_cast<bool>(input_); }
  /// The name of what `state` has in place of an input; none if there is no such thing.
  virtual std::optional<QString> standIn(const BenchState& /*state*/) const { return std::nullopt; }
  virtual bool isEmpty() const { return !hasInput(); }

  /// Shows an input that has had no run here.
  void setInput(const Input& input);

  bool shows(const Input& input) const { return input_ == input; }

  /// Shows the input and the settings of one of this workbench's requests, without a run. The device stays.
  virtual void prepare(const Request& request) = 0;

  /// Likewise only the settings. The request's input may be null.
  virtual void showSettings(const Request& request) = 0;

  /// The next input is shown afresh, even if it is the same.
  void forget();

  /// All of the workbench's state but its takes and its view. `restore` comes after `prepare`.
  virtual void capture(BenchState& state) const;
  virtual void restore(const BenchState& /*state*/) {}

  /// A run of `input`, or without one of the current input, as the controls are set. Throws UsageError.
  Request request(const Input& input = {}) const;

  /// The same, but a mistyped parameter only costs the typed values. `mistyped` is then told why.
  Request requestAnyway(const Input& input, const std::function<void(const Error&)>& mistyped = {}) const;

  /// A run of `input` with `settings`.
  virtual Request requestWith(const Input& input, const Settings& settings) const = 0;

  /// A run has started, from here or from the command line. If it is this workbench's, shows its input and
  /// its settings, and returns true.
  virtual bool adopt(const Request& request) = 0;
  /// After its device has failed: goes on from where the run had got, and returns true, if it can.
  virtual bool resume() { return false; }

  void update(const Update& update);
  void finish(const Outcome& outcome);

  const RunLog& log() const { return log_; }

  /// Whether the latest run was an errand, and that run's log.
  bool onErrand() const { return errand_.has_value(); }
  const RunLog& latest() const { return errand_ ? *errand_ : log_; }

  /// All that the user should know of the input and its runs: a line each, and what can be done about it.
  Message notes() const;

  /// Shows why something that the user asked for was not done; or with no text, takes that away.
  void fail(const Message& why);

  /// Shows the Error that `work` throws. Returns whether there was none.
  bool attempt(const std::function<void()>& work);

  /// How the last file was read.
  struct FileReading {
    QString line;
    std::optional<LoadRequest> table;  ///< if a preview can correct it
    bool ofAttachment = false;
  };

  FileReading reading;
  Messages inputWarnings;
  QString note;  ///< on the last file that was read or written beside the input

 Q_SIGNALS:
  void changed();  ///< the view, the notes, or what is under way
  void viewChanged();
  void settingsChosen();  ///< by the user; a run that is under way should take them up
  void failed(const QString& why, const ks::ui::Banner::Buttons& buttons = {});

 protected:
  /// `automatic`, if there is one, is offered first on every device.
  explicit Controller(const Workbench* workbench, std::optional<MethodInfo> automatic = {})
      : workbench_(workbench), automatic_(automatic) {}

  /// `adopt` calls one of these. An errand is a lesser run, which leaves the input and its results alone.
  void begin(const Input& input, const Settings& settings);
  void beginErrand(const DeviceChoice& device);

  /// `prepare` calls this. Returns whether the input is new.
  bool setUp(const Input& input, const Settings& settings);

  void dropInput();  ///< and all that is known of its run

  virtual int viewIndex() const = 0;
  virtual void showView(int index) = 0;
  virtual Values values() const { return {}; }   ///< may throw UsageError
  virtual Values choices() const { return {}; }  ///< those of them that cannot be mistyped
  virtual void showValues(const Values& /*values*/) {}
  virtual void showMethod() {}
  virtual void showInput() = 0;
  virtual void clearRun() = 0;
  virtual void showUpdate(const Update& update) = 0;
  virtual void showEnd() {}

 private:
  const Workbench* workbench_;
  std::optional<MethodInfo> automatic_;
  std::vector<MethodInfo> offered_;
  DeviceChoice device_;
  const DeviceList* devices_ = nullptr;
  std::string method_ = "auto";
  Input input_;
  RunLog log_;
  std::optional<RunLog> errand_;
};

/// One for each workbench, in their order.
class Controllers {
 public:
  void add(std::unique_ptr<Controller> controller) { all_.push_back(std::move(controller)); }

  Controller& operator[](const Workbench* workbench) const { return *all_[positionOf(workbench)]; }
  auto begin() const { return all_.begin(); }
  auto end() const { return all_.end(); }

  /// Calls `then` once no workbench would lose edits.
  void protectEdits(const std::function<void()>& then) const;

 private:
  std::vector<std::unique_ptr<Controller>> all_;
};

/// For `applyView`: `count` finite numbers, or if `mayBeEmpty` none.
std::vector<double> numbersIn(const QString& key, const QJsonValue& value, int count, bool mayBeEmpty);

}  // namespace ks::app
