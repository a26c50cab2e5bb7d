#include "app/lessons/formula.h"

#include <QRegularExpression>
#include <cmath>

#include "app/io/text.h"
#include "app/lessons/words.h"
#include "ui/profile/lab_wording.h"

namespace ks::app {
namespace {

using Unit = Fact::Unit;

const QStringList kOperators{"/", "*", "+", "-", "above", "below", "of"};
const QStringList kForms{"count", "short", "words", "number", "percent", "factor"};  // from Unit::Count on

/// Three digits, and no noughts after the point.
QString brief(double size) {
  return size < 999.5 ? ui::formatExact(QString::number(size, 'g', 3).toDouble()) : ui::formatCount(size);
}

QString inWords(double size) {
  if (size < 999'500) return brief(size);
  for (const auto& [unit, word] : {std::pair(1e6, " million"), std::pair(1e9, " billion")}) {
    if (size < 999.5 * unit) return brief(size / unit) + word;
  }
  return brief(size / 1e12) + " trillion";
}

QString duration(double ms) {
  if (ms == 0) return "0 s";
  if (ms < 0.0009995) return brief(ms * 1e6) + " ns";
  if (ms < 180e3) return ui::formatDuration(ms);
  return ms < 180 * 60e3 ? brief(ms / 60e3) + " minutes" : brief(ms / 3600e3) + " hours";
}

QString sizeText(Unit unit, double size) {
  switch (unit) {
    case Unit::Count:
      return ui::formatCount(size);
    case Unit::Short:
      return ui::formatShort(size);
    case Unit::Words:
      return inWords(size);
    case Unit::Percent:
      return size == 0 ? "0%" : ui::formatPercent(size);
    case Unit::Factor:
      return size < 1 ? brief(size) + "×" : ui::formatFactor(size);
    case Unit::Exact:
      return ui::formatExact(QString::number(size, 'g', 10).toDouble());
    case Unit::Length:
      return ui::formatLength(size, false);
    case Unit::Milliseconds:
      return duration(size);
    case Unit::Bytes:
      return ui::formatBytes(size);
    case Unit::Hertz:
      return size < 999.5 ? brief(size) + " Hz" : brief(size / 1e3) + " kHz";
    case Unit::Decibels:
      return ui::formatDecibels(-size).remove(u'−') + " dB";
    default:
      return size != 0 && size < 1e-4 ? ui::formatSmall(size) : brief(size);
  }
}

bool isPlain(Unit unit) {
  return unit == Unit::Count || unit == Unit::Short || unit == Unit::Words || unit == Unit::Number ||
         unit == Unit::Exact;
}

Unit unitOfQuotient(Unit one, Unit other, bool byLiteral) {
  if (byLiteral) return one == Unit::Count ? Unit::Number : one;
  if (one == other || (isPlain(one) && isPlain(other))) return Unit::Factor;
  if (other == Unit::Milliseconds) return one == Unit::Bytes ? one : Unit::Words;
  return isPlain(other) ? one : Unit::Number;
}

/// "over" and "under" change places where a result falls as its operand rises.
QString boundOf(const Fact& rising, const Fact& falling) {
  QString flipped = falling.before;
  if (flipped == "over " || flipped == "under ") flipped = flipped == "over " ? "under " : "over ";
  if (rising.before.isEmpty() || rising.before == flipped) return flipped;
  return flipped.isEmpty() ? rising.before : "about ";
}

Fact combine(const Fact& one, const QString& sign, const Fact& other, bool literal) {
  for (const Fact& fact : {one, other}) {
    if (fact.unit == Unit::Text) refuse(cite(fact.before) + " is not a number");
  }
  Fact result{one.unit, 0, boundOf(one, other), {}, one.extrapolated || other.extrapolated};
  if (sign == "/") {
    result.unit = unitOfQuotient(one.unit, other.unit, literal);
    const bool rate = other.unit == Unit::Milliseconds && one.unit != other.unit;
    result.value = one.value / other.value * (rate ? 1e3 : 1);
  } else if (sign == "*" || sign == "+") {
    if (isPlain(one.unit) && !isPlain(other.unit) && other.unit != Unit::Percent) result.unit = other.unit;
    result.value = sign == "*" ? one.value * other.value : one.value + other.value;
    result.before = one.before.isEmpty() ? other.before : one.before;
  } else if (sign == "-") {
    result.value = one.value - other.value;
  } else {
    result.unit = Unit::Percent;
    result.value = sign == "of" ? one.value / other.value : (one.value - other.value) / std::abs(other.value);
    if (sign == "below") {
      result.value = -result.value;
      result.before = boundOf(other, one);
    }
  }
  return result;
}

}  // namespace

QString Fact::text() const {
  if (unit == Unit::Text) return before;
  if (!std::isfinite(value)) return "none";
  const QString size = sizeText(unit, std::abs(value)).replace(' ', QChar::Nbsp);
  return before + (value < 0 ? "−" : "") + size + after + (extrapolated ? " (extrapolated)" : "");
}

bool Formula::reserves(const QString& word) {
  return word == "as" || kOperators.contains(word);
}

Formula Formula::parse(const QString& text) {
  static const QRegularExpression kTight("([/*])");
  QStringList words = text.toLower().replace(kTight, " \\1 ").simplified().split(' ', Qt::SkipEmptyParts);
  Formula formula{.terms = {{}}};
  if (words.size() > 2 && words[words.size() - 2] == "as") {
    formula.form = static_cast<Unit>(1 + pickName("form", words.takeLast(), kForms));
    words.removeLast();
  }
  for (const QString& word : words) {
    if (kOperators.contains(word)) {
      formula.operators.append(word);
      formula.terms.emplace_back();
    } else {
      formula.terms.back().append(word);
    }
  }
  if (std::ranges::any_of(formula.terms, &QStringList::isEmpty))
    refuse(QString("a fact is missing in %1").arg(cite('{' + text + '}')));
  return formula;
}

Fact Formula::evaluate(const Lookup& lookup) const {
  Fact result;
  for (qsizetype index = 0; index < std::ssize(terms); ++index) {
    const QStringList& words = terms[index];
    const std::optional<double> literal = parseNumber(words.join(' ').toStdString());
    const Fact term = literal ? Fact{Unit::Number, *literal} : lookup(words);
    result = index == 0 ? term : combine(result, operators[index - 1], term, literal.has_value());
  }
  if (form && result.unit == Unit::Text) refuse(cite(result.before) + " is not a number");
  if (form) result.unit = *form;
  return result;
}

Phrase Phrase::parse(const QString& text, Kind kind) {
  // In turn: an escaped mark, a span of code, a doubled brace, a formula, and a brace that has no partner.
  static const QRegularExpression kMarkdown(
      R"(\\[\\`]|(?<!`)(`++).*?(?<!`)\1(?!`)|\{\{|\}\}|\{[^{}]*\}|[{}])");
  static const QRegularExpression kPlain(R"(\{\{|\}\}|\{[^{}]*\}|[{}])");
  Phrase phrase{kind};
  qsizetype from = 0;
  for (const QRegularExpressionMatch& match :
       (kind == Kind::Markdown ? kMarkdown : kPlain).globalMatch(text)) {
    const QString found = match.captured();
    if (found[0] != '{' && found[0] != '}') continue;
    if (found.size() == 1) refuse(QString("'%1' has no partner; write '%1%1' for a plain brace").arg(found));
    phrase.parts.emplace_back(text.mid(from, match.capturedStart() - from));
    if (found[0] == found[1]) {
      phrase.parts.emplace_back(found.left(1));
    } else {
      phrase.parts.emplace_back(Formula::parse(found.mid(1, found.size() - 2)));
    }
    from = match.capturedEnd();
  }
  phrase.parts.emplace_back(text.mid(from));
  return phrase;
}

QString Phrase::fill(const Formula::Lookup& lookup) const {
  QString filled;
  for (const auto& part : parts) {
    if (const auto* plain = std::get_if<QString>(&part)) {
      filled += *plain;
      continue;
    }
    const Fact fact = std::get<Formula>(part).evaluate(lookup);
    const bool escapes = kind == Kind::Markdown && fact.unit == Unit::Text;
    filled += escapes ? escapeMarkdown(fact.text()) : fact.text();
  }
  return filled;
}

QString escapeMarkdown(const QString& plain) {
  QString escaped;
  for (const QChar mark : plain.trimmed()) {
    if (mark.unicode() < 128 && (mark.isPunct() || mark.isSymbol())) escaped += '\\';
    escaped += mark.unicode() < ' ' ? QChar(' ') : mark;
  }
  return escaped;
}

}  // namespace ks::app
