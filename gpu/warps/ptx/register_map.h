#pragma once

#include <map>

#include "gpu/warps/ptx/variables.h"

namespace ks::warps {

/// Gives one function's operands their places in its register file. What does not fit throws Refusal.
class RegisterMap {
 public:
  RegisterMap(const ptx::Module& module, const Launch& launch, Variables& variables)
      : module_(module), launch_(launch), variables_(variables) {}

  /// The instruction that refusals are about.
  void setStatement(const ptx::Statement& statement) { statement_ = &statement; }
  [[noreturn]] void refuse(const std::string& cause) const;
  [[noreturn]] void refuseInstruction() const;

  Register source(const ptx::Operand& operand, Width width);
  Register result(const ptx::Operand& operand, Width width);
  Register constant(std::uint64_t bits, Width width);
  Register temporary(Width width);

  /// What the offset of `[base + offset]` is added to.
  Register base(const ptx::Operand& operand);

  /// Of a register; none for any other operand.
  std::optional<Width> widthOf(const ptx::Operand& operand) const;

  /// A parameter that is one value lives in a register, and a structure in local memory.
  bool isPlainParameter(const ptx::Operand& operand) const;
  Passed parameter(int symbol);
  Passed parameter(const ptx::Operand& operand);

  /// A kernel's parameter holds this from the start.
  void bind(int symbol, std::uint64_t bits);

  Function& function() { return function_; }

 private:
  Register placeOf(int symbol);
  Register special(std::string_view name);

  const ptx::Module& module_;
  const Launch& launch_;
  Variables& variables_;
  const ptx::Statement* statement_ = nullptr;
  Function function_;
  std::map<int, Register> places_;
  std::map<std::pair<std::uint64_t, bool>, Register> constants_;
  Register nextPredicate_ = 0;
  std::int64_t localBytes_ = 0;
};

}  // namespace ks::warps
