#include "ui/profile/syntax.h"

#include <QRegularExpression>
#include <QSet>
#include <algorithm>
#include <optional>

namespace ks::ui {
namespace {

using Kind = SyntaxToken::Kind;

QSet<QString> setOf(const char* words) {
  const QStringList list = QString(words).split(' ');
  return {list.begin(), list.end()};
}

std::optional<Kind> kindOfWord(const QString& word, bool called) {
  static const QSet<QString> kKeywords = setOf(
      "alignas asm break case catch class const constexpr continue decltype default delete do else enum "
      "explicit extern false final for if inline mutable namespace new noexcept nullptr operator override "
      "private protected public reinterpret_cast return sizeof static static_assert static_cast struct "
      "switch template this throw true try typename using virtual volatile while");
  static const QSet<QString> kTypes = setOf(
      "auto bool char double float float2 float4 int int32_t int64_t long ptrdiff_t short size_t uint2 uint4 "
      "uint8_t uint16_t uint32_t uint64_t unsigned void");
  static const QSet<QString> kCuda =
      setOf("atomicAdd atomicMax atomicMin blockDim blockIdx gridDim threadIdx warpSize");
  if (kKeywords.contains(word)) return Kind::Keyword;
  if (word.startsWith("__") || kCuda.contains(word)) return Kind::Cuda;
  if (word.startsWith("KS_") || word.startsWith("HWY_")) return Kind::Directive;
  if (kTypes.contains(word) || word.front().isUpper()) return Kind::Type;
  return called ? std::optional(Kind::Call) : std::nullopt;
}

/// Where the block or statement that begins at `from` ends.
qsizetype endOfToken(const QString& source, qsizetype from) {
  QString code = source;
  for (const SyntaxToken& token : tokensOf(source)) {
    if (token.kind == Kind::Comment || token.kind == Kind::Text)
      std::fill_n(code.begin() + token.start, token.length, QChar(' '));
  }
  int depth = 0;
  for (qsizetype at = from; at < code.size(); ++at) {
    const QChar letter = code[at];
    if (letter == '(' || letter == '{') ++depth;
    if (letter == ')' || letter == '}') --depth;
    // A brace with a comma or another brace after it closes a member's initialiser, and not the body.
    const QStringView rest = QStringView(code).mid(at + 1);
    const bool closes = letter == '}' && depth == 0 && !rest.startsWith(u',') && !rest.startsWith(u" {");
    if (closes || (letter == ';' && depth <= 0)) return at;
  }
  return code.size();
}

}  // namespace

std::vector<SyntaxToken> tokensOf(const QString& source) {
  // The first four groups are in the order of Kind.
  static const QRegularExpression kPattern(
      R"((//[^\n]*|/\*[\s\S]*?\*/))"
      R"(|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|(?<=#include )<[^>\n]*>))"
      R"(|(\b\d(?:[eEpP][-+]|[\w.'])*))"
      R"(|(#[ ]*(?:pragma[^\n/]*|\w+)))"
      R"(|([A-Za-z_]\w*))");
  constexpr int kWord = 5;
  std::vector<SyntaxToken> tokens;
  for (auto matches = kPattern.globalMatch(source); matches.hasNext();) {
    const QRegularExpressionMatch match = matches.next();
    const int group = match.lastCapturedIndex();
    const std::optional<Kind> kind =
        group == kWord ? kindOfWord(match.captured(), QStringView(source).mid(match.capturedEnd(), 1) == u"(")
                       : static_cast<Kind>(group - 1);
    if (kind)
      tokens.push_back(
          {*kind, static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength())});
  }
  return tokens;
}

LineSpan linesFrom(const QString& source, int first) {
  if (first < 0 || first > source.count('\n')) return {};
  qsizetype start = 0;
  for (int line = 0; line < first; ++line) start = source.indexOf('\n', start) + 1;
  return {first, static_cast<int>(QStringView(source).left(endOfToken(source, start)).count('\n'))};
}

}  // namespace ks::ui
