#include "app/filter/formats/audio_parts.h"

#include <ogg/ogg.h>

#include <QByteArrayMatcher>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QtEndian>

#include "app/filter/formats/audio_container.h"

namespace ks::app {
namespace {

constexpr qint64 kScanBytes = 1 << 20;

std::vector<AudioPart> partsFrom(const std::vector<qint64>& starts, qint64 size) {
  std::vector<AudioPart> parts;
  for (auto start = starts.begin(); start != starts.end(); ++start)
    parts.push_back({{*start, (start + 1 == starts.end() ? size : start[1]) - *start}});
  return parts;
}

/// FLAC does not state its length in bytes. Its mark and the header of its first block are eight fixed bytes.
std::vector<qint64> flacStarts(const Reading& reading, QIODevice& file, qint64 first) {
  constexpr qsizetype kMarkBytes = 8;
  const QByteArrayMatcher mark("fLaC");
  std::vector<qint64> starts{0};
  for (qint64 from = first + 1; from < file.size() && file.seek(from); from += kScanBytes) {
    reading.progress(0);
    const QByteArray block = file.read(kScanBytes + kMarkBytes - 1);
    for (qsizetype at = mark.indexIn(block); at >= 0 && at + kMarkBytes <= block.size();
         at = mark.indexIn(block, at + 1)) {
      if ((qFromBigEndian<quint32>(block.constData() + at + 4) & 0x7FFF'FFFF) == 34)
        starts.push_back(from + at);
    }
  }
  return starts;
}

/// Of files that state their size, as WAV does. The last may be of any format that is known by its start.
std::vector<qint64> statedStarts(const Reading& reading, QIODevice& file) {
  static const QRegularExpression kStart(
      R"(\A(RIF[FX].{4}WAVE|FORM.{4}AIF|riff\.\x91|\.snd\x00|caff\x00|fLaC\x00))",
      QRegularExpression::DotMatchesEverythingOption);
  const auto isStart = [&file](qint64 at) {
    return QString::fromLatin1(bytesAt(file, at, 12)).contains(kStart);
  };
  const std::shared_ptr<QIODevice> borrowed(std::shared_ptr<void>(), &file);
  for (std::vector<qint64> starts{0};;) {
    reading.progress(0);
    SplicedFile rest(borrowed, {starts.back(), file.size() - starts.back()});
    qint64 end = starts.back() + checkContainer(rest).end;
    if (end == starts.back()) return starts;
    if (!isStart(end)) ++end;  // past a byte of padding
    if (!isStart(end)) return starts;
    starts.push_back(end);
  }
}

/// Follows the sound pages of an Ogg file. What comes after a hole is given its recording's headers again.
class OggChain {
 public:
  void add(const ogg_page& page, qint64 at) {
    const qint64 bytes = page.header_len + page.body_len;
    const bool begins = ogg_page_bos(&page) != 0;
    if (begins && !std::exchange(beginning_, true)) beginRecording(page);
    beginning_ = begins;
    if (parts_.empty()) return;
    if (ogg_page_serialno(&page) != serial_) {  // of another stream, or of a recording whose start is lost
      lost_ = lost_ || ended_;
      return;
    }

    const bool afterHole = !begins && ogg_page_pageno(&page) != number_ + 1;
    const std::int64_t granule = ogg_page_granulepos(&page);
    if (afterHole && granule_ > 0) {
      parts_.back().cutByHole = true;
      parts_.push_back({headers_, AudioPart::Follows::KnownHole, 0, parts_.back().granuleRate});
      holeGranule_ = granule_;
    } else if (afterHole && at != end_ && parts_.back().follows == AudioPart::Follows::Directly) {
      parts_.back().follows = AudioPart::Follows::UnknownHole;  // a broadcast starts anywhere, but has no gap
    }
    if (granule > 0) granule_ = granule;
    if (granule_ == 0) headers_.append(at, bytes);
    parts_.back().bytes.append(at, bytes);
    parts_.back().granules = granule_ - holeGranule_;
    number_ = ogg_page_pageno(&page);
    ended_ = ogg_page_eos(&page) != 0;
    end_ = at + bytes;
  }

  std::vector<AudioPart> finish() {
    if (lost_) parts_.push_back({{}, AudioPart::Follows::UnknownHole});
    return std::move(parts_);
  }

 private:
  void beginRecording(const ogg_page& page) {
    constexpr int kOpusRate = 48000;
    const bool opus = QByteArrayView(page.body, page.body_len).startsWith("OpusHead");

    const bool lost = std::exchange(lost_, false) || (!parts_.empty() && !ended_);
    if (!parts_.empty()) parts_.back().cutByHole = !ended_;
    parts_.push_back(
        {{}, lost ? AudioPart::Follows::UnknownHole : AudioPart::Follows::Directly, 0, opus ? kOpusRate : 0});
    serial_ = ogg_page_serialno(&page);
    headers_ = {};
    granule_ = holeGranule_ = 0;
  }

  std::vector<AudioPart> parts_;
  Splice headers_;
  int serial_ = 0;
  long number_ = 0;
  std::int64_t granule_ = 0;
  std::int64_t holeGranule_ = 0;
  qint64 end_ = 0;
  bool beginning_ = false;
  bool ended_ = false;
  bool lost_ = false;
};

std::vector<AudioPart> oggParts(const Reading& reading, QIODevice& file, qint64 start) {
  ogg_sync_state sync;
  ogg_sync_init(&sync);
  const auto clear = qScopeGuard([&sync] { ogg_sync_clear(&sync); });
  OggChain chain;
  file.seek(start);
  for (qint64 at = start;;) {
    ogg_page page;
    const long bytes = ogg_sync_pageseek(&sync, &page);  // below 0 for damage
    if (bytes > 0) chain.add(page, at);
    at += std::abs(bytes);
    if (bytes != 0) continue;
    reading.progress(0);
    char* room = ogg_sync_buffer(&sync, kScanBytes);
    if (room == nullptr) throw std::bad_alloc();
    const qint64 got = file.read(room, kScanBytes);
    if (got <= 0) return chain.finish();
    ogg_sync_wrote(&sync, got);
  }
}

}  // namespace

std::vector<AudioPart> findAudioParts(const Reading& reading, QIODevice& file, qint64 start) {
  const QByteArray magic = bytesAt(file, start, 4);
  const std::vector<qint64> starts =
      magic == "fLaC" ? flacStarts(reading, file, start) : statedStarts(reading, file);
  std::vector<AudioPart> parts = magic == "OggS" ? oggParts(reading, file, start) : std::vector<AudioPart>();
  return parts.empty() ? partsFrom(starts, file.size()) : parts;
}

}  // namespace ks::app
