#include "tests/fuzz/kernel_runs.h"

#include <stdexcept>

#include "gpu/warps/annotations.h"
#include "gpu/warps/inputs.h"
#include "gpu/warps/model.h"
#include "gpu/warps/ptx/module.h"

namespace ks::fuzz {

void runPtx(std::string_view ptx) {
  constexpr warps::Budget kBudget{3000, 10'000};
  warps::listingOf(ptx);
  warps::Launch launch;
  launch.grid = {2, 1, 1};
  launch.block = {20, 2, 1};
  launch.sharedBytes = 512;
  const warps::ptx::Module module = warps::ptx::parse(ptx);
  const auto entry = std::ranges::find_if(module.functions, &warps::ptx::Function::entry);
  for (const int parameter : entry == module.functions.end() ? std::vector<int>() : entry->parameters) {
    if (module.symbols[parameter].typeBytes == 8) {
      launch.buffers.push_back({"buffer", warps::Buffer::Type::Int, std::vector<std::uint32_t>(200, 3)});
    } else {
      launch.sizes.push_back({"size", 11});
    }
  }

  const warps::Report report = warps::simulate(ptx, launch, {}, kBudget);
  const warps::Moment moment = report.faults.empty() ? warps::Moment() : report.faults.back().moment;
  const warps::Trace trace = warps::traceOf(ptx, launch, moment, {}, kBudget);
  bool sound = moment.block < launch.grid.count() && moment.thread < launch.block.count();
  for (const warps::Fault& fault : report.faults) sound &= fault.array < std::ssize(report.arrays);
  for (const warps::Step& step : trace.steps) {
    sound &= step.access < std::ssize(trace.accesses) && step.shuffle < std::ssize(trace.shuffles);
  }
  for (const warps::Access& access : trace.accesses)
    sound &= std::ranges::max(access.arrays) < std::ssize(report.arrays);
  if (!sound) throw std::logic_error("broken invariant: an index in a report or a trace is out of range");
}

void readAnnotations(std::string_view source) {
  for (const warps::Knob& knob : warps::knobsOf(source)) {
    if (std::ranges::count(knob.choices, knob.value) != 1)
      throw std::logic_error("broken invariant: a knob lacks its value");
    warps::withKnob(source, knob.name, knob.choices.back());
  }
  const warps::Directives directives(source);
  warps::planOf(directives, *warps::exerciseOf(directives, nullptr));
}

void readExerciseText(std::string_view text) {
  const warps::Exercise exercise = warps::parseExercise({std::string(text), {}});
  constexpr int kLargest = 10'000;
  const warps::Case& last = exercise.cases.back();
  for (const warps::BufferRule& buffer : exercise.buffers) {
    double elements = 1;
    for (const std::string& extent : buffer.extents)
      elements *= warps::valueOf(extent, 0, exercise, last.sizes);
    if (elements > kLargest) return;
  }
  warps::Launch launch = warps::planOf(warps::Directives(""), exercise, last.sizes);
  warps::addBuffers(launch, exercise, warps::Scale::Model, last);
}

}  // namespace ks::fuzz
