#include "app/io/text.h"

#include <fmt/format.h>
#include <uchardet.h>

#include <QRegularExpression>
#include <QStringConverter>
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "app/io/file.h"
#include "app/io/packed_file.h"
#include "app/io/spreadsheet.h"
#include "app/io/table_preview.h"
#include "gpu/platform/platform.h"

namespace ks::app {
namespace {

// 1A ends DOS files, and ICU reads it as 1C in Shift_JIS and IBM's code pages.
constexpr std::string_view kSpaces = " \t\n\v\f\x1A\x1C";
constexpr std::string_view kNoBreakSpace = "\u00A0";
constexpr std::string_view kByteOrderMark = "\uFEFF";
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

/// A line with bytes that mean nothing in that encoding has U+FFFD. Nothing if there is no such encoding.
std::optional<std::string> toUtf8(const std::string& bytes, const std::string& encoding) {
  using enum QStringDecoder::Flag;
  QStringDecoder decode(encoding.c_str(), Stateless | ConvertInvalidToNull);  // else some give U+001A
  if (!decode.isValid()) return platform::fromCodePage(bytes, encoding);
  QString text = decode(bytes);
  if (decode.hasError()) text.replace(QChar::Null, QChar::ReplacementCharacter);
  return text.toStdString();
}

std::string detectEncoding(std::string_view bytes) {
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
  // Only letters outside ASCII tell anything, and a long table may have its first far down.
  const std::size_t first =
      std::ranges::find_if(bytes, [](unsigned char byte) { return byte >= 0x80; }) - bytes.begin();
  bytes = bytes.substr(first - std::min<std::size_t>(first, kSniffBytes), kBlockBytes);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  // A few names look alike in all Latin code pages, and those that spreadsheets write are Windows's.
  static const QRegularExpression kWestern("^(|IBM852|ISO-8859-(1|3|4|10|15|16))$");
  const std::string name = QString(uchardet_get_charset(detector.get()))
                               .replace("ISO-8859-2", "WINDOWS-1250")
                               .replace("UHC", "WINDOWS-949")
                               .toStdString();
  return kWestern.match(name.c_str()).hasMatch() || !isKnownEncoding(name) ? "WINDOWS-1252" : name;
}

/// Labels that differ only in the lost letters would become one, so only an encoding that the user named may
/// lose any.
void reportLostLetter(Reading& reading, std::int64_t line, const std::string& encoding, bool marked) {
  if (!reading.table.encoding.empty())
    return reading.warn(fmt::format("line {} is not valid {}, so letters are lost.", line, encoding));
  const std::string doubt = fmt::format("the file seems to be {}, but this line is not", encoding);
  if (!reading.attachments.get<TablePreview>())
    reading.attachments.set(
        std::make_shared<const TablePreview>(TablePreview{.doubt = doubt, .delimited = false}));
  Remedies remedies{{"read it as UTF-8, and lose those letters", "encoding", "UTF-8"}};
  if (!marked) remedies.insert(remedies.begin(), {"read it as Western European", "encoding", "windows-1252"});
  reading.fail(line, doubt, remedies);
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
  return toUtf8("", name).has_value();
}

std::string readText(Reading& reading) {
  if (isSpreadsheet(reading)) return spreadsheetText(reading);
  std::string bytes = readBytes(reading);
  const bool validUtf8 = QByteArrayView(bytes).isValidUtf8();
  const bool marked = bytes.starts_with(kByteOrderMark);
  std::string encoding = reading.table.encoding;
  std::string text = decodeText(std::move(bytes), &encoding);
  // Valid Unicode may hold a U+FFFD of its own.
  const bool unicode = validUtf8 || encoding.starts_with("UTF-16") || encoding.starts_with("UTF-32");
  if (const std::size_t lost = unicode ? std::string::npos : text.find("\uFFFD"); lost != std::string::npos)
    reportLostLetter(reading, 1 + std::count(text.data(), text.data() + lost, '\n'), encoding, marked);
  if (encoding == "UTF-8") return text;
  reading.understood.push_back(encoding);
  if (reading.table.encoding.empty() && !encoding.starts_with("UTF")) {
    reading.warn(fmt::format("its encoding seems to be {}.", encoding),
                 {{"if names look wrong, give the right one", "encoding"}});
  }
  return text;
}

std::string decodeText(std::string bytes, std::string* encoding) {
  std::string name = encoding != nullptr ? *encoding : "";
  if (name.empty()) name = QByteArrayView(bytes).isValidUtf8() ? "UTF-8" : detectEncoding(bytes);
  if (name != "UTF-8" || !QByteArrayView(bytes).isValidUtf8()) {
    if (std::optional<std::string> text = toUtf8(bytes, name)) bytes = std::move(*text);
  }
  if (encoding != nullptr) *encoding = name;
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
