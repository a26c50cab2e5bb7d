#include "gpu/filter/playback.h"

namespace ks::filter {
namespace {

constexpr double kFadeSeconds = 0.012;

/// Rises from 0 to 1 over `length`, without a corner at either end.
float ramp(std::int64_t at, std::int64_t length) {
  const float x = static_cast<float>(at) / static_cast<float>(length);
  return x * x * (3 - 2 * x);
}

void blend(float* frame, const float* other, std::int64_t channels, float share) {
  for (std::int64_t channel = 0; channel < channels; ++channel)
    frame[channel] += share * (other[channel] - frame[channel]);
}

}  // namespace

Playback::Playback(std::shared_ptr<const Signal> signal, int channels)
    : signal_(std::move(signal)),
      channels_(channels),
      fade_(std::max<std::int64_t>(1, std::llround(kFadeSeconds * signal_->sampleRate))),
      step_(20 * fade_),
      capacity_(8 * step_),
      tape_{std::vector<float>(capacity_ * channels), std::vector<std::int64_t>(capacity_)} {}

void Playback::steer(const Cue& cue) {
  const std::scoped_lock lock(mutex_);
  if (cue == wanted_) return;
  ++version_;
  if (cue.playing && !wanted_.playing) awaited_ = version_;
  wanted_ = cue;
  wake_.notify_one();
}

bool Playback::ready() {
  const std::scoped_lock lock(mutex_);
  return !hasWork();
}

void Playback::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    if (work(stop)) continue;
    std::unique_lock lock(mutex_);
    wake_.wait(lock, stop, [this] { return hasWork(); });
  }
}

bool Playback::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!hasWork()) return false;
  // A new bank takes a while to design, and a full tape covers that.
  const bool stocksUp = hasRoom() && level_ > 0 && wanted_.bank != cue_.bank;
  if (spliced_ != version_ && !stocksUp) {
    const Cue cue = wanted_;
    const int version = version_;
    lock.unlock();
    splice(cue, version, stop);
    return true;
  }
  lock.unlock();
  Piece piece;
  render(piece);
  lock.lock();
  write(piece, 0, 0);
  return true;
}

void Playback::follow(const Cue& cue, const std::stop_token& stop) {
  if (!convolver_) convolver_.emplace(*signal_, channels_, capacity_);
  const bool newBank = !equaliser_ || cue.bank != cue_.bank;
  if (newBank) {
    equaliser_.reset();
    equaliser_ = designEqualiser(cue.bank, signal_->sampleRate, stop);
    factors_.assign(equaliser_->bank.size(), 0);
    taps_.assign(2 * equaliser_->bank.longestHalf() + 1, 0);
  }
  if (newBank || cue.gains != cue_.gains) remix(cue.gains);
  convolver_->setBypass(cue.original);
  cue_ = cue;
}

// The taps are those of mixFilter. A fine bank has millions, and a fader changes only one band's.
void Playback::remix(const Gains& gains) {
  const std::vector<double> factors = equaliser_->factors(gains);
  for (std::size_t index = 0; index < factors.size(); ++index) {
    const double change = factors[index] - factors_[index];
    if (change != 0) addCentred(equaliser_->bank.bands[index], change, taps_);
  }
  factors_ = factors;
  convolver_->setFilter(taps_);
}

// A loop's last frames fade over to those before its start, so that the jump itself changes nothing.
void Playback::render(Piece& piece) {
  const std::optional<Range>& loop = cue_.loop;
  std::vector<float> leadIn;
  for (std::int64_t left = step_; left > 0;) {
    if (loop && cursor_ >= loop->end()) cursor_ = loop->first;
    const Range range{cursor_, loop ? std::min(left, loop->end() - cursor_) : left};
    piece.samples.resize(piece.samples.size() + range.count * channels_);
    float* samples = &piece.samples[piece.frames.size() * channels_];
    convolver_->render(range, samples);
    if (loop) {
      const std::int64_t length = std::min(fade_, loop->count);
      const Range seam = range.overlap({loop->end() - length, length});
      leadIn.resize(seam.count * channels_);
      if (seam.count > 0) convolver_->render({seam.first - loop->count, seam.count}, leadIn.data());
      for (std::int64_t frame = seam.first; frame < seam.end(); ++frame) {
        blend(samples + (frame - range.first) * channels_, &leadIn[(frame - seam.first) * channels_],
              channels_, ramp(frame + length - loop->end(), length));
      }
    }
    while (cursor_ < range.end()) piece.frames.push_back(cursor_++);
    left -= range.count;
  }
}

void Playback::splice(const Cue& cue, int version, const std::stop_token& stop) {
  follow(cue, stop);
  std::unique_lock lock(mutex_);
  const bool seeks = cue.seeks != place_.seeks;
  const std::int64_t origin = taken_;
  if (seeks) {
    cursor_ = cue.from - fade_;  // the fade is over when the frame itself sounds
  } else if (taken_ < written_) {
    cursor_ = tape_.frames[taken_ % capacity_];
  }

  // The tape plays on meanwhile. Except after a seek, what it has played is dropped from the new piece.
  Piece piece;
  const auto passed = [&] { return seeks ? 0 : taken_ - origin; };
  while (std::ssize(piece.frames) < passed() + step_ / 2) {
    lock.unlock();
    throwIfStopped(stop);
    render(piece);
    lock.lock();
  }
  const std::int64_t blended = level_ > 0 ? std::min(fade_, written_ - taken_) : 0;
  written_ = taken_;
  write(piece, passed(), blended);
  spliced_ = version;
  place_.seeks = cue.seeks;
  place_.frame = seeks ? cue.from : tape_.frames[taken_ % capacity_];
}

void Playback::write(const Piece& piece, std::int64_t from, std::int64_t blended) {
  for (std::int64_t at = 0; from + at < std::ssize(piece.frames); ++at) {
    const std::int64_t slot = written_++ % capacity_;
    float* frame = &tape_.samples[slot * channels_];
    const float* fresh = &piece.samples[(from + at) * channels_];
    if (at < blended) {
      blend(frame, fresh, channels_, ramp(at, blended));
    } else {
      std::copy_n(fresh, channels_, frame);
    }
    tape_.frames[slot] = piece.frames[from + at];
  }
}

Playback::Place Playback::take(std::span<float> interleaved) {
  std::ranges::fill(interleaved, 0.0F);
  const std::scoped_lock lock(mutex_);
  for (std::int64_t first = 0; first < std::ssize(interleaved) && taken_ < written_; first += channels_) {
    const std::int64_t slot = taken_ % capacity_;
    const bool audible = wanted_.playing && spliced_ >= awaited_ && tape_.frames[slot] < signal_->frames();
    if (level_ == 0 && !audible) break;
    level_ = std::min({level_ + (audible ? 1 : -1), fade_, written_ - taken_ - 1});
    const float gain = ramp(level_, fade_);
    for (std::int64_t channel = 0; channel < channels_; ++channel)
      interleaved[first + channel] = gain * tape_.samples[slot * channels_ + channel];
    place_.frame = tape_.frames[slot] + 1;
    ++taken_;
  }
  if (hasWork()) wake_.notify_one();
  place_.silent = level_ == 0;
  place_.ended = place_.silent && spliced_ == version_ && place_.frame >= signal_->frames();
  return place_;
}

}  // namespace ks::filter
