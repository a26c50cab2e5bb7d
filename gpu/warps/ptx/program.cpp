#include "gpu/warps/ptx/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "gpu/runtime/plural.h"
#include "gpu/warps/kernel.h"
#include "gpu/warps/ptx/block_order.h"
#include "gpu/warps/ptx/decoder.h"
#include "gpu/warps/ptx/flow_graph.h"

namespace ks::warps {
namespace {

int firstLineOf(const ptx::Function& function) {
  int first = 0;
  for (const ptx::Statement& statement : function.body) {
    if (statement.line > 0 && (first == 0 || statement.line < first)) first = statement.line;
  }
  return first;
}

const ptx::Function& entryOf(const ptx::Module& module) {
  const ptx::Function* entry = nullptr;
  for (const ptx::Function& function : module.functions) {
    if (!function.entry || ptx::sourceName(function.name) != "kernel") continue;
    if (entry != nullptr) throw Refusal(0, "There is more than one __global__ function named `kernel`.");
    entry = &function;
  }
  if (entry == nullptr) {
    const auto other = std::ranges::find_if(module.functions, &ptx::Function::entry);
    if (other != module.functions.end()) {
      throw WrongSignature(firstLineOf(*other),
                           fmt::format("There is no __global__ function named `kernel`: rename `{}` to that.",
                                       ptx::sourceName(other->name)));
    }
    throw WrongSignature(0,
                         "There is no __global__ function named `kernel`. If it is a template, add a line "
                         "such as `template __global__ void kernel<4>(...);`.");
  }
  return *entry;
}

/// PTX tells only the parameters' widths, but a C++ name holds their types.
void checkTypes(const ptx::Function& entry, const Launch& launch) {
  const std::string whole = ptx::demangled(entry.name);
  if (!whole.ends_with(')')) return;
  std::string_view rest = std::string_view(whole).substr(whole.rfind('(') + 1);
  for (std::size_t index = 0; index < entry.parameters.size() && !rest.empty(); ++index) {
    const std::string_view type = rest.substr(0, rest.find_first_of(",)"));
    rest.remove_prefix(std::min(rest.size(), type.size() + 2));
    const bool pointer = index < launch.buffers.size();
    const char* wanted = pointer && launch.buffers[index].type == Buffer::Type::Float ? "float" : "int";
    if (type.find(wanted) != std::string_view::npos) continue;
    throw WrongSignature(firstLineOf(entry),
                         fmt::format("Parameter {} of `kernel` is `{}`, and must be {} `{}`.", index + 1,
                                     type, pointer ? "a pointer to" : "an", wanted));
  }
}

std::vector<Placed> layoutOf(const std::vector<BasicBlock>& blocks) {
  const auto lineOf = [&](int index) {
    // A plain jump stands for the place that it leads to.
    const BasicBlock* block = &blocks[index];
    if (block->body.empty() && block->successors.size() == 1) block = &blocks[block->successors[0]];
    return !block->body.empty() ? block->body[0].line : block->jump != nullptr ? block->jump->line : 0;
  };
  std::vector<std::vector<int>> successors;
  successors.reserve(blocks.size());
  for (const BasicBlock& block : blocks)
    std::ranges::stable_sort(successors.emplace_back(block.successors), {}, lineOf);
  return orderBlocks(successors);
}

class Linker {
 public:
  Linker(const ptx::Module& module, const Launch& launch)
      : module_(module), launch_(launch), variables_(module, launch) {}

  Program run() {
    const ptx::Function& entry = entryOf(module_);
    indexOf(entry);
    bindArguments(entry);
    // NOLINTNEXTLINE(modernize-loop-convert): a function may call further ones
    for (std::size_t next = 0; next < sources_.size(); ++next) translate(*sources_[next], maps_[next]);
    for (RegisterMap& map : maps_) program_.functions.push_back(std::move(map.function()));
    variables_.finish(program_);
    return std::move(program_);
  }

 private:
  int indexOf(const ptx::Function& function) {
    const auto [found, isNew] = indices_.try_emplace(&function, sources_.size());
    if (isNew) {
      sources_.push_back(&function);
      maps_.emplace_back(module_, launch_, variables_);
    }
    return found->second;
  }

