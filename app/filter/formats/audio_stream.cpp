#include "app/filter/formats/audio_stream.h"

#include <fmt/format.h>

#include <bit>
#include <future>

#include "app/io/paths.h"
#include "app/io/wording.h"
#include "gpu/filter/checks.h"
#include "gpu/runtime/parallel.h"

namespace ks::app {
namespace {

/// After a seek, a lossy decoder needs up to this many frames to settle.
constexpr std::int64_t kRunUp = 1 << 15;

SampleRows shifted(SampleRows rows, std::int64_t frames) {
  for (float*& row : rows) row += frames;
  return rows;
}

/// Sizes of floats are in the order of their bits, with NaN on top, and a loop over integers vectorises.
float largestSize(std::span<const float> samples) {
  std::int32_t largest = 0;
  for (const float sample : samples)
    largest = std::max(largest, std::bit_cast<std::int32_t>(sample) & 0x7FFF'FFFF);
  return std::bit_cast<float>(largest);
}

void mend(std::span<float> samples, std::int64_t countFrom, AudioFaults& faults) {
  if (!(largestSize(samples) <= filter::kLargestSample)) {
    for (std::int64_t at = 0; at < std::ssize(samples); ++at) {
      if (std::abs(samples[at]) <= filter::kLargestSample) continue;
      samples[at] = 0;
      if (at >= countFrom) ++faults.nonFinite;
    }
  }
  faults.peak = std::max(faults.peak, largestSize(samples));
}

}  // namespace

AudioFile::AudioFile(const QString& path, Encoding encoding)
    : path_(path), absolute_(absolutePath(path)), stamp_(stamp()), encoding_(std::move(encoding)) {}

std::optional<AudioFile::Stamp> AudioFile::stamp() const {
  std::error_code noSize;
  std::error_code noTime;
  const Stamp now{std::filesystem::file_size(nativePath(absolute_), noSize),
                  std::filesystem::last_write_time(nativePath(absolute_), noTime)};
  return noSize || noTime ? std::nullopt : std::optional(now);
}

void AudioFile::checkUnchanged() const {
  const std::optional<Stamp> now = stamp();
  if (!now) Reading{path_}.fail("the file has been moved or deleted since it was opened");
  if (now != stamp_) Reading{path_}.fail("the file has changed since it was opened; open it again");
}

std::unique_ptr<Decoder> AudioFile::decode() const {
  auto file = std::make_unique<QFile>();
  const QString why = openFile(*file, absolute_);
  if (auto decoder = why.isEmpty() ? encoding_.decode(std::move(file)) : nullptr) return decoder;
  checkUnchanged();
  Reading{path_}.fail("the file cannot be read again: " +
                      (why.isEmpty() ? "it can no longer be decoded" : why.toStdString()));
}

void AudioFaults::add(const AudioFaults& other) {
  nonFinite += other.nonFinite;
  peak = std::max(peak, other.peak);
  damaged = damaged || other.damaged;
  missing += other.missing;
}

void AudioCursor::restart() {
  decoder_ = file_.decode();
  next_ = 0;
}

bool AudioCursor::jump(std::int64_t frame) {
  if (!decoder_) restart();
  next_ = frame;
  if (!decoder_->seek(frame)) decoder_.reset();
  return decoder_ != nullptr;
}

std::int64_t AudioCursor::skip(std::int64_t frames) {
  constexpr std::int64_t kBlock = 1 << 14;
  if (!decoder_) restart();
  scratch_.resize(kBlock);
  const SampleRows rows(file_.encoding().channels, scratch_.data());
  std::int64_t done = 0;
  for (std::int64_t got = 1; got > 0 && done < frames; done += got)
    got = decoder_->read(std::min(kBlock, frames - done), rows);
  next_ += done;
  return done;
}

bool AudioCursor::reaches(std::int64_t frame) {
  const std::int64_t count = std::min(frame, kRunUp);
  return (count == frame || jump(frame - count)) && skip(count) == count;
}

std::int64_t AudioCursor::count(const std::function<void(std::int64_t)>& onTheWay) {
  const std::int64_t step = (1 << 20) / file_.encoding().channels;
  std::int64_t frames = 0;
  do {
    onTheWay(frames);
    const std::int64_t got = skip(step);
    stumbled_ = stumbled();
    if (got == 0) break;
    frames = next_;
    if (got < step && stumbled_) passDamage(next_);
  } while (decoder_);
  return frames;
}

// Leaves `next_` short of `frame` if there is no way there.
void AudioCursor::moveTo(std::int64_t frame) {
  if (decoder_ && frame == next_) return;
  const bool stateful = file_.encoding().kind == Encoding::Kind::Stateful;
  const std::int64_t landing = stateful ? frame - kRunUp : frame;
  const bool near = decoder_ && next_ <= frame && next_ >= landing - (stateful ? kRunUp : 0);
  if (!near && (landing <= 0 || !jump(landing))) {
    if (landing > 0 && !stateful) return;
    restart();  // telephone codecs cannot seek at all
  }
  skip(frame - next_);
}

// Only exact seeks can tell where a decoder is once it has lost its way. Otherwise the rest is lost.
void AudioCursor::passDamage(std::int64_t from) {
  decoder_.reset();
  lost_ = {from, filter::kMaxFrames};
  if (file_.encoding().kind != Encoding::Kind::Flac) return;
  const std::int64_t end = file_.encoding().statedFrames.value_or(filter::kMaxFrames);
  for (std::int64_t length = 1024; from + length < end; length += length / 2) {
    if (!jump(from + length)) continue;
    lost_.count = length;
    return;
  }
}

AudioFaults AudioCursor::read(filter::Range range, const SampleRows& rows, std::int64_t countFrom) {
  AudioFaults faults;
  for (std::int64_t at = range.first; at < range.end();) {
    const SampleRows rest = shifted(rows, at - range.first);
    if (at >= lost_.first && at < lost_.end()) {
      const filter::Range silence = lost_.overlap({at, range.end() - at});
      for (float* row : rest) std::fill_n(row, silence.count, 0.0F);
      faults.missing += silence.overlap({countFrom, filter::kMaxFrames}).count;
      faults.damaged = true;
      at = silence.end();
      continue;
    }
    moveTo(at);
    const std::int64_t frames = decoder_ && next_ == at ? decoder_->read(range.end() - at, rest) : 0;
    faults.damaged = faults.damaged || stumbled();
    if (frames == 0) {
      passDamage(at);
      continue;
    }
    if (file_.encoding().floating) {
      for (float* row : rest) mend({row, row + frames}, countFrom - at, faults);
    }
    next_ = at += frames;
  }
  return faults;
}

AudioStream::AudioStream(std::shared_ptr<const AudioFile> file) : file_(std::move(file)) {
  cursors_.push_back(std::make_unique<AudioCursor>(*file_));
}

void AudioStream::read(filter::Range range, float* rows, std::int64_t stride) {
  SampleRows places(file_->encoding().channels);
  for (std::size_t channel = 0; channel < places.size(); ++channel) places[channel] = rows + channel * stride;
  read(range, places);
  file_->checkUnchanged();
}

void AudioStream::read(filter::Range range, const SampleRows& rows) {
  constexpr std::int64_t kMostParts = 8;
  const Encoding& encoding = file_->encoding();
  const std::int64_t leastSamples = encoding.kind == Encoding::Kind::Flac ? 1 << 17 : 1 << 18;
  const std::int64_t parts =
      std::min({range.count * encoding.channels / leastSamples, kMostParts, std::int64_t{threadCount()}});
  std::optional<AudioFaults> faults;
  if (parts > 1 && encoding.kind != Encoding::Kind::Stateful && !faults_.damaged)
    faults = readInParts(range, rows, static_cast<int>(parts));
  faults_.add(faults ? *faults : cursors_.front()->read(range, rows, counted_));
  counted_ = std::max(counted_, range.end());
}

// The threads are not those of parallelFor, which the engines keep busy meanwhile. Nothing, if there was
// damage: how much that costs depends on where a decoder starts, so it is left to a single one.
std::optional<AudioFaults> AudioStream::readInParts(filter::Range range, const SampleRows& rows, int parts) {
  while (std::ssize(cursors_) < parts) cursors_.push_back(std::make_unique<AudioCursor>(*file_));
  std::vector<std::future<AudioFaults>> results;
  for (int part = 0; part < parts; ++part) {
    const std::int64_t offset = range.count * part / parts;
    const filter::Range share{range.first + offset, range.count * (part + 1) / parts - offset};
    results.push_back(std::async(
        part == 0 ? std::launch::deferred : std::launch::async,
        [&, part, share, offset] { return cursors_[part]->read(share, shifted(rows, offset), counted_); }));
  }
  AudioFaults faults;
  for (std::future<AudioFaults>& result : results) faults.add(result.get());
  std::swap(cursors_.front(), cursors_[parts - 1]);
  if (!faults.damaged) return faults;
  cursors_.front() = std::make_unique<AudioCursor>(*file_);
  faults_.damaged = true;
  return std::nullopt;
}

std::vector<std::string> AudioStream::warnings() const {
  Reading reading{file_->path()};
  if (faults_.missing > 0) {
    reading.warn(fmt::format("the file is damaged; {:.2f} s could not be decoded, and count as silence.",
                             static_cast<double>(faults_.missing) / file_->encoding().sampleRate));
  } else if (faults_.damaged && !file_->encoding().damaged && file_->encoding().holes.empty()) {
    reading.warn("the file is damaged; what could not be decoded counts as silence.");
  }
  if (faults_.nonFinite > 0)
    reading.warn(fmt::format("{} non-finite or overflowing samples were replaced by 0.", faults_.nonFinite));
  if (faults_.peak > 1) {
    const bool lossy = file_->encoding().kind == Encoding::Kind::Stateful;
    reading.warn(fmt::format(
        "the peak is {:.2f} dB above full scale{}.", 20 * std::log10(faults_.peak),
        lossy ? ", so the sound may have been clipped before it was encoded" : "; nothing was clipped"));
  }
  return inTerminalWords(reading.warnings);
}

}  // namespace ks::app
