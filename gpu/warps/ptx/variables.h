#pragma once

#include <map>

#include "gpu/warps/ptx/program.h"

namespace ks::warps {

/// Gives a module's global, shared and constant variables their arrays, as the kernel comes to use them.
class Variables {
 public:
  Variables(const ptx::Module& module, const Launch& launch);

  /// Throws Refusal for that line.
  std::uint64_t addressOf(int symbol, int line);

  /// Fills in the variables and the shared bytes. Throws Refusal.
  void finish(Program& program);

 private:
  int add(int symbol, int line);
  void initialise(int symbol, int array);

  const ptx::Module& module_;
  const Launch& launch_;
  std::vector<Variable> variables_;
  std::map<int, int> arrays_;  ///< by symbol
  std::vector<int> symbols_;   ///< in the order of their first use
  int dynamic_ = -1;           ///< the array that all `extern __shared__` names share
  std::map<Space, std::int64_t> usedBytes_;
};

}  // namespace ks::warps
