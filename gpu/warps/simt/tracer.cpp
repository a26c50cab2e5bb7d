#include "gpu/warps/simt/tracer.h"

#include <algorithm>

namespace ks::warps {
namespace {

constexpr std::size_t kMaxMaps = 16;

Step::Kind kindOf(Op op) {
  switch (op) {
    case Op::Load:
    case Op::Store:
    case Op::Atomic:
      return Step::Kind::Access;
    case Op::Branch:
    case Op::Switch:
    case Op::Latch:
      return Step::Kind::Branch;
    case Op::Barrier:
    case Op::WarpSync:
      return Step::Kind::Barrier;
    case Op::Shuffle:
    case Op::Vote:
    case Op::Match:
      return Step::Kind::Exchange;
    case Op::Call:
    case Op::Math:
    case Op::Print:
    case Op::Return:
      return Step::Kind::Call;
    case Op::Exit:
    case Op::Trap:
      return Step::Kind::Exit;
    default:
      return Step::Kind::Compute;
  }
}

}  // namespace

Tracer::Tracer(const Program& program, const Memory& memory, const Moment& moment)
    : memory_(memory), mapOf_(program.variables.size(), -1) {
  trace_.block = moment.block;
  trace_.warp = moment.warp();
  trace_.firstStep = moment.step < kMaxTraceSteps ? 0 : moment.step - kMaxTraceSteps / 2;
  for (std::size_t array = 0; array < mapOf_.size() && trace_.maps.size() < kMaxMaps; ++array) {
    const Array& mapped = memory.arrays()[array];
    if (mapped.bytes == 0 || mapped.name == kStringName) continue;
    mapOf_[array] = static_cast<int>(trace_.maps.size());
    trace_.maps.push_back({static_cast<int>(array), 0, {}});
  }
}

bool Tracer::inWindow() const {
  return trace_.totalSteps >= trace_.firstStep && trace_.steps.size() < kMaxTraceSteps;
}

void Tracer::size(ArrayMap& map) const {
  const Array& array = memory_.arrays()[map.array];
  map.cellBytes = array.elementBytes;
  while (array.bytes > std::int64_t{kMaxMapCells} * map.cellBytes) map.cellBytes *= 2;
  map.cells.resize((array.bytes + map.cellBytes - 1) / map.cellBytes);
}

Trace Tracer::take() {
  for (ArrayMap& map : trace_.maps) {
    if (map.cells.empty()) size(map);
  }
  return std::move(trace_);
}

void Tracer::mark(const Request& request, int array, Mask lanes, const Moment& warp) {
  if (array >= std::ssize(mapOf_) || mapOf_[array] < 0) return;
  if (memory_.arrays()[array].space == Space::Shared && warp.block != trace_.block) return;
  ArrayMap& map = trace_.maps[mapOf_[array]];
  if (map.cells.empty()) size(map);  // not before, since the first access tells the size of an element

  const Instruction& instruction = *request.instruction;
  const int shift = std::countr_zero(static_cast<unsigned>(map.cellBytes));
  const int cells = std::max(instruction.bytes() >> shift, 1);
  const bool broadcast = request.stride == 0 && instruction.op == Op::Load;
  const int times = broadcast ? std::popcount(lanes) : 1;
  forLanes(broadcast ? lanes & (0 - lanes) : lanes, [&](int lane) {
    for (Use& use : std::span(map.cells).subspan(request.offsets[lane] >> shift, cells)) {
      if (instruction.op != Op::Store) {
        if (use.reads == 0) {
          use.firstRead = {warp.block, warp.thread + lane, warp.step};
          use.readLine = instruction.line;
        }
        use.reads += times;
      }
      if (instruction.op != Op::Load) {
        ++use.writes;
        use.lastWrite = {warp.block, warp.thread + lane, warp.step};
        use.writeLine = instruction.line;
      }
    }
  });
}

void Tracer::observe(const Request& request, Mask lanes, Mask faulty, const Cost& cost, Registers registers,
                     const Moment& warp) {
  const Mask right = lanes & ~request.outside & ~request.misaligned;
  request.forArrays(right, [&](int array, Mask part) { mark(request, array, part, warp); });
  if (!follows(warp.block, warp.warp()) || !inWindow()) return;

  const Instruction& instruction = *request.instruction;
  Access& access = trace_.accesses.emplace_back();
  access.kind = instruction.op == Op::Load    ? Access::Kind::Load
                : instruction.op == Op::Store ? Access::Kind::Store
                                              : Access::Kind::Atomic;
  const int array = request.arrayOf(std::countr_zero(right != 0 ? right : lanes));
  if (array >= 0) access.space = memory_.arrays()[array].space;
  if (instruction.isFloat)
    access.type = instruction.valueBytes == 8 ? Access::Type::Double : Access::Type::Float;
  access.bytes = instruction.bytes();
  access.valueBytes = instruction.valueBytes;
  access.lanes = lanes;
  access.faulty = faulty;
  access.cost = cost;
  access.arrays.fill(-1);
  forLanes(lanes, [&](int lane) {
    access.arrays[lane] = request.arrayOf(lane);
    access.offsets[lane] = request.offsets[lane];
    const auto bytes = std::as_writable_bytes(std::span(access.values[lane]));
    for (int index = 0; index < instruction.values; ++index) {
      const std::uint64_t bits = registers.bits(instruction.operands[index + 1], instruction.wide, lane);
      std::memcpy(&bytes[static_cast<std::size_t>(index) * instruction.valueBytes], &bits,
                  instruction.valueBytes);
    }
  });
}

void Tracer::observeShuffle(const Lanes<int>& sources) {
  if (inWindow()) std::ranges::copy(sources, trace_.shuffles.emplace_back().begin());
}

void Tracer::step(const Instruction& instruction, Mask active, Mask taken, Mask alive) {
  if (inWindow()) {
    Step step{.kind = kindOf(instruction.op),
              .line = instruction.line,
              .ptxLine = instruction.ptxLine,
              .active = active,
              .alive = alive};
    (instruction.op == Op::Barrier ? step.absent : step.taken) = taken;
    if (step.kind == Step::Kind::Access && active == 0) step.kind = Step::Kind::Compute;
    if (step.kind == Step::Kind::Access) step.access = static_cast<int>(trace_.accesses.size()) - 1;
    if (instruction.op == Op::Shuffle) step.shuffle = static_cast<int>(trace_.shuffles.size()) - 1;
    trace_.steps.push_back(step);
  }
  ++trace_.totalSteps;
}

}  // namespace ks::warps
