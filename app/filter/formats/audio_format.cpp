#include "app/filter/formats/audio_format.h"

#include <fmt/format.h>

#include <QFileInfo>
#include <QRegularExpression>
#include <cmath>

#include "gpu/runtime/error.h"
#include "gpu/runtime/plural.h"

namespace ks::app {

AudioFormat AudioFormat::of(const QString& path, std::optional<Depth> depth, bool dither) {
  if (path.endsWith(".wav", Qt::CaseInsensitive))
    return {Container::Wav, depth.value_or(Depth::Float), dither};
  if (!path.endsWith(".flac", Qt::CaseInsensitive))
    throw UsageError(fmt::format("audio is written as .wav or .flac, not as '{}'", path.toStdString()));
  if (depth == Depth::Float) throw UsageError("FLAC has no float samples: choose 16 or 24 bits, or WAV");
  return {Container::Flac, depth.value_or(Depth::Int24), dither};
}

std::string AudioFormat::text() const {
  return fmt::format("{}-bit {}{}", bits(), isFloat() ? "float " : "",
                     container == Container::Wav ? "WAV" : "FLAC");
}

std::string WrittenAudio::clippingText() const {
  if (clipping.samples == 0) return {};
  return fmt::format(
      "{}: {} {} {}, the first at {:.3f} s in channel {}. The peak is {:+.2f} dBFS; {:.2f} dB of output "
      "gain would avoid it.",
      QFileInfo(path).fileName().toStdString(), clipping.samples, nounFor(clipping.samples, "sample"),
      format.isFloat() ? "past full scale kept as float" : "clipped",
      static_cast<double>(clipping.firstFrame) / sampleRate, clipping.firstChannel + 1,
      20 * std::log10(clipping.peak), clipping.safeGainDb);
}

QString bandPath(const QString& path, int number, const std::string& label) {
  const qsizetype dot = path.lastIndexOf('.');
  const QString safe = QString::fromStdString(label).replace(QRegularExpression("[^A-Za-z0-9.]"), "_");
  return path.left(dot) + QString("-%1-").arg(number, 2, 10, QChar('0')) + safe + path.mid(dot);
}

bool isBandPath(const QString& path, const QString& name) {
  const qsizetype dot = path.lastIndexOf('.');
  if (!name.startsWith(path.left(dot)) || !name.mid(dot).endsWith(path.mid(dot))) return false;
  static const QRegularExpression kMiddle(R"(^-\d{2,3}-(below|above|all|_?[0-9.]+(e_\d+)?k?)$)");
  return kMiddle.match(name.mid(dot, name.size() - path.size())).hasMatch();
}

}  // namespace ks::app
