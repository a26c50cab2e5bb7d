#pragma once

#include <QElapsedTimer>

#include "app/session/run_recorder.h"

namespace ks::app {

/// Plays a take through a runner, whose clients see an ordinary run. The runner's pause, step and stop work
/// on it, and a run that starts there ends it.
class Replay : public QObject {
  Q_OBJECT

 public:
  Replay(Runner& runner, RunRecorder& recorder);

  /// Shows the take's first moment, paused. `source` names its recording; empty for a result that was saved.
  void open(RunRecordPointer take, const QString& source);
  void close();

  /// Null unless the runner's current or last run is this replay.
  const RunRecordPointer& take() const { return take_; }
  const QString& source() const { return source_; }
  double seconds() const { return seconds_; }
  bool playing() const;

  /// From the start, if it is at the end. With `until`, it pauses there and sends `arrived`.
  void play(const std::optional<Until>& until = {});
  void pause();
  void setSpeed(double speed) { speed_ = speed; }
  double speed() const { return speed_; }

  /// These show the place at once. At the take's end, the run finishes.
  void seek(double seconds);
  void seek(const std::optional<Until>& until);

 Q_SIGNALS:
  void changed();  ///< the take, the position, or whether it plays
  void arrived();  ///< where `play` was told to go, or at the end

 private:
  std::size_t momentsUpTo(const std::optional<Until>& until) const;
  std::size_t momentsUpTo(double seconds) const;
  void restart();
  void moveTo(std::size_t moments, double seconds);
  void tick();

  Runner& runner_;
  RunRecorder& recorder_;
  RunRecordPointer take_;
  QString source_;
  std::size_t shown_ = 0;  ///< moments
  std::size_t goal_ = 0;
  double seconds_ = 0;
  double speed_ = 1;
  bool starting_ = false;
  QTimer frame_;
  QElapsedTimer sinceFrame_;
};

}  // namespace ks::app
