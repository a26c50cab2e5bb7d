#pragma once

#include <QStringList>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

// The facts in a lesson's text, and the sums that it does with them.

namespace ks::app {

/// A number that knows how it is written, or a piece of text.
struct Fact {
  enum class Unit {
    Text,
    Count,
    Short,
    Words,
    Number,
    Percent,
    Factor,
    Exact,
    Length,
    Milliseconds,
    Bytes,
    Hertz,
    Decibels
  };

  Unit unit = Unit::Text;
  double value = 0;
  QString before;  ///< such as "over "; for Text, all of it
  QString after;
  bool extrapolated = false;

  QString text() const;
};

/// Facts and numbers with operators between them, worked from left to right.
struct Formula {
  /// Throws UsageError for a fact that is unknown, or that there is none of at this point.
  using Lookup = std::function<Fact(const QStringList& words)>;

  std::vector<QStringList> terms;
  QStringList operators;
  std::optional<Fact::Unit> form;

  /// These throw UsageError.
  static Formula parse(const QString& text);
  Fact evaluate(const Lookup& lookup) const;

  /// Whether the word has a meaning of its own in a formula.
  static bool reserves(const QString& word);
};

/// Text with formulas in braces.
struct Phrase {
  enum class Kind { Plain, Markdown };

  Kind kind = Kind::Plain;
  std::vector<std::variant<QString, Formula>> parts;

  /// These throw UsageError. In Markdown, the braces of code are plain, and no fact can be taken for markup.
  static Phrase parse(const QString& text, Kind kind);
  QString fill(const Formula::Lookup& lookup) const;
};

/// Markdown that reads as `plain`.
QString escapeMarkdown(const QString& plain);

}  // namespace ks::app
