#include "gpu/warps/ptx/tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "gpu/warps/kernel.h"

namespace ks::warps::ptx {
namespace {

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

bool isOfWord(char c) {
  return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '%' ||
         c == '.';
}

/// The length of the comment, word, string or mark with which `text` begins.
std::size_t lengthOfFirst(std::string_view text) {
  const auto through = [&](std::string_view end, std::size_t from) {
    return std::min(text.find(end, from), text.size() - end.size()) + end.size();
  };
  if (text.starts_with("//")) return through("\n", 2);
  if (text.starts_with("/*")) return through("*/", 2);
  if (text[0] == '"') return through("\"", 1);
  if (!isOfWord(text[0])) return 1;
  std::size_t length = 1;
  while (length < text.size()) {
    if (text.substr(length, 2) == "::") {
      length += 2;
    } else if (isOfWord(text[length])) {
      ++length;
    } else {
      break;
    }
  }
  return length;
}

}  // namespace

Tokens::Tokens(std::string_view text) {
  if (text.size() > kMaxPtxBytes) {
    throw Refusal(0, fmt::format("The kernel's PTX is longer than {} MiB.", kMaxPtxBytes >> 20));
  }
  for (int line = 1; !text.empty();) {
    const std::string_view token = text.substr(0, lengthOfFirst(text));
    const bool blank = static_cast<unsigned char>(token[0]) <= ' ';
    if (!blank && !token.starts_with("//") && !token.starts_with("/*")) tokens_.push_back({token, line});
    line += static_cast<int>(std::ranges::count(token, '\n'));
    text.remove_prefix(token.size());
  }
}

std::string_view Tokens::peek(std::size_t ahead) const {
  return next_ + ahead < tokens_.size() ? tokens_[next_ + ahead].text : std::string_view();
}

int Tokens::ptxLine() const {
  return tokens_.empty() ? 1 : tokens_[std::min(next_, tokens_.size() - 1)].ptxLine;
}

bool Tokens::atNumber() const {
  return !atEnd() && (isDigit(peek()[0]) || peek() == "-");
}

std::string_view Tokens::take() {
  if (atEnd()) refuse("it ends too soon");
  return tokens_[next_++].text;
}

bool Tokens::accept(std::string_view token) {
  if (peek() != token) return false;
  ++next_;
  return true;
}

void Tokens::expect(std::string_view token) {
  if (!accept(token)) refuse(fmt::format("'{}' stands where '{}' should", peek().substr(0, 40), token));
}

std::string_view Tokens::word() {
  if (!atEnd() && !isOfWord(peek()[0])) refuse(fmt::format("'{}' is no name", peek().substr(0, 40)));
  return take();
}

std::int64_t Tokens::number() {
  const bool negative = accept("-");
  const std::string_view whole = take();
  std::string_view digits = whole;
  if (digits.ends_with('U')) digits.remove_suffix(1);
  int base = digits.starts_with('0') ? 8 : 10;
  if (base == 8 && digits.size() > 2 &&
      std::string_view("xXfFdD").find(digits[1]) != std::string_view::npos) {
    base = 16;
    digits.remove_prefix(2);
  }
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size()) {
    refuse(fmt::format("'{}' is no number", whole.substr(0, 40)));
  }
  return static_cast<std::int64_t>(negative ? 0 - value : value);
}

std::optional<double> Tokens::real() {
  const bool negative = peek() == "-";
  const std::string_view digits = peek(negative ? 1 : 0);
  const char* end = digits.data() + digits.size();
  double value = 0;
  if (digits.find('.') == std::string_view::npos || std::from_chars(digits.data(), end, value).ptr != end)
    return std::nullopt;
  next_ += negative ? 2 : 1;
  return negative ? -value : value;
}

void Tokens::skipLine() {
  for (const int line = ptxLine(); !atEnd() && ptxLine() == line;) ++next_;
}

void Tokens::refuse(const std::string& cause) const {
  throw Refusal(sourceLine, fmt::format("The model cannot read line {} of the PTX: {}.", ptxLine(), cause));
}

}  // namespace ks::warps::ptx
