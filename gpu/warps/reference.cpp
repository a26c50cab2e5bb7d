#include "gpu/warps/reference.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "gpu/warps/model.h"

namespace ks::warps {
namespace {

Buffer zeroDoubles(const char* name, std::size_t count) {
  return {name, Buffer::Type::Float, std::vector<std::uint32_t>(2 * count)};
}

double doubleAt(const Buffer& buffer, std::size_t index) {
  double value = 0;
  std::memcpy(&value, &buffer.words[2 * index], sizeof value);
  return value;
}

/// A plain reference has the parameters of any kernel. One that gives tolerances is shown the output, and has
/// two more.
Launch referenceLaunch(const Exercise& exercise, const Launch& judged, const Buffer& output) {
  Launch launch = planOf(Directives(exercise.reference), exercise, judged.sizes, Scale::Card);
  launch.buffers = judged.buffers;
  launch.constants = judged.constants;
  launch.typed = exercise.tolerance.has_value();
  if (launch.typed) return launch;
  launch.buffers.back() = output;
  for (const char* name : {"expected", "tolerance"})
    launch.buffers.push_back(zeroDoubles(name, output.words.size()));
  return launch;
}

}  // namespace

Executor modelExecutor(const std::stop_token& stop) {
  return [stop](std::string_view ptx, const Launch& launch) {
    constexpr Budget kAmple{200'000'000, 1'000'000'000};
    Report report = simulate(ptx, launch, stop, kAmple);
    if (report.faults.empty()) return std::move(report.buffers);
    const Fault& fault = report.faults.front();
    throw Refusal(fault.line, fmt::format("{}: {}", nameOf(fault.kind), fault.message));
  };
}

std::optional<Comparison> compareWith(const Exercise& exercise, const Launch& launch, const Buffer& output,
                                      const Executor& execute) {
  if (exercise.reference.empty()) return std::nullopt;
  const std::vector<Buffer> buffers = execute(exercise.ptx, referenceLaunch(exercise, launch, output));
  const std::size_t answer = launch.buffers.size() - 1;
  const double share = output.type == Buffer::Type::Int ? 0 : exercise.tolerance.value_or(0);
  Comparison comparison;
  comparison.reference.reserve(output.words.size());
  for (int i = 0; i < std::ssize(output.words); ++i) {
    const double expected = exercise.tolerance ? buffers[answer][i] : doubleAt(buffers[answer + 1], i);
    if (!std::isfinite(expected))
      throw Refusal(0, fmt::format("The reference leaves {}[{}] without a finite value.", output.name, i));
    const double tolerance =
        exercise.tolerance ? share * std::max(1.0, std::abs(expected)) : doubleAt(buffers[answer + 2], i);
    const double error = std::abs(output[i] - expected);
    comparison.reference.push_back(expected);
    if (!(error <= tolerance)) comparison.wrong.push_back(i);
    if (std::isfinite(error)) comparison.worstError = std::max(comparison.worstError, error);
  }
  return comparison;
}

}  // namespace ks::warps
