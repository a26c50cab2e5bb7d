#pragma once

#include <QString>
#include <vector>

// Just enough of C++ and CUDA to colour a file and to find the end of a function.

namespace ks::ui {

struct SyntaxToken {
  enum class Kind { Comment, Text, Number, Directive, Keyword, Type, Cuda, Call };

  Kind kind;
  int start;
  int length;
};

/// In order. Plain names and punctuation are left out.
std::vector<SyntaxToken> tokensOf(const QString& source);

/// Counted from 0, and both included.
struct LineSpan {
  int first = 0;
  int last = -1;

  bool holds(int line) const { return line >= first && line <= last; }
  bool operator==(const LineSpan&) const = default;
};

/// From line `first` to the end of the next function, type or statement. Empty if there is no such line.
LineSpan linesFrom(const QString& source, int first);

}  // namespace ks::ui
