#pragma once

#include <span>

#include "gpu/warps/ptx/module.h"

namespace ks::warps {

struct BasicBlock {
  std::span<const ptx::Statement> body;  ///< without its label and its jump
  const ptx::Statement* jump = nullptr;  ///< `bra`, `brx`, `ret`, `exit` or `trap`, if it ends in one

  /// Where the jump goes, and then the next block if lanes can fall into it. With neither, lanes return.
  std::vector<int> successors;
};

/// The first is where the function begins. Throws Refusal.
std::vector<BasicBlock> basicBlocksOf(const ptx::Function& function);

/// An opcode without its modifiers.
inline std::string_view stemOf(const ptx::Statement& statement) {
  return statement.opcode.substr(0, statement.opcode.find('.'));
}

}  // namespace ks::warps
