#include "ui/profile/roofline_standing.h"

#include <algorithm>

#include "ui/common/format.h"
#include "ui/common/theme.h"
#include "ui/profile/kernel_notes.h"

namespace ks::ui {
namespace {

using Bound = Standing::Bound;

double arithmeticCeiling(const lab::Ceilings& ceilings, Counting::Ceiling kind) {
  if (kind == Counting::Ceiling::Double) return ceilings.doublePrecision;
  return kind == Counting::Ceiling::Tensor && ceilings.tensor > 0 ? ceilings.tensor
                                                                  : ceilings.singlePrecision;
}

}  // namespace

Standing standingOf(const lab::Kernel& kernel, const lab::Ceilings* ceilings) {
  const TimingTable::Row& row = kernel.row;
  if (!(row.totalMs > 0)) return {};
  const Counting counting = countingOf(kernel);
  Standing standing{.bytesPerSecond = 1e3 * row.bytes / row.totalMs,
                    .operationsPerSecond = 1e3 * row.operations * counting.each / row.totalMs,
                    .fromMoves = counting.unit == Counting::Unit::Moves};
  if (ceilings == nullptr) return standing;

  if (row.transfer != Transfer::None) {
    standing.path = Bound::Bus;
    standing.bandwidth = row.transfer == Transfer::ToCard ? ceilings->toCard : ceilings->fromCard;
  } else if (standing.bytesPerSecond > ceilings->memory && ceilings->cache > ceilings->memory) {
    standing.path = Bound::Cache;
    standing.bandwidth = ceilings->cache;
  } else {
    standing.path = Bound::Memory;
    standing.bandwidth = ceilings->memory;
  }
  standing.arithmetic = arithmeticCeiling(*ceilings, counting.ceiling);

  const double ofBandwidth = standing.bandwidth > 0 ? standing.bytesPerSecond / standing.bandwidth : 0;
  const double ofArithmetic =
      standing.arithmetic > 0 ? standing.operationsPerSecond / standing.arithmetic : 0;
  standing.share = std::max(ofBandwidth, ofArithmetic);
  if (standing.share > 0) standing.bound = ofArithmetic > ofBandwidth ? Bound::Arithmetic : standing.path;
  return standing;
}

const lab::Ceilings* ceilingsOf(std::span<const lab::Ceilings> all, const Device& device) {
  const auto found = std::ranges::find(all, device.label(),
                                       [](const lab::Ceilings& ceilings) { return ceilings.device.label(); });
  return found == all.end() ? nullptr : &*found;
}

double timeShareOf(const lab::Kernel& kernel, std::span<const lab::Kernel> all) {
  double total = 0;
  for (const lab::Kernel& other : all) {
    if (other.method == kernel.method && other.device.backend == kernel.device.backend &&
        other.device.index == kernel.device.index)
      total += other.row.totalMs;
  }
  return total > 0 ? kernel.row.totalMs / total : 0;
}

QString titleOf(const lab::Kernel& kernel, std::span<const lab::Kernel> all) {
  const bool alone =
      std::ranges::all_of(all, [&](const lab::Kernel& other) { return other.method == kernel.method; });
  return alone ? text(kernel.row.name) : text(kernel.method) + ": " + text(kernel.row.name);
}

QString nameOf(Bound bound) {
  constexpr std::array kNames{"", "memory", "cache", "bus", "arithmetic"};
  return kNames[static_cast<int>(bound)];
}

QColor colourOf(Bound bound) {
  const std::array colours{theme().muted, theme().warm, theme().rose, theme().violet, theme().accent};
  return colours[static_cast<int>(bound)];
}

QString formatRate(double perSecond, const QString& unit) {
  const QString number = formatShort(perSecond);
  return number + (number.back().isDigit() ? " " : "") + unit + "/s";
}

}  // namespace ks::ui
