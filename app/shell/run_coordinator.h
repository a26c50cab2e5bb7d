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

  /// Forgets the devices and asks for them again, since runs now happen elsewhere.
  void probeAgain();

  // These two act once the devices are known. A tour goes on from its best, and other work starts again.
  void moveRun();                         ///< the run under way, which ends at once
  void goOn(const DeviceChoice& device);  ///< the run that has lost its server, if there is one

  /// While a command or a lesson has the runner, nothing goes on by itself after a lost card.
  void setGuided(bool guided) { guided_ = guided; }

 Q_SIGNALS:
  void workbenchShown();
  void choicesChanged();  ///< the devices, the device or the method
  void deviceChosen(const ks::DeviceChoice& device);
  void progressed(bool urgent);

  /// With no text, the last failure no longer matters.
  void failed(const QString& why, const ks::ui::Banner::Buttons& buttons = {});

 private:
  /// A run that was cut short.
  struct Unfinished {
    const Workbench* workbench = nullptr;
    Request contest;
    bool paused = false;
    bool due = false;  ///< it goes on as soon as the devices are known
    QString cardLoss;  ///< the message, if that is what ended it
  };

  bool ownsRun() const;  ///< the workbench in sight does, or its race
  void begin(const Request& request);
  void update(const Update& update);
  void finish(const Outcome& outcome);
  Unfinished runInHand() const;
  void goOnIfDue();
  void resume(Unfinished work);

  Runner& runner_;
  Replay& replay_;
  const Controllers& controllers_;
  const Workbench* shown_ = workbenches().front();
  const Workbench* running_ = shown_;
  bool watching_ = false;  ///< the run is that of `running_`, and not a race or a command's export
  Request contest_;        ///< the race, the sweep or the ladder that is under way
  bool travels_ = false;   ///< it goes to a server, if one is in use
  bool onServer_ = false;
  bool afterLoss_ = false;   ///< it has gone on by itself after a lost card
  bool complained_ = false;  ///< of a card, until the next run
  bool guided_ = false;
  bool newDevices_ = false;  ///< `device_` was chosen among others
  std::optional<Unfinished> unfinished_;
  Progress progress_;
  std::optional<DeviceList> devices_;
  DeviceList recordedDevices_;
  DeviceChoice device_;
};

/// `choice`, unless that is a card which this machine may lack.
DeviceChoice usableDevice(const DeviceChoice& choice, const DeviceList* devices);

}  // namespace ks::app
