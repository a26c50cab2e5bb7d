#pragma once

// A kernel as the interpreter runs it: linked to its launch, with every operand in a register.

#include "gpu/warps/instructions/table.h"
#include "gpu/warps/library.h"
#include "gpu/warps/ptx/module.h"
#include "gpu/warps/trace.h"

namespace ks::warps {

inline constexpr Register kNoRegister = ~Register{0};
inline constexpr int kMaxInstructions = 100'000;

/// Arrays lie so far apart that an address tells which one it was made from, however wrong its index.
inline constexpr int kArrayShift = 40;

constexpr std::uint64_t addressOfArray(std::int64_t array) {
  return (static_cast<std::uint64_t>(2 * array + 3)) << (kArrayShift - 1);
}

constexpr std::int64_t arrayAt(std::uint64_t address) {
  return static_cast<std::int64_t>(address >> kArrayShift) - 1;
}

/// After each, what its operands are.
enum class Op : std::uint8_t {
  Compute,     ///< as its Meaning says
  Rounded,     ///< the same, in the rounding `mode` of <cfenv>
  Load,        ///< address, values...
  Store,       ///< address, values...
  Atomic,      ///< address, old value, first, second
  Branch,      ///< none: to `target` where its guard holds, else to `otherTarget`
  Switch,      ///< index: by the row `target` of Program::switches
  Jump,        ///< none: forwards to `target`
  Latch,       ///< none: back to `target`
  Barrier,     ///< result, predicate; `mode` is a Reduction
  WarpSync,    ///< -, -, -, -, members
  Shuffle,     ///< result, value, lane, bounds, members, in range; `mode` is a Shuffle
  Vote,        ///< result, predicate, -, -, members; `mode` is a Reduction
  Match,       ///< result, value, -, -, members, all alike; `mode` is a Reduction
  ActiveMask,  ///< result
  Fence,
  Call,   ///< none: the row `target` of Program::calls
  Math,   ///< result, arguments...; `mode` has a bit for each that is wide
  Print,  ///< result, format, arguments
  Trap,   ///< the text of the assertion, if there is one
  Return,
  Exit,
};

inline constexpr int kMembers = 4;  ///< the operand that names the lanes of an exchange

enum class Reduction { None, Count, All, Any, Uniform, Ballot };
enum class Shuffle { Up, Down, Butterfly, Index };

struct Instruction {
  Op op = Op::Compute;
  bool counted = true;  ///< false for what the model adds, and for plain jumps
  bool guardNegated = false;
  Register guard = kNoRegister;
  LaneLoop compute = nullptr;
  std::array<Register, 6> operands{};
  int mode = 0;
  int target = 0;
  int otherTarget = 0;

  // Accesses.
  int valueBytes = 4;
  int values = 1;
  std::int64_t offset = 0;
  bool wide = false;  ///< the values' registers
  bool isSigned = false;
  bool isFloat = false;
  bool strong = false;    ///< volatile or atomic
  bool compares = false;  ///< a compare-and-swap
  bool swaps = false;     ///< an exchange
  Combine combine = nullptr;

  const MathFunction* math = nullptr;
  int operations = 0;
  int line = 0;
  int ptxLine = 0;

  int bytes() const { return valueBytes * values; }
};

/// In the order of their table in register_map.cpp.
enum class Special {
  ThreadX,
  ThreadY,
  ThreadZ,
  BlockX,
  BlockY,
  BlockZ,
  Lane,
  Warp,
  LanesEqual,
  LanesBelow,
  LanesUpTo,
  LanesAbove,
  LanesFrom
};

struct Function {
  struct Constant {
    Register place;
    bool wide;
    std::uint64_t bits;
  };
  struct Local {
    Register address;
    int bytes;
  };

  int entry = 0;  ///< in Program::code
  int registerBytes = 0;
  std::vector<Constant> constants;
  std::vector<std::pair<Register, Special>> specials;
  std::vector<Local> locals;
};

/// Where an argument or a result is kept. The register of a structure holds its address.
struct Passed {
  Register place = 0;
  bool wide = false;
  int structureBytes = 0;
};

struct Call {
  int function = 0;
  std::vector<std::pair<Passed, Passed>> arguments;  ///< from the caller's to the callee's
  std::vector<std::pair<Passed, Passed>> results;    ///< the other way
};

/// What the array of a string literal is called.
inline constexpr const char* kStringName = "a string";

struct Variable {
  Array array;
  bool typed = false;            ///< its `elementBytes` is known
  std::vector<std::byte> start;  ///< what it holds at first; zeros follow
};

struct Program {
  std::vector<Instruction> code;
  std::vector<Function> functions;  ///< the first is the kernel
  std::vector<Call> calls;
  std::vector<std::vector<int>> switches;
  std::vector<Variable> variables;  ///< the launch's buffers come first
  int sharedBytes = 0;
};

/// Takes only what the kernel can reach. Throws Refusal.
Program link(const ptx::Module& module, const Launch& launch);

}  // namespace ks::warps
