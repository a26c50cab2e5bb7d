#include "app/filter/playback/audio_output.h"

#include <QThread>

#include "app/filter/playback/audio_line.h"

namespace ks::app {
namespace {

constexpr int kTickMs = 4;
constexpr int kTicksBetweenNews = 6;
/// In ticks and not by the clock, so that a busy machine does not cut the fade short.
constexpr int kLongestFadeTicks = 300 / kTickMs;
constexpr double kIdleSeconds = 3;
constexpr int kRetryMs = 2000;

}  // namespace

AudioOutput::AudioOutput() : timer_(new QTimer(this)), retry_(new QTimer(this)) {
  timer_->setTimerType(Qt::PreciseTimer);
  timer_->setInterval(kTickMs);
  connect(timer_, &QTimer::timeout, this, &AudioOutput::tick);
  retry_->setSingleShot(true);
  connect(retry_, &QTimer::timeout, this, [this] { look(false); });
}

AudioOutput::~AudioOutput() = default;

void AudioOutput::probe() {
  look(true);
}

std::optional<Speaker::Format> AudioOutput::look(bool mayStartServer) {
  const std::optional<Speaker::Format> output = Speaker::find(mayStartServer);
  if (!output) retry_->start(kRetryMs);
  Q_EMIT probed(output ? "" : "No audio output was found.");
  return output;
}

void AudioOutput::steer(std::shared_ptr<const filter::Signal> signal, const filter::Cue& cue) {
  signal_ = std::move(signal);
  cue_ = cue;
  if (line_) steerLine();
  if (!timer_->isActive() && cue_.playing) timer_->start();
}

void AudioOutput::steerLine() {
  filter::Cue cue = line_->signal() == signal_ ? cue_ : filter::Cue();
  if (told_ && told_->first == cue.seeks)
    cue.from = told_->second;  // a new line goes on where the last one was
  line_->steer(cue);
}

void AudioOutput::quit() {
  ticksToQuit_ = kLongestFadeTicks;
  steer(nullptr, {});
  if (!line_) thread()->quit();
}

void AudioOutput::open() {
  const std::optional<Speaker::Format> output = look(true);
  if (!output) throw Error("there is no audio output");
  line_ = std::make_unique<AudioLine>(*output, signal_);
  steerLine();
}

void AudioOutput::tell() {
  const filter::Playback::Place& place = line_->heard();
  if (place.seeks != cue_.seeks) return;
  const std::pair<int, qint64> news(place.seeks, place.frame);
  if (std::exchange(told_, news) != news) Q_EMIT heard(place.seeks, place.frame);
  if (place.ended && cue_.playing && !cue_.loop) Q_EMIT ended(place.seeks);
}

void AudioOutput::tick() {
  try {
    if (!line_ && cue_.playing) open();
    if (line_) {
      line_->feed();
      if (++ticks_ % kTicksBetweenNews == 0) tell();
      const bool stale = line_->signal() != signal_;
      if ((stale || !cue_.playing) && line_->quietSeconds() > (stale ? 0 : kIdleSeconds)) line_.reset();
    }
  } catch (const std::exception& error) {
    line_.reset();
    cue_.playing = false;
    Q_EMIT failed(QString("Cannot play: %1").arg(error.what()));
    retry_->start(0);
  }
  if (ticksToQuit_ && (!line_ || --*ticksToQuit_ == 0)) thread()->quit();
  if (!line_ && !cue_.playing) timer_->stop();
}

}  // namespace ks::app
