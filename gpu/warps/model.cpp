#include "gpu/warps/model.h"

#include <fmt/format.h>

#include "gpu/warps/simt/block.h"

namespace ks::warps {
namespace {

void checkLimits(const Launch& launch) {
  const auto product = [](const Dim3& shape) {
    return std::min({shape.x, shape.y, shape.z}) < 1 ? 0 : 1.0 * shape.x * shape.y * shape.z;
  };
  const double threads = product(launch.block);
  if (threads < 1 || threads > kMaxBlockThreads) {
    throw Refusal(0,
                  fmt::format("A block has {:.0f} threads. It can have 1 to {}.", threads, kMaxBlockThreads));
  }
  if (const double all = threads * product(launch.grid); all < 1 || all > kMaxThreads) {
    throw Refusal(0, fmt::format("The launch has {:.0f} threads. The model runs 1 to {}.", all, kMaxThreads));
  }
  if (launch.sharedBytes < 0 || launch.sharedBytes > kMaxSharedBytes) {
    throw Refusal(0, fmt::format("A block can have 0 to {} bytes of shared memory.", kMaxSharedBytes));
  }
  for (const Buffer& buffer : launch.buffers) {
    if (std::ssize(buffer.words) <= std::int64_t{2} * kMaxElements) continue;  // a reference has doubles
    throw Refusal(0, fmt::format("`{}` has more than {} elements.", buffer.name, kMaxElements));
  }
}

Report reportOf(const Machine& machine, bool finished) {
  Report report;
  std::map<int, Counts> lines;
  for (std::size_t pc = 0; pc < machine.counts.size(); ++pc) {
    const Instruction& instruction = machine.program.code[pc];
    Counts counts = machine.counts[pc];
    if (counts.instructions == 0) continue;
    counts.operations = counts.activeLanes * instruction.operations;
    report.counts += counts;
    if (instruction.line > 0) lines[instruction.line] += counts;
  }
  for (const auto& [line, counts] : lines) report.lines.push_back({line, counts});
  report.faults = machine.faults.faults();
  report.finished = finished;
  report.arrays = machine.memory.arrays();
  report.buffers = machine.launch.buffers;
  for (std::size_t array = 0; array < report.buffers.size(); ++array) {
    std::ranges::copy(machine.memory.bytesOf(static_cast<int>(array)),
                      std::as_writable_bytes(std::span(report.buffers[array].words)).begin());
  }
  report.sharedBytes = machine.program.sharedBytes;
  report.printed = machine.printed.substr(0, kMaxPrintedBytes);
  if (machine.printed.size() > kMaxPrintedBytes) {
    report.printed += fmt::format("\n(The rest is left out after {} KiB.)\n", kMaxPrintedBytes >> 10);
  }
  return report;
}

/// Gives what `take(machine, finished)` makes of the launch.
template <class Take>
auto run(std::string_view ptx, const Launch& launch, const std::optional<Moment>& traced,
         const std::stop_token& stop, const Budget& budget, const Take& take) {
  constexpr std::size_t kMostRestarts = 4;
  checkLimits(launch);
  const Program program = link(ptx::parse(ptx), launch);
  for (std::set<int> watched;;) {
    Machine machine(program, launch, watched);
    machine.budget = budget;
    machine.stop = stop;
    if (traced) machine.tracer.emplace(program, machine.memory, *traced);
    try {
      Block block(machine);
      for (int index = 0; index < launch.grid.count(); ++index) block.run(index);
      return take(machine, true);
    } catch (const Halted&) {
      return take(machine, false);
    } catch (const ReadsNeeded& needed) {
      watched.insert(needed.array);
      if (watched.size() < kMostRestarts) continue;
      for (int array = 0; array < std::ssize(program.variables); ++array) watched.insert(array);
    }
  }
}

}  // namespace

Report simulate(std::string_view ptx, const Launch& launch, const std::stop_token& stop,
                const Budget& budget) {
  return run(ptx, launch, std::nullopt, stop, budget, reportOf);
}

Trace traceOf(std::string_view ptx, const Launch& launch, const Moment& moment, const std::stop_token& stop,
              const Budget& budget) {
  return run(ptx, launch, moment, stop, budget,
             [](Machine& machine, bool /*finished*/) { return machine.tracer->take(); });
}

}  // namespace ks::warps
