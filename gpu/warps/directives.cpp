#include "gpu/warps/directives.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace ks::warps {
namespace {

constexpr std::string_view kMark = "kernelscope:";
constexpr std::size_t kMaxChoices = 256;
constexpr std::size_t kMaxConstantWords = 64;
constexpr std::size_t kMaxDirectives = 256;

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

bool isInName(char c) {
  return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

template <class Predicate>
std::size_t runOf(std::string_view text, Predicate holds) {
  return std::ranges::find_if_not(text, holds) - text.begin();
}

std::size_t blanksAt(std::string_view text) {
  if (text.starts_with("\u00a0")) return 2;
  return runOf(text, [](char c) { return static_cast<unsigned char>(c) <= ' '; });
}

std::size_t signAt(std::string_view text) {
  if (text.starts_with("<<") || text.starts_with(">>") || text.starts_with("..")) return 2;
  return 1 + runOf(text.substr(1), [](char c) { return (c & 0xC0) == 0x80; });  // all of a UTF-8 character
}

/// The length of the comment or the word of C++ with which the text begins.
std::size_t wordAt(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find_first_of("\r\n"), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text[0] == '"' || text[0] == '\'') {
    std::size_t end = 1;
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  if (isDigit(text[0])) return runOf(text, [](char c) { return isInName(c) || c == '.' || c == '\''; });
  return isInName(text[0]) ? runOf(text, isInName) : signAt(text);
}

int lineEndsIn(std::string_view text) {
  int count = 0;
  for (std::size_t i = 0; i < text.size(); ++i)
    if (text[i] == '\n' || (text[i] == '\r' && text.substr(i, 2) != "\r\n")) ++count;
  return count;
}

/// What follows `kernelscope:`, if the comment begins so.
std::optional<std::string_view> markedText(std::string_view comment) {
  if (comment.starts_with("/*") && comment.ends_with("*/")) comment.remove_suffix(2);
  comment.remove_prefix(runOf(comment, [](char c) { return c == '/' || c == '*'; }));
  while (const std::size_t blanks = blanksAt(comment)) comment.remove_prefix(blanks);
  const auto alike = [](char given, char wanted) { return (given | 0x20) == wanted; };
  if (!std::ranges::equal(comment.substr(0, kMark.size()), kMark, alike)) return std::nullopt;
  comment.remove_prefix(kMark.size());
  return comment.substr(0, comment.find("//"));
}

std::vector<SourceConstant> constantsIn(std::span<const SourceWord> code) {
  constexpr std::array<std::string_view, 5> kTypes{"int", "unsigned", "auto", "size_t", "long"};
  std::vector<SourceConstant> constants;
  const auto add = [&](std::size_t name, std::size_t begin, auto ends) {
    std::size_t end = begin;
    while (end < code.size() && end - begin < kMaxConstantWords && !ends(code[end])) ++end;
    if (end > begin) constants.push_back({code[name], {code.begin() + begin, code.begin() + end}, {}});
    return end;
  };
  for (std::size_t i = 0; i + 3 < code.size(); ++i) {
    if (code[i] == "#" && code[i + 1] == "define") {
      add(i + 2, i + 3, [&](const SourceWord& word) { return word.line != code[i].line; });
    } else if (code[i] == "constexpr" || code[i] == "const") {
      std::size_t name = i + 1;
      while (name < code.size() && std::ranges::count(kTypes, code[name].text) > 0) ++name;
      for (bool more = name > i + 1; more && name + 2 < code.size() && code[name + 1] == "="; ++name) {
        name = add(name, name + 2, [](const SourceWord& word) { return word == ";" || word == ","; });
        more = name < code.size() && code[name] == ",";
      }
    }
  }
  return constants;
}

/// From `8, 16, 32` or `1..32`. Without any, they are halves and doubles of the value.
std::vector<int> choicesOf(std::span<const SourceWord> words, int value, int line) {
  std::vector<int> choices{value};
  if (words.empty() && value >= 0 && value <= kMaxElements) {
    const int middle = std::max(value, 1);
    for (int choice : {middle / 4, middle / 2, middle, 2 * middle, 4 * middle})
      choices.push_back(std::max(choice, 1));
  }
  for (const SourceWords& part : words.empty() ? std::vector<SourceWords>() : splitAt(words, ",")) {
    const std::vector<SourceWords> ends = splitAt(part, "..");
    const auto first = literalOf(ends.front());
    const auto last = literalOf(ends.back());
    if (!first || !last || *first > *last || ends.size() > 2)
      throw Refusal(line, "A knob lists whole numbers, as in `knob 8, 16, 32` or `knob 1..32`.");
    for (std::int64_t choice = *first; choice <= *last; ++choice) {
      if (choices.size() > kMaxChoices)
        throw Refusal(line, fmt::format("A knob has at most {} values.", kMaxChoices));
      choices.push_back(static_cast<int>(choice));
    }
  }
  std::ranges::sort(choices);
  choices.erase(std::unique(choices.begin(), choices.end()), choices.end());
  return choices;
}

/// The mark stands behind its constant, or on the line above.
void markKnob(std::vector<SourceConstant>& constants, std::span<const SourceWord> words) {
  const int line = words[0].line;
  const auto marked = std::ranges::lower_bound(constants, line, {},
                                               [](const SourceConstant& each) { return each.name.line; });
  const auto value =
      marked == constants.end() || marked->name.line > line + 1 ? std::nullopt : literalOf(marked->value);
  if (!value)
    throw Refusal(line, "A knob is a constant with a plain number, such as `constexpr int kTile = 32;`.");
  const auto sameKnob = [&](const SourceConstant& other) {
    return !other.choices.empty() && other.name == marked->name.text;
  };
  if (std::ranges::any_of(constants, sameKnob))
    throw Refusal(line, fmt::format("There is a knob named `{}` already.", marked->name.text));
  marked->choices = choicesOf(words.subspan(1), *value, line);
}

void addDirectives(Directives& directives, std::span<const SourceWord> words) {
  for (const SourceWords& part : splitAt(words, ",")) {
    if (part.empty()) continue;
    const SourceWord& name = part[0];
    const int skipped = part.size() > 1 && (part[1] == "=" || part[1] == ":") ? 2 : 1;
    if (std::ssize(part) == skipped || !isInName(name.text[0]) || isDigit(name.text[0])) {
      throw Refusal(name.line,
                    fmt::format("The launch comment has `{}` where a name and a value belong, as in "
                                "`grid 2x2, block 128`.",
                                textOf(part)));
    }
    if (directives.find(name.text) != nullptr)
      throw Refusal(name.line, fmt::format("The launch comment gives `{}` twice.", name.text));
    if (directives.launch.size() == kMaxDirectives)
      throw Refusal(name.line, "The launch comment has too many parts.");
    directives.launch.push_back({name, {part.begin() + skipped, part.end()}});
  }
}

}  // namespace

std::optional<int> SourceWord::number() const {
  std::string_view digits = text.substr(0, text.find_last_not_of("uUlL") + 1);
  const bool hex = digits.starts_with("0x");
  if (hex) digits.remove_prefix(2);
  const int base = hex ? 16 : digits.starts_with('0') ? 8 : 10;
  int value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return value;
}

Directives::Directives(std::string_view source) {
  std::vector<SourceWords> comments;
  for (int line = 1; !source.empty();) {
    const std::size_t blanks = blanksAt(source);
    const std::string_view word = source.substr(0, blanks > 0 ? blanks : wordAt(source));
    if (word.starts_with("//") || word.starts_with("/*")) {
      if (const auto text = markedText(word)) comments.push_back(commentWords(*text, line));
    } else if (blanks == 0) {
      code.push_back({word, line});
    }
    line += lineEndsIn(word);
    source.remove_prefix(word.size());
  }
  constants = constantsIn(code);
  for (const SourceWords& words : comments) {
    try {
      if (!words.empty() && words[0] == "knob") {
        markKnob(constants, words);
      } else {
        addDirectives(*this, words);
      }
    } catch (const Refusal& refusal) {
      if (!problem) problem = refusal.diagnostic();
    }
  }
}

const Directive* Directives::find(std::string_view name) const {
  const auto found = std::ranges::find_if(launch, [&](const Directive& each) { return each.name == name; });
  return found == launch.end() ? nullptr : &*found;
}

const SourceConstant* Directives::constant(std::string_view name) const {
  const auto found =
      std::ranges::find_if(constants, [&](const SourceConstant& each) { return each.name == name; });
  return found == constants.end() ? nullptr : &*found;
}

SourceWords commentWords(std::string_view text, int line) {
  SourceWords words;
  while (!text.empty()) {
    std::size_t size = blanksAt(text);
    if (size == 0) {
      const bool afterValue = !words.empty() && (words.back().number() || words.back() == ")");
      if (isDigit(text[0])) {
        size = runOf(text, [](char c) { return isInName(c) && c != 'x'; });
      } else if (isInName(text[0]) && !(afterValue && text[0] == 'x')) {
        size = runOf(text, [](char c) { return isInName(c) || c == '.'; });
      } else {
        size = signAt(text);
      }
      words.push_back({text.substr(0, size), line});
    }
    text.remove_prefix(size);
  }
  return words;
}

std::string_view textOf(std::span<const SourceWord> words) {
  if (words.empty()) return {};
  return {words.front().text.data(), words.back().text.data() + words.back().text.size()};
}

std::vector<SourceWords> splitAt(std::span<const SourceWord> words, std::string_view separator) {
  std::vector<SourceWords> parts(1);
  for (const SourceWord& word : words) {
    if (word == separator || (separator == "x" && word == "×")) {
      parts.emplace_back();
    } else {
      parts.back().push_back(word);
    }
  }
  return parts;
}

std::optional<int> literalOf(std::span<const SourceWord> words) {
  const bool negative = words.size() == 2 && words[0] == "-";
  const auto value = words.size() == 1 || negative ? words.back().number() : std::nullopt;
  return value && negative ? std::optional(-*value) : value;
}

}  // namespace ks::warps
