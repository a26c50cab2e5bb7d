#include "gpu/warps/ptx/register_map.h"

#include <fmt/format.h>

#include "gpu/warps/kernel.h"

namespace ks::warps {
namespace {

using Kind = ptx::Operand::Kind;
using Where = ptx::Symbol::Space;

constexpr int kWordRegisterBytes = 4 * kLanes;
constexpr int kMaxRegisterBytes = 8 << 20;
constexpr int kMaxLocalBytes = 64 << 10;

/// In the order of Special.
constexpr auto kSpecials = std::to_array<std::string_view>(
    {"%tid.x", "%tid.y", "%tid.z", "%ctaid.x", "%ctaid.y", "%ctaid.z", "%laneid", "%warpid", "%lanemask_eq",
     "%lanemask_lt", "%lanemask_le", "%lanemask_gt", "%lanemask_ge"});

Width widthOfType(int bytes) {
  return bytes == 0 ? Width::Predicate : bytes == 8 ? Width::Wide : Width::Word;
}

Width plain(Width width) {
  return width == Width::Float ? Width::Word : width;
}

}  // namespace

void RegisterMap::refuse(const std::string& cause) const {
  throw Refusal(statement_ != nullptr ? statement_->line : 0, cause);
}

void RegisterMap::refuseInstruction() const {
  refuse(fmt::format("The model cannot run the PTX instruction `{}` that this line needs.",
                     statement_ != nullptr ? statement_->opcode.substr(0, 80) : ""));
}

Register RegisterMap::temporary(Width width) {
  if (width == Width::Predicate && nextPredicate_ % kWordRegisterBytes != 0) {
    return std::exchange(nextPredicate_, nextPredicate_ + sizeof(Mask));
  }
  const Register place = function_.registerBytes;
  if (width == Width::Predicate) nextPredicate_ = place + sizeof(Mask);
  function_.registerBytes += width == Width::Wide ? 2 * kWordRegisterBytes : kWordRegisterBytes;
  if (function_.registerBytes > kMaxRegisterBytes) {
    refuse("The kernel has too many values for the model. Unroll its loops less.");
  }
  return place;
}

Register RegisterMap::constant(std::uint64_t bits, Width width) {
  const bool wide = width == Width::Wide;
  if (width == Width::Predicate && bits != 0) bits = kAllLanes;
  const auto [found, isNew] = constants_.try_emplace({bits, wide});
  if (isNew) {
    found->second = temporary(wide ? Width::Wide : Width::Word);
    function_.constants.push_back({found->second, wide, bits});
  }
  return found->second;
}

Register RegisterMap::placeOf(int symbol) {
  const auto [found, isNew] = places_.try_emplace(symbol);
  if (!isNew) return found->second;
  const ptx::Symbol& declared = module_.symbols[symbol];
  const bool inMemory = declared.space == Where::Local || declared.elements;
  found->second = temporary(inMemory ? Width::Wide : widthOfType(declared.typeBytes));
  if (inMemory) {
    localBytes_ += declared.bytes();
    if (localBytes_ > kMaxLocalBytes) {
      refuse(fmt::format("A thread's own arrays take {} bytes. The model's limit is {}.", localBytes_,
                         kMaxLocalBytes));
    }
    function_.locals.push_back({found->second, static_cast<int>(declared.bytes())});
  }
  return found->second;
}

Register RegisterMap::special(std::string_view name) {
  const std::map<std::string_view, int> fixed{
      {"%ntid.x", launch_.block.x},  {"%ntid.y", launch_.block.y},
      {"%ntid.z", launch_.block.z},  {"%nctaid.x", launch_.grid.x},
      {"%nctaid.y", launch_.grid.y}, {"%nctaid.z", launch_.grid.z},
      {"WARP_SZ", kLanes},           {"%dynamic_smem_size", launch_.sharedBytes}};
  if (const auto found = fixed.find(name); found != fixed.end()) return constant(found->second, Width::Word);

  const auto found = std::ranges::find(kSpecials, name);
  if (found == kSpecials.end()) {
    refuse(
        name.starts_with('%')
            ? fmt::format("The model does not have the special register `{}`.", name.substr(0, 80))
            : fmt::format("This line takes the address of `{}`, and the model has no pointers to functions.",
                          ptx::sourceName(name)));
  }
  const auto which = static_cast<Special>(found - kSpecials.begin());
  for (const auto& [place, known] : function_.specials) {
    if (known == which) return place;
  }
  return function_.specials.emplace_back(temporary(Width::Word), which).first;
}

std::optional<Width> RegisterMap::widthOf(const ptx::Operand& operand) const {
  if (operand.kind != Kind::Symbol || module_.symbols[operand.symbol].space != Where::Register)
    return std::nullopt;
  return widthOfType(module_.symbols[operand.symbol].typeBytes);
}

Register RegisterMap::source(const ptx::Operand& operand, Width width) {
  if (operand.indirect || operand.negated || operand.kind == Kind::List) refuseInstruction();
  if (operand.real && width == Width::Wide)
    return constant(std::bit_cast<std::uint64_t>(*operand.real), width);
  if (operand.real) return constant(std::bit_cast<std::uint32_t>(static_cast<float>(*operand.real)), width);
  if (operand.kind == Kind::Number) return constant(operand.value, width);
  if (operand.kind == Kind::Name) {
    const Register place = special(operand.name);
    if (plain(width) != Width::Word) refuseInstruction();
    return place;
  }
  if (widthOf(operand)) return result(operand, width);

  // A variable stands for its address.
  const Where space = module_.symbols[operand.symbol].space;
  if (width != Width::Wide || isPlainParameter(operand)) refuseInstruction();
  if (space == Where::Local || space == Where::Parameter) {
    if (operand.value != 0) refuseInstruction();
    return placeOf(operand.symbol);
  }
  return constant(variables_.addressOf(operand.symbol, statement_->line) + operand.value, width);
}

Register RegisterMap::result(const ptx::Operand& operand, Width width) {
  if (operand.kind == Kind::Name && operand.name == "_") return temporary(width);
  if (widthOf(operand) != plain(width) || operand.indirect || operand.value != 0) refuseInstruction();
  return placeOf(operand.symbol);
}

Register RegisterMap::base(const ptx::Operand& operand) {
  if (!operand.indirect) refuseInstruction();
  ptx::Operand bare = operand;
  bare.indirect = false;
  bare.value = 0;
  return source(bare, Width::Wide);
}

bool RegisterMap::isPlainParameter(const ptx::Operand& operand) const {
  if (operand.kind != Kind::Symbol) return false;
  const ptx::Symbol& declared = module_.symbols[operand.symbol];
  return declared.space == Where::Parameter && !declared.elements;
}

Passed RegisterMap::parameter(int symbol) {
  const ptx::Symbol& declared = module_.symbols[symbol];
  if (declared.space != Where::Parameter || declared.bytes() == 0) refuseInstruction();
  const Register place = placeOf(symbol);
  return {place, declared.elements || declared.typeBytes == 8,
          declared.elements ? static_cast<int>(declared.bytes()) : 0};
}

Passed RegisterMap::parameter(const ptx::Operand& operand) {
  if (operand.kind != Kind::Symbol) refuseInstruction();
  return parameter(operand.symbol);
}

void RegisterMap::bind(int symbol, std::uint64_t bits) {
  const Passed passed = parameter(symbol);
  function_.constants.push_back({passed.place, passed.wide, bits});
}

}  // namespace ks::warps
