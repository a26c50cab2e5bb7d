#pragma once

#include <soxr.h>

#include <QElapsedTimer>
#include <deque>
#include <future>
#include <thread>

#include "app/filter/playback/speaker.h"
#include "gpu/filter/playback.h"

namespace ks::app {

/// One signal on its way to one device: a Playback with its worker, a resampler if needed, and a Speaker.
class AudioLine {
 public:
  /// `output` is the device's own format. Throws Error if it will not play.
  AudioLine(const Speaker::Format& output, std::shared_ptr<const filter::Signal> signal);

  const std::shared_ptr<const filter::Signal>& signal() const { return signal_; }
  void steer(const filter::Cue& cue) { playback_.steer(cue); }
  bool ready() { return playback_.ready(); }

  /// Tops the device's buffer up; call it every few milliseconds. Throws Error if the device has failed, or
  /// if the worker has and the sound has faded out.
  void feed();

  /// The place that is leaving the device now.
  const filter::Playback::Place& heard() const { return marks_.front().place; }

  /// For how long nothing has been sent but silence; 0 until all sound has been heard.
  double quietSeconds() const;

 private:
  struct Mark {
    std::int64_t sent = 0;  ///< the device's frames up to this place
    filter::Playback::Place place;
  };

  static std::size_t supply(void* self, soxr_in_t* samples, std::size_t wanted);
  void send();

  std::shared_ptr<const filter::Signal> signal_;
  std::unique_ptr<Speaker> speaker_;
  Speaker::Format format_;
  filter::Playback playback_;
  std::unique_ptr<soxr, void (*)(soxr_t)> resampler_;

  std::vector<float> block_;
  std::vector<float> unconverted_;  ///< at the signal's rate
  filter::Playback::Place place_;
  std::deque<Mark> marks_{1};
  std::int64_t sent_ = 0;
  std::int64_t lastSound_ = 0;
  QElapsedTimer stalled_;

  std::future<void> outcome_;  ///< of the worker
  std::jthread worker_;
};

}  // namespace ks::app
