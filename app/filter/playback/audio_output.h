#pragma once

#include <QTimer>

#include "app/filter/playback/speaker.h"
#include "gpu/filter/cue.h"

namespace ks::app {

class AudioLine;

/// The Player's other half. It lives on a thread of its own, the only one that speaks to the audio system.
class AudioOutput : public QObject {
  Q_OBJECT

 public:
  AudioOutput();
  ~AudioOutput() override;

  /// Looks for an output, and while there is none, looks again every few seconds.
  void probe();

  /// Opens the device when there is something to play, and lets go of it after a while of silence.
  void steer(std::shared_ptr<const filter::Signal> signal, const filter::Cue& cue);

  /// Fades out, and then ends the thread.
  void quit();

 Q_SIGNALS:
  void probed(const QString& whyUnavailable);
  void heard(int seeks, qint64 frame);  ///< `seeks` as in the Cue that is sounding
  void ended(int seeks);
  void failed(const QString& message);

 private:
  std::optional<Speaker::Format> look(bool mayStartServer);
  void open();
  void steerLine();
  void tell();
  void tick();

  QTimer* timer_;
  QTimer* retry_;
  std::shared_ptr<const filter::Signal> signal_;
  filter::Cue cue_;
  std::unique_ptr<AudioLine> line_;
  std::optional<std::pair<int, qint64>> told_;
  int ticks_ = 0;
  std::optional<int> ticksToQuit_;
};

}  // namespace ks::app
