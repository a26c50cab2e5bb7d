#include "app/formats/input.h"

#include <fmt/format.h>

#include <QFileInfo>

#include "app/formats/audio_reader.h"
#include "app/formats/city_file.h"
#include "app/formats/file.h"
#include "app/formats/picture.h"
#include "app/formats/text.h"
#include "app/formats/tsplib.h"

namespace ks::app {

void Reading::fail(const std::string& cause) const {
  throw Error(fmt::format("{}: {}", path.toStdString(), cause));
}

void Reading::fail(std::int64_t line, const std::string& cause) const {
  fail(fmt::format("line {}: {}", line, cause));
}

void Reading::warn(const std::string& message) {
  warnings.push_back(fmt::format("{}: {}", fileName(), message));
}

void Reading::progress(double share) const {
  throwIfStopped(stop);
  if (onProgress) onProgress(share);
}

std::string Reading::fileName() const {
  return QFileInfo(path).fileName().toStdString();
}

Workbench identify(const Reading& reading) {
  const QByteArray start = openForReading(reading)->peek(kSniffBytes);
  if (isGzip(start) || pictureFormat(start) != nullptr) return Workbench::Tour;
  if (!looksLikeText(start)) return Workbench::Filter;
  // Other text under an audio name is a failed download, and the audio reader's message is the useful one.
  static const QStringList kAudioSuffixes{"wav", "flac", "ogg", "opus", "mp3", "aif", "aiff", "m4a"};
  const bool audioName = kAudioSuffixes.contains(QFileInfo(reading.path).suffix(), Qt::CaseInsensitive);
  return audioName && !isTsplib(start.toStdString()) ? Workbench::Filter : Workbench::Tour;
}

Input readInput(Reading& reading, Workbench workbench) {
  if (workbench == Workbench::Tour)
    return std::make_shared<const tour::Problem>(readCityFile(reading, {}).value());
  return std::make_shared<const filter::Signal>(readAudio(reading));
}

}  // namespace ks::app
