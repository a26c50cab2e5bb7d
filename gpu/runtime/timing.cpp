#include "gpu/runtime/timing.h"

#include <fmt/format.h>

#include <utility>

#include "gpu/runtime/plural.h"
#include "gpu/runtime/portable.h"

namespace ks {

std::string TimingTable::Row::shapeText() const {
  switch (activity) {
    case Activity::Copy:
      return "copy";
    case Activity::LibraryCall:
      return fmt::format("batch of {}", shape.blocks);
    case Activity::CpuStage:
      if (shape.blocks == 1) return "1 CPU thread";
      return fmt::format("{} tasks, {} CPU {}", shape.blocks, shape.threads,
                         nounFor(shape.threads, "thread"));
    case Activity::Kernel:
      break;
  }
  std::string text = fmt::format("{} × {}", shape.blocks, shape.threads);
  if (shape.sharedBytes > 0)
    text += fmt::format(", {} KB shared", divideUp<std::size_t>(shape.sharedBytes, 1024));
  return text;
}

void TimingTable::addRow(const Row& sums) {
  const auto row = std::ranges::find(rows_, sums.name, &Row::name);
  if (row == rows_.end()) return rows_.push_back(sums);
  const Row before = std::exchange(*row, sums);
  row->calls += before.calls;
  row->totalMs += before.totalMs;
  row->bytes += before.bytes;
  row->operations += before.operations;
}

void TimingTable::add(std::span<const Timing> timings) {
  for (const Timing& timing : timings) {
    const std::string_view name = timing.work.name.view();
    auto row =
        std::find_if(rows_.begin(), rows_.end(), [name](const Row& known) { return known.name == name; });
    if (row == rows_.end())
      row = rows_.insert(row, Row{.name = std::string(name), .activity = timing.activity});
    row->shape = timing.shape;
    row->transfer = timing.transfer;
    row->footprint = timing.footprint;
    ++row->calls;
    row->lastMs = timing.durationMs;
    row->totalMs += timing.durationMs;
    row->bytes += timing.work.bytes;
    row->operations += timing.work.operations;
  }
}

double TimingTable::share(const Row& row) const {
  double total = 0;
  for (const Row& other : rows_) total += other.onCpu() == row.onCpu() ? other.totalMs : 0;
  return total > 0 ? row.totalMs / total : 0;
}

}  // namespace ks
