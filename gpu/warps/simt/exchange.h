#pragma once

#include "gpu/warps/ptx/program.h"

namespace ks::warps {

/// The lanes that any of `lanes` names in the mask of a shuffle, a vote, a match or `__syncwarp`.
Mask membersOf(const Instruction& instruction, Registers registers, Mask lanes);

/// A lane has asked for the value of one that its mask names, but which is not there.
struct Absence {
  int lane = 0;
  int wanted = 0;
};

/// Also says from which lane each takes its value. An absent lane gives 0.
std::optional<Absence> shuffle(const Instruction& instruction, Registers registers, Mask lanes,
                               Lanes<int>& sources);

void vote(const Instruction& instruction, Registers registers, Mask lanes);
void match(const Instruction& instruction, Registers registers, Mask lanes);

}  // namespace ks::warps
