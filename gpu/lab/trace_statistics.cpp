#include "gpu/lab/trace_statistics.h"

#include <functional>
#include <numeric>

#include "gpu/lab/trace_digest.h"

namespace ks::lab {
namespace {

constexpr std::int64_t kMostForExactMedians = 50'000;  // events in the range

/// Joins the digests of a range, which must come in order.
struct Sums {
  struct Calls {
    CallTimes times;
    std::vector<Nanos> durations;
    std::vector<std::int64_t> classes;
  };

  explicit Sums(const Trace& trace) : kernels(trace.kernels().size()), lanes(trace.lanes().size()) {}

  Calls& callsOf(std::size_t kernel) {
    kernels[kernel].classes.resize(kDurationClasses);
    return kernels[kernel];
  }

  void append(const Trace& trace, const Digest& digest) {
    for (std::size_t kernel = 0; kernel < digest.kernels.size(); ++kernel) {
      const Digest::Calls& part = digest.kernels[kernel];
      if (part.times.calls == 0) continue;
      Calls& sum = callsOf(kernel);
      sum.times.add(part.times);
      sum.durations.insert(sum.durations.end(), part.durations.begin(), part.durations.end());
      for (const Nanos duration : part.durations) ++sum.classes[durationClass(duration)];
      for (const auto& [index, calls] : part.classes) sum.classes[index] += calls;
    }
    // A lane may have appeared since the digest was made.
    for (std::size_t lane = 0; const auto& [id, cover] : digest.lanes) {
      while (trace.lanes()[lane].id() != id) ++lane;
      lanes[lane].append(cover);
    }
    cardComputes.append(digest.cardComputes);
    cardWorks.append(digest.cardWorks);
  }

