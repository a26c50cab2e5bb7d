#include "ui/warps/count_wording.h"

#include <QStringList>
#include <cmath>

#include "ui/common/format.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

/// Of what was spent to what was needed.
QString excessFactor(double wastedShare) {
  const double factor = 1 / (1 - wastedShare);
  return QString::number(factor < 10 ? std::round(10 * factor) / 10 : std::round(factor)) + "×";
}

}  // namespace

QString formatTally(std::int64_t count) {
  return count == 0 ? "–" : formatCount(static_cast<double>(count));
}

QString formatQuotient(std::int64_t part, std::int64_t whole) {
  if (whole == 0) return "–";
  const double quotient = static_cast<double>(part) / static_cast<double>(whole);
  return quotient < 100 ? QString::number(quotient, 'g', quotient < 1 ? 2 : 3) : formatCount(quotient);
}

QString formatWholePercent(double share) {
  return QString::number(std::clamp(qRound(100 * share), share > 0 ? 1 : 0, share < 1 ? 99 : 100)) + "%";
}

QString formatActiveLanes(const warps::Counts& counts) {
  return counts.instructions == 0 ? "–" : formatWholePercent(1 - counts.idleLanes());
}

QString formatIntensity(const warps::Counts& counts) {
  return formatQuotient(counts.operations, counts.sectors() * warps::kSectorBytes);
}

QColor inkOfWaste(double share) {
  if (share < kNotableWaste) return theme().green;
  return blend(theme().warm, theme().rose, std::clamp((share - 0.4) / 0.45, 0.0, 1.0));
}

QString wasteFigure(const warps::Counts& counts) {
  const double waste = counts.waste();
  if (waste < kNotableWaste)
    return globalRequestsIn(counts) + sharedRequestsIn(counts) + counts.constantRequests > 0 ? "ok" : "";
  if (counts.excessSectors() >= waste) return excessFactor(waste) + " sectors";
  if (counts.conflicts() < waste) return formatWholePercent(waste) + " idle";
  return excessFactor(waste) + (counts.wavefronts() > counts.idealWavefronts ? " banks" : " turns");
}

QString wasteAccount(const warps::Counts& counts) {
  QStringList lines;
  const auto cost = [&lines](const char* memory, std::int64_t requests, std::int64_t spent, const char* unit,
                             std::int64_t needed, const char* cause) {
    if (requests == 0) return;
    lines << QString("%1 memory: %2 for %3").arg(memory, countOf(spent, unit), countOf(requests, "request")) +
                 (spent > needed ? QString(", where %1 would do. %2.").arg(formatTally(needed), cause)
                                 : ", the fewest possible.");
  };
  cost("Global", globalRequestsIn(counts), counts.sectors(), "sector", counts.idealSectors,
       "The lanes use only part of the bytes that are fetched");
  cost("Shared", sharedRequestsIn(counts), counts.wavefronts(), "wavefront", counts.idealWavefronts,
       "Lanes ask one bank for different words, and have to take turns");
  cost("Constant", counts.constantRequests, counts.constantAddresses, "turn", counts.constantRequests,
       "Each different address takes a turn of its own");
  if (counts.instructions > 0) {
    lines << QString("Lanes: %1 of 32 are active on average, over %2.")
                 .arg(formatQuotient(counts.activeLanes, counts.instructions),
                      countOf(counts.instructions, "warp instruction"));
  }
  if (counts.divergentBranches > 0)
    lines << QString("Branches: the warp splits at %1 of %2.")
                 .arg(formatTally(counts.divergentBranches), formatTally(counts.branches));
  return lines.join('\n');
}

RunVerdict verdictOn(const warps::Result& result) {
  if (!result.ran())
    return {countOf(std::ranges::count(result.diagnostics, true, &warps::Diagnostic::error), "error"),
            "It cannot run"};
  if (const auto& faults = result.report.faults; !faults.empty()) {
    const QString kind = sentence(warps::nameOf(faults.front().kind)).chopped(1);
    return {countOf(faults.size(), "fault"),
            faults.front().line > 0 ? QString("%1, line %2").arg(kind).arg(faults.front().line) : kind};
  }
  if (result.correct().value_or(true) && !result.passed()) return {"Failed", "On the card"};
  if (!result.comparison) return {"No faults", "No reference", true};
  if (result.comparison->wrong.empty()) return {"Correct", "Output", true};
  return {"Wrong", QString("%1 of %2")
                       .arg(formatTally(std::ssize(result.comparison->wrong)),
                            countOf(result.comparison->reference.size(), "element"))};
}

}  // namespace ks::ui
