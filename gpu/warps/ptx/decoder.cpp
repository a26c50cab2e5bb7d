#include "gpu/warps/ptx/decoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cfenv>

namespace ks::warps {
namespace {

using Kind = ptx::Operand::Kind;
using Words = std::initializer_list<std::string_view>;

Width widthFor(bool wide) {
  return wide ? Width::Wide : Width::Word;
}

/// One statement. Its modifiers are taken as they are understood, and any that is left over refuses it.
class Decoder {
 public:
  Decoder(const ptx::Statement& statement, RegisterMap& registers, std::vector<Instruction>& code)
      : operands_(statement.operands),
        registers_(registers),
        code_(code),
        main_(instructionAt(statement, registers)) {
    for (std::string_view rest = statement.opcode; !rest.empty();) {
      words_.push_back(rest.substr(0, rest.find('.')));
      rest.remove_prefix(std::min(rest.size(), words_.back().size() + 1));
    }
  }

  void run() {
    if (take({"ld", "ldu"})) return transfer(Op::Load);
    if (take("st")) return transfer(Op::Store);
    if (take("atom")) return atomic(true);
    if (words_.front() == "red" && take("red")) return atomic(false);
    if (words_.front() == "mov" && std::ranges::count(operands_, Kind::List, &ptx::Operand::kind) > 0)
      return pack();
    if (take({"bar", "barrier"})) {
      barrier();
    } else if (take("shfl")) {
      shuffle();
    } else if (take("vote")) {
      vote();
    } else if (take("match")) {
      match();
    } else if (take("activemask")) {
      require(take("b32") && operands_.size() == 1);
      main_.op = Op::ActiveMask;
      main_.operands[0] = registers_.result(operands_[0], Width::Word);
    } else if (take({"membar", "fence"})) {
      while (take({"sc", "acq_rel", "cta", "gl", "gpu", "sys"})) continue;
      main_.op = Op::Fence;
    } else {
      return compute();
    }
    require(words_.empty() && main_.guard == kNoRegister);
    code_.push_back(main_);
  }

 private:
  void require(bool condition) const {
    if (!condition) registers_.refuseInstruction();
  }

  bool take(std::string_view word) { return std::erase(words_, word) > 0; }

  /// The position of the first of them that is there.
  std::optional<int> take(Words choices) {
    for (const auto* choice = choices.begin(); choice != choices.end(); ++choice) {
      if (take(*choice)) return static_cast<int>(choice - choices.begin());
    }
    return std::nullopt;
  }

  std::string rest() const {
    std::string text;
    for (const std::string_view word : words_) text.append(text.empty() ? "" : ".").append(word);
    return text;
  }

  /// An instruction of the table, in place of the statement or as an uncounted part of it.
  void emit(const std::string& opcode, std::initializer_list<Register> operands, bool counted = false) {
    const Meaning* meaning = findMeaning(opcode);
    require(meaning != nullptr);
    Instruction& part = code_.emplace_back(main_);
    part.op = Op::Compute;
    part.counted = counted;
    part.operations = 0;
    part.compute = meaning->compute;
    std::ranges::copy(operands, part.operands.begin());
  }

  Register through(const std::string& opcode, Register source, Width width) {
    const Register result = registers_.temporary(width);
    emit(opcode, {result, source});
    return result;
  }

  Register source(ptx::Operand operand, Width width) {
    if (width == Width::Predicate && std::exchange(operand.negated, false)) {
      return through("not.pred", registers_.source(operand, width), width);
    }
    // A conversion or a store may take the low end of a wide register.
    if (width == Width::Word && registers_.widthOf(operand) == Width::Wide) {
      return through("unpack0.b64", registers_.source(operand, Width::Wide), width);
    }
    return registers_.source(operand, width);
  }

