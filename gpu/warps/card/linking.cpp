#include "gpu/warps/card/linking.h"

#include <fmt/format.h>

#include "gpu/warps/card/files.h"
#include "gpu/warps/ptx/module.h"

namespace ks::warps {
namespace {

constexpr std::string_view kExternal = "\n.extern .func";
constexpr std::string_view kMathsPrefix = "__nv_";

/// Of a declaration such as `.extern .func (.param .b32 r) name (.param .b32 x)`.
std::string_view declaredName(std::string_view declaration) {
  constexpr std::string_view kBlanks = " \t\r\n";
  std::string_view head = declaration.substr(0, declaration.rfind('('));
  head = head.substr(0, head.find_last_not_of(kBlanks) + 1);
  return head.substr(head.find_last_of(" \t\r\n)") + 1);
}

int lineThatCalls(const ptx::Module& module, std::string_view name) {
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Statement& statement : function.body) {
      if (std::ranges::count(statement.operands, name, &ptx::Operand::name) > 0) return statement.line;
    }
  }
  return 0;
}

std::string definitionOf(std::string_view declaration, const ptx::Module& module) {
  const std::string_view name = declaredName(declaration);
  const std::string_view head = declaration.substr(kExternal.size());
  if (name == "vprintf") return fmt::format("\n.func{}{{\nret;\n}}", head);
  if (name == "__assertfail") return fmt::format("\n.func{}{{\ntrap;\n}}", head);
  if (!name.starts_with(kMathsPrefix)) return fmt::format("{};", declaration);

  const std::size_t found = kMathsPtx.find(fmt::format(" {}(", name));
  if (found == std::string_view::npos) {
    throw Refusal(lineThatCalls(module, name),
                  fmt::format("it calls `{}`, which only the model has", name.substr(kMathsPrefix.size())));
  }
  const std::size_t start = kMathsPtx.rfind('\n', found);
  return std::string(kMathsPtx.substr(start, kMathsPtx.find("\n}", found) + 2 - start));
}

}  // namespace

LinkedPtx linkForCard(std::string_view ptx) {
  const ptx::Module module = ptx::parse(ptx);
  LinkedPtx linked;
  for (const ptx::Function& function : module.functions) {
    if (function.entry && ptx::sourceName(function.name) == "kernel") linked.entry = function.name;
  }
  for (const ptx::Symbol& symbol : module.symbols) {
    if (symbol.space == ptx::Symbol::Space::Constant)
      linked.constants[ptx::sourceName(symbol.name)] = {std::string(symbol.name), symbol.bytes()};
  }
  for (std::size_t start = ptx.find(kExternal); start != std::string_view::npos;
       start = ptx.find(kExternal)) {
    const std::size_t end = ptx.find(';', start);
    if (end == std::string_view::npos) break;
    linked.text.append(ptx.substr(0, start)).append(definitionOf(ptx.substr(start, end - start), module));
    ptx.remove_prefix(end + 1);
  }
  linked.text += ptx;
  return linked;
}

}  // namespace ks::warps
