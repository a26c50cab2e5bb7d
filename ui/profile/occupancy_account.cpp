#include "ui/profile/occupancy_account.h"

#include <algorithm>
#include <cmath>

#include "gpu/lab/occupancy.h"
#include "ui/common/format.h"

namespace ks::ui {
namespace {

using Limit = lab::Occupancy::Limit;

QString wholePercent(double share) {
  return QString::number(std::lround(100 * share)) + "%";
}

std::size_t sharedBytesOf(const TimingTable::Row& row) {
  return row.shape.sharedBytes + row.footprint.staticSharedBytes;
}

QString limitSentence(const lab::Kernel& kernel, const lab::Occupancy& occupancy) {
  const TimingTable::Row& row = kernel.row;
  const ProcessorLimits& limits = kernel.device.limits;
  const QString blocks = countOf(occupancy.blocks, "block");
  if (occupancy.warps == occupancy.mostWarps)
    return QString("Nothing holds it back: a multiprocessor is full with %1.").arg(blocks);
  switch (occupancy.limit) {
    case Limit::Threads:
      return QString(
                 "The block size limits it: a multiprocessor's %1 threads hold %2 of %3, with room left "
                 "over.")
          .arg(formatCount(limits.threads), blocks, formatCount(row.shape.threads));
    case Limit::Blocks:
      return QString("Small blocks limit it: a multiprocessor takes at most %1, and each has only %2.")
          .arg(blocks, countOf(row.shape.threads, "thread"));
    case Limit::Registers:
      return QString("Registers limit it: at %1 a thread, a multiprocessor's %2 are enough for %3.")
          .arg(formatCount(row.footprint.registers), formatCount(limits.registers), blocks);
    case Limit::SharedMemory:
      break;
  }
  return QString("Shared memory limits it: at %1 a block, a multiprocessor's %2 are enough for %3.")
      .arg(formatKilobytes(static_cast<double>(sharedBytesOf(row))), formatKilobytes(limits.sharedBytes),
           blocks);
}

QString wasteSentences(const lab::Kernel& kernel, const lab::Occupancy& occupancy) {
  constexpr int kLanes = 32;
  const Shape& shape = kernel.row.shape;
  const int processors = kernel.device.processors;
  QString sentences;
  if (shape.threads < kLanes) {
    sentences += QString(" A block of %1 leaves %2 of its warp's 32 lanes idle.")
                     .arg(countOf(shape.threads, "thread"), formatCount(kLanes - shape.threads));
  } else if (occupancy.busyLanes < 1) {
    sentences +=
        QString(" Each block's last warp has %1.").arg(countOf(kLanes - shape.threads % kLanes, "idle lane"));
  }
  if (shape.blocks < processors) {
    sentences +=
        QString(" A grid of %1 leaves %2 of the %3 multiprocessors idle.")
            .arg(countOf(shape.blocks, "block"), formatCount(static_cast<double>(processors - shape.blocks)),
                 formatCount(processors));
  } else if (occupancy.waves < 0.995) {
    sentences += QString(" The grid is too small to reach that: it has %1 of the blocks that would fit.")
                     .arg(wholePercent(occupancy.waves));
  }
  return sentences;
}

OccupancyAccount accountOfLaunch(const lab::Kernel& kernel) {
  const TimingTable::Row& row = kernel.row;
  if (row.shape.threads <= 0 || kernel.device.limits.threads <= 0)
    return {.heading = "Occupancy", .explanation = "The limits of this card or this launch are not known."};

  const lab::Occupancy occupancy = lab::occupancyOf(kernel.device, row.shape, row.footprint);
  const bool shares = sharedBytesOf(row) > 0;
  const double full = std::max({1, occupancy.byThreads, occupancy.byBlocks, occupancy.byRegisters,
                                shares ? occupancy.bySharedMemory : 0});
  const auto bar = [&](const char* label, int blocks) {
    return OccupancyAccount::Bar{label, formatCount(blocks), blocks / full, blocks == occupancy.blocks};
  };
  OccupancyAccount account{
      .heading = QString("Theoretical occupancy %1 (%2 of %3 warps)")
                     .arg(wholePercent(occupancy.share()), formatCount(occupancy.warps),
                          formatCount(occupancy.mostWarps)),
      .legend = "Blocks that fit one multiprocessor, by each limit",
      .bars = {bar("Threads", occupancy.byThreads), bar("Block slots", occupancy.byBlocks),
               bar("Registers", occupancy.byRegisters), bar("Shared memory", occupancy.bySharedMemory)},
      .explanation = limitSentence(kernel, occupancy) + wasteSentences(kernel, occupancy),
      .help =
          "Occupancy is the share of a multiprocessor's warps that this kernel can keep resident. While one "
          "warp waits for memory another can run, so more warps hide more waiting. A kernel whose threads "
          "each have much independent work can be fast with few."};
  if (!shares) account.bars.back() = {"Shared memory", "any", 1};
  return account;
}

OccupancyAccount accountOfStage(const lab::Kernel& kernel) {
  const std::int64_t tasks = kernel.row.shape.blocks;
  const int used = kernel.row.shape.threads;
  const int available = std::max({kernel.device.processors, used, 1});
  const auto full = static_cast<double>(std::max<std::int64_t>(available, tasks));
  const auto bar = [full](const char* label, std::int64_t count, bool limits) {
    const auto value = static_cast<double>(count);
    return OccupancyAccount::Bar{label, formatCount(value), value / full, limits};
  };

  QString explanation;
  if (available == 1) {
    explanation = "There is only one thread to run on.";
  } else if (used < available && tasks <= used) {
    explanation = QString("The last call had only %1, which left %2 with nothing to do.")
                      .arg(countOf(tasks, "task"), countOf(available - used, "thread"));
  } else if (used < available) {
    explanation = QString("The last call had %1, but was kept to %2.")
                      .arg(countOf(tasks, "task"), countOf(used, "thread"));
  } else if (tasks == used) {
    explanation = "Each thread has one task, so a call lasts as long as its slowest.";
  } else {
    explanation = "There are more tasks than threads, so a thread that finishes early takes another.";
  }
  return {.heading = QString("Uses %1 of %2").arg(formatCount(used), countOf(available, "CPU thread")),
          .legend = "In the last call",
          .bars = {bar("Tasks", tasks, false), bar("Threads used", used, true),
                   bar("Threads available", available, false)},
          .explanation = explanation};
}

}  // namespace

OccupancyAccount accountOf(const lab::Kernel& kernel) {
  switch (kernel.row.activity) {
    case Activity::Kernel:
      return accountOfLaunch(kernel);
    case Activity::CpuStage:
      return accountOfStage(kernel);
    case Activity::LibraryCall:
      return {
          .heading = "Occupancy is not known",
          .explanation = "The library chooses its own kernels and their shapes, and does not report them."};
    case Activity::Copy:
      break;
  }
  return {.heading = "No occupancy",
          .explanation =
              kernel.row.transfer == Transfer::None
                  ? "The driver fills the memory, so there is no launch of ours to describe."
                  : "A copy crosses the bus between the host and the card. It has no blocks or threads."};
}

QString formatKilobytes(double bytes) {
  if (bytes < 1024) return formatCount(bytes) + " B";
  return QString::number(bytes / 1024, 'g', bytes < 999 * 1024 ? 3 : 6) + " KB";
}

}  // namespace ks::ui
