#pragma once

#include <QByteArray>
#include <optional>
#include <string>
#include <string_view>

#include "app/io/reading.h"

namespace ks::app {

inline constexpr qint64 kMaxTextBytes = 512LL * 1024 * 1024;

bool looksLikeText(const QByteArray& start);

bool isGzip(const QByteArray& start);

bool isKnownEncoding(const std::string& name);

/// The whole file, unpacked if it is gzip, as UTF-8 without a byte-order mark and with "\n" line ends. A
/// spreadsheet comes as CSV.
std::string readText(Reading& reading);

/// The same for text that is in memory. An `encoding` is a known one, or is empty and gets detected.
std::string decodeText(std::string bytes, std::string* encoding = nullptr);

/// Without white space, no-break spaces included, at either end.
std::string_view trim(std::string_view text);

/// Removes and returns the first of the words that white space separates; empty when there are no more.
std::string_view takeWord(std::string_view& text);

/// Removes and returns the first line, trimmed.
std::string_view takeLine(std::string_view& text);

/// Of ASCII letters only.
std::string upperCase(std::string_view text);

/// For names: trimmed, with a space in place of each line end or other control character.
std::string oneLine(std::string_view text);

/// A finite number with a decimal point, whatever the locale, and nothing else.
std::optional<double> parseNumber(std::string_view text);

/// Digits and nothing else, as far as they fit.
std::optional<int> parseCount(std::string_view text);

/// For messages: in quotes, shortened, and without control characters.
std::string quote(std::string_view text);

/// UTF-8 text as a JSON string, with its quotes.
std::string jsonString(std::string_view text);

}  // namespace ks::app
