#pragma once

#include "gpu/warps/cost.h"
#include "gpu/warps/report.h"

namespace ks::warps {

/// One request of a warp.
struct Access {
  enum class Kind { Load, Store, Atomic };
  enum class Type { Bits, Float, Double };  ///< of each value, as far as the PTX tells

  Kind kind = Kind::Load;
  Space space = Space::Global;
  Type type = Type::Bits;
  int bytes = 4;       ///< for each lane
  int valueBytes = 4;  ///< a `float4` is 16 bytes in values of 4
  Mask lanes = 0;
  Mask faulty = 0;                   ///< the lanes that a check found fault with
  std::array<int, kLanes> arrays{};  ///< in Report::arrays; -1 for an address that is near none
  Offsets offsets{};                 ///< in bytes from the array's start; they may lie outside it
  std::array<std::array<std::uint64_t, 2>, kLanes> values{};  ///< loaded or stored; an atomic's old value
  Cost cost;                                                  ///< of the lanes that are within bounds
};

/// One instruction of a warp.
struct Step {
  enum class Kind { Compute, Access, Branch, Barrier, Exchange, Call, Exit };  ///< Exchange: shuffle or vote

  Kind kind = Kind::Compute;
  int line = 0;     ///< of the source
  int ptxLine = 0;  ///< from 1
  Mask active = 0;
  Mask taken = 0;    ///< of a Branch, the lanes that jump; it diverges if they are some but not all
  Mask absent = 0;   ///< of a Barrier, a bit for each warp of the block that does not wholly arrive
  Mask alive = 0;    ///< the lanes that have a thread which has not exited
  int access = -1;   ///< in Trace::accesses
  int shuffle = -1;  ///< in Trace::shuffles
};

/// Who touched one cell of a map, over the whole launch.
struct Use {
  std::int64_t reads = 0;
  std::int64_t writes = 0;  ///< an atomic is both
  Moment firstRead;
  Moment lastWrite;
  int readLine = 0;
  int writeLine = 0;
};

/// A shared array's map is that of the traced block.
struct ArrayMap {
  int array = 0;      ///< in Report::arrays
  int cellBytes = 4;  ///< more than an element's if the array has over kMaxMapCells of them
  std::vector<Use> cells;
};

inline constexpr int kMaxTraceSteps = 20'000;
inline constexpr int kMaxMapCells = 1 << 16;

/// One warp in detail. A run repeats exactly, so this is made when someone looks.
struct Trace {
  int block = 0;
  int warp = 0;
  std::int64_t firstStep = 0;   ///< the Moment::step of `steps[0]`; a long warp's trace is a window
  std::int64_t totalSteps = 0;  ///< of the warp
  std::vector<Step> steps;
  std::vector<Access> accesses;
  std::vector<std::array<std::int8_t, kLanes>>
      shuffles;                ///< for each active lane, the one whose value it gets
  std::vector<ArrayMap> maps;  ///< of the arrays in global, shared and constant memory
};

}  // namespace ks::warps
