#pragma once

#include "app/session/run_rules.h"
#include "app/session/runner.h"
#include "app/storage/recording.h"
#include "gpu/runtime/stopwatch.h"

namespace ks::app {

/// Keeps each workbench's latest runs as takes, in bounded memory, and knows where their inputs came from. It
/// can also pass the runs on to a recording.
class RunRecorder : public QObject {
  Q_OBJECT

 public:
  explicit RunRecorder(Session& session);
  ~RunRecorder() override;

  /// As far as it has got, or has been replayed. Null if there is none.
  RunRecordPointer take(const Workbench* workbench, Slot slot) const;
  std::vector<Slot> slotsInOrder(const Workbench* workbench) const;  ///< those that are filled, oldest first

  /// Whether that take is a replay, and if so the name of its recording: empty for a result that was saved.
  std::optional<QString> sourceOf(const Workbench* workbench, Slot slot) const;

  void pin(const Workbench* workbench, bool pinned);
  bool runIsPinned(const Workbench* workbench) const;
  void forget(const Workbench* workbench,
              bool runsOnly);  ///< the lab keeps races and pins when the input changes

  /// Of the inputs that are still in use. Those that the session's loader reads are noted by themselves.
  Origins origins() const;
  void noteOrigin(const Loaded& loaded, LoadRequest source);
  void noteOrigins(const Origins& origins);

  /// The run that is about to start replays `take`.
  void expect(RunRecordPointer take, const QString& source) { expected_ = {std::move(take), source}; }
  void notePosition(double seconds);

  /// Of the machine in use, for its live takes.
  void noteCeilings(std::vector<lab::Ceilings> ceilings) { ceilings_ = std::move(ceilings); }

  /// That machine is being left, so the takes so far get no others.
  void sealCeilings();

  /// Records what the workbench has kept, if one is given, and all the runs that follow. Replays are left
  /// out. Throws Error.
  void startRecording(const QString& path, const Workbench* kept = {});
  bool recording() const { return writer_ != nullptr; }

  /// The devices whose ceilings the recording should have.
  DeviceChoice recordedDevice() const { return recordedDevice_; }

  /// As RecordingWriter::finish.
  std::vector<std::string> finishRecording(const std::vector<lab::Ceilings>& ceilings);

 private:
  struct Entry;
  struct Source;

  void begin(const Request& request);
  void add(TimedUpdate moment);
  void end(const Outcome& outcome);
  void beginRecorded(const Request& request);
  void record(const TimedUpdate& moment);

  Session& session_;
  std::map<std::pair<const Workbench*, Slot>, std::shared_ptr<Entry>> entries_;
  std::shared_ptr<Entry> current_;
  std::pair<RunRecordPointer, QString> expected_;
  std::vector<lab::Ceilings> ceilings_;
  Stopwatch clock_;
  LoadRequest loading_;
  std::vector<Source> sources_;
  std::unique_ptr<RecordingWriter> writer_;
  DeviceChoice recordedDevice_{DeviceChoice::Kind::Cpu};
};

}  // namespace ks::app
