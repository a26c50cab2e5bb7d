#include "gpu/warps/simt/call_stack.h"

namespace ks::warps {
namespace {

constexpr std::int64_t kMaxRegisterBytesOfBlock = 512 << 20;

}  // namespace

void CallStack::begin(int block, Mask lanes) {
  block_ = block;
  depth_ = 0;
  enter(machine_.program.functions.front(), lanes);
}

void CallStack::call(int pc, Mask lanes) {
  const Call& made = machine_.program.calls[machine_.program.code[pc].target];
  const Registers caller = top().registers();
  ++depth_;
  enter(machine_.program.functions[made.function], lanes);
  top().callPc = pc;
  pass(made.arguments, caller, top().registers(), lanes);
}

void CallStack::leave() {
  Frame& callee = top();
  top_ = &frames_[--depth_];
  if (callee.returned == 0) return;
  const Call& made = machine_.program.calls[machine_.program.code[callee.callPc].target];
  pass(made.results, callee.registers(), top().registers(), callee.returned);
  top().paths.push_back({callee.callPc + 1, callee.returned});
}

void CallStack::enter(const Function& function, Mask lanes) {
  if (depth_ == std::ssize(frames_)) frames_.emplace_back();
  Frame& frame = *(top_ = &frames_[depth_]);
  if (frame.function != &function) setUp(frame, function);
  if (frame.block != block_) {
    for (const auto& [place, special] : function.specials) {
      if (special >= Special::BlockX && special <= Special::BlockZ)
        frame.registers().fill(place, false, valueOf(special, 0));
    }
  }
  frame.block = block_;
  frame.returned = 0;
  frame.paths.assign(1, {function.entry, lanes});
}

void CallStack::setUp(Frame& frame, const Function& function) {
  const std::size_t lines = function.registerBytes / sizeof(Frame::Line);
  if (lines > frame.file.size()) {
    machine_.registerBytes += static_cast<std::int64_t>((lines - frame.file.size()) * sizeof(Frame::Line));
    if (machine_.registerBytes > kMaxRegisterBytesOfBlock) {
      throw Refusal(machine_.program.code[function.entry].line,
                    "The kernel's calls take too much memory for the model.");
    }
    frame.file.resize(lines);
  }
  frame.function = &function;
  frame.block = block_;
  const Registers registers = frame.registers();
  for (const Function::Constant& constant : function.constants)
    registers.fill(constant.place, constant.wide, constant.bits);
  for (const Function::Local& local : function.locals) {
    registers.fill(local.address, true, machine_.memory.addressOf(local, depth_));
  }
  for (const auto& [place, special] : function.specials) {
    for (int lane = 0; lane < kLanes; ++lane) registers.set(place, lane, valueOf(special, lane));
  }
  machine_.work += std::ssize(function.constants) + std::ssize(function.locals);
}

std::uint32_t CallStack::valueOf(Special special, int lane) const {
  const Dim3 thread = machine_.launch.block.placeOf(warp_ * kLanes + lane);
  const Dim3 block = machine_.launch.grid.placeOf(block_);
  const std::array numbers{thread.x, thread.y, thread.z, block.x, block.y, block.z, lane, warp_};
  const Mask own = kLaneBits[lane];
  const std::array masks{own, own - 1, own | (own - 1), ~(own | (own - 1)), ~(own - 1)};
  const auto index = static_cast<std::size_t>(special);
  return index < numbers.size() ? numbers.at(index) : masks.at(index - numbers.size());
}

void CallStack::pass(const std::vector<std::pair<Passed, Passed>>& values, Registers from, Registers to,
                     Mask lanes) {
  for (const auto& pair : values) {
    const Passed& source = pair.first;
    const Passed& target = pair.second;
    forLanes(lanes, [&](int lane) {
      const std::uint64_t bits = from.bits(source.place, source.wide, lane);
      if (source.structureBytes == 0) return to.setBits(target.place, target.wide, lane, bits);
      const int thread = warp_ * kLanes + lane;
      std::ranges::copy(machine_.memory.from(bits, thread),
                        machine_.memory.from(to.get<std::uint64_t>(target.place, lane), thread).begin());
    });
    machine_.work += 1 + source.structureBytes / 16;
  }
}

}  // namespace ks::warps
