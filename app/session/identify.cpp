#include <QFileInfo>
#include <algorithm>

#include "app/tour/formats/city_columns.h"
#include "app/tour/formats/city_file.h"
#include "app/io/file.h"
#include "app/lvq/formats/idx_file.h"
#include "app/lvq/formats/lvq_pak.h"
#include "app/lvq/formats/model_file.h"
#include "app/io/packed_file.h"
#include "app/io/paths.h"
#include "app/tour/formats/picture.h"
#include "app/lvq/formats/table_roles.h"
#include "app/io/text.h"
#include "app/tour/formats/tsplib.h"

namespace ks::app {
namespace {

constexpr qint64 kTableBytes = 2 << 20;

/// What `find` returns, or nothing if it fails.
template <class Find>
auto attempt(const Find& find) -> std::optional<decltype(find())> {
  try {
    return find();
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// A list of cities may start with their number, as LVQ_PAK starts with the dimension.
bool isLabelledPak(const Reading& reading, std::string_view text) {
  if (!isLvqPak(text)) return false;
  if (isCodebook(text)) return true;
  Rows rows(text, ' ', lvq::kMaxFeatures + 2);
  std::optional<int> dimension;
  int count = 0;
  int labelled = 0;
  while (rows.next()) {
    if (rows.cell(0).starts_with('#')) continue;
    if (!dimension) {
      dimension = parseCount(rows.cell(0)).value_or(0);
    } else {
      ++count;
      labelled += std::ssize(rows.cells()) > *dimension ? 1 : 0;
    }
    throwIfStopped(reading.stop);
  }
  return 2 * labelled > count && (count != dimension || count > 4);
}

/// Whatever can be read as cities is, since scripts count on a tour for it.
bool isVectorTable(Reading reading, std::string_view text) {
  constexpr std::size_t kTooWideForCities = 16;
  if (attempt([&] { return findCityColumns(reading, text, {}); })) return false;
  if (reading.findings.table && reading.findings.table->choice.geographic) return false;
  const VectorOptions defaults;
  const auto table = attempt([&] { return surveyTable(reading, text, {defaults}); });
  if (!table) return false;

  if (table->width > kTooWideForCities) return true;
  for (std::size_t column = 0; column < table->titles.size(); ++column) {
    if (labelRank(table->titles[column]) && table->repetition(column).repeats()) return true;
  }
  const auto roles = attempt([&] { return findRoles(reading, *table, {defaults}); });
  return roles && roles->features.size() > 1 && table->repetition(*roles->label).repeats();
}

bool holdsVectors(const Reading& reading) {
  const QByteArray start =
      attempt([&] { return unpackedStart(reading, kSniffBytes); }).value_or(QByteArray());
  if (isIdx(start) || start.startsWith(kModelMark)) return true;
  if (start.isEmpty() || !looksLikeText(start) || pictureFormat(start) != nullptr) return false;
  const QByteArray head = attempt([&] { return unpackedStart(reading, kTableBytes); }).value_or(start);
  std::string text = decodeText(head.toStdString());
  if (head.size() == kTableBytes) text.resize(std::min(text.size(), text.rfind('\n')));
  if (!isTableText(reading, text)) return false;
  return isLabelledPak(reading, text) || isVectorTable({reading.path, reading.stop}, text);
}

}  // namespace

Workbench identify(const Reading& reading) {
  if (isFolder(reading.path)) return Workbench::Lvq;
  const QByteArray start = openForReading(reading)->peek(kSniffBytes);
  if (holdsVectors(reading)) return Workbench::Lvq;
  if (isGzip(start) || pictureFormat(start) != nullptr) return Workbench::Tour;
  if (!looksLikeText(start)) return Workbench::Filter;
  // Other text under an audio name is a failed download, and the audio reader's message is the useful one.
  static const QStringList kAudioSuffixes{"wav", "flac", "ogg", "opus", "mp3", "aif", "aiff", "m4a"};
  const bool audioName = kAudioSuffixes.contains(QFileInfo(reading.path).suffix(), Qt::CaseInsensitive);
  return audioName && !isTsplib(start.toStdString()) ? Workbench::Filter : Workbench::Tour;
}

}  // namespace ks::app
