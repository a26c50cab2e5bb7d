#include "app/io/text.h"

#include <fmt/format.h>
#include <uchardet.h>

#include <QRegularExpression>
#include <QStringConverter>
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

#include "app/io/file.h"
#include "app/io/packed_file.h"
#include "app/io/spreadsheet.h"
#include "gpu/platform/encoding.h"

namespace ks::app {
namespace {

constexpr std::string_view kSpaces = " \t\n\v\f\x1A";  // the last ends DOS files
constexpr std::string_view kNoBreakSpace = "\u00A0";
constexpr int kBlockBytes = 1 << 20;

void requireText(const Reading& reading, const QByteArray& start) {
  if (looksLikeText(start) || !reading.table.encoding.empty()) return;
  reading.fail(foreignFormat(start).value_or("this is not text; UTF-16 needs a byte-order mark"));
}

std::string readBytes(const Reading& reading) {
  PackedFile file(reading);
  std::string bytes;
  std::vector<char> block(file.sizeUpTo(kBlockBytes));
  qint64 room = 0;
  for (qint64 count = 0; (count = file.read(block.data(), std::ssize(block))) > 0;) {
    if (bytes.empty()) requireText(reading, QByteArray(block.data(), std::min(count, kSniffBytes)));
    if (std::ssize(bytes) + count > room) {
      room = bytes.empty() ? std::max(file.storedBytes(), kTrustedBytes)
                           : std::max<qint64>(std::ssize(bytes) + count, file.sizeUpTo(kMaxTextBytes + 1));
      if (room > kMaxTextBytes)
        reading.fail(fmt::format("the limit for a text file is {} MB, when unpacked", kMaxTextBytes >> 20));
      bytes.reserve(bytes.empty() ? file.storedBytes() : room);
    }
    bytes.append(block.data(), count);
  }
  return bytes;
}

/// Bytes that mean nothing in that encoding become U+FFFD. Nothing if there is no such encoding.
std::optional<std::string> toUtf8(std::string& bytes, const std::string& encoding) {
  const auto unicode = encoding.starts_with("UTF") || encoding.starts_with("utf")
                           ? QStringConverter::encodingForName(encoding.c_str())
                           : std::nullopt;
  if (!unicode) return platform::toUtf8(bytes, encoding);
  return QString(QStringDecoder(*unicode, QStringDecoder::Flag::Stateless)(bytes)).toStdString();
}

/// Empty if it cannot be told.
std::string detectEncoding(std::string_view bytes) {
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
  // Only letters outside ASCII tell anything, and a long table may have its first far down.
  const std::size_t first =
      std::ranges::find_if(bytes, [](unsigned char byte) { return byte >= 0x80; }) - bytes.begin();
  bytes = bytes.substr(first - std::min<std::size_t>(first, kSniffBytes), kBlockBytes);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  // A few names look alike in all Latin code pages, and those that spreadsheets write are Windows's.
  static const QRegularExpression kWestern("^(IBM852|ISO-8859-(1|3|4|10|15|16))$");
  return QString(uchardet_get_charset(detector.get()))
      .replace(kWestern, "WINDOWS-1252")
      .replace("ISO-8859-2", "WINDOWS-1250")
      .toStdString();
}

/// The start of a file may end within a letter, and that does not count.
bool losesLetters(std::string_view decoded) {
  constexpr std::string_view kLost = "\uFFFD";
  while (decoded.ends_with(kLost)) decoded.remove_suffix(kLost.size());
  return decoded.find(kLost) != std::string_view::npos;
}

/// Keeps what is UTF-8, and takes each other byte as Latin-1, so that names that differ still do.
std::string keepingEveryByte(QByteArrayView bytes) {
  std::string text;
  while (!bytes.isEmpty()) {
    const qsizetype length = std::clamp<qsizetype>(std::countl_one<unsigned char>(bytes[0]), 1, bytes.size());
    const bool valid = bytes.first(length).isValidUtf8();
    text += valid ? std::string(bytes.data(), length) : QString::fromLatin1(bytes.first(1)).toStdString();
    bytes = bytes.sliced(valid ? length : 1);
  }
  return text;
}

}  // namespace

bool looksLikeText(const QByteArray& start) {
  if (QStringConverter::encodingForData(start)) return true;
  return std::none_of(start.begin(), start.end(), [](char byte) { return byte >= 0 && byte < '\t'; });
}

bool isGzip(const QByteArray& start) {
  return start.startsWith("\x1F\x8B");
}

bool isKnownEncoding(const std::string& name) {
  std::string nothing;
  return toUtf8(nothing, name).has_value();
}

std::string readText(Reading& reading) {
  if (isSpreadsheet(reading)) return spreadsheetText(reading);
  std::string encoding = reading.table.encoding;
  std::string text = decodeText(readBytes(reading), &encoding);
  if (encoding == "UTF-8") return text;
  reading.understood.push_back(encoding.empty() ? "unknown encoding" : encoding);
  if (reading.table.encoding.empty() && !encoding.starts_with("UTF")) {
    reading.warn(encoding.empty() ? "its encoding cannot be told, so some letters may be wrong."
                                  : fmt::format("its encoding seems to be {}.", encoding),
                 {{"if names look wrong, give the right one", "encoding"}});
  }
  return text;
}

std::string decodeText(std::string bytes, std::string* encoding) {
  std::string name = encoding != nullptr ? *encoding : "";
  const bool guessed = name.empty();
  if (guessed) name = QByteArrayView(bytes).isValidUtf8() ? "UTF-8" : detectEncoding(bytes);
  if (name != "UTF-8" || !QByteArrayView(bytes).isValidUtf8()) {
    std::optional<std::string> text = name.empty() ? std::nullopt : toUtf8(bytes, name);
    const bool wide = name.starts_with("UTF-16") || name.starts_with("UTF-32");
    if (text && guessed && !wide && losesLetters(*text)) text.reset();
    if (!text) name.clear();
    if (text) bytes = std::move(*text);
    if (!QByteArrayView(bytes).isValidUtf8()) bytes = keepingEveryByte(bytes);
  }
  if (encoding != nullptr) *encoding = name;
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());

  std::size_t kept = 0;
  bool afterReturn = false;
  for (const char byte : bytes) {
    if (byte != '\n' || !afterReturn) bytes[kept++] = byte == '\r' ? '\n' : byte;
    afterReturn = byte == '\r';
  }
  bytes.resize(kept);
  return bytes;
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

std::string_view takeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return trim(line);
}

std::string upperCase(std::string_view text) {
  std::string upper(text);
  for (char& letter : upper)
    letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  return upper;
}

std::string oneLine(std::string_view text) {
  std::string line(text);
  std::replace_if(
      line.begin(), line.end(), [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return std::string(trim(line));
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

std::optional<int> parseCount(std::string_view text) {
  int value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (status != std::errc() || end != text.data() + text.size() || text.front() == '-') return std::nullopt;
  return value;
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

std::string jsonString(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    const auto code = static_cast<unsigned char>(letter);
    quoted += code < ' ' ? fmt::format("\\u{:04x}", code) : std::string(1, letter);
  }
  return quoted + '"';
}

}  // namespace ks::app
