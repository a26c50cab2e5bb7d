#pragma once

#include "app/jobs/runner.h"
#include "app/workspace/recording.h"
#include "gpu/runtime/stopwatch.h"

namespace ks::app {

/// Keeps each workbench's latest runs as takes, in bounded memory, and knows where their inputs came from. It
/// can also pass the runs on to a recording.
class Journal : public QObject {
  Q_OBJECT

 public:
  enum class Slot { Run, Pinned, Ladder, Race, Sweep };

  explicit Journal(Session& session);
  ~Journal() override;

  /// As far as it has got, or has been replayed. Null if there is none.
  TakePointer take(Workbench workbench, Slot slot) const;
  void pin(Workbench workbench, bool pinned);
  void forget(Workbench workbench);

  /// Of the inputs that are still in use. Those that the session's loader reads are noted by themselves.
  Origins origins() const;
  void noteOrigin(const Input& input, LoadRequest source);
  void noteOrigins(const Origins& origins);

  /// The run that is about to start replays `take`.
  void expect(TakePointer take) { expected_ = std::move(take); }
  void notePosition(double seconds);

  /// Records the run in hand from its start, and all that follow. Replays are left out. Throws Error.
  void startRecording(const QString& path);
  bool recording() const { return writer_ != nullptr; }

  /// The devices whose ceilings the recording should have.
  DeviceChoice recordedDevice() const { return recordedDevice_; }

  /// Throws Error.
  void finishRecording(const std::vector<lab::Ceilings>& ceilings);

 private:
  struct Entry;
  struct Source;

  void begin(const Request& request);
  void add(const Moment& moment);
  void end(const Outcome& outcome);
  void record(const Moment& moment);

  Session& session_;
  std::map<std::pair<Workbench, Slot>, std::shared_ptr<Entry>> entries_;
  std::shared_ptr<Entry> current_;
  TakePointer expected_;
  Stopwatch clock_;
  LoadRequest loading_;
  std::vector<Source> sources_;
  std::unique_ptr<RecordingWriter> writer_;
  DeviceChoice recordedDevice_{DeviceChoice::Kind::Cpu};
};

}  // namespace ks::app
