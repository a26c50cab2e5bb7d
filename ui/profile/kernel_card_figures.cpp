#include "ui/profile/kernel_card_figures.h"

#include "ui/common/format.h"
#include "ui/profile/kernel_notes.h"
#include "ui/profile/occupancy_account.h"
#include "ui/profile/roofline_standing.h"

namespace ks::ui {
namespace {

void addShape(const TimingTable::Row& row, std::vector<KernelFigure>& figures) {
  const QString blocks = formatCount(static_cast<double>(row.shape.blocks));
  if (row.activity == Activity::LibraryCall) {
    figures.push_back({"Batch", blocks, "in one call", "The transforms that the library's last call made."});
  } else if (row.activity == Activity::Copy) {
    const QString size =
        formatRate(row.bytes / static_cast<double>(std::max<std::int64_t>(row.calls, 1)), "B");
    constexpr std::array kWays{"on the card", "to the card", "from the card"};
    figures.push_back(
        {"Size", size.chopped(2), kWays[static_cast<int>(row.transfer)], "The mean size of one call."});
  } else if (row.activity == Activity::Kernel) {
    const Footprint& footprint = row.footprint;
    figures.push_back({"Launch", blocks + " × " + formatCount(row.shape.threads), "blocks × threads",
                       "The grid of the last launch."});
    figures.push_back(
        {"Registers", formatCount(footprint.registers),
         footprint.localBytes > 0 ? "+ " + formatKilobytes(footprint.localBytes) + " local" : "a thread",
         "Of each thread. Local memory holds its stack and whatever did not fit in registers."});
    const auto shared = static_cast<double>(row.shape.sharedBytes) + footprint.staticSharedBytes;
    figures.push_back({"Shared memory", shared > 0 ? formatKilobytes(shared) : "none",
                       shared > 0 ? "a block" : "",
                       QString("%1 declared in the kernel, and %2 asked for at the launch.")
                           .arg(formatKilobytes(footprint.staticSharedBytes),
                                formatKilobytes(static_cast<double>(row.shape.sharedBytes)))});
  }
}

QString ofCeiling(const Standing& standing, double rate, double ceiling) {
  if (standing.tooBrief) return "too brief to judge";
  return ceiling > 0 ? formatPercent(std::min(1.0, rate / ceiling)) + " of ceiling" : QString();
}

KernelFigure bandwidthOf(const Counting& counting, const Standing& standing) {
  const bool asked = standing.path == Standing::Bound::FirstCache;
  QString help =
      asked
          ? "All that it loads, over its time. That is counted from the source: " + text(counting.basis) + "."
          : "The least that it must read and write, over its time. Data that it reads twice counts once.";
  if (!(standing.bytesPerSecond > 0)) return {"Bandwidth", "–", "not counted", help};
  if (standing.bandwidth > 0) {
    help += QString(" The ceiling is the %1 measured for the %2.")
                .arg(formatRate(standing.bandwidth, "B"), nameOf(standing.path));
  }
  const bool cached = standing.path == Standing::Bound::Cache;
  return {asked ? "L1 bandwidth" : (cached ? "Cache bandwidth" : "Bandwidth"),
          formatRate(standing.bytesPerSecond, "B"),
          ofCeiling(standing, standing.bytesPerSecond, standing.bandwidth), help};
}

KernelFigure arithmeticOf(const Counting& counting, const Standing& standing) {
  constexpr std::array kKinds{"single precision", "double precision", "tensor cores"};
  const QString kind = kKinds[static_cast<int>(counting.ceiling)];
  QString help = "Floating-point operations a second, where a multiply-add is two.";
  if (!(standing.operationsPerSecond > 0)) return {"Arithmetic", "–", "not counted", help};
  if (standing.arithmetic > 0)
    help +=
        QString(" The ceiling is the %1 measured for %2.").arg(formatRate(standing.arithmetic, "FLOP"), kind);
  return {
      standing.fromMoves ? "Arithmetic*" : "Arithmetic", formatRate(standing.operationsPerSecond, "FLOP"),
      standing.arithmetic > 0 ? ofCeiling(standing, standing.operationsPerSecond, standing.arithmetic) : kind,
      help};
}

}  // namespace

std::vector<KernelFigure> figuresOf(const lab::Kernel& kernel, const std::optional<lab::Ceilings>& ceilings,
                                    double timeShare) {
  const TimingTable::Row& row = kernel.row;
  const Standing standing = standingOf(kernel, ceilings);
  const Counting counting = countingOf(kernel);
  const QString calls = countOf(row.calls, "call");

  std::vector<KernelFigure> figures;
  addShape(row, figures);
  figures.push_back({"Mean time", row.calls > 0 ? formatDuration(row.meanMs()) : "–", calls,
                     QString("%1 in all, which is %2 of this method's time on this device.")
                         .arg(formatDuration(row.totalMs), formatPercent(timeShare))});
  if (row.activity != Activity::Kernel) {
    figures.push_back({"Total time", formatDuration(row.totalMs),
                       formatPercent(timeShare) + (row.onCpu() ? " of the CPU's" : " of the card's"),
                       "All its calls, and their share of this method's time on this device."});
  }
  figures.push_back(bandwidthOf(counting, standing));
  if (counting.unit != Counting::Unit::Operations && row.operations > 0 && row.totalMs > 0) {
    const bool moves = counting.unit == Counting::Unit::Moves;
    figures.push_back({moves ? "Moves" : "Slices", formatRate(1e3 * row.operations / row.totalMs, ""),
                       moves ? "proposed" : "searched",
                       moves ? "Changes to a tour that were tried, whether or not they were accepted."
                             : "Slices of a tour that were searched for a child."});
  }
  if (row.activity != Activity::Copy && counting.each > 0)
    figures.push_back(arithmeticOf(counting, standing));
  return figures;
}

QString countingRemark(const lab::Kernel& kernel) {
  const Counting counting = countingOf(kernel);
  if (counting.unit != Counting::Unit::Moves) return {};
  return QString("* At %1 operations a move, counted from the source: %2.")
      .arg(formatCount(counting.each), text(counting.basis));
}

}  // namespace ks::ui