  void compute() {
    const bool floating = !words_.empty() && words_.back().starts_with('f');
    const bool flushes = take("ftz");
    const bool saturates = floating && take("sat");
    if (const auto rounding = take({"rn", "rz", "rm", "rp"}); rounding > 0) {
      main_.op = Op::Rounded;
      main_.mode = std::array{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}.at(*rounding);
    }
    const Meaning* meaning = findMeaning(rest());
    require(meaning != nullptr && meaning->operands.size() == operands_.size());
    const Width width = meaning->operands[0];
    const Register result = main_.operands[0] = registers_.result(operands_[0], width);
    for (std::size_t index = 1; index < operands_.size(); ++index) {
      Register& place = main_.operands.at(index) = source(operands_[index], meaning->operands[index]);
      if (flushes && meaning->operands[index] == Width::Float)
        place = through("flush.f32", place, Width::Float);
    }
    main_.compute = meaning->compute;
    main_.operations = meaning->operations;
    code_.push_back(main_);
    if (flushes && width == Width::Float) emit("flush.f32", {result, result});
    if (saturates && width != Width::Predicate) {
      emit(width == Width::Wide ? "saturate.f64" : "saturate.f32", {result, result});
    }
  }

  void pack() {
    require(operands_.size() == 2 && words_.size() == 2 && (words_[1] == "b32" || words_[1] == "b64"));
    const std::string type(words_[1]);
    const Width whole = widthFor(type == "b64");
    const bool packs = operands_[1].kind == Kind::List;
    const std::vector<ptx::Operand>& halves = operands_[packs ? 1 : 0].items;
    require(halves.size() == 2);
    if (packs) {
      const Register result = registers_.result(operands_[0], whole);
      return emit("pack." + type, {result, source(halves[0], Width::Word), source(halves[1], Width::Word)},
                  true);
    }
    const Register value = through("mov." + type, source(operands_[1], whole), whole);
    emit("unpack0." + type, {registers_.result(halves[0], Width::Word), value}, true);
    emit("unpack1." + type, {registers_.result(halves[1], Width::Word), value});
  }

  /// The address tells the space, and the model has no caches to give hints to.
  void takeAccessModifiers() {
    main_.strong = take({"volatile", "relaxed", "acquire", "release", "acq_rel"}).has_value();
    while (take({"global", "shared", "const", "local", "weak", "cta", "gpu", "sys", "nc", "ca", "cg", "cs",
                 "lu", "cv", "wb", "wt"})) {
    }
    const auto bytes = words_.empty() ? std::nullopt : ptx::bytesOfType(words_.back());
    require(bytes.has_value());
    main_.valueBytes = *bytes;
    main_.isSigned = words_.back()[0] == 's';
    main_.isFloat = words_.back()[0] == 'f';
  }

  void transfer(Op op) {
    const bool loads = op == Op::Load;
    const bool parameter = take("param");
    main_.values = take("v4") ? 4 : take("v2") ? 2 : 1;
    takeAccessModifiers();
    require(words_.size() == 1 && operands_.size() == 2 && main_.bytes() <= 16);
    const ptx::Operand& address = operands_[loads ? 1 : 0];
    const ptx::Operand& data = operands_[loads ? 0 : 1];
    const std::vector<ptx::Operand> values = data.kind == Kind::List ? data.items : std::vector{data};
    require(std::ssize(values) == main_.values);
    main_.wide = main_.valueBytes == 8 || (loads && registers_.widthOf(values[0]) == Width::Wide);
    const Width width = widthFor(main_.wide);
    for (int index = 0; index < main_.values; ++index) {
      main_.operands.at(index + 1) =
          loads ? registers_.result(values[index], width) : source(values[index], width);
    }
    if (registers_.isPlainParameter(address)) {
      require(address.indirect && address.value == 0 && main_.values == 1);
      return moveParameter(registers_.parameter(address), loads);
    }
    main_.op = op;
    main_.counted = !parameter;  // a card passes structures in registers
    main_.operands[0] = registers_.base(address);
    main_.offset = address.value;
    code_.push_back(main_);
  }

  void moveParameter(const Passed& parameter, bool loads) {
    const Register value = main_.operands[1];
    if (!loads) {
      require(parameter.wide == main_.wide);
      return emit(main_.wide ? "mov.b64" : "mov.b32", {parameter.place, value}, true);
    }
    require(parameter.wide || main_.valueBytes < 8);
    const bool narrows = parameter.wide && main_.valueBytes < 8;
    emit(fmt::format("cvt.{0}{1}.{0}{2}", main_.isSigned ? 's' : 'u', main_.wide ? 64 : 32,
                     8 * main_.valueBytes),
         {value, narrows ? through("unpack0.b64", parameter.place, Width::Word) : parameter.place}, true);
  }

