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

double shareOfCeiling(double rate, double ceiling) {
  return ceiling > 0 ? rate / ceiling : 0;
}

void chooseBandwidth(Standing& standing, const TimingTable::Row& row, const lab::Ceilings& ceilings) {
  if (row.transfer != Transfer::None) {
    standing.path = Bound::Bus;
    standing.bandwidth = row.transfer == Transfer::ToCard ? ceilings.toCard : ceilings.fromCard;
  } else if (standing.bytesPerSecond > ceilings.memory && ceilings.cache > ceilings.memory) {
    standing.path = Bound::Cache;
    standing.bandwidth = ceilings.cache;
  } else {
    standing.path = Bound::Memory;
    standing.bandwidth = ceilings.memory;
  }
}

}  // namespace

Standing standingOf(const lab::Kernel& kernel, const std::optional<lab::Ceilings>& ceilings) {
  constexpr double kCeilingsError = 1.05;
  const TimingTable::Row& row = kernel.row;
  if (!(row.totalMs > 0)) return {};
  const Counting counting = countingOf(kernel);
  Standing standing{.bytesPerSecond = 1e3 * row.bytes / row.totalMs,
                    .operationsPerSecond = 1e3 * row.operations * counting.each / row.totalMs,
                    .fromMoves = counting.unit == Counting::Unit::Moves};
  const lab::Ceilings known = ceilings.value_or(lab::Ceilings());
  chooseBandwidth(standing, row, known);
  const double asked = counting.loads * standing.operationsPerSecond;
  if (asked > 0 && asked * standing.bandwidth >= standing.bytesPerSecond * known.firstCache) {
    standing.bytesPerSecond = asked;
    standing.path = Bound::FirstCache;
    standing.bandwidth = known.firstCache;
  }
  standing.arithmetic = arithmeticCeiling(known, counting.ceiling);
  const bool lacksOne = (standing.bytesPerSecond > 0 && standing.bandwidth == 0) ||
                        (standing.operationsPerSecond > 0 && standing.arithmetic == 0);
  if (lacksOne) return standing;

  const double ofBandwidth = shareOfCeiling(standing.bytesPerSecond, standing.bandwidth);
  const double ofArithmetic = shareOfCeiling(standing.operationsPerSecond, standing.arithmetic);
  standing.tooBrief = std::max(ofBandwidth, ofArithmetic) > kCeilingsError;
  if (standing.tooBrief) return standing;
  standing.share = std::min(1.0, std::max(ofBandwidth, ofArithmetic));
  if (standing.share > 0) standing.bound = ofArithmetic > ofBandwidth ? Bound::Arithmetic : standing.path;
  return standing;
}

std::optional<lab::Ceilings> ceilingsOf(std::span<const lab::Ceilings> all, const Device& device) {
  const auto found = std::ranges::find(all, device.label(),
                                       [](const lab::Ceilings& ceilings) { return ceilings.device.label(); });
  return found == all.end() ? std::nullopt : std::optional(lab::withoutContradictions(*found));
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
  constexpr std::array kNames{"", "memory", "L2 cache", "L1 cache", "bus", "arithmetic"};
  return kNames[static_cast<int>(bound)];
}

QColor colourOf(Bound bound) {
  const std::array colours{theme().muted, theme().warm,   theme().rose,
                           theme().green, theme().violet, theme().accent};
  return colours[static_cast<int>(bound)];
}

QString formatRate(double perSecond, const QString& unit) {
  const QString number = formatShort(perSecond);
  return number + (number.back().isDigit() ? " " : "") + unit + "/s";
}

}  // namespace ks::ui