  void bindArguments(const ptx::Function& entry) {
    const std::size_t pointers = launch_.buffers.size();
    const std::size_t numbers = launch_.sizes.size();
    bool fits = entry.parameters.size() == pointers + numbers;
    for (std::size_t index = 0; fits && index < entry.parameters.size(); ++index) {
      const ptx::Symbol& declared = module_.symbols[entry.parameters[index]];
      fits = !declared.elements && declared.typeBytes == (index < pointers ? 8 : 4);
      if (!fits) break;
      maps_[0].bind(entry.parameters[index], index < pointers
                                                 ? addressOfArray(static_cast<std::int64_t>(index))
                                                 : launch_.sizes[index - pointers].value);
    }
    if (!fits) {
      throw WrongSignature(firstLineOf(entry),
                           fmt::format("The parameters of `kernel` must be {} {} and then {} {}.", pointers,
                                       nounFor(pointers, "pointer"), numbers, nounFor(numbers, "int")));
    }
    if (launch_.typed) checkTypes(entry, launch_);
    if (entry.mostThreads > 0 && launch_.block.count() > entry.mostThreads) {
      throw Refusal(firstLineOf(entry),
                    fmt::format("A block has {} threads, and __launch_bounds__ allows {}.",
                                launch_.block.count(), entry.mostThreads));
    }
  }

  void translate(const ptx::Function& function, RegisterMap& registers) {
    const std::vector<BasicBlock> blocks = basicBlocksOf(function);
    const std::vector<Placed> layout = layoutOf(blocks);
    std::vector<Instruction>& code = program_.code;
    registers.function().entry = static_cast<int>(code.size());
    const std::size_t firstSwitch = program_.switches.size();

    // A target is first a place in `starts`: 2 × block, or one more for the block's latch.
    std::vector<int> starts(2 * blocks.size(), -1);
    std::vector<Instruction> latches(blocks.size());
    for (std::size_t place = 0; place < layout.size(); ++place) {
      const auto [index, latch] = layout[place];
      starts[2 * index + (latch ? 1 : 0)] = static_cast<int>(code.size());
      if (latch) {
        code.push_back(jumpTo(2 * index, latches[index]));
        code.back().op = Op::Latch;
        continue;
      }
      const BasicBlock& block = blocks[index];
      for (const ptx::Statement& statement : block.body) {
        stemOf(statement) == "call" ? call(statement, registers) : decode(statement, registers, code);
      }
      Instruction last = block.jump != nullptr ? instructionAt(*block.jump, registers) : Instruction();
      if (block.jump == nullptr && !code.empty()) last.line = code.back().line;
      std::vector<int> targets;
      for (const int next : block.successors) {
        const bool back = starts[std::size_t{2} * next] >= 0;
        if (back) latches[next] = last;
        targets.push_back(2 * next + (back ? 1 : 0));
      }
      const Placed next = place + 1 < layout.size() ? layout[place + 1] : Placed{-1, false};
      endBlock(block, last, targets, 2 * next.block + (next.latch ? 1 : 0), registers);
      if (code.size() > kMaxInstructions) {
        registers.refuse(fmt::format("The kernel has more than {} instructions. Unroll its loops less.",
                                     kMaxInstructions));
      }
    }

    for (Instruction& instruction : std::span(code).subspan(registers.function().entry)) {
      if (instruction.op != Op::Branch && instruction.op != Op::Jump && instruction.op != Op::Latch) continue;
      instruction.target = starts[instruction.target];
      instruction.otherTarget = starts[instruction.otherTarget];
    }
    for (std::vector<int>& table : std::span(program_.switches).subspan(firstSwitch)) {
      for (int& target : table) target = starts[target];
    }
  }

  static Instruction jumpTo(int target, const Instruction& from) {
    Instruction jump;
    jump.op = Op::Jump;
    jump.counted = false;
    jump.target = target;
    jump.line = from.line;
    jump.ptxLine = from.ptxLine;
    return jump;
  }

