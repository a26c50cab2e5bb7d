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

/// The function, type or statement in whose first line `anchor` begins, with the comments and template heads
/// above it. Empty if the anchor is not there.
LineSpan linesAround(const QString& source, const QString& anchor);

}  // namespace ks::ui
