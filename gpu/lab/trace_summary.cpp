#include "gpu/lab/trace_summary.h"

#include <utility>

namespace ks::lab {

void Summary::reach(Nanos time) {
  if (bins_.empty()) bins_.resize(kBins);
  for (; time >> shift_ >= kBins; ++shift_) {
    for (int bin = 1; bin < kBins; ++bin) {
      const Bin half = std::exchange(bins_[bin], {});
      bins_[bin / 2].calls.add(half.calls);
      bins_[bin / 2].busy += half.busy;
    }
  }
}

void Summary::addCall(const Period& call) {
  reach(call.from);
  bins_[call.from >> shift_].calls.add(call.length());
  callsUntil_ = std::max(callsUntil_, call.from + 1);
}

void Summary::addBusy(const Period& busy) {
  if (busy.empty()) return;
  reach(busy.to);
  for (Nanos bin = busy.from >> shift_; bin << shift_ < busy.to; ++bin)
    bins_[bin].busy += busy.within({bin << shift_, (bin + 1) << shift_}).length();
  busyUntil_ = std::max(busyUntil_, busy.to);
}

template <class Visit>
void Summary::visit(const Period& period, Nanos until, const Visit& visitor) const {
  const Period known = period.within({0, until});
  if (known.empty()) return;
  for (Nanos bin = known.from >> shift_; bin << shift_ < known.to; ++bin) {
    const Period filled{bin << shift_, std::min((bin + 1) << shift_, until)};
    visitor(bins_[bin],
            static_cast<double>(filled.within(known).length()) / static_cast<double>(filled.length()));
  }
}

CallTimes Summary::calls(const Period& period) const {
  CallTimes sum;
  visit(period, callsUntil_, [&sum](const Bin& bin, double share) {
    CallTimes part = bin.calls;
    if (share < 1) {
      part.calls = std::llround(share * static_cast<double>(part.calls));
      if (part.calls == 0) return;
      part.total = bin.calls.total / bin.calls.calls * part.calls;
    }
    sum.add(part);
  });
  return sum;
}

Nanos Summary::busy(const Period& period) const {
  double sum = 0;
  visit(period, busyUntil_,
        [&sum](const Bin& bin, double share) { sum += share * static_cast<double>(bin.busy); });
  return static_cast<Nanos>(sum);
}

}  // namespace ks::lab
