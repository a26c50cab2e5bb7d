// A kernel's `printf`, as library.h declares it.

#include <fmt/printf.h>

#include <algorithm>
#include <bit>

#include "gpu/warps/library.h"
#include "gpu/warps/report.h"

namespace ks::warps {
namespace {

using NextArgument = std::function<std::uint64_t(int bytes)>;

/// What follows a percent sign.
struct Conversion {
  std::string form = "%";  ///< with flags, width and precision, but no length
  int bytes = 4;           ///< of a whole number
  char letter = 0;
};

std::string_view takeAnyOf(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

/// A width or a precision, written out or as a star.
int takeField(std::string_view& format, const NextArgument& next) {
  constexpr int kWidest = 512;
  if (format.starts_with('*')) {
    format.remove_prefix(1);
    return std::clamp(static_cast<int>(next(4)), -kWidest, kWidest);
  }
  int value = 0;
  for (const char digit : takeAnyOf(format, "0123456789"))
    value = std::min(value * 10 + (digit - '0'), kWidest);
  return value;
}

Conversion takeConversion(std::string_view& format, const NextArgument& next) {
  Conversion conversion;
  conversion.form += takeAnyOf(format, "-+ #0");
  if (const int width = takeField(format, next); width != 0) conversion.form += std::to_string(width);
  if (format.starts_with('.')) {
    format.remove_prefix(1);
    if (const int precision = takeField(format, next); precision >= 0)
      conversion.form += '.' + std::to_string(precision);
  }
  const std::string_view length = takeAnyOf(format, "hlLjzt");
  if (!length.empty()) conversion.bytes = length == "hh" ? 1 : length == "h" ? 2 : 8;
  if (!format.empty()) {
    conversion.letter = format.front();
    format.remove_prefix(1);
  }
  return conversion;
}

}  // namespace

std::string formatted(std::string_view format, const NextArgument& next,
                      const std::function<std::string(std::uint64_t address)>& textAt) {
  std::string text;
  while (!format.empty() && std::ssize(text) <= kMaxPrintedBytes) {
    const std::string_view rest = format;
    format.remove_prefix(1);
    if (rest.front() != '%') {
      text += rest.front();
      continue;
    }
    const auto [form, bytes, letter] = takeConversion(format, next);
    const auto among = [letter = letter](std::string_view letters) {
      return letters.find(letter) != std::string_view::npos;
    };
    const int spareBits = 64 - 8 * bytes;
    if (among("di")) {
      text += fmt::sprintf(form + "lld",
                           static_cast<long long>(next(std::max(bytes, 4)) << spareBits) >> spareBits);
    } else if (among("uoxX")) {
      text +=
          fmt::sprintf(form + "ll" + letter,
                       static_cast<unsigned long long>(next(std::max(bytes, 4)) << spareBits >> spareBits));
    } else if (among("fFeEgGaA")) {
      text += fmt::sprintf(form + letter, std::bit_cast<double>(next(8)));
    } else if (letter == 'c') {
      text += fmt::sprintf(form + 'c', static_cast<int>(next(4)));
    } else if (letter == 's') {
      const std::uint64_t address = next(8);
      text += fmt::sprintf(form + 's', address == 0 ? "(null)" : textAt(address).c_str());
    } else if (letter == 'p') {
      text += fmt::sprintf("%#" + form.substr(1) + "llx", static_cast<unsigned long long>(next(8)));
    } else {  // what means nothing, and `%n`, is shown as it is written
      text += letter == '%' ? "%" : rest.substr(0, rest.size() - format.size());
    }
  }
  return text;
}

}  // namespace ks::warps
