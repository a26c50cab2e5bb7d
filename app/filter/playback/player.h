#pragma once

#include <QObject>
#include <memory>

#include "gpu/filter/bank_spec.h"
#include "gpu/filter/signal.h"

namespace ks::app {

/// Plays a signal through an equaliser. Every call returns at once: designing, decoding, filtering and the
/// audio system have threads of their own. Every change is a short cross-fade. Positions are frames of the
/// signal.
///
/// Nothing touches the audio system before the first `probe` or `play`.
class Player : public QObject {
  Q_OBJECT

 public:
  explicit Player(QObject* parent = nullptr);
  ~Player() override;

  /// Looks for an output, and keeps looking while there is none.
  void probe();

  /// Why nothing can be played, for the user. Empty if there is an output, and until `probe` has answered.
  QString whyUnavailable() const;

  /// Stops, rewinds and drops the loop, unless it is the same signal. May be null.
  void setSignal(std::shared_ptr<const filter::Signal> signal);

  /// What is heard is the mixFilter of this bank's equaliser. Call it as often as a fader moves.
  void setMix(const filter::BankSpec& bank, const filter::Gains& gains);

  /// A/B: the original in place of the mix, in step with it.
  void setOriginal(bool original);

  /// Playback that reaches the range's end, or is already past it, goes on from its start.
  void setLoop(std::optional<filter::Range> loop);

  void play();   ///< from `position`
  void pause();  ///< keeps the position
  void stop();   ///< goes back to the start of the loop, or else of the signal; so does reaching the end
  void seek(std::int64_t frame);

  bool playing() const;
  bool original() const;
  std::optional<filter::Range> loop() const;
  std::int64_t position() const;  ///< the frame that is being heard

 Q_SIGNALS:
  void changed();                       ///< `playing` or `whyUnavailable`
  void moved(qint64 frame);             ///< about 30 times a second while playing, and after a seek or a stop
  void failed(const QString& message);  ///< such as a file that has gone; playback has paused

 private:
  struct Parts;

  void follow();

  std::unique_ptr<Parts> parts_;
};

}  // namespace ks::app
