#pragma once

// What Kernelscope itself reads in a source: its own comments, and the constants that they may name.

#include <optional>
#include <span>
#include <string_view>

#include "gpu/warps/kernel.h"

namespace ks::warps {

/// A name, a number, a quoted text or one sign. It points into the source.
struct SourceWord {
  std::string_view text;
  int line = 0;

  bool operator==(std::string_view other) const { return text == other; }
  std::optional<int> number() const;
};

using SourceWords = std::vector<SourceWord>;

/// One part of a launch comment, such as `block 32x8`.
struct Directive {
  SourceWord name;
  SourceWords value;
};

/// `constexpr int NAME = ...`, `const int NAME = ...` or `#define NAME ...`.
struct SourceConstant {
  SourceWord name;
  SourceWords value;
  std::vector<int> choices;  ///< if it is a knob
};

struct Directives {
  explicit Directives(std::string_view source);

  const Directive* find(std::string_view name) const;
  const SourceConstant* constant(std::string_view name) const;

  SourceWords code;  ///< all that is no comment
  std::vector<Directive> launch;
  std::vector<SourceConstant> constants;
  std::optional<Diagnostic> problem;  ///< the first; what it concerns is left out
};

/// The words of a launch comment, in which the `x` of `32x8` is one.
SourceWords commentWords(std::string_view text, int line);

/// From the first word to the last, as it is written.
std::string_view textOf(std::span<const SourceWord> words);

/// The runs of words between separators.
std::vector<SourceWords> splitAt(std::span<const SourceWord> words, std::string_view separator);

/// A whole number, with or without a minus.
std::optional<int> literalOf(std::span<const SourceWord> words);

}  // namespace ks::warps
