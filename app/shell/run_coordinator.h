#pragma once

#include "app/session/replay.h"
#include "app/shell/controller.h"

namespace ks::app {

/// Knows which workbench is in sight and whose the session's run is, and so what Run, Step and a new device
/// or method do. It has no widgets.
class RunCoordinator : public QObject {
  Q_OBJECT

 public:
  RunCoordinator(Runner& runner, Replay& replay, const Controllers& controllers);

  const Workbench* workbench() const { return shown_; }
  Controller& shown() const { return controllers_[shown_]; }
  void show(const Workbench* workbench);

  /// The workbench whose run is under way or came last, and the one whose race or sweep is under way, or
  /// null.
  Controller& lastToRun() const { return controllers_[running_]; }
  const Workbench* racing() const;
  const Progress& progress() const { return progress_; }
  bool showsRecording() const { return replay_.take() && !replay_.source().isEmpty(); }

  /// Whether what the window paints would slow the run.
  bool needsAllCores() const;

  const DeviceList* devices() const {
    return devices_ ? &*devices_ : nullptr;
  }  ///< null until the probe has answered
  const DeviceChoice& device() const { return device_; }
  void setDevice(const DeviceChoice& device);  ///< for the next run

  /// Has each controller offer the methods of the device, or of the recording that is shown.
  void offerMethods();

  // The user's choices take effect at once if a run is under way, and otherwise at the next Run.
  void chooseDevice(const DeviceChoice& device);
  void chooseMethod(const std::string& name);
  void takeUpSettings();

  void runOrResume();
  void step();
  void run(bool paused = false);

  /// Starts what `derive` makes of the run that the controls describe. It may throw UsageError.
  void runDerived(const std::function<Request(const Request&)>& derive, bool paused = false);

  /// Without `settings`, as the controls are set.
  void runLoaded(const Input& input, const std::optional<Settings>& settings);

  /// Ends the run or the replay in hand, at once.
  void abandon();

 Q_SIGNALS:
  void workbenchShown();
  void choicesChanged();  ///< the devices, the device or the method
  void deviceChosen(const ks::DeviceChoice& device);
  void progressed(bool urgent);

  /// With no text, the last failure no longer matters.
  void failed(const QString& why, const ks::ui::Banner::Buttons& buttons = {});

 private:
  bool ownsRun() const;  ///< the workbench in sight does, or its race
  void begin(const Request& request);
  void update(const Update& update);
  void finish(const Outcome& outcome);
  void goOnWithCpu(Request contest, const Workbench* workbench);

  Runner& runner_;
  Replay& replay_;
  const Controllers& controllers_;
  const Workbench* shown_ = workbenches().front();
  const Workbench* running_ = shown_;
  bool watching_ = false;    ///< the run is that of `running_`, and not a race or a command's export
  Request contest_;          ///< the race, the sweep or the ladder that is under way
  bool cpuOffered_ = false;  ///< until the next run
  Progress progress_;
  std::optional<DeviceList> devices_;
  DeviceList recordedDevices_;
  DeviceChoice device_;
};

/// `choice`, unless that is a card which this machine may lack.
DeviceChoice usableDevice(const DeviceChoice& choice, const DeviceList* devices);

}  // namespace ks::app
