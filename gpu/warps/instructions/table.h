#pragma once

// The meaning of each PTX instruction that computes a lane's result from that lane's operands.

#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "gpu/warps/instructions/registers.h"

namespace ks::warps {

enum class Width { Predicate, Word, Float, Wide };  ///< a Float is a Word that `.ftz` flushes

struct Meaning {
  LaneLoop compute = nullptr;
  std::vector<Width> operands;
  int operations = 0;  ///< of floating point
};

/// By an opcode with its types, but without the modifiers that are applied round any instruction: `.rn`,
/// `.rz`, `.rm`, `.rp`, `.ftz`, and `.sat` of a float. Null if the model does not have it.
const Meaning* findMeaning(const std::string& opcode);

/// An atomic's new value, from the old one and its operands.
using Combine = std::uint64_t (*)(std::uint64_t old, std::uint64_t first, std::uint64_t second);

/// By its operation and type, such as "add.f32". Null if the model does not have it.
Combine findAtomic(std::string_view operation);

class InstructionTable {
 public:
  /// Gives the opcodes, which are separated by spaces, the meaning of a lambda for one lane. Its parameters
  /// and its result give the operands' types; `bool` is a predicate.
  template <class Lambda>
  void add(std::string_view opcodes, Lambda /*meaning*/, int operations = 0) {
    add(opcodes, meaningOf<Lambda>(&Lambda::operator(), operations));
  }
  void add(std::string_view opcodes, const Meaning& meaning);

  const Meaning* find(const std::string& opcode) const;

 private:
  template <class Value>
  static constexpr Width kWidth = std::is_same_v<Value, bool>    ? Width::Predicate
                                  : std::is_same_v<Value, float> ? Width::Float
                                  : sizeof(Value) == 8           ? Width::Wide
                                                                 : Width::Word;

  template <class Value>
  using Held = std::conditional_t<(sizeof(Value) < 4), std::uint32_t, Value>;

  template <class Value>
  static Value source(Registers registers, Register place, int lane) {
    if constexpr (std::is_same_v<Value, bool>) {
      return hasLane(registers.predicate(place), lane);
    } else {
      return static_cast<Value>(registers.get<Held<Value>>(place, lane));
    }
  }

  /// Idle lanes are computed too, and dropped. So a lambda must be safe for any operands.
  template <class Lambda, class Result, class... Sources, std::size_t... kIndex>
  static void forAllLanes(const Register* operands, Registers registers, Mask lanes,
                          std::index_sequence<kIndex...> /*indices*/) {
    const auto of = [&](int lane) {
      return Lambda()(source<Sources>(registers, operands[kIndex + 1], lane)...);
    };
    if constexpr (std::is_same_v<Result, bool>) {
      Mask truths = 0;
      for (int lane = 0; lane < kLanes; ++lane) truths |= kLaneBits[lane] & (0 - static_cast<Mask>(of(lane)));
      registers.setPredicate(operands[0], truths, lanes);
    } else {
      Lanes<Held<Result>> results;
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): a signed byte is a number here, and keeps its sign
      for (int lane = 0; lane < kLanes; ++lane) results[lane] = static_cast<Held<Result>>(of(lane));
      registers.write(operands[0], results, lanes);
    }
  }

  template <class Lambda, class Result, class... Sources>
  static Meaning meaningOf(Result (Lambda::* /*call*/)(Sources...) const, int operations) {
    const LaneLoop compute = [](const Register* operands, Registers registers, Mask lanes) {
      forAllLanes<Lambda, Result, Sources...>(operands, registers, lanes,
                                              std::index_sequence_for<Sources...>());
    };
    return {compute, {kWidth<Result>, kWidth<Sources>...}, operations};
  }

  std::unordered_map<std::string, Meaning> meanings_;
};

/// The letter and the bits by which PTX names a type, such as "s32".
template <class Value>
std::string typeName() {
  const char letter = std::is_floating_point_v<Value> ? 'f' : std::is_signed_v<Value> ? 's' : 'u';
  return letter + std::to_string(8 * sizeof(Value));
}

void addIntegerInstructions(InstructionTable& table);
void addFloatInstructions(InstructionTable& table);
void addConversions(InstructionTable& table);

}  // namespace ks::warps
