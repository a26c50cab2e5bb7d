#include "gpu/warps/simt/machine.h"

#include <fmt/format.h>

namespace ks::warps {

Machine::Machine(const Program& linked, const Launch& launched, const std::set<int>& watched)
    : program(linked),
      launch(launched),
      memory(program, launch),
      ordering(launch),
      faults(launch, memory),
      races(program, launch, ordering, faults, watched),
      counter(program, memory),
      counts(program.code.size()) {}

bool Machine::access(int pc, Registers registers, Mask lanes, const Moment& warp) {
  const Instruction& instruction = program.code[pc];
  Request& request = request_;
  memory.locate(instruction, registers, lanes, request);

  // A lane with a bad address reads 0 and writes nothing, so that the rest can still be counted.
  Mask faulty = request.outside | request.misaligned;
  const Mask right = lanes & ~faulty;
  if (faulty != 0) faults.badAddresses(request, warp);
  for (int index = 1; faulty != 0 && instruction.op != Op::Store && index <= instruction.values; ++index) {
    forLanes(faulty,
             [&](int lane) { registers.setBits(instruction.operands[index], instruction.wide, lane, 0); });
  }

  bool visible = false;
  request.forArrays(right, [&](int array, Mask part) {
    Mask unchanged = 0;
    if (instruction.op == Op::Load) memory.load(request, array, part, registers, warp.thread);
    if (instruction.op == Op::Store) unchanged = memory.store(request, array, part, registers, warp.thread);
    if (instruction.op == Op::Atomic) memory.update(request, array, part, registers, warp.thread);

    const Space space = memory.arrays()[array].space;
    if (space != Space::Global && space != Space::Shared) return;
    visible = true;
    if (instruction.strong && instruction.op != Op::Store) ordering.acquire();
    faulty |= races.observe(request, array, part, unchanged, warp);
    if (instruction.op == Op::Atomic) ordering.release();
  });

  if (!instruction.counted) return visible;
  const Cost cost = counter.observe(request, pc, right, counts[pc]);
  if (tracer) tracer->observe(request, lanes, faulty, cost, registers, warp);
  return visible;
}

std::optional<std::string> Machine::textAt(std::uint64_t address, int thread) {
  constexpr std::size_t kLongest = 4096;
  std::string text;
  for (const std::byte byte : memory.from(address, thread)) {
    if (byte == std::byte{0} || text.size() == kLongest) return text;
    text += static_cast<char>(byte);
  }
  return std::nullopt;
}

void Machine::print(const Instruction& instruction, Registers registers, Mask lanes, const Moment& warp) {
  forLanes(lanes, [&](int lane) {
    registers.set<std::uint32_t>(instruction.operands[0], lane, 0);
    if (printed.size() > kMaxPrintedBytes) return;
    const Moment moment{warp.block, warp.thread + lane, warp.step};
    const auto missing = [&](const char* what) {
      faults.add({Fault::Kind::OutOfBounds, instruction.line, 0, {}, moment},
                 [&] { return fmt::format("In {}, printf {}.", faults.who(moment), what); });
    };
    const auto text = [&](std::uint64_t address) {
      const std::optional<std::string> found = textAt(address, moment.thread);
      if (!found) missing("is given something for a string that is none");
      return found.value_or("");
    };
    auto next = registers.get<std::uint64_t>(instruction.operands[2], lane);
    const auto argument = [&](int bytes) {
      next += (0 - next) % bytes;
      const std::span<const std::byte> rest = memory.from(next, moment.thread);
      next += bytes;
      std::uint64_t bits = 0;
      std::ssize(rest) < bytes ? missing("has fewer arguments than its format asks for")
                               : static_cast<void>(std::memcpy(&bits, rest.data(), bytes));
      return bits;
    };
    printed += formatted(text(registers.get<std::uint64_t>(instruction.operands[1], lane)), argument, text);
    work += kLanes;  // a format that prints nothing takes its time too
  });
}

void Machine::trap(const Instruction& instruction, Registers registers, Mask lanes, const Moment& warp) {
  const Moment moment{warp.block, warp.thread + std::countr_zero(lanes), warp.step};
  faults.add({Fault::Kind::Assertion, instruction.line, 0, {}, moment}, [&] {
    if (instruction.operands[0] == kNoRegister) {
      return fmt::format("{} stops the kernel: it has reached a trap, or code whose meaning is undefined.",
                         sentence(faults.who(moment)));
    }
    const auto text =
        textAt(registers.get<std::uint64_t>(instruction.operands[0], moment.lane()), moment.thread);
    return fmt::format("In {}, the assertion `{}` fails.", faults.who(moment), text.value_or(""));
  });
  throw Halted();
}

}  // namespace ks::warps