  void atomic(bool returns) {
    takeAccessModifiers();
    main_.op = Op::Atomic;
    main_.strong = true;
    main_.wide = main_.valueBytes == 8;
    main_.combine = findAtomic(rest());
    main_.compares = words_.front() == "cas";
    main_.swaps = words_.front() == "exch";
    main_.operations = main_.isFloat ? 1 : 0;
    const std::size_t address = returns ? 1 : 0;
    require(main_.combine != nullptr && operands_.size() == address + (main_.compares ? 3 : 2));
    const Width width = widthFor(main_.wide);
    main_.operands = {registers_.base(operands_[address]),
                      returns ? registers_.result(operands_[0], width) : registers_.temporary(width),
                      source(operands_[address + 1], width), source(operands_.back(), width)};
    main_.offset = operands_[address].value;
    code_.push_back(main_);
  }

  void barrier() {
    take("aligned");
    take("cta");
    if (take("warp")) return exchange(Op::WarpSync, 1);
    main_.op = Op::Barrier;
    if (take("sync")) return require(operands_.size() == 1);
    const auto reduction = take({"popc", "and", "or"});
    require(take("red") && reduction && take(reduction == 0 ? "u32" : "pred") && operands_.size() == 3);
    main_.mode =
        static_cast<int>(std::array{Reduction::Count, Reduction::All, Reduction::Any}.at(*reduction));
    main_.operands = {registers_.result(operands_[0], reduction == 0 ? Width::Word : Width::Predicate),
                      source(operands_[2], Width::Predicate)};
  }

  void exchange(Op op, std::size_t operands) {
    require(take("sync") && operands_.size() == operands);
    main_.op = op;
    main_.operands[kMembers] = source(operands_.back(), Width::Word);
  }

  /// `value` or `value|predicate`.
  void takeResults() {
    const bool both = operands_[0].items.size() == 2;
    main_.operands[0] = registers_.result(both ? operands_[0].items[0] : operands_[0], Width::Word);
    main_.operands[5] = both ? registers_.result(operands_[0].items[1], Width::Predicate)
                             : registers_.temporary(Width::Predicate);
  }

  void shuffle() {
    exchange(Op::Shuffle, 5);
    const auto mode = take({"up", "down", "bfly", "idx"});
    require(mode && take("b32"));
    main_.mode = *mode;
    takeResults();
    for (int index = 1; index < kMembers; ++index)
      main_.operands.at(index) = source(operands_[index], Width::Word);
  }

  void vote() {
    exchange(Op::Vote, 3);
    const auto mode = take({"ballot", "all", "any", "uni"});
    require(mode && take(mode == 0 ? "b32" : "pred"));
    main_.mode = static_cast<int>(
        std::array{Reduction::Ballot, Reduction::All, Reduction::Any, Reduction::Uniform}.at(*mode));
    main_.operands[0] = registers_.result(operands_[0], mode == 0 ? Width::Word : Width::Predicate);
    main_.operands[1] = source(operands_[1], Width::Predicate);
  }

  void match() {
    exchange(Op::Match, 3);
    const auto mode = take({"any", "all"});
    main_.wide = take("b64");
    require(mode && (main_.wide || take("b32")));
    main_.mode = static_cast<int>(mode == 0 ? Reduction::Any : Reduction::All);
    takeResults();
    main_.operands[1] = source(operands_[1], widthFor(main_.wide));
  }

  const std::vector<ptx::Operand>& operands_;
  RegisterMap& registers_;
  std::vector<Instruction>& code_;
  Instruction main_;
  std::vector<std::string_view> words_;
};

}  // namespace

Instruction instructionAt(const ptx::Statement& statement, RegisterMap& registers) {
  registers.setStatement(statement);
  Instruction instruction;
  instruction.line = statement.line;
  instruction.ptxLine = statement.ptxLine;
  if (statement.guard) {
    ptx::Operand guard = *statement.guard;
    instruction.guardNegated = std::exchange(guard.negated, false);
    instruction.guard = registers.source(guard, Width::Predicate);
  }
  return instruction;
}

void decode(const ptx::Statement& statement, RegisterMap& registers, std::vector<Instruction>& code) {
  Decoder(statement, registers, code).run();
}

}  // namespace ks::warps
