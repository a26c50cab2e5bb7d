#include "app/formats/text.h"

#include <fmt/format.h>

#include <QStringDecoder>
#include <algorithm>
#include <charconv>
#include <cmath>

#include "app/formats/file.h"

namespace ks::app {
namespace {

constexpr std::string_view kSpaces = " \t\n\v\f\x1A";  // the last ends DOS files
constexpr std::string_view kNoBreakSpace = "\u00A0";

}  // namespace

bool looksLikeText(const QByteArray& start) {
  if (QStringConverter::encodingForData(start)) return true;
  return std::none_of(start.begin(), start.end(), [](char byte) { return byte >= 0 && byte < '\t'; });
}

std::string readText(const Reading& reading) {
  const std::unique_ptr<QFile> file = openForReading(reading);
  const QByteArray start = file->peek(kSniffBytes);
  if (!looksLikeText(start)) {
    reading.fail(
        foreignFormat(start).value_or("this is not a TSPLIB or CSV file of cities: it is not text in UTF-8, "
                                      "or in UTF-16 with a byte-order mark"));
  }
  if (file->size() > kMaxTextBytes)
    reading.fail(fmt::format("the limit for a text file is {} MB", kMaxTextBytes >> 20));

  // Everything that is interpreted is ASCII, so an 8-bit code page costs at most the accents of a title.
  QStringDecoder decode(QStringConverter::encodingForData(start).value_or(QStringConverter::Utf8));
  std::string text;
  text.reserve(file->size());
  bool afterReturn = false;
  while (!file->atEnd()) {
    throwIfStopped(reading.stop);
    constexpr qint64 kBlockBytes = 1 << 20;
    const QByteArray block = file->read(kBlockBytes);
    if (block.isEmpty()) reading.fail(file->errorString().toStdString());
    for (const char byte : QString(decode(block)).toUtf8()) {
      if (byte != '\n' || !afterReturn) text.push_back(byte == '\r' ? '\n' : byte);
      afterReturn = byte == '\r';
    }
  }
  return text;
}

std::string_view trim(std::string_view text) {
  const auto isSpace = [](char byte) { return byte <= ' ' && kSpaces.find(byte) != std::string_view::npos; };
  while (!text.empty()) {
    if (isSpace(text.front())) {
      text.remove_prefix(1);
    } else if (isSpace(text.back())) {
      text.remove_suffix(1);
    } else if (text.starts_with(kNoBreakSpace)) {
      text.remove_prefix(kNoBreakSpace.size());
    } else if (text.ends_with(kNoBreakSpace)) {
      text.remove_suffix(kNoBreakSpace.size());
    } else {
      break;
    }
  }
  return text;
}

std::string_view takeWord(std::string_view& text) {
  text = trim(text);
  const std::string_view word = text.substr(0, text.find_first_of(kSpaces));
  text.remove_prefix(word.size());
  return trim(word);
}

std::optional<double> parseNumber(std::string_view text) {
  constexpr std::string_view kTypesetMinus = "\u2212";
  const bool negated = text.starts_with(kTypesetMinus);
  if (negated || text.starts_with('+')) {
    text.remove_prefix(negated ? kTypesetMinus.size() : 1);
    if (text.starts_with('-')) return std::nullopt;
  }
  double value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (status != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return negated ? -value : value;
}

std::string quote(std::string_view text) {
  constexpr qsizetype kLongest = 40;
  QString shown = QString::fromUtf8(text.data(), std::min<qsizetype>(std::ssize(text), 4 * kLongest + 4));
  if (shown.size() > kLongest) shown = shown.left(kLongest) + "…";
  std::replace_if(
      shown.begin(), shown.end(), [](QChar letter) { return letter.category() == QChar::Other_Control; },
      ' ');
  return fmt::format("'{}'", shown.toStdString());
}

}  // namespace ks::app
