#pragma once

#include <condition_variable>
#include <mutex>

#include "gpu/filter/convolver.h"
#include "gpu/filter/cue.h"
#include "gpu/filter/design.h"

namespace ks::filter {

/// Turns cues into sound without clicks, for any audio system.
///
/// One thread `work`s: it keeps a tape filled a second or two ahead. Another `take`s from the tape, which is
/// only a copy, so that nothing slow can interrupt the sound. After a new cue, the worker renders again from
/// where the tape is being taken, and splices that in with a cross-fade. If the tape runs low, the sound
/// fades out rather than breaks off.
class Playback {
 public:
  /// Where the tape stands.
  struct Place {
    std::int64_t frame = 0;  ///< of the signal
    int seeks = -1;          ///< the Cue's that led here
    bool silent = true;      ///< faded out
    bool ended = false;      ///< and past the end of the signal
  };

  /// `channels` as for Convolver.
  Playback(std::shared_ptr<const Signal> signal, int channels);

  /// Any thread may call it.
  void steer(const Cue& cue);

  /// Does one piece of work, and returns whether there was any. Throws Error, and Cancelled.
  bool work(const std::stop_token& stop = {});

  /// Works, and waits for more, until asked to stop. Throws as `work` does.
  void run(const std::stop_token& stop);

  /// Whether the latest cue is on the tape and the tape is full, so that `take` need not wait for any work.
  bool ready();

  /// Always fills `interleaved`, with silence if need be. Returns the place after it.
  Place take(std::span<float> interleaved);

  std::int64_t fadeFrames() const { return fade_; }

 private:
  /// Rendered frames, and for each the frame of the signal that it is.
  struct Piece {
    std::vector<float> samples;
    std::vector<std::int64_t> frames;
  };

  bool hasRoom() const { return written_ - taken_ + step_ <= capacity_; }
  bool hasWork() const { return wanted_.playing && (spliced_ != version_ || hasRoom()); }
  void follow(const Cue& cue, const std::stop_token& stop);
  void remix(const Gains& gains);
  void render(Piece& piece);
  void splice(const Cue& cue, int version, const std::stop_token& stop);
  void write(const Piece& piece, std::int64_t from, std::int64_t blended);

  std::shared_ptr<const Signal> signal_;
  std::int64_t channels_;
  std::int64_t fade_;
  std::int64_t step_;  ///< the frames rendered at a time
  std::int64_t capacity_;

  // The worker's own.
  std::optional<Convolver> convolver_;
  std::optional<Equaliser> equaliser_;
  std::vector<double> factors_;  ///< with which its bands are in `taps_`
  std::vector<double> taps_;
  Cue cue_;
  std::int64_t cursor_ = 0;  ///< the frame of the signal to render next

  // Shared.
  std::mutex mutex_;
  std::condition_variable_any wake_;
  Cue wanted_;
  int version_ = 0;   ///< counts the cues
  int spliced_ = -1;  ///< the version on the tape
  int awaited_ = 0;   ///< the version that must be on it before silence ends
  Piece tape_;        ///< a ring
  std::int64_t written_ = 0;
  std::int64_t taken_ = 0;
  std::int64_t level_ = 0;  ///< from 0 to `fade_`
  Place place_;
};

}  // namespace ks::filter
