#pragma once

#include <QWidget>

#include "app/session/run_log.h"
#include "app/storage/workspace.h"

namespace ks::app {

/// The position of the view of that name in a page's table of views.
template <class View, class Table>
std::optional<View> findView(const Table& views, std::string_view name) {
  for (std::size_t index = 0; index < views.size(); ++index) {
    if (name == views[index].name) return static_cast<View>(index);
  }
  return std::nullopt;
}

/// One workbench as the window sees it: it turns the controls into requests, and updates into pictures.
class Controller {
 public:
  Controller(const Controller&) = delete;
  Controller& operator=(const Controller&) = delete;
  virtual ~Controller() = default;

  virtual QWidget* page() const = 0;

  /// The page has come into sight, or gone out of it.
  virtual void setShown(bool shown) = 0;

  /// By its name for --view. Returns whether the page has such a view.
  virtual bool setView(std::string_view name) = 0;

  enum class Zoom { In, Out, Fit };
  virtual void zoom(Zoom /*zoom*/) {}

  /// The percentage of the height that the timings get under the current view.
  virtual int timingsShare() const = 0;

  /// While the lab takes half the window, a page shows only its main pictures.
  virtual void setCompact(bool compact) = 0;

  /// Whether a run on the CPU would be slowed by what the window paints.
  virtual bool wantsAllCores() const { return false; }

  /// Whether anything on the page is still being worked out, apart from the run itself.
  virtual bool busy() const { return false; }

  /// Offers the methods that `choice` can run. `devices` is null until the probe has answered, and is kept.
  void setDevice(const DeviceChoice& choice, const DeviceList* devices);
  const DeviceChoice& device() const { return device_; }
  void setMethod(std::string name);
  const std::vector<MethodInfo>& offeredMethods() const { return offered_; }

  /// The chosen method if it is on offer, else the default.
  const MethodInfo& method() const;

  bool hasInput() const { return input_.has_value(); }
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
  Request request(const std::optional<Input>& input = {}) const;

  /// A run of `input` with `settings`.
  virtual Request requestWith(const Input& input, const Settings& settings) const = 0;

  /// A run has started, from here or from the command line. If it is this workbench's, shows its input and
  /// its settings, and returns true.
  virtual bool adopt(const Request& request) = 0;
  void update(const Update& update);
  void finish(const Outcome& outcome);

  const RunLog& log() const { return log_; }

  /// Whether the latest run was an errand, and that run's log.
  bool onErrand() const { return errand_.has_value(); }
  const RunLog& latest() const { return errand_ ? *errand_ : log_; }

  /// All that the user should know of the input and its runs, a line each.
  QString notes() const;

  std::vector<std::string> inputWarnings;
  QString note;  ///< on the last file that was read or written beside the input

 protected:
  /// `automatic`, if there is one, is offered first on every device.
  explicit Controller(std::vector<MethodInfo> methods, std::optional<MethodInfo> automatic = {})
      : methods_(std::move(methods)), automatic_(automatic) {}

  const Input& input() const { return input_.value(); }

  /// `adopt` calls one of these. An errand is a lesser run, which leaves the input and its results alone.
  void begin(const Input& input, const Settings& settings);
  void beginErrand(const DeviceChoice& device);

  /// `prepare` calls this. Returns whether the input is new.
  bool setUp(const Input& input, const Settings& settings);

  void dropInput();  ///< and all that is known of its run

  virtual Values values() const { return {}; }
  virtual void showValues(const Values& /*values*/) {}
  virtual void showMethod() {}
  virtual void showInput() = 0;
  virtual void clearRun() = 0;
  virtual void showUpdate(const Update& update) = 0;
  virtual void showEnd() {}

 private:
  std::vector<MethodInfo> methods_;
  std::optional<MethodInfo> automatic_;
  std::vector<MethodInfo> offered_;
  DeviceChoice device_;
  const DeviceList* devices_ = nullptr;
  std::string method_ = "auto";
  std::optional<Input> input_;
  RunLog log_;
  std::optional<RunLog> errand_;
};

}  // namespace ks::app
