#include "gpu/warps/exercise.h"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/warps/launch_plan.h"
#include "gpu/warps/model.h"

namespace ks::warps {
namespace {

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

Launch launchOf(const Directives& directives, const Piece* piece) {
  const Exercise& exercise = exerciseOf(directives);
  if (piece != nullptr && piece->exercise != exercise.task.exercise) piece = nullptr;
  Launch launch = planOf(directives, piece != nullptr ? Sizes(piece->sizes) : Sizes());
  try {
    launch.buffers = exercise.buffers(launch.sizes);
  } catch (const Error& error) {
    throw Refusal(launchLine(directives), error.what());
  }
  launch.typed = true;
  if (piece != nullptr) fillFrom(*piece, std::span(launch.buffers).first(launch.buffers.size() - 1));
  for (const Buffer& buffer : launch.buffers) {
    if (buffer.name != exercise.constantInput) continue;
    launch.constants.push_back(buffer);
    launch.constants.back().name = exercise.constantName;
  }
  return launch;
}

/// The model knows how many parameters a launch has, but not what they are called.
std::string signatureHint(const Directives& directives) {
  const Task& task = exerciseOf(directives).task;
  return fmt::format(" For the exercise `{}` it is `{}`.{}", task.exercise, task.signature,
                     directives.find("exercise") != nullptr
                         ? ""
                         : " A comment such as `// kernelscope: exercise fir` chooses another exercise.");
}

}  // namespace

std::span<const Task> tasks() {
  static const std::vector<Task> all = [] {
    std::vector<Task> each;
    for (const Exercise& exercise : exercises()) each.push_back(exercise.task);
    return each;
  }();
  return all;
}

Launch launchOf(const Kernel& kernel) {
  return launchOf(Directives(kernel.source), kernel.piece.get());
}

Result examine(const Kernel& kernel, const std::stop_token& stop) {
  Result result;
  result.diagnostics = kernel.diagnostics;
  const Directives directives(kernel.source);
  try {
    const Exercise& exercise = exerciseOf(directives);
    result.exercise = exercise.task.exercise;
    result.launch = launchOf(directives, kernel.piece.get());
    if (!result.ran()) return result;

    result.report = simulate(kernel.ptx, result.launch, stop);
    result.output = static_cast<int>(result.launch.buffers.size()) - 1;
    if (exercise.compare != nullptr)
      result.comparison = exercise.compare(result.launch, result.report.buffers[result.output]);
    if (exercise.probe != nullptr && result.report.finished) exercise.probe(result, kernel.ptx, stop);
  } catch (const WrongSignature& refusal) {
    result.diagnostics.push_back(refusal.diagnostic());
    result.diagnostics.back().message += signatureHint(directives);
  } catch (const Refusal& refusal) {
    result.diagnostics.push_back(refusal.diagnostic());
  }
  return result;
}

}  // namespace ks::warps
