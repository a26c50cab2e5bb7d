// Integers, bits and predicates. Arithmetic wraps, so it is done without sign.

#include <fmt/format.h>

#include <algorithm>

#include "gpu/warps/instructions/table.h"

namespace ks::warps {
namespace {

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;
using S32 = std::int32_t;
using S64 = std::int64_t;

/// The opcode for each of the types.
std::string typed(std::string_view opcode, const std::vector<std::string>& types) {
  std::string all;
  for (const std::string& type : types) all.append(opcode).append(".").append(type).append(" ");
  return all;
}

template <class T>
T highHalf(T a, T b) {
  if constexpr (sizeof(T) == 8) {
    __extension__ using Twice = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
    return static_cast<T>(static_cast<Twice>(a) * b >> 64);
  } else {
    using Twice = std::conditional_t<std::is_signed_v<T>, S64, U64>;
    return static_cast<T>(static_cast<Twice>(a) * b >> (8 * sizeof(T)));
  }
}

/// Safe for any operands, and without a branch. Doubles divide `int`s exactly, and in vectors.
template <class T>
std::make_unsigned_t<T> quotient(T a, T b) {
  using U = std::make_unsigned_t<T>;
  const U negates = 0 - static_cast<U>(std::is_signed_v<T> && b == static_cast<T>(-1));
  const auto divisor = static_cast<T>(static_cast<U>(b) + static_cast<U>(b == 0) + (negates & 2));
  const U plain = std::is_same_v<T, S32> ? static_cast<T>(static_cast<double>(a) / divisor) : a / divisor;
  return (plain ^ negates) - negates;
}

/// Those whose low bits depend on neither the sign nor the higher bits.
template <class U>
void addWrapping(InstructionTable& table, const std::vector<std::string>& types) {
  table.add(typed("mov", types), [](U a) { return a; });
  table.add(typed("selp", types), [](U a, U b, bool first) { return first ? a : b; });
  table.add(typed("add", types), [](U a, U b) { return a + b; });
  table.add(typed("sub", types), [](U a, U b) { return a - b; });
  table.add(typed("neg", types), [](U a) { return 0 - a; });
  table.add(typed("mul.lo", types), [](U a, U b) { return a * b; });
  table.add(typed("mad.lo", types), [](U a, U b, U c) { return a * b + c; });
  table.add(typed("and", types), [](U a, U b) { return a & b; });
  table.add(typed("or", types), [](U a, U b) { return a | b; });
  table.add(typed("xor", types), [](U a, U b) { return a ^ b; });
  table.add(typed("not", types), [](U a) { return ~a; });
  table.add(typed("shl", types), [](U a, U32 by) { return by < 8 * sizeof(U) ? a << by : 0; });
}

template <class T>
void addOrdered(InstructionTable& table) {
  using U = std::make_unsigned_t<T>;
  constexpr U32 kBits = 8 * sizeof(T);
  constexpr bool kSigned = std::is_signed_v<T>;
  std::vector<std::string> types{typeName<T>()};
  if (!kSigned) types.push_back(fmt::format("b{}", kBits));

  table.add(typed("setp.eq", types), [](T a, T b) { return a == b; });
  table.add(typed("setp.ne", types), [](T a, T b) { return a != b; });
  table.add(typed("setp.lt", types) + typed("setp.lo", types), [](T a, T b) { return a < b; });
  table.add(typed("setp.le", types) + typed("setp.ls", types), [](T a, T b) { return a <= b; });
  table.add(typed("setp.gt", types) + typed("setp.hi", types), [](T a, T b) { return a > b; });
  table.add(typed("setp.ge", types) + typed("setp.hs", types), [](T a, T b) { return a >= b; });
  table.add(typed("min", types), [](T a, T b) -> T { return a < b ? a : b; });
  table.add(typed("max", types), [](T a, T b) -> T { return a > b ? a : b; });
  table.add(typed("mul.hi", types), [](T a, T b) { return highHalf(a, b); });
  table.add(typed("mad.hi", types), [](T a, T b, U c) -> U { return static_cast<U>(highHalf(a, b)) + c; });
  table.add(typed("sad", types), [](T a, T b, U c) -> U {
    return c + static_cast<U>(std::max(a, b)) - static_cast<U>(std::min(a, b));
  });
  table.add(typed("shr", types),
            [](T a, U32 by) -> T { return kSigned || by < kBits ? a >> std::min(by, kBits - 1) : 0; });
  // A card does not trap: division by zero sets all bits.
  table.add(typed("div", types), [](T a, T b) -> U { return quotient(a, b) | (0 - static_cast<U>(b == 0)); });
  table.add(typed("rem", types), [](T a, T b) -> U {
    using Wrapping = std::common_type_t<U, unsigned>;
    return (a - static_cast<Wrapping>(quotient(a, b)) * b) | (0 - static_cast<U>(b == 0));
  });
  if constexpr (kSigned) {
    table.add(typed("abs", types), [](T a) -> U { return a < 0 ? 0 - static_cast<U>(a) : a; });
  }
  if constexpr (kBits < 64) {
    using Twice = std::conditional_t<kBits == 32, U64, U32>;
    table.add(typed("mul.wide", types),
              [](T a, T b) { return static_cast<Twice>(a) * static_cast<Twice>(b); });
    table.add(typed("mad.wide", types),
              [](T a, T b, Twice c) { return static_cast<Twice>(a) * static_cast<Twice>(b) + c; });
  }
  if constexpr (kBits > 16) {
    table.add(typed("bfe", types), [](T a, U32 start, U32 length) -> T {
      if ((length & 0xff) == 0 || (!kSigned && (start & 0xff) >= kBits)) return 0;
      const U32 first = std::min(start & 0xff, kBits - 1);
      const U32 end = std::min(first + (length & 0xff), U32{kBits});
      return static_cast<T>(static_cast<U>(a) << (kBits - end)) >> (kBits - end + first);
    });
    table.add(typed("bfind", types), [](T a) {
      return static_cast<U32>(std::bit_width(static_cast<U>(kSigned && (a >> (kBits - 1)) != 0 ? ~a : a))) -
             1;
    });
  }
}

template <class U>
void addBits(InstructionTable& table) {
  constexpr U32 kBits = 8 * sizeof(U);
  const std::vector<std::string> types{fmt::format("b{}", kBits)};
  table.add(typed("popc", types), [](U a) -> U32 { return std::popcount(a); });
  table.add(typed("clz", types), [](U a) -> U32 { return std::countl_zero(a); });
  table.add(typed("brev", types), [](U a) {
    U reversed = 0;
    for (U32 bit = 0; bit < kBits; ++bit) reversed = reversed << 1 | (a >> bit & 1);
    return reversed;
  });
  table.add(typed("bfi", types), [](U field, U into, U32 start, U32 length) {
    if ((start & 0xff) >= kBits) return into;
    const U bits = ((length & 0xff) >= kBits ? ~U{0} : (U{1} << (length & 0xff)) - 1) << (start & 0xff);
    return (into & ~bits) | (field << (start & 0xff) & bits);
  });
}

U64 joined(U32 low, U32 high) {
  return U64{high} << 32 | low;
}

void addWordsOnly(InstructionTable& table) {
  table.add("shf.l.wrap.b32", [](U32 a, U32 b, U32 by) -> U32 { return joined(a, b) << by % 32 >> 32; });
  table.add("shf.r.wrap.b32", [](U32 a, U32 b, U32 by) -> U32 { return joined(a, b) >> by % 32; });
  table.add("shf.l.clamp.b32",
            [](U32 a, U32 b, U32 by) -> U32 { return joined(a, b) << std::min(by, 32U) >> 32; });
  table.add("shf.r.clamp.b32", [](U32 a, U32 b, U32 by) -> U32 { return joined(a, b) >> std::min(by, 32U); });
  table.add("mul24.lo.u32", [](U32 a, U32 b) { return (a & 0xffffff) * (b & 0xffffff); });
  table.add("mul24.lo.s32", [](S32 a, S32 b) { return static_cast<U32>(a << 8 >> 8) * (b << 8 >> 8); });
  table.add("prmt.b32", [](U32 a, U32 b, U32 selectors) {
    U32 result = 0;
    for (int place = 0; place < 4; ++place, selectors >>= 4) {
      const U32 byte = joined(a, b) >> 8 * (selectors & 7) & 0xff;
      result |= ((selectors & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * place;
    }
    return result;
  });

  // A `mov` from or to braces is made of these.
  table.add("pack.b32", [](U16 low, U16 high) { return U32{high} << 16 | low; });
  table.add("pack.b64", [](U32 low, U32 high) { return joined(low, high); });
  table.add("unpack0.b32", [](U16 a) { return a; });
  table.add("unpack1.b32", [](U32 a) { return a >> 16; });
  table.add("unpack0.b64", [](U64 a) -> U32 { return a; });
  table.add("unpack1.b64", [](U64 a) -> U32 { return a >> 32; });
}

template <int kSources, class Lambda>
Meaning ofPredicates(Lambda /*meaning*/) {
  const LaneLoop compute = [](const Register* operands, Registers registers, Mask lanes) {
    const Mask truths = Lambda()(registers.predicate(operands[1]), registers.predicate(operands[kSources]));
    registers.setPredicate(operands[0], truths, lanes);
  };
  return {compute, std::vector(kSources + 1, Width::Predicate)};
}

}  // namespace

void addIntegerInstructions(InstructionTable& table) {
  addWrapping<U32>(table, {"b16", "u16", "s16", "b32", "u32", "s32"});
  addWrapping<U64>(table, {"b64", "u64", "s64"});
  addOrdered<U16>(table);
  addOrdered<U32>(table);
  addOrdered<U64>(table);
  addOrdered<std::int16_t>(table);
  addOrdered<S32>(table);
  addOrdered<S64>(table);
  addBits<U32>(table);
  addBits<U64>(table);
  addWordsOnly(table);

  // The model has one address space.
  for (const char* space : {"global", "shared", "const", "local"}) {
    table.add(typed(std::string("cvta.") + space, {"u64"}) + typed(std::string("cvta.to.") + space, {"u64"}),
              *table.find("mov.u64"));
  }

  table.add("mov.pred", ofPredicates<1>([](Mask a, Mask) { return a; }));
  table.add("not.pred", ofPredicates<1>([](Mask a, Mask) { return ~a; }));
  table.add("and.pred", ofPredicates<2>([](Mask a, Mask b) { return a & b; }));
  table.add("or.pred", ofPredicates<2>([](Mask a, Mask b) { return a | b; }));
  table.add("xor.pred", ofPredicates<2>([](Mask a, Mask b) { return a ^ b; }));
}

}  // namespace ks::warps
