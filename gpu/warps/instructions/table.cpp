#include "gpu/warps/instructions/table.h"

#include <algorithm>
#include <map>

namespace ks::warps {
namespace {

template <class Value>
Value fromBits(std::uint64_t bits) {
  return std::bit_cast<Value>(
      static_cast<std::conditional_t<sizeof(Value) == 8, std::uint64_t, std::uint32_t>>(bits));
}

template <class Value, class Lambda>
Combine atomicOf(Lambda /*combine*/) {
  return [](std::uint64_t old, std::uint64_t first, std::uint64_t second) -> std::uint64_t {
    const Value result = Lambda()(fromBits<Value>(old), fromBits<Value>(first), fromBits<Value>(second));
    return std::bit_cast<std::conditional_t<sizeof(Value) == 8, std::uint64_t, std::uint32_t>>(result);
  };
}

using Atomics = std::map<std::string, Combine, std::less<>>;

template <class U>
void addAtomics(Atomics& all) {
  using S = std::make_signed_t<U>;
  using F = std::conditional_t<sizeof(U) == 8, double, float>;
  const std::string bits = std::to_string(8 * sizeof(U));
  all["add.u" + bits] = all["add.s" + bits] = atomicOf<U>([](U old, U a, U) { return old + a; });
  all["add.f" + bits] = atomicOf<F>([](F old, F a, F) { return old + a; });
  all["min.u" + bits] = atomicOf<U>([](U old, U a, U) { return std::min(old, a); });
  all["max.u" + bits] = atomicOf<U>([](U old, U a, U) { return std::max(old, a); });
  all["min.s" + bits] = atomicOf<S>([](S old, S a, S) { return std::min(old, a); });
  all["max.s" + bits] = atomicOf<S>([](S old, S a, S) { return std::max(old, a); });
  all["inc.u" + bits] = atomicOf<U>([](U old, U a, U) { return old >= a ? 0 : old + 1; });
  all["dec.u" + bits] = atomicOf<U>([](U old, U a, U) { return old == 0 || old > a ? a : old - 1; });
  all["and.b" + bits] = atomicOf<U>([](U old, U a, U) { return old & a; });
  all["or.b" + bits] = atomicOf<U>([](U old, U a, U) { return old | a; });
  all["xor.b" + bits] = atomicOf<U>([](U old, U a, U) { return old ^ a; });
  all["exch.b" + bits] = atomicOf<U>([](U, U a, U) { return a; });
  all["cas.b" + bits] = atomicOf<U>([](U old, U expected, U a) { return old == expected ? a : old; });
}

}  // namespace

void InstructionTable::add(std::string_view opcodes, const Meaning& meaning) {
  while (!opcodes.empty()) {
    const std::string_view opcode = opcodes.substr(0, opcodes.find(' '));
    meanings_[std::string(opcode)] = meaning;
    opcodes.remove_prefix(std::min(opcodes.size(), opcode.size() + 1));
  }
}

const Meaning* InstructionTable::find(const std::string& opcode) const {
  const auto found = meanings_.find(opcode);
  return found == meanings_.end() ? nullptr : &found->second;
}

const Meaning* findMeaning(const std::string& opcode) {
  static const InstructionTable kTable = [] {
    InstructionTable table;
    addIntegerInstructions(table);
    addFloatInstructions(table);
    addConversions(table);
    return table;
  }();
  return kTable.find(opcode);
}

Combine findAtomic(std::string_view operation) {
  static const Atomics kAtomics = [] {
    Atomics all;
    addAtomics<std::uint32_t>(all);
    addAtomics<std::uint64_t>(all);
    return all;
  }();
  const auto found = kAtomics.find(operation);
  return found == kAtomics.end() ? nullptr : found->second;
}

}  // namespace ks::warps
