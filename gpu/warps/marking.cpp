#include "gpu/warps/marking.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gpu/runtime/plural.h"
#include "gpu/runtime/random.h"
#include "gpu/warps/inputs.h"
#include "gpu/warps/limits.h"
#include "gpu/warps/reference.h"

namespace ks::warps {
namespace {

/// A warp may take this part of a case's budget, so that an endless loop is found soon.
constexpr int kWarpsInBudget = 8;

Launch launchOfCase(const Directives& directives, const Exercise& exercise, std::size_t index,
                    std::uint64_t seed) {
  const Case& given = exercise.cases[index];
  Launch launch = planOf(directives, exercise, given.sizes);
  addBuffers(launch, exercise, Scale::Model, given, Random(seed, index).bits());
  return launch;
}

void fail(Mark& mark, std::string_view kind, int line, std::string message) {
  mark.kind = kind;
  mark.line = line;
  mark.message = std::move(message);
}

void failAtFirstError(Mark& mark, std::string_view kind, const std::vector<Diagnostic>& diagnostics) {
  const Diagnostic& first = *std::ranges::find_if(diagnostics, &Diagnostic::error);
  fail(mark, kind, first.line, first.message);
}

std::string wrongText(const Result& result) {
  const Buffer& output = result.report.buffers[result.output];
  const std::vector<int>& wrong = result.comparison->wrong;
  const int first = wrong.front();
  const bool untouched = output.words[first] == result.launch.buffers[result.output].words[first];
  return fmt::format("{}[{}] is {}{:.7g}, and should be {:.7g}. The output is wrong in {} of {} {}.",
                     output.name, first, untouched ? "still " : "", output[first],
                     result.comparison->reference[first], wrong.size(), output.words.size(),
                     nounFor(output.words.size(), "element"));
}

/// A fault goes before a wrong output, and a barrier that some threads skip before a race: each is the
/// likely cause.
void judge(Mark& mark, const Result& result) {
  const Report& report = result.report;
  if (!result.ran()) {
    failAtFirstError(mark, "launch", result.diagnostics);
  } else if (!report.faults.empty()) {
    const auto barrier = std::ranges::find(report.faults, Fault::Kind::Barrier, &Fault::kind);
    const bool explained = report.faults.front().kind == Fault::Kind::Race && barrier != report.faults.end();
    const Fault& fault = explained ? *barrier : report.faults.front();
    fail(mark, nameOf(fault.kind), fault.line, fault.message);
    mark.moment = fault.moment;
  } else if (std::ssize(report.printed) > kMaxPrintedBytes) {
    fail(mark, "flood", 0, fmt::format("The kernel prints more than {} KiB.", kMaxPrintedBytes >> 10));
  } else if (!result.passed()) {
    fail(mark, "wrong", 0, wrongText(result));
  }
}

}  // namespace

Mark markOf(const Kernel& kernel, std::uint64_t seed, const std::stop_token& stop) {
  const Exercise exercise = parseExercise(*kernel.exercise);
  const Directives directives(kernel.source);
  Mark mark{.budget = {exercise.budget / kWarpsInBudget, exercise.budget}};
  std::vector<Diagnostic>& diagnostics = mark.result.diagnostics = kernel.diagnostics;
  const Directive* named = directives.find("exercise");
  if (hasError(diagnostics)) {
    failAtFirstError(mark, "compile", diagnostics);
  } else if (named != nullptr && textOf(named->value) != exercise.task.exercise) {
    diagnostics.push_back(
        {.line = named->name.line,
         .message = fmt::format("This kernel is for the exercise `{:.40}`, and not for `{}`.",
                                textOf(named->value), exercise.task.exercise)});
    failAtFirstError(mark, "launch", diagnostics);
  }

  for (std::size_t index = 0; index < exercise.cases.size() && mark.passed(); ++index) {
    Result result;
    try {
      result = examine(kernel, launchOfCase(directives, exercise, index, seed), stop, mark.budget);
    } catch (const Refusal& refusal) {
      result.diagnostics.push_back(refusal.diagnostic());
    }
    judge(mark, result);
    if (mark.passed()) {
      mark.passedCases.push_back(exercise.cases[index]);
    } else {
      mark.failedCase = exercise.cases[index];
    }
    if (index == 0) mark.counts = result.report.counts;
    if (index == 0 || !mark.passed()) mark.result = std::move(result);
  }
  if (!mark.passed()) return mark;
  if (const std::vector<Diagnostic> passed = passedLimits(exercise, mark.result); !passed.empty()) {
    fail(mark, "limit", passed.front().line, passed.front().message);
    mark.failedCase = exercise.cases.front();
    std::ranges::copy(passed, std::back_inserter(mark.result.diagnostics));
  }
  return mark;
}

void checkExercise(const Exercise& exercise, std::uint64_t seed, const std::stop_token& stop) {
  for (std::size_t index = 0; index < exercise.cases.size(); ++index) {
    const Case& given = exercise.cases[index];
    try {
      const Launch launch = launchOfCase(Directives(""), exercise, index, seed);
      compareWith(exercise, launch, launch.buffers.back(), modelExecutor(stop));
    } catch (const Refusal& refusal) {
      const int line = refusal.diagnostic().line;
      throw Refusal(line > 0 ? line : given.line, fmt::format("In the case \"{}\" ({}): {}", given.title,
                                                              sizesText(given.sizes), refusal.what()));
    }
  }
}

Kernel atUsualSizes(Kernel kernel) {
  for (const SizeRule& size : parseExercise(*kernel.exercise).sizes) {
    const Directives directives(kernel.source);
    const Directive* given = directives.find(size.name);
    if (given == nullptr) continue;
    const std::string_view value = textOf(given->value);
    kernel.source.replace(value.data() - kernel.source.data(), value.size(), std::to_string(size.usual));
  }
  return kernel;
}

}  // namespace ks::warps
