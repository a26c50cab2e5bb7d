#include "gpu/warps/limits.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace ks::warps {
namespace {

struct Measure {
  enum class Of { Line, Launch, Total };

  std::string name;
  std::string unit;
  Of of = Of::Total;
  std::function<double(const Counts&, const Report&)> amount;
};

double ratio(std::int64_t part, std::int64_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

std::span<const Measure> measures() {
  static const std::vector<Measure> all = [] {
    std::vector<Measure> each{
        {"sectors-per-request", "sectors a request", Measure::Of::Line,
         [](const Counts& c, const Report&) {
           return ratio(c.sectors(), c.globalLoadRequests + c.globalStoreRequests + c.globalAtomicRequests);
         }},
        {"wavefronts-per-request", "wavefronts a request", Measure::Of::Line,
         [](const Counts& c, const Report&) {
           return ratio(c.wavefronts(), c.sharedLoadRequests + c.sharedStoreRequests);
         }},
        {"idle-percent", "percent of idle lanes", Measure::Of::Launch,
         [](const Counts& c, const Report&) { return 100 * c.idleLanes(); }},
        {"shared-bytes", "bytes of shared memory a block", Measure::Of::Launch,
         [](const Counts&, const Report& report) { return report.sharedBytes; }}};
    for (const Counter& counter : kCounters) {
      std::string unit = counter.title;
      unit[0] += 'a' - 'A';
      each.push_back({counter.key, unit, Measure::Of::Total,
                      [&counter](const Counts& c, const Report&) { return c.*counter.member; }});
    }
    return each;
  }();
  return all;
}

const Measure& measureOf(const Limit& limit) {
  return *std::ranges::find(measures(), limit.measure, &Measure::name);
}

}  // namespace

bool isMeasure(std::string_view name) {
  return std::ranges::count(measures(), name, &Measure::name) > 0;
}

std::string namesOfMeasures() {
  std::string names;
  for (const Measure& measure : measures())
    if (measure.of != Measure::Of::Total) names.append(names.empty() ? "" : ", ").append(measure.name);
  return names;
}

std::string sentenceOf(const Limit& limit) {
  const Measure& measure = measureOf(limit);
  return fmt::format("At most {} {}{}.", limit.most, measure.unit,
                     measure.of == Measure::Of::Line ? " on any line" : "");
}

std::vector<Diagnostic> passedLimits(const Exercise& exercise, const Result& result) {
  const Report& report = result.report;
  const bool usual =
      std::ranges::equal(result.launch.sizes, exercise.sizes, {}, &Size::value, &SizeRule::usual);
  std::vector<Diagnostic> passed;
  for (const Limit& limit : exercise.limits) {
    const Measure& measure = measureOf(limit);
    if (measure.of == Measure::Of::Total && !usual) continue;
    const auto amountOf = [&](const LineCounts& line) { return measure.amount(line.counts, report); };
    // `#line` may keep a kernel's instructions off the source's lines, but not out of the launch's counts.
    const LineCounts all{0, report.counts};
    const LineCounts worst = report.lines.empty() ? all : std::ranges::max(report.lines, {}, amountOf);
    const bool byLine = measure.of == Measure::Of::Line && amountOf(worst) >= amountOf(all);
    const double amount = amountOf(byLine ? worst : all);
    if (amount <= limit.most) continue;
    passed.push_back({.line = measure.of == Measure::Of::Launch ? 0 : worst.line,
                      .error = false,
                      .message = fmt::format("{} takes {} {}, and the exercise allows at most {}.",
                                             byLine ? "This line" : "The kernel",
                                             std::ceil(100 * amount) / 100, measure.unit, limit.most)});
  }
  return passed;
}

}  // namespace ks::warps
