#include "gpu/warps/simt/memory.h"

#include <fmt/format.h>

#include "gpu/warps/kernel.h"

namespace ks::warps {
namespace {

constexpr std::int64_t kMaxLocalBytesOfBlock = 128 << 20;

/// Calls `body` with a value of the access's type.
template <class Body>
auto withType(const Instruction& instruction, const Body& body) {
  // NOLINTBEGIN(bugprone-branch-clone): the types differ
  switch (instruction.valueBytes) {
    case 1:
      return instruction.isSigned ? body(std::int8_t()) : body(std::uint8_t());
    case 2:
      return instruction.isSigned ? body(std::int16_t()) : body(std::uint16_t());
    case 4:
      return instruction.isSigned ? body(std::int32_t()) : body(std::uint32_t());
    default:
      return body(std::uint64_t());
  }
  // NOLINTEND(bugprone-branch-clone)
}

bool forbids(const Array& array, const Instruction& instruction) {
  return array.space == Space::Constant && instruction.op != Op::Load;
}

}  // namespace

Memory::Memory(const Program& program, const Launch& launch) : threads_(launch.block.count()) {
  for (const Variable& variable : program.variables) {
    arrays_.push_back(variable.array);
    stores_.push_back({variable.start, 0, variable.typed});
    stores_.back().bytes.resize(variable.array.bytes);
  }
}

std::uint64_t Memory::addressOf(const Function::Local& local, int depth) {
  const auto [found, isNew] = locals_.try_emplace({&local, depth}, arrays_.size());
  if (isNew) {
    localBytes_ += std::max<std::int64_t>(local.bytes * threads_, 4096);  // which bounds their number too
    if (localBytes_ > kMaxLocalBytesOfBlock) {
      throw Refusal(0, fmt::format("The threads of a block need more than {} MiB of local memory.",
                                   kMaxLocalBytesOfBlock >> 20));
    }
    arrays_.push_back({"local", Space::Local, local.bytes});
    stores_.push_back({std::vector<std::byte>(local.bytes * threads_), local.bytes, false});
  }
  return addressOfArray(found->second);
}

void Memory::locate(const Instruction& instruction, Registers registers, Mask lanes, Request& request) {
  request.instruction = &instruction;
  request.outside = request.misaligned = 0;
  if (!locateInOne(registers, lanes, request)) locateEach(registers, lanes, request);
}

/// The usual case, in one vector loop.
bool Memory::locateInOne(Registers registers, Mask lanes, Request& request) const {
  const Instruction& instruction = *request.instruction;
  const Register addresses = instruction.operands[0];
  const std::int64_t index =
      arrayAt(registers.get<std::uint64_t>(addresses, std::countr_zero(lanes)) + instruction.offset);
  if (index < 0 || index >= std::ssize(arrays_) || !stores_[index].typed) return false;
  const Array& array = arrays_[index];
  const std::uint64_t bytes = instruction.bytes();
  const AddressScan found =
      loops_.scan(registers.at(addresses), lanes, addressOfArray(index) - instruction.offset,
                  array.bytes - bytes, bytes, request.offsets.data());
  request.array = static_cast<int>(index);
  request.stride = found.apart == 0                          ? 0
                   : found.uneven == 0 && lanes == kAllLanes ? instruction.bytes()
                                                             : Request::kIrregular;
  const bool inside = (found.offsets | found.room) >> 63 == 0;
  return inside && ((found.offsets | array.start) & (bytes - 1)) == 0 && !forbids(array, instruction);
}

void Memory::locateEach(Registers registers, Mask lanes, Request& request) {
  const Instruction& instruction = *request.instruction;
  request.array = -1;
  request.stride = Request::kIrregular;
  request.arrays.fill(-1);
  request.offsets = {};
  forLanes(lanes, [&](int lane) {
    const std::uint64_t address =
        registers.get<std::uint64_t>(instruction.operands[0], lane) + instruction.offset;
    const std::int64_t index = arrayAt(address);
    if (index < 0 || index >= std::ssize(arrays_)) {
      request.offsets[lane] = static_cast<std::int64_t>(address % (std::uint64_t{1} << kArrayShift));
      request.outside |= kLaneBits[lane];
      return;
    }
    Array& array = arrays_[index];
    if (!std::exchange(stores_[index].typed, true)) array.elementBytes = instruction.valueBytes;
    const auto offset = static_cast<std::int64_t>(address - addressOfArray(index));
    request.arrays[lane] = static_cast<int>(index);
    request.offsets[lane] = offset;
    if (offset < 0 || offset + instruction.bytes() > array.bytes || forbids(array, instruction)) {
      request.outside |= kLaneBits[lane];
    } else if ((array.start + offset) % instruction.bytes() != 0) {
      request.misaligned |= kLaneBits[lane];
    }
  });
}

void Memory::load(const Request& request, int array, Mask lanes, Registers registers, int firstThread) {
  const Instruction& instruction = *request.instruction;
  const std::int64_t step = stores_[array].threadBytes;
  const std::byte* data = stores_[array].bytes.data() + firstThread * step;
  if (instruction.bytes() == 4 && instruction.values == 1 && !instruction.wide && step == 0 &&
      request.array >= 0) {
    Lanes<std::uint32_t> words;
    if (request.stride == 0) {
      words.fill(valueAt<std::uint32_t>(data + request.offsets[0]));
    } else if (request.stride == 4) {
      std::memcpy(words.data(), data + request.offsets[0], sizeof(words));
    } else {
      for (int lane = 0; lane < kLanes; ++lane)
        words[lane] = valueAt<std::uint32_t>(data + request.offsets[lane]);
    }
    return registers.write(instruction.operands[1], words, lanes);
  }
  withType(instruction, [&]<class Value>(Value /*type*/) {
    for (int index = 0; index < instruction.values; ++index) {
      const Register place = instruction.operands[index + 1];
      const bool wide = instruction.wide;
      forLanes(lanes, [&](int lane) {
        const std::byte* at = data + lane * step + request.offsets[lane] + index * sizeof(Value);
        registers.setBits(place, wide, lane, static_cast<std::uint64_t>(valueAt<Value>(at)));
      });
    }
  });
}

Mask Memory::store(const Request& request, int array, Mask lanes, Registers registers, int firstThread) {
  const Instruction& instruction = *request.instruction;
  const std::int64_t step = stores_[array].threadBytes;
  std::byte* data = stores_[array].bytes.data() + firstThread * step;
  return withType(instruction, [&]<class Value>(Value /*type*/) {
    Mask changed = 0;
    for (int index = 0; index < instruction.values; ++index) {
      const Register place = instruction.operands[index + 1];
      forLanes(lanes, [&](int lane) {
        std::byte* at = data + lane * step + request.offsets[lane] + index * sizeof(Value);
        const auto value = static_cast<Value>(registers.bits(place, sizeof(Value) == 8, lane));
        changed |= static_cast<Mask>(value != valueAt<Value>(at)) << lane;
        std::memcpy(at, &value, sizeof(value));
      });
    }
    return lanes & ~changed;
  });
}

void Memory::update(const Request& request, int array, Mask lanes, Registers registers, int firstThread) {
  const Instruction& instruction = *request.instruction;
  const bool wide = instruction.wide;
  Store& store = stores_[array];
  forLanes(lanes, [&](int lane) {
    std::byte* at = store.bytes.data() + (firstThread + lane) * store.threadBytes + request.offsets[lane];
    const std::uint64_t old = wide ? valueAt<std::uint64_t>(at) : valueAt<std::uint32_t>(at);
    const std::uint64_t value = instruction.combine(old, registers.bits(instruction.operands[2], wide, lane),
                                                    registers.bits(instruction.operands[3], wide, lane));
    std::memcpy(at, &value, wide ? 8 : 4);
    registers.setBits(instruction.operands[1], wide, lane, old);
  });
}

std::span<std::byte> Memory::from(std::uint64_t address, int thread) {
  const std::int64_t index = arrayAt(address);
  if (index < 0 || index >= std::ssize(arrays_)) return {};
  const std::uint64_t offset = address - addressOfArray(index);
  const std::uint64_t bytes = arrays_[index].bytes;
  if (offset >= bytes) return {};
  return std::span(stores_[index].bytes)
      .subspan(thread * stores_[index].threadBytes + offset, bytes - offset);
}

}  // namespace ks::warps