  void endBlock(const BasicBlock& block, Instruction last, const std::vector<int>& targets, int next,
                RegisterMap& registers) {
    std::vector<Instruction>& code = program_.code;
    const std::string_view stem = block.jump != nullptr ? stemOf(*block.jump)
                                  : targets.empty()     ? "ret"
                                                        : "bra";
    if (stem == "brx") {
      if (block.jump->guard || block.jump->operands.size() != 2 || targets.empty())
        registers.refuseInstruction();
      last.op = Op::Switch;
      last.operands[0] = registers.source(block.jump->operands[0], Width::Word);
      last.target = static_cast<int>(program_.switches.size());
      program_.switches.push_back(targets);
      return code.push_back(last);
    }
    if (stem == "bra" && targets.size() == 2) {
      last.op = Op::Branch;
      last.target = targets[0];
      last.otherTarget = targets[1];
      return code.push_back(last);
    }
    if (stem != "bra") {
      const bool inKernel = &registers == &maps_.front();
      last.op = stem == "trap" ? Op::Trap : stem == "exit" || inKernel ? Op::Exit : Op::Return;
      last.operands[0] = kNoRegister;
      code.push_back(last);
    }
    if (!targets.empty() && targets.back() != next) code.push_back(jumpTo(targets.back(), last));
  }

  /// `call (results), name, (arguments)`, where either list may be missing.
  void call(const ptx::Statement& statement, RegisterMap& registers) {
    Instruction instruction = instructionAt(statement, registers);
    std::vector<Passed> results;
    std::vector<Passed> arguments;
    std::string_view name;
    for (const ptx::Operand& operand : statement.operands) {
      if (operand.kind == ptx::Operand::Kind::Symbol) {
        registers.refuse("The model cannot call a function through a pointer, or a virtual one.");
      }
      if (name.empty()) name = operand.name;
      for (const ptx::Operand& item : operand.items)
        (name.empty() ? results : arguments).push_back(registers.parameter(item));
    }
    if (statement.guard) registers.refuseInstruction();

    const auto callee = std::ranges::find(module_.functions, name, &ptx::Function::name);
    if (callee == module_.functions.end())
      return callLibrary(instruction, name, results, arguments, registers);
    if (callee->entry || callee->parameters.size() != arguments.size() ||
        callee->results.size() < results.size()) {
      registers.refuseInstruction();
    }
    Call made{indexOf(*callee), {}, {}};
    const auto matching = [&](const Passed& ours, int symbol) {
      const Passed theirs = maps_[made.function].parameter(symbol);
      if (ours.wide != theirs.wide || ours.structureBytes != theirs.structureBytes)
        registers.refuseInstruction();
      return theirs;
    };
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      made.arguments.emplace_back(arguments[index], matching(arguments[index], callee->parameters[index]));
    }
    for (std::size_t index = 0; index < results.size(); ++index) {
      made.results.emplace_back(matching(results[index], callee->results[index]), results[index]);
    }
    instruction.op = Op::Call;
    instruction.target = static_cast<int>(program_.calls.size());
    program_.calls.push_back(std::move(made));
    program_.code.push_back(instruction);
  }

  void callLibrary(Instruction instruction, std::string_view name, std::vector<Passed> passed,
                   const std::vector<Passed>& arguments, RegisterMap& registers) {
    const bool returns = passed.size() == 1;
    passed.insert(passed.end(), arguments.begin(), arguments.end());
    for (std::size_t index = 0; index < std::min(passed.size(), instruction.operands.size()); ++index) {
      instruction.operands.at(index) = passed[index].place;
      instruction.mode |= static_cast<int>(passed[index].wide) << index;
    }
    const bool plain = std::ranges::count(passed, 0, &Passed::structureBytes) == std::ssize(passed);
    instruction.math = findMathFunction(name);
    if (plain && returns && instruction.math != nullptr &&
        instruction.math->arguments == std::ssize(arguments)) {
      instruction.op = Op::Math;
      instruction.operations = 1;
    } else if (plain && returns && name == "vprintf" && instruction.mode == 0b110) {
      instruction.op = Op::Print;
    } else if (plain && name == "__assertfail" && instruction.mode % 2 == 1) {
      instruction.op = Op::Trap;
    } else {
      registers.refuse(
          fmt::format("This line calls `{}`, which the model does not have.", ptx::sourceName(name)));
    }
    program_.code.push_back(instruction);
  }

  const ptx::Module& module_;
  const Launch& launch_;
  Variables variables_;
  Program program_;
  std::map<const ptx::Function*, int> indices_;
  std::vector<const ptx::Function*> sources_;
  std::deque<RegisterMap> maps_;
};

}  // namespace

Program link(const ptx::Module& module, const Launch& launch) {
  return Linker(module, launch).run();
}

}  // namespace ks::warps
