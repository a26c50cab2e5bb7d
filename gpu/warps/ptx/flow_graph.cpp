#include "gpu/warps/ptx/flow_graph.h"

#include <fmt/format.h>

#include <map>

#include "gpu/warps/kernel.h"

namespace ks::warps {
namespace {

bool isJump(const ptx::Statement& statement) {
  const std::string_view stem = stemOf(statement);
  return stem == "bra" || stem == "brx" || stem == "ret" || stem == "exit" || stem == "trap";
}

}  // namespace

std::vector<BasicBlock> basicBlocksOf(const ptx::Function& function) {
  constexpr std::size_t kMaxTargets = 1 << 18;
  std::vector<BasicBlock> blocks(1);
  std::map<std::string_view, std::pair<int, const ptx::Statement*>> labels;
  for (const ptx::Statement& statement : function.body) {
    if (!statement.label.empty()) {
      if (!blocks.back().body.empty()) blocks.emplace_back();
      if (!labels.try_emplace(statement.label, blocks.size() - 1, &statement).second) {
        throw Refusal(statement.line,
                      fmt::format("The PTX label `{}` is there twice.", statement.label.substr(0, 80)));
      }
    } else if (isJump(statement)) {
      blocks.back().jump = &statement;
      blocks.emplace_back();
    } else {
      auto& body = blocks.back().body;
      body = {body.empty() ? &statement : body.data(), body.size() + 1};
    }
  }

  std::size_t targets = 0;
  for (std::size_t index = 0; index + 1 < blocks.size(); ++index) {
    BasicBlock& block = blocks[index];
    const auto find = [&](std::string_view label) {
      const auto found = labels.find(label);
      if (found == labels.end() || ++targets > kMaxTargets) {
        throw Refusal(block.jump->line,
                      fmt::format("The model cannot follow the jump to `{}`.", label.substr(0, 80)));
      }
      return found->second;
    };
    if (block.jump != nullptr && stemOf(*block.jump).starts_with("br")) {
      const auto [target, label] = find(block.jump->operands.empty() ? "" : block.jump->operands.back().name);
      if (stemOf(*block.jump) == "bra") {
        block.successors.push_back(target);
      } else {
        for (const ptx::Operand& entry : label->operands) block.successors.push_back(find(entry.name).first);
      }
    }
    if (block.jump == nullptr || block.jump->guard) block.successors.push_back(static_cast<int>(index) + 1);
  }
  return blocks;
}

}  // namespace ks::warps
