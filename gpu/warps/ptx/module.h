#pragma once

// PTX as it is written. The names are views of its text.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ks::warps::ptx {

struct Operand {
  /// A Name is a label, a function or a special register. A List stands in braces or brackets, or is `a|b`.
  enum class Kind { Number, Symbol, Name, List };

  Kind kind = Kind::Number;
  int symbol = -1;  ///< in Module::symbols
  std::string_view name;
  std::int64_t value = 0;      ///< or what is added to a symbol
  std::optional<double> real;  ///< of a Number that is written with a point
  bool indirect = false;       ///< [in brackets]
  bool negated = false;
  std::vector<Operand> items;
};

/// A register or a variable.
struct Symbol {
  enum class Space { Register, Parameter, Local, Shared, Constant, Global };

  std::string_view name;
  Space space = Space::Register;
  int typeBytes = 0;  ///< 0 for a predicate
  int alignment = 1;
  std::optional<std::int64_t> elements;  ///< of an array; 0 if it does not say
  bool external = false;
  std::vector<Operand> initialiser;

  std::int64_t bytes() const { return typeBytes * elements.value_or(1); }
};

/// An instruction or a label. A table of branch targets is a label with operands.
struct Statement {
  std::string_view label;
  std::string_view opcode;  ///< with its modifiers and types
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  int line = 0;  ///< of the source
  int ptxLine = 0;
  int lastPtxLine = 0;
};

struct Function {
  std::string_view name;
  bool entry = false;
  std::vector<int> results;  ///< in Module::symbols
  std::vector<int> parameters;
  std::int64_t mostThreads = 0;  ///< from `__launch_bounds__`, or 0
  std::vector<Statement> body;
};

struct Module {
  std::vector<Symbol> symbols;
  std::vector<Function> functions;  ///< those with a body
};

/// Throws Refusal.
Module parse(std::string_view text);

/// The bytes of a type such as "f32"; none if it is no type that the model has.
std::optional<int> bytesOfType(std::string_view type);

/// With its scope and its parameters' types, if the name holds them.
std::string demangled(std::string_view mangled);

/// The name that a variable or function has in the source, without its scope or its parameters.
std::string sourceName(std::string_view mangled);

}  // namespace ks::warps::ptx
