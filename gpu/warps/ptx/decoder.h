#pragma once

#include "gpu/warps/ptx/register_map.h"

namespace ks::warps {

/// A blank instruction at the statement's lines, under its guard.
Instruction instructionAt(const ptx::Statement& statement, RegisterMap& registers);

/// Appends what a statement does, if it is neither a jump nor a call. Throws Refusal.
void decode(const ptx::Statement& statement, RegisterMap& registers, std::vector<Instruction>& code);

}  // namespace ks::warps