  std::vector<Calls> kernels;
  std::vector<Cover> lanes;
  Cover cardComputes;
  Cover cardWorks;
};

void addEvents(const Trace& trace, const Period& range, Sums& sums) {
  std::int64_t events = 0;
  for (const Lane& lane : trace.lanes()) events += lane.firstFrom(range.to) - lane.firstFrom(range.from);
  const std::vector<Trace::Slab>& slabs = trace.slabs();
  auto slab = std::ranges::lower_bound(slabs, range.from, {}, &Trace::Slab::from);
  if (events <= kMostForExactMedians || slab == slabs.end() || slab->from >= range.to)
    return sums.append(trace, Digest(trace, range, true));

  sums.append(trace, Digest(trace, {range.from, slab->from}, true));
  for (; slab + 1 != slabs.end() && slab[1].from <= range.to; ++slab) {
    if (!slab->digest) {
      auto digest = std::make_shared<Digest>(trace, Period{slab->from, slab[1].from}, false);
      digest->compact();
      slab->digest = std::move(digest);
    }
    sums.append(trace, *slab->digest);
  }
  sums.append(trace, Digest(trace, {slab->from, range.to}, false));
}

void addFoldedCalls(const Trace& trace, const Period& range, Sums& sums) {
  std::vector<std::int64_t> inRange(sums.kernels.size());
  for (const Lane& lane : trace.lanes()) {
    for (std::size_t kernel = 0; kernel < lane.summaries().size(); ++kernel) {
      const CallTimes times = lane.summaries()[kernel].calls(range);
      if (times.calls > 0) sums.callsOf(kernel).times.add(times);
      inRange[kernel] += times.calls;
    }
  }
  for (std::size_t kernel = 0; kernel < inRange.size(); ++kernel) {
    if (inRange[kernel] == 0) continue;
    const std::vector<std::int64_t>& folded = trace.past().classes[kernel];
    std::vector<std::int64_t>& classes = sums.kernels[kernel].classes;
    if (inRange[kernel] == std::reduce(folded.begin(), folded.end()))
      std::ranges::transform(classes, folded, classes.begin(), std::plus());
  }
}

double exactMedianMs(std::vector<Nanos>& durations) {
  const auto middle = durations.begin() + std::ssize(durations) / 2;
  std::ranges::nth_element(durations, middle);
  const Nanos below = durations.size() % 2 == 0 ? *std::max_element(durations.begin(), middle) : *middle;
  return toMs(below + *middle) / 2;
}

std::optional<double> roughMedianMs(const KernelStatistics& kernel) {
  double left = static_cast<double>(std::reduce(kernel.classes.begin(), kernel.classes.end())) / 2;
  for (int index = 0; index < std::ssize(kernel.classes); ++index) {
    const auto calls = static_cast<double>(kernel.classes[index]);
    if (calls > 0 && calls >= left)
      return std::clamp(classStartMs(kernel.firstClass + index + left / calls), kernel.leastMs,
                        kernel.mostMs);
    left -= calls;
  }
  return std::nullopt;
}

KernelStatistics describe(const TracedKernel& kernel, Sums::Calls& calls) {
  const CallTimes& times = calls.times;
  KernelStatistics row{kernel, times.calls, toMs(times.total), toMs(times.least), toMs(times.most)};
  row.firstClass = durationClass(times.least);
  row.classes.assign(calls.classes.begin() + row.firstClass,
                     calls.classes.begin() + durationClass(times.most) + 1);
  row.exactMedian = std::ssize(calls.durations) == times.calls;
  row.medianMs = row.exactMedian ? exactMedianMs(calls.durations) : roughMedianMs(row);
  return row;
}

/// Gaps are known from `unfoldedFrom` on.
Usage usageOf(Cover cover, const Period& range, Nanos unfoldedFrom, Nanos computing, Nanos working) {
  const Period known{std::max(range.from, unfoldedFrom), range.to};
  if (cover.busy == 0) cover.extent = {known.from, known.from};
  cover.addGap({known.from, cover.extent.from});
  cover.addGap({cover.extent.to, known.to});
  const auto share = [&range](Nanos time) {
    return std::min(static_cast<double>(time) / static_cast<double>(range.length()), 1.0);
  };
  const double used = share(std::max(computing, working));
  return {share(computing), used - share(computing), 1 - used, cover.gaps, cover.longestGap};
}

}  // namespace

const KernelStatistics* RangeStatistics::find(std::string_view name, bool onCpu) const {
  for (const auto* rows : {&kernels, &steps})
    for (const KernelStatistics& row : *rows)
      if (row.kernel.name == name && row.kernel.onCpu() == onCpu) return &row;
  return nullptr;
}

RangeStatistics statisticsOf(const Trace& trace, const Period& range) {
  RangeStatistics result{range.within(trace.whole())};
  const Period& inRun = result.range;
  if (inRun.empty()) return {};
  const Trace::Past& past = trace.past();
  result.summarised = inRun.from < past.horizon;

  Sums sums(trace);
  addEvents(trace, inRun, sums);
  addFoldedCalls(trace, inRun, sums);
  for (std::size_t index = 0; index < sums.kernels.size(); ++index) {
    const TracedKernel& kernel = trace.kernels()[index];
    if (sums.kernels[index].times.calls > 0)
      (kernel.isStep() ? result.steps : result.kernels).push_back(describe(kernel, sums.kernels[index]));
  }
  std::ranges::stable_sort(result.kernels, std::greater(), &KernelStatistics::totalMs);

  for (std::size_t index = 0; index < sums.lanes.size(); ++index) {
    const Lane& lane = trace.lanes()[index];
    Nanos busy = sums.lanes[index].busy;
    for (const Summary& summary : lane.summaries()) busy += summary.busy(inRun);
    result.lanes.push_back(
        {lane.id(), usageOf(sums.lanes[index], inRun, std::max(past.horizon, lane.foldedUntil()),
                            lane.id().copies() ? 0 : busy, busy)});
  }
  if (!trace.lanes().back().id().onCpu())
    result.card = usageOf(sums.cardWorks, inRun, std::max(past.horizon, past.cardWorks.busyUntil()),
                          sums.cardComputes.busy + past.cardComputes.busy(inRun),
                          sums.cardWorks.busy + past.cardWorks.busy(inRun));
  return result;
}

Histogram histogramOf(const KernelStatistics& kernel, int mostBars) {
  constexpr int kFewestClasses = 24;  // so that a steady kernel looks steady
  const auto classes = static_cast<int>(kernel.classes.size());
  if (std::reduce(kernel.classes.begin(), kernel.classes.end()) == 0) return {};
  const int shown = std::max(classes, kFewestClasses);
  const int perBar = (shown - 1) / std::max(mostBars, 1) + 1;
  const int bars = (shown - 1) / perBar + 1;
  const int margin = (bars * perBar - classes) / 2;
  Histogram histogram{std::vector<std::int64_t>(bars)};
  for (int index = 0; index < classes; ++index)
    histogram.calls[(margin + index) / perBar] += kernel.classes[index];
  for (int edge = 0; edge <= bars; ++edge)
    histogram.edgesMs.push_back(classStartMs(kernel.firstClass - margin + edge * perBar));
  return histogram;
}

}  // namespace ks::lab
