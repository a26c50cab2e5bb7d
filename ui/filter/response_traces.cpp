#include "ui/filter/response_traces.h"

#include "ui/common/format.h"

namespace ks::ui {
namespace {

using Kind = ResponseOptions::Kind;
using Zoom = ResponseOptions::Zoom;
using Role = ResponseTrace::Role;
using Points = QVector<QCPGraphData>;

constexpr double kPhaseDepthDb = 60;  // further below the peak, phase and delay say nothing of what is heard
constexpr int kMostSkirts = 12;       // with more bands, their side lobes would only be a blur

/// The part of `curve` that a line from `lowHz` to `highHz` needs.
Points pointsOf(const filter::Curve& curve, double lowHz, double highHz) {
  const auto index = [&](double hertz) {
    return std::ranges::lower_bound(curve.hertz, hertz) - curve.hertz.begin();
  };
  const auto last = std::min(index(highHz), std::ssize(curve.hertz) - 1);
  Points points;
  for (auto point = std::max<std::ptrdiff_t>(0, index(lowHz) - 1); point <= last; ++point)
    points.emplace_back(curve.hertz[point], curve.decibels[point]);
  return points;
}

/// From each edge outwards, for as long as the gain falls.
Points mainLobeOf(const filter::BandPicture& picture) {
  const auto& [hertz, gain] = picture.gain;
  auto first = std::ranges::lower_bound(hertz, picture.band.lowHz) - hertz.begin();
  auto last =
      std::min(std::ranges::lower_bound(hertz, picture.band.highHz) - hertz.begin(), std::ssize(hertz) - 1);
  first = std::min(first, last);
  while (first > 0 && gain[first - 1] <= gain[first]) --first;
  while (last + 1 < std::ssize(hertz) && gain[last + 1] <= gain[last]) ++last;
  Points points = pointsOf(picture.gain, std::nextafter(hertz[first], INFINITY), hertz[last]);
  // A deep skirt ends in a zero, which lies between two points.
  constexpr double kDeepDb = -80;
  if (first > 0 && gain[first] < kDeepDb) points.front().value = filter::kSilenceDb;
  if (last + 1 < std::ssize(hertz) && gain[last] < kDeepDb) points.back().value = filter::kSilenceDb;
  return points;
}

void include(std::optional<QCPRange>& range, double value) {
  if (std::isnan(value)) return;
  if (!range) range = QCPRange(value, value);
  range->expand(value);
}

}  // namespace

QString formatFixed(double value, int decimals) {
  const double unit = std::pow(10, decimals);
  return QString::number(std::round(value * unit) / unit + 0.0, 'f', decimals).replace('-', QChar(u'−'));
}

ResponseTraces::ResponseTraces(const filter::BankPicture& picture, const ResponseOptions& options,
                               const filter::Curve& input)
    : picture_(picture), options_(options), input_(input) {}

int ResponseTraces::origin(const filter::CloseUp& filter) const {
  return static_cast<int>(filter.taps.size() / 2) - (options_.causal ? filter.latency : 0);
}

QCPRange ResponseTraces::limits() const {
  if (!options_.inTime()) return {filter::kLowestEdgeHz, picture_.sampleRate / 2.0};
  const filter::CloseUp& filter = *picture_.closeUp;
  const auto half = static_cast<int>(filter.taps.size() / 2);
  const auto last = std::find_if(filter.taps.rbegin(), filter.taps.rbegin() + half, std::identity());
  const double tapMs = 1e3 / picture_.sampleRate;
  return {(half - filter.latency - origin(filter) - 1) * tapMs,
          static_cast<double>(filter.taps.rend() - last - origin(filter)) * tapMs};
}

QCPRange ResponseTraces::home() const {
  const QCPRange all = limits();
  if (options_.inTime()) return all;
  if (options_.kind == Kind::Linear) {
    const double reach =
        (std::min(band().highHz, all.upper) - band().lowHz) * (options_.zoom == Zoom::Band ? 1 : 0.25);
    if (options_.zoom == Zoom::Bank) return all;
    return {std::max(all.lower, band().lowHz - reach), std::min(all.upper, band().highHz + reach)};
  }
  if (options_.zoom == Zoom::Bank) {
    const filter::Band& lowest = picture_.bands.front()->band;
    const double first = lowest.lowHz > 0 ? lowest.lowHz : lowest.highHz / 4;
    return {std::max(all.lower, std::min({10.0, first / 1.5, all.upper / 8})), all.upper};
  }
  const double low = band().lowHz > 0 ? band().lowHz : band().highHz / 16;
  const double reach =
      std::pow(std::clamp(band().highHz / low, 1.005, 2.0), options_.zoom == Zoom::Band ? 2.5 : 0.2);
  return QCPRange(low / reach, band().highHz * reach).bounded(all.lower, all.upper);
}

QCPRange ResponseTraces::sumRange() const {
  const double low = picture_.bands.front()->band.centreHz;
  const double high = picture_.bands.back()->band.centreHz;
  if (picture_.powerSum.hertz.empty()) {
    const filter::Response::Extremes found = picture_.sum->response.between(low, high);
    return {found.lowest.decibels, found.highest.decibels};
  }
  std::optional<QCPRange> range;
  for (const QCPGraphData& point : pointsOf(picture_.powerSum, low, high)) include(range, point.value);
  return range.value_or(QCPRange());
}

QCPRange ResponseTraces::heightFor(const std::vector<ResponseTrace>& traces, QCPRange x) const {
  if (options_.kind == Kind::Sum) {
    if (!picture_.sum) return {-18, 6};
    const double bottom =
        std::clamp(sumRange().lower - 3, -60.0, options_.zoom == Zoom::PassBand ? -7.0 : -15.0);
    return {bottom, std::max(0.0, picture_.sum->peakDb) - bottom / 6};
  }
  if (options_.kind == Kind::Magnitude) {
    const double peak = picture_.closeUp->peakDb;
    const double top = std::abs(peak) > 1 ? peak : 0;
    if (options_.zoom == Zoom::PassBand) return {top - 7, top + 1.5};
    const auto& verdict = picture_.bands[picture_.chosen]->verdict;
    const double stopBand = verdict && verdict->stopBandDb > -200 ? verdict->stopBandDb : -100;
    return {std::min(picture_.measuredCloseUp ? -180.0 : -125.0, stopBand - 20), std::max(top, 0.0) + 9};
  }
  std::optional<QCPRange> range;
  if (options_.kind != Kind::Phase || !options_.causal) include(range, 0);
  for (const ResponseTrace& trace : traces) {
    if (trace.role == Role::Measured || (trace.role == Role::Band && options_.zoom != Zoom::Bank)) continue;
    for (const QCPGraphData& point : trace.points) include(range, x.contains(point.key) ? point.value : NAN);
  }
  if (!range || range->size() < 1e-12) return QCPRange(-1, 1) * (options_.kind == Kind::Phase ? 200 : 1);
  return {range->lower - 0.06 * range->size(), range->upper + 0.1 * range->size()};
}

QString ResponseTraces::xTitle() const {
  if (!options_.inTime()) return "Frequency (Hz)";
  return options_.causal ? "Time from the first tap (ms)" : "Time from the middle tap (ms)";
}

QString ResponseTraces::yTitle() const {
  if (options_.kind == Kind::Magnitude && options_.input && !input_.hertz.empty())
    return "Gain (dB), input (dBFS)";
  if (options_.inDecibels()) return "Gain (dB)";
  if (options_.kind == Kind::Linear) return "Gain (factor)";
  if (options_.inTime()) return "Amplitude";
  return options_.kind == Kind::Phase ? "Phase (degrees)" : "Group delay (ms)";
}

double ResponseTraces::valueOf(const filter::CloseUp& filter, double x) const {
  const double rate = picture_.sampleRate;
  if (options_.inTime()) {
    const std::vector<double>& values = options_.kind == Kind::Step ? filter.step : filter.taps;
    const std::int64_t tap = origin(filter) + std::llround(x * rate / 1e3);
    return tap < 0 || tap >= std::ssize(values) ? NAN : values[tap];
  }
  const double decibels = filter.response.decibels(x);
  if (options_.inDecibels()) return decibels;
  if (options_.kind == Kind::Linear) return std::pow(10, decibels / 20);
  if (decibels < filter.peakDb - kPhaseDepthDb) return NAN;
  const int latency = options_.causal ? filter.latency : 0;
  if (options_.kind == Kind::Phase)
    return qRadiansToDegrees(filter.response.phase(x)) - 360 * x * latency / rate;
  return 1e3 * (filter.response.groupDelay(x) + latency) / rate;
}

double ResponseTraces::valueAt(double x) const {
  if (options_.kind != Kind::Sum) return valueOf(*picture_.closeUp, x);
  if (picture_.powerSum.hertz.empty()) return picture_.sum ? valueOf(*picture_.sum, x) : NAN;
  return pointsOf(picture_.powerSum, x, x).back().value;
}

double ResponseTraces::snap(double x) const {
  return options_.inTime() ? std::round(x * picture_.sampleRate / 1e3) * 1e3 / picture_.sampleRate : x;
}

QString ResponseTraces::writeX(double x) const {
  if (!options_.inTime()) return formatFixed(x, std::abs(x) < 100 ? 2 : (std::abs(x) < 1e4 ? 1 : 0)) + " Hz";
  return QString("%1 ms (%2 samples)")
      .arg(formatFixed(x, 3), formatCount(std::round(x * picture_.sampleRate / 1e3) + 0.0));
}

QString ResponseTraces::writeY(double y) const {
  if (std::isnan(y)) return "–";
  if (!options_.inOctaves()) return QString::number(y, 'g', 6).replace('-', QChar(u'−'));
  if (options_.inDecibels()) return (y <= filter::kSilenceDb ? "−∞" : formatFixed(y, 2)) + " dB";
  return options_.kind == Kind::Phase ? formatFixed(y, 1) + "°" : formatFixed(y, 3) + " ms";
}

QString ResponseTraces::summary() const {
  if (options_.kind != Kind::Sum) {
    return QString("%1 taps · a delay of %2, which filtering takes out")
        .arg(formatCount(static_cast<double>(band().taps.size())),
             formatDuration(1e3 * picture_.closeUp->latency / picture_.sampleRate));
  }
  if (!picture_.sum) return {};
  const QCPRange range = sumRange();
  if (range.size() < 1e-6) return "Flat at " + writeY(range.upper) + " from the first centre to the last";
  return QString("%1 to %2 from the first centre to the last").arg(writeY(range.lower), writeY(range.upper));
}

Points ResponseTraces::overFrequency(const filter::CloseUp& filter, QCPRange x, int pixels) const {
  std::vector<double> hertz = filter::logarithmicSteps(x.lower, x.upper, pixels);
  if (options_.inDecibels()) return pointsOf(filter.response.curve(std::move(hertz)), x.lower, x.upper);
  for (std::size_t index = 0; !options_.inOctaves() && index < hertz.size(); ++index)
    hertz[index] =
        std::lerp(x.lower, x.upper, static_cast<double>(index) / static_cast<double>(hertz.size() - 1));
  Points points;
  for (const double at : hertz) points.emplace_back(at, valueOf(filter, at));
  return points;
}

Points ResponseTraces::overTime(const filter::CloseUp& filter, QCPRange x, int pixels) const {
  const std::vector<double>& values = options_.kind == Kind::Step ? filter.step : filter.taps;
  const double tapMs = 1e3 / picture_.sampleRate;
  const int zero = origin(filter);
  const std::int64_t first = std::max<std::int64_t>(0, zero + std::llround(x.lower / tapMs) - 1);
  const std::int64_t end =
      std::min<std::int64_t>(std::ssize(values), zero + std::llround(x.upper / tapMs) + 2);
  const std::int64_t stride = std::max<std::int64_t>(1, (end - first) / pixels);
  Points points;
  for (std::int64_t tap = first; tap < end; tap += stride) {
    const auto [least, most] = std::minmax_element(&values[tap], values.data() + std::min(end, tap + stride));
    for (const double* value : {std::min(least, most), std::max(least, most)}) {
      points.emplace_back(static_cast<double>(value - values.data() - zero) * tapMs, *value);
      if (least == most) break;
    }
  }
  return points;
}

void ResponseTraces::addBands(std::vector<ResponseTrace>& traces, QCPRange x) const {
  const auto count = static_cast<int>(picture_.bands.size());
  const bool magnitude = options_.kind == Kind::Magnitude;
  for (int index = 0; magnitude && count <= kMostSkirts && index < count; ++index) {
    if (index != picture_.chosen)
      traces.push_back({Role::Skirt, index, pointsOf(picture_.bands[index]->gain, x.lower, x.upper)});
  }
  for (const auto& rest : picture_.remainders) traces.push_back({Role::Remainder, 0, mainLobeOf(*rest)});
  for (int index = 0; index < count; ++index) {
    if (index != picture_.chosen || !magnitude)
      traces.push_back({Role::Band, index, mainLobeOf(*picture_.bands[index])});
  }
}

/// Symmetric taps delay every frequency alike, so the other bands need no transform.
void ResponseTraces::addDelays(std::vector<ResponseTrace>& traces) const {
  for (int index = 0; index < std::ssize(picture_.bands); ++index) {
    const filter::BandPicture& other = *picture_.bands[index];
    if (index == picture_.chosen || !other.symmetric) continue;
    const double seconds = options_.causal ? 1.0 * other.band.half() / picture_.sampleRate : 0;
    ResponseTrace& trace = traces.emplace_back(ResponseTrace{Role::Band, index});
    for (const double hertz :
         filter::logarithmicSteps(std::max(other.band.lowHz, filter::kLowestEdgeHz), other.band.highHz, 48))
      trace.points.emplace_back(hertz, options_.kind == Kind::Phase ? -360 * hertz * seconds : 1e3 * seconds);
  }
}

void ResponseTraces::addSums(std::vector<ResponseTrace>& traces, QCPRange x, int pixels) const {
  if (!picture_.sum) return;
  const bool powers = !picture_.powerSum.hertz.empty();
  // Dips matter here as much as peaks.
  ResponseTrace& sum = traces.emplace_back(ResponseTrace{powers ? Role::SecondSum : Role::Sum});
  const std::vector<double> cells = filter::logarithmicSteps(x.lower, x.upper, pixels);
  for (std::size_t cell = 0; cell + 1 < cells.size(); ++cell) {
    auto [one, other] = picture_.sum->response.between(cells[cell], cells[cell + 1]);
    if (one.hertz > other.hertz) std::swap(one, other);
    sum.points.append({{one.hertz, one.decibels}, {other.hertz, other.decibels}});
  }
  if (powers) traces.push_back({Role::Sum, 0, pointsOf(picture_.powerSum, x.lower, x.upper)});
}

std::vector<ResponseTrace> ResponseTraces::traces(QCPRange x, int pixels) const {
  std::vector<ResponseTrace> traces;
  if (options_.kind == Kind::Magnitude && options_.input && !input_.hertz.empty())
    traces.push_back({Role::Input, 0, pointsOf(input_, x.lower, x.upper)});
  if (options_.inDecibels()) addBands(traces, x);
  if (options_.kind == Kind::Sum) {
    addSums(traces, x, pixels);
    return traces;
  }
  if (!options_.inDecibels() && options_.inOctaves()) addDelays(traces);

  const auto sample = [&](const filter::CloseUp& filter) {
    return options_.inTime() ? overTime(filter, x, pixels) : overFrequency(filter, x, pixels);
  };
  const bool fewTaps = options_.inTime() && x.size() * picture_.sampleRate / 1e3 < pixels / 6.0;
  traces.push_back({fewTaps ? Role::Stems : Role::Chosen, picture_.chosen, sample(*picture_.closeUp)});
  if (!picture_.measuredCloseUp) return traces;
  traces.push_back({Role::Measured, picture_.chosen, sample(*picture_.measuredCloseUp)});
  for (int index = 0; options_.kind == Kind::Magnitude && index < std::ssize(picture_.measured); ++index) {
    const filter::BandPicture& other = *picture_.measured[index];
    if (index != picture_.chosen)
      traces.push_back({Role::Measured, index, pointsOf(other.gain, other.band.lowHz, other.band.highHz)});
  }
  return traces;
}

}  // namespace ks::ui
