#include "gpu/warps/exercise.h"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/warps/inputs.h"
#include "gpu/warps/limits.h"
#include "gpu/warps/reference.h"

namespace ks::warps {
namespace {

/// A kernel's comments, and the exercise that they choose. Throws Refusal.
struct Assignment {
  explicit Assignment(const Kernel& kernel)
      : directives(kernel.source), exercise(exerciseOf(directives, kernel.exercise.get())) {}

  Launch launch(Sizes fixed, Scale scale) const {
    Launch made = planOf(directives, *exercise, fixed, scale);
    try {
      addBuffers(made, *exercise, scale);
    } catch (const Refusal& refusal) {
      throw Refusal(launchLine(directives), refusal.what());
    }
    return made;
  }

  /// The model knows how many parameters a launch has, but not what they are called.
  std::string signatureHint() const {
    const Task& task = exercise->task;
    return fmt::format(" For the exercise `{}` it is `{}`.{}", task.exercise, task.signature,
                       directives.find("exercise") != nullptr || exercise != builtInExercises()[0].exercise
                           ? ""
                           : " A comment such as `// kernelscope: exercise fir` chooses another exercise.");
  }

  /// The reference's lines are not the source's.
  std::optional<Comparison> compare(const Launch& judged, const Buffer& output,
                                    const Executor& execute) const {
    try {
      return compareWith(*exercise, judged, output, execute);
    } catch (const Refusal& refusal) {
      throw Refusal(launchLine(directives),
                    fmt::format("The exercise's reference fails at these sizes. {}", refusal.what()));
    }
  }

  Directives directives;
  std::shared_ptr<const Exercise> exercise;
};

/// A piece's buffers are cut or padded with zeros, as the comment may ask for more taps or fewer.
void fillFrom(const Piece& piece, std::span<Buffer> inputs) {
  for (const Buffer& given : piece.buffers) {
    const auto input = std::ranges::find(inputs, given.name, &Buffer::name);
    if (input == inputs.end() || input->type != Buffer::Type::Float) continue;
    const std::size_t count = input->words.size();
    input->words = given.words;
    input->words.resize(count);
  }
}

Launch launchOf(const Assignment& assignment, const Piece* piece) {
  if (piece == nullptr || piece->exercise != assignment.exercise->task.exercise)
    return assignment.launch({}, Scale::Model);
  Launch launch = assignment.launch(piece->sizes, Scale::Model);
  fillFrom(*piece, std::span(launch.buffers).first(launch.buffers.size() - 1));
  addConstants(launch, *assignment.exercise);
  return launch;
}

void runAndCompare(Result& result, const Assignment& assignment, std::string_view ptx,
                   const std::stop_token& stop, const Budget& budget) {
  if (!result.ran()) return;
  try {
    result.report = simulate(ptx, result.launch, stop, budget);
  } catch (const WrongSignature& refusal) {
    throw Refusal(refusal.diagnostic().line, fmt::format("{}{}", refusal.what(), assignment.signatureHint()));
  }
  result.output = static_cast<int>(result.launch.buffers.size()) - 1;
  result.comparison =
      assignment.compare(result.launch, result.report.buffers[result.output], modelExecutor(stop));
}

}  // namespace

std::span<const Task> tasks() {
  static const std::vector<Task> all = [] {
    std::vector<Task> each;
    for (const BuiltInExercise& builtIn : builtInExercises()) each.push_back(builtIn.exercise->task);
    return each;
  }();
  return all;
}

Task taskOf(const Kernel& kernel) {
  return Assignment(kernel).exercise->task;
}

std::string emptyKernelFor(const Task& task) {
  const bool hasCount =
      task.signature.find("int n,") != std::string::npos || task.signature.ends_with("int n)");
  return fmt::format(
      "// kernelscope: exercise {}\n\n{} {{\n{}  \n}}\n", task.exercise, task.signature,
      hasCount ? "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i >= n) return;\n" : "");
}

Launch launchOf(const Kernel& kernel) {
  return launchOf(Assignment(kernel), kernel.piece.get());
}

Launch realLaunchOf(const Kernel& kernel) {
  const Assignment assignment(kernel);
  std::vector<Size> sizes;
  for (const SizeRule& rule : assignment.exercise->sizes)
    if (rule.real > 0) sizes.push_back({rule.name, rule.real});
  return assignment.launch(sizes, Scale::Card);
}

Launch cardPlanOf(const Kernel& kernel, std::span<const Size> sizes) {
  const Assignment assignment(kernel);
  return planOf(assignment.directives, *assignment.exercise, sizes, Scale::Card);
}

std::string constantArrayOf(const Kernel& kernel, std::string_view input) {
  const Assignment assignment(kernel);
  const std::vector<BufferRule>& buffers = assignment.exercise->buffers;
  const auto rule = std::ranges::find(buffers, input, &BufferRule::name);
  return rule != buffers.end() ? rule->constantArray : std::string();
}

std::optional<Comparison> compare(const Kernel& kernel, const Launch& launch, const Buffer& output,
                                  const Executor& execute) {
  return Assignment(kernel).compare(launch, output, execute);
}

Result examine(const Kernel& kernel, const std::stop_token& stop) {
  Result result;
  result.diagnostics = kernel.diagnostics;
  try {
    const Assignment assignment(kernel);
    const Exercise& exercise = *assignment.exercise;
    result.exercise = exercise.task.exercise;
    result.launch = launchOf(assignment, kernel.piece.get());
    runAndCompare(result, assignment, kernel.ptx, stop, {});
    if (!result.ran() || !result.report.finished) return result;
    std::ranges::copy(passedLimits(exercise, result), std::back_inserter(result.diagnostics));
    if (exercise.response) measureResponse(result, kernel.ptx, stop);
  } catch (const Refusal& refusal) {
    result.diagnostics.push_back(refusal.diagnostic());
  }
  return result;
}

Result examine(const Kernel& kernel, Launch launch, const std::stop_token& stop, const Budget& budget) {
  Result result;
  result.diagnostics = kernel.diagnostics;
  result.launch = std::move(launch);
  try {
    const Assignment assignment(kernel);
    result.exercise = assignment.exercise->task.exercise;
    runAndCompare(result, assignment, kernel.ptx, stop, budget);
  } catch (const Refusal& refusal) {
    result.diagnostics.push_back(refusal.diagnostic());
  }
  return result;
}

}  // namespace ks::warps
