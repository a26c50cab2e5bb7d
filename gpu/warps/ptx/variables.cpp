#include "gpu/warps/ptx/variables.h"

#include <fmt/format.h>

#include "gpu/warps/kernel.h"

namespace ks::warps {
namespace {

constexpr std::int64_t kMaxConstantBytes = 64 << 10;
constexpr std::int64_t kMaxGlobalBytes = std::int64_t{4} * kMaxElements;
constexpr std::size_t kMaxVariables = 4096;

std::int64_t roundedUp(std::int64_t bytes, int alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

std::vector<std::byte> bytesOf(const Buffer& buffer) {
  const auto bytes = std::as_bytes(std::span(buffer.words));
  return {bytes.begin(), bytes.end()};
}

}  // namespace

Variables::Variables(const ptx::Module& module, const Launch& launch) : module_(module), launch_(launch) {
  for (const Buffer& buffer : launch.buffers) {
    const int bytes = static_cast<int>(buffer.words.size() * sizeof(std::uint32_t));
    const Array array{buffer.name, Space::Global, bytes};
    variables_.push_back({array, true, bytesOf(buffer)});
  }
}

std::uint64_t Variables::addressOf(int symbol, int line) {
  if (!arrays_.contains(symbol)) {
    arrays_[symbol] = add(symbol, line);
    symbols_.push_back(symbol);
  }
  return addressOfArray(arrays_[symbol]);
}

int Variables::add(int symbol, int line) {
  const ptx::Symbol& declared = module_.symbols[symbol];
  const int index = static_cast<int>(variables_.size());
  Array array{declared.name.starts_with("_$_str") ? kStringName : ptx::sourceName(declared.name)};
  array.space = declared.space == ptx::Symbol::Space::Shared     ? Space::Shared
                : declared.space == ptx::Symbol::Space::Constant ? Space::Constant
                                                                 : Space::Global;
  if (variables_.size() >= kMaxVariables) {
    throw Refusal(line, fmt::format("The kernel has more than {} variables and strings.", kMaxVariables));
  }
  if (declared.external && array.space == Space::Shared) {
    if (dynamic_ >= 0) return dynamic_;
    dynamic_ = index;
    array.bytes = launch_.sharedBytes;
  } else if (declared.external) {
    throw Refusal(line, fmt::format("`{}` is declared, but defined nowhere.", array.name));
  } else {
    const auto [limit, kind] = array.space == Space::Shared
                                   ? std::pair<std::int64_t, const char*>(kMaxSharedBytes, "shared")
                               : array.space == Space::Constant ? std::pair(kMaxConstantBytes, "constant")
                                                                : std::pair(kMaxGlobalBytes, "global");
    std::int64_t& used = usedBytes_[array.space];
    const std::int64_t start = roundedUp(used, declared.alignment);
    used = start + declared.bytes();
    if (used > limit) {
      throw Refusal(
          line, fmt::format("With `{}`, the kernel's variables take {} bytes of {} memory. The limit is {}.",
                            array.name, used, kind, limit));
    }
    array.bytes = static_cast<int>(declared.bytes());
    if (array.space == Space::Shared) array.start = static_cast<int>(start);
  }
  const bool typed = declared.typeBytes > 1;
  if (typed) array.elementBytes = declared.typeBytes;
  variables_.push_back({array, typed, {}});
  return index;
}

void Variables::initialise(int symbol, int array) {
  const ptx::Symbol& declared = module_.symbols[symbol];
  std::vector<std::byte> start;
  for (const ptx::Operand& item : declared.initialiser) {
    auto bits = static_cast<std::uint64_t>(item.value);
    if (item.real) throw Refusal(0, "The model takes no decimal fraction in a PTX variable.");
    if (item.kind == ptx::Operand::Kind::Symbol) {
      bits += addressOf(item.symbol, 0);
    } else if (item.kind != ptx::Operand::Kind::Number) {
      throw Refusal(0,
                    fmt::format("`{}` holds the address of `{}`, and the model has no pointers to functions.",
                                variables_[array].array.name, ptx::sourceName(item.name)));
    }
    for (int byte = 0; byte < declared.typeBytes; ++byte)
      start.push_back(static_cast<std::byte>(bits >> 8 * byte));
  }
  Variable& variable = variables_[array];
  for (const Buffer& given : launch_.constants) {
    if (variable.array.space != Space::Constant || given.name != variable.array.name) continue;
    start = bytesOf(given);
    if (std::ssize(start) > variable.array.bytes) {
      throw Refusal(0, fmt::format("`{}` has room for {} bytes, and the exercise has {} to put there.",
                                   given.name, variable.array.bytes, start.size()));
    }
  }
  variable.start = std::move(start);
}

void Variables::finish(Program& program) {
  // NOLINTNEXTLINE(modernize-loop-convert): an initialiser may name further variables
  for (std::size_t next = 0; next < symbols_.size(); ++next)
    initialise(symbols_[next], arrays_[symbols_[next]]);

  std::int64_t shared = usedBytes_[Space::Shared];
  if (launch_.sharedBytes > 0) shared = roundedUp(shared, 16);
  if (dynamic_ >= 0) variables_[dynamic_].array.start = static_cast<int>(roundedUp(shared, 16));
  shared += launch_.sharedBytes;
  if (shared > kMaxSharedBytes) {
    throw Refusal(
        0, fmt::format("A block needs {} bytes of shared memory. The limit is {}.", shared, kMaxSharedBytes));
  }
  program.sharedBytes = static_cast<int>(shared);
  program.variables = std::move(variables_);
}

}  // namespace ks::warps
