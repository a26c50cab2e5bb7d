#pragma once

#include <QByteArray>
#include <optional>
#include <string>
#include <string_view>

#include "app/formats/input.h"

namespace ks::app {

inline constexpr qint64 kMaxTextBytes = 512LL * 1024 * 1024;

bool looksLikeText(const QByteArray& start);

/// The whole file as UTF-8, without a byte-order mark and with "\n" line ends.
std::string readText(const Reading& reading);

/// Without white space, no-break spaces included, at either end.
std::string_view trim(std::string_view text);

/// Removes and returns the first of the words that white space separates; empty when there are no more.
std::string_view takeWord(std::string_view& text);

/// A finite number with a decimal point, whatever the locale, and nothing else.
std::optional<double> parseNumber(std::string_view text);

/// For messages: in quotes, shortened, and without control characters.
std::string quote(std::string_view text);

}  // namespace ks::app
