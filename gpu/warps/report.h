#pragma once

#include "gpu/warps/counts.h"
#include "gpu/warps/launch.h"

namespace ks::warps {

enum class Space { Global, Shared, Constant, Local };

/// Memory that a kernel can reach: a buffer, one of its own variables, or a thread's stack.
struct Array {
  std::string name;  ///< as in the source
  Space space = Space::Global;
  int bytes = 0;
  int elementBytes = 4;  ///< PTX keeps no types, so for a variable this is the size of its first access
  int start = 0;         ///< its byte in the block's shared memory, which settles its banks; else 0
};

/// A point in a run.
struct Moment {
  int block = 0;          ///< counted through the grid, x fastest
  int thread = 0;         ///< likewise through the block
  std::int64_t step = 0;  ///< the instructions that the thread's warp had run before

  int warp() const { return thread / kLanes; }
  int lane() const { return thread % kLanes; }

  bool operator==(const Moment&) const = default;
};

struct Fault {
  enum class Kind { OutOfBounds, Misaligned, Race, Uninitialised, Barrier, Endless, Assertion };

  Kind kind = Kind::OutOfBounds;
  int line = 0;
  int otherLine = 0;    ///< of a race's earlier access, or of a second barrier; else 0
  std::string message;  ///< whole sentences, which name the block, thread, array and index, but not `line`
  Moment moment;        ///< of its first time; of a race, its first between the farthest threads
  int array = -1;       ///< in Report::arrays, if it concerns one
  std::int64_t index = 0;
  std::int64_t times = 1;  ///< that a lane did the same on this line
};

/// In the order of Fault::Kind.
inline constexpr std::array kFaultNames{"out-of-bounds", "misaligned", "race",     "uninitialised",
                                        "barrier",       "endless",    "assertion"};

inline const char* nameOf(Fault::Kind kind) {
  return kFaultNames.at(static_cast<int>(kind));
}

struct LineCounts {
  int line = 0;  ///< of the source, from 1
  Counts counts;
};

/// What the model found in one launch.
struct Report {
  Counts counts;
  std::vector<LineCounts> lines;  ///< those that ran, in order
  std::vector<Fault> faults;      ///< in the order in which they happened
  bool finished = true;           ///< false if a fault ended the launch
  std::vector<Array> arrays;      ///< the launch's buffers come first
  std::vector<Buffer> buffers;    ///< as the kernel left them
  int sharedBytes = 0;            ///< of a block, static and dynamic
  std::string printed;            ///< by `printf`; cut short past kMaxPrintedBytes, with a line that says so
};

inline constexpr int kMaxPrintedBytes = 64 << 10;

}  // namespace ks::warps
