#pragma once

#include <deque>

#include "gpu/warps/simt/machine.h"

namespace ks::warps {

/// Lanes of a warp that are at one instruction.
struct Path {
  enum class State { Ready, Yielded, AtExchange, AtBarrier };

  int pc = 0;
  Mask lanes = 0;
  State state = State::Ready;
};

/// One call of a function by some lanes of a warp. The others wait in the frames below.
struct Frame {
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };

  const Function* function = nullptr;
  int block = -1;  ///< that its special registers are set for
  std::vector<Line> file;
  std::vector<Path> paths;
  int callPc = 0;
  Mask returned = 0;

  Registers registers() { return Registers(reinterpret_cast<std::byte*>(file.data())); }
};

/// A warp's frames. They outlast a block, so that constants are written only once.
class CallStack {
 public:
  static constexpr int kMaxDepth = 256;

  CallStack(Machine& machine, int warp) : machine_(machine), warp_(warp) {}

  // These throw Refusal if the frames take too much memory.
  void begin(int block, Mask lanes);
  void call(int pc, Mask lanes);

  /// After the last lane has left the top frame. Those that returned go on after the call.
  void leave();

  Frame& top() { return *top_; }
  int depth() const { return depth_; }

 private:
  void enter(const Function& function, Mask lanes);
  void setUp(Frame& frame, const Function& function);
  std::uint32_t valueOf(Special special, int lane) const;
  void pass(const std::vector<std::pair<Passed, Passed>>& values, Registers from, Registers to, Mask lanes);

  Machine& machine_;
  int warp_;
  int block_ = 0;
  int depth_ = 0;
  std::deque<Frame> frames_;
  Frame* top_ = nullptr;
};

}  // namespace ks::warps
