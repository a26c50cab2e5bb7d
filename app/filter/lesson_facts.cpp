#include "app/filter/lesson_facts.h"

#include "app/filter/limits.h"
#include "gpu/filter/band_title.h"
#include "gpu/filter/response.h"
#include "gpu/filter/signal.h"
#include "gpu/filter/snapshot.h"

namespace ks::app::facts {
namespace {

const filter::Signal& audio(const Results& results) {
  return *results.input.as<filter::Signal>();
}

constexpr auto filtered = snapshotOf<filter::Snapshot>;

const filter::Bank& bank(const Results& results) {
  return filtered(results).overview->bank;
}

double filterMs(const Results& results) {
  double sum = filtered(results).sharedMs;
  for (const filter::BandResult& result : filtered(results).bands) sum += result.deviceMs;
  return sum;
}

Fact level(double decibels) {
  return {.unit = Unit::Decibels, .value = decibels, .after = "FS"};
}

/// A band's response, as one walks outwards from its middle.
class Skirts {
 public:
  Skirts(const filter::Band& band, int sampleRate)
      : response_(band.taps, sampleRate),
        nyquist_(sampleRate / 2.0),
        peak_(response_.between(band.lowHz, std::min(band.highHz, nyquist_)).highest),
        low_(band.lowHz),
        high_(band.highHz) {}

  double sideLobeDb() const {
    double highest = -INFINITY;
    if (const double null = high_ < nyquist_ ? firstNull(high_, 1) : nyquist_; null < nyquist_)
      highest = response_.between(null, nyquist_).highest.decibels;
    if (const double null = low_ > 0 ? firstNull(low_, -1) : 0; null > 0)
      highest = std::max(highest, response_.between(0, null).highest.decibels);
    return highest - peak_.decibels;
  }

  double overshoot() const { return std::pow(10, peak_.decibels / 20) - 1; }

  double transitionHz() const {
    const int way = high_ < nyquist_ ? 1 : -1;
    const double foot = crossing(way > 0 ? high_ : low_, way, 0.1);
    return inside(foot) ? std::abs(foot - crossing(foot, -way, 0.9, true)) : NAN;
  }

 private:
  bool inside(double hertz) const { return hertz >= 0 && hertz <= nyquist_; }
  double stride() const { return response_.lobeHz() / 16; }
  double share(double hertz) const { return std::pow(10, (response_.decibels(hertz) - peak_.decibels) / 20); }

  /// Where the gain first falls below that share of the peak, or rises above it.
  double crossing(double hertz, int way, double goal, bool rising = false) const {
    const auto past = [&](double at) { return (share(at) < goal) != rising; };
    double step = way * stride();
    while (inside(hertz - step) && past(hertz)) hertz -= step;
    while (inside(hertz + step) && !past(hertz + step)) hertz += step;
    if (!inside(hertz + step)) return hertz + step;
    for (int halving = 0; halving < 20; ++halving) {
      step /= 2;
      if (!past(hertz + step)) hertz += step;
    }
    return hertz;
  }

  double firstNull(double edge, int way) const {
    const double step = way * stride();
    double hertz = crossing(edge, way, 0.5);
    while (inside(hertz) && inside(hertz + step) && share(hertz + step) < share(hertz)) hertz += step;
    return inside(hertz + step) ? hertz : hertz + step;
  }

  filter::Response response_;
  double nyquist_;
  filter::Response::Point peak_;
  double low_;
  double high_;
};

struct OneBand {
  const filter::Band& band;
  const filter::BandResult& result;
  int rate;

  double highHz() const { return std::min(band.highHz, rate / 2.0); }
};

// clang-format off
const FactTable<Results> kOfInput{
    {"input", [](const Results& r) { return text(audio(r).name); }},
    {"sample-rate", [](const Results& r) { return Fact{Unit::Hertz, 1.0 * audio(r).sampleRate}; }},
    {"channels", [](const Results& r) { return count(audio(r).channelCount()); }},
    {"frames", [](const Results& r) { return count(audio(r).frames()); }},
    {"duration", [](const Results& r) { return milliseconds(1e3 * audio(r).seconds()); }},
};

const FactTable<Results> kOfRun{
    {"bank", [](const Results& r) { return text(bank(r).name); }},
    {"bands", [](const Results& r) { return count(bank(r).size()); }},
    {"taps", [](const Results& r) { return count(bank(r).totalTaps()); }},
    {"level", [](const Results& r) { return level(filtered(r).input.levelDb); }},
    {"filter-time", [](const Results& r) { return milliseconds(filterMs(r)); }},
    {"real-time", [](const Results& r) { return Fact{Unit::Factor, 1e3 * audio(r).seconds() / filterMs(r)}; }},
};

const FactTable<OneBand> kOfBand{
    {"label", [](const OneBand& b) { return Fact{.before = ui::text(filter::withHertz(filter::bandLabel(b.band))).replace(' ', QChar::Nbsp)}; }},
    {"low", [](const OneBand& b) { return Fact{Unit::Hertz, b.band.lowHz}; }},
    {"centre", [](const OneBand& b) { return Fact{Unit::Hertz, b.band.centreHz}; }},
    {"high", [](const OneBand& b) { return Fact{Unit::Hertz, b.highHz()}; }},
    {"width", [](const OneBand& b) { return Fact{Unit::Hertz, b.highHz() - b.band.lowHz}; }},
    {"taps", [](const OneBand& b) { return count(b.band.taps.size()); }},
    {"span", [](const OneBand& b) { return milliseconds(1e3 * b.band.taps.size() / b.rate); }},
    {"level", [](const OneBand& b) { return level(b.result.levelDb); }},
    {"time", [](const OneBand& b) { return milliseconds(b.result.deviceMs); }},
    {"side-lobe", [](const OneBand& b) { return Fact{Unit::Decibels, Skirts(b.band, b.rate).sideLobeDb()}; }},
    {"overshoot", [](const OneBand& b) { return Fact{Unit::Percent, Skirts(b.band, b.rate).overshoot()}; }},
    {"transition", [](const OneBand& b) { return Fact{Unit::Hertz, Skirts(b.band, b.rate).transitionHz()}; }},
};
// clang-format on

FactReader band(Words& words, const FactScope& /*scope*/) {
  const int number = words.accept("last") ? 0 : static_cast<int>(words.number(kBandNumber));
  return [number, read = pickField(words, "fact of a band", kOfBand)](const Results& results) {
    const filter::Bank& all = bank(results);
    if (number > all.size())
      refuse(QString("there is no band %1; the last is %2").arg(number).arg(all.size()));
    const int index = (number == 0 ? all.size() : number) - 1;
    return read({all.bands[index], filtered(results).bands[index], all.sampleRate});
  };
}

}  // namespace

void addFilterFacts(Vocabulary& vocabulary) {
  vocabulary.ofInput = kOfInput;
  vocabulary.ofRun = kOfRun;
  vocabulary.families = {{"band", true, band}};
}

}  // namespace ks::app::facts
