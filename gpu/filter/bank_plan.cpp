#include "gpu/filter/bank_plan.h"

#include <fmt/format.h>

#include <cmath>
#include <tuple>

#include "gpu/filter/band_title.h"
#include "gpu/runtime/error.h"

namespace ks::filter {
namespace {

constexpr double kHighestCentre = 0.49;   // of the sample rate
constexpr double kHighestEdge = 0.49999;  // closer to the Nyquist frequency, a low-pass would be too long

/// G^exponent, where G is IEC 61260-1's octave ratio.
double octaves(double exponent) {
  return std::pow(10, 0.3 * exponent);
}

/// Every band of 1/fraction octave whose centre is in the nominal range of 20 Hz to 20 kHz.
std::vector<BandSpec> fractionalBands(int fraction) {
  if (fraction < 1 || fraction > kMaxFraction)
    throw UsageError(fmt::format("bands are from 1/1 to 1/{} octave wide", kMaxFraction));
  // In half bands from 1 kHz, which is a centre for odd fractions and an edge for even ones.
  const auto hertz = [fraction](int step) { return 1000 * octaves(step / (2.0 * fraction)); };
  std::vector<BandSpec> bands;
  for (int step = 1 - fraction % 2 - 12 * fraction; hertz(step) < 20'000; step += 2) {
    if (hertz(step) > 19.9) bands.push_back({hertz(step - 1), hertz(step + 1)});
  }
  return bands;
}

double transitionOf(Window window, double attenuationDb) {
  return window == Window::Kaiser ? (attenuationDb - 7.95) / 14.36
                                  : windows()[static_cast<int>(window)].transition;
}

class Planner {
 public:
  Planner(const BankSpec& spec, int sampleRate) : rate_(sampleRate), remainders_(spec.hasRemainders()) {
    const bool custom = spec.kind == BankSpec::Kind::Custom;
    bands_ = custom ? spec.bands : fractionalBands(spec.fraction);
    if (bands_.empty() || bands_.size() > kMaxCustomBands)
      throw Error(fmt::format("a bank has from 1 to {} bands", kMaxCustomBands));
    for (int number = 1; const BandSpec& band : bands_) {
      if (!band.fault().empty()) throw Error(fmt::format("band {}: {}", number, band.fault()));
      ++number;
    }

    const auto beyond = std::stable_partition(bands_.begin(), bands_.end(), [&](const BandSpec& band) {
      return band.lowHz < kHighestEdge * rate_;
    });
    if (beyond == bands_.begin())
      throw Error(
          fmt::format("at {} samples a second, every band is above the Nyquist frequency", sampleRate));
    if (beyond != bands_.end()) firstLeftOut_ = beyond->lowHz;
    bands_.erase(beyond, bands_.end());
  }

  const std::vector<BandSpec>& bands() const { return bands_; }

  BankPlan plan(Form form) const {
    BankPlan plan;
    for (const BandSpec& band : bands_) {
      BandPlan& made = plan.bands.emplace_back(outline(band));
      made.lower = form == Form::Analyser ? movedEdge(band, band.lowHz, -1) : sharedEdge(band, band.lowHz);
      made.upper = form == Form::Analyser ? movedEdge(band, band.highHz, 1) : sharedEdge(band, band.highHz);
      if (std::isfinite(band.highHz) && made.highHz != band.highHz) {
        plan.notes.push_back(
            fmt::format("The {} band is cut at the Nyquist frequency, {} Hz.",
                        withHertz(made.label.empty() ? nominalHertz(made.centreHz) : made.label), rate_ / 2));
      }
    }
    if (firstLeftOut_ > 0) {
      plan.notes.push_back(fmt::format(
          "Bands from {:.0f} Hz up are left out: they lie at or above the Nyquist frequency, {} Hz.",
          firstLeftOut_, rate_ / 2));
    }
    noteSeams(plan);
    if (form == Form::Equaliser && remainders_) addRemainders(plan);

    double taps = 0;
    for (const BandPlan& band : plan.bands) taps += 2.0 * band.half() + 1;
    if (taps > kMaxBankTaps) {
      throw Error(fmt::format("at {} Hz this bank needs {:.0f} taps in all, and the limit is {:.0f}", rate_,
                              taps, kMaxBankTaps));
    }
    return plan;
  }

 private:
  /// Edges, centre and label.
  BandPlan outline(const BandSpec& band) const {
    BandPlan plan{band.lowHz, std::sqrt(band.lowHz * band.highHz),
                  band.highHz < kHighestEdge * rate_ ? band.highHz : rate_ / 2};
    // A band of an octave or less is known by its centre, even if that is cut off.
    if (!(plan.centreHz < kHighestCentre * rate_) && !(band.highHz <= 2 * band.lowHz))
      plan.centreHz = std::sqrt(plan.lowHz * plan.highHz);
    if (band.lowHz == 0) {
      plan.centreHz = plan.highHz / 2;
      plan.label = std::isfinite(band.highHz) ? fmt::format("<{}", nominalHertz(band.highHz)) : "all";
    } else if (std::isinf(band.highHz)) {
      plan.label = fmt::format(">{}", nominalHertz(band.lowHz));
    }
    return plan;
  }

  /// The low-pass that the band asks for at one of its edges.
  LowPass edge(const BandSpec& band, double hertz) const {
    if (hertz == 0) return {};
    if (hertz >= kHighestEdge * rate_) return {0.5};
    const double octave = octaves(0.5) - octaves(-0.5);
    const bool open = band.lowHz == 0 || std::isinf(band.highHz);
    const double width =
        open ? octave : std::min(octave, (band.highHz - band.lowHz) / std::sqrt(band.lowHz * band.highHz));
    // Whatever the window, the skirt is as wide as that of the standard one.
    const double scale =
        transitionOf(band.window, band.attenuationDb) / transitionOf(Window::Kaiser, kStandardAttenuationDb);
    // The skirt must end below the Nyquist frequency. Where a stop band begins just there, its first side
    // lobes meet their mirror images, and it must end sooner.
    const double room = rate_ / 2 - hertz;
    const double nearNyquist = (room > 0.4 * width * hertz ? 3 : 2) * rate_ / room;
    const double half = band.taps > 0 ? (band.taps - 1) / 2.0
                                      : std::ceil(scale * std::max(4 * rate_ / (width * hertz), nearNyquist));
    if (2 * half + 1 > kMaxTaps) {
      throw Error(
          fmt::format("at {} Hz the band from {:g} to {:g} Hz needs {:.0f} taps, and the limit is {}: "
                      "widen it, or give it a length",
                      rate_, band.lowHz, band.highHz, 2 * half + 1, kMaxTaps));
    }
    const double beta = band.window == Window::Kaiser ? kaiserBeta(band.attenuationDb) : 0;
    return {hertz / rate_, {band.window, beta, static_cast<int>(half)}};
  }

  /// The analyser's: moved outwards, so that the gain at the edge is -3 dB.
  LowPass movedEdge(const BandSpec& band, double hertz, int outwards) const {
    LowPass pass = edge(band, hertz);
    if (pass.taper.half > 0) {
      const double offset = halfPowerOffset(pass.taper.window, pass.taper.beta) / pass.taper.half;
      pass.cutOff = std::clamp(pass.cutOff + outwards * offset, 0.0, 0.5);
    }
    return pass;
  }

  /// The equaliser's: bands that meet use one low-pass, which cancels in their sum. A length that was chosen
  /// prevails, then a window that was, and then the sharper of the two.
  LowPass sharedEdge(const BandSpec& band, double hertz) const {
    const auto rank = [&](const BandSpec& owner) {
      const bool standard = owner.window == Window::Kaiser && owner.attenuationDb == kStandardAttenuationDb;
      const Taper taper = edge(owner, hertz).taper;
      return std::tuple(owner.taps > 0, !standard, taper.half, taper.window, taper.beta);
    };
    const BandSpec* winner = &band;
    for (const BandSpec& other : bands_) {
      const bool meets = hertz == (hertz == band.lowHz ? other.highHz : other.lowHz);
      if (meets && rank(other) > rank(*winner)) winner = &other;
    }
    return edge(*winner, hertz);
  }

  static void noteSeams(BankPlan& plan) {
    double reached = plan.bands.front().lowHz;
    for (const BandPlan& band : plan.bands) {
      if (band.lowHz != reached) {
        const bool gap = band.lowHz > reached;
        plan.notes.push_back(fmt::format("The bands {} from {:.5g} to {:.5g} Hz, so the mix {} there.",
                                         gap ? "leave a gap" : "overlap", std::min(reached, band.lowHz),
                                         gap ? band.lowHz : std::min(reached, band.highHz),
                                         gap ? "is silent" : "has the input more than once"));
        return;  // the first is enough to say that the sum is not flat
      }
      reached = band.highHz;
    }
  }

  void addRemainders(BankPlan& plan) const {
    const BandPlan lowest = *std::ranges::min_element(plan.bands, {}, &BandPlan::lowHz);
    const BandPlan highest = *std::ranges::max_element(plan.bands, {}, &BandPlan::highHz);
    plan.below = lowest.lowHz > 0;
    plan.above = highest.upper.cutOff < 0.5;
    if (plan.below) {
      plan.bands.insert(plan.bands.begin(), outline({0, lowest.lowHz}))->upper = lowest.lower;
    }
    if (plan.above) {
      BandPlan& rest = plan.bands.emplace_back(outline({highest.highHz, INFINITY}));
      rest.lower = highest.upper;
      rest.upper = {0.5};
    }
  }

  double rate_;
  bool remainders_;
  std::vector<BandSpec> bands_;
  double firstLeftOut_ = 0;
};

}  // namespace

BankPlan planBank(const BankSpec& spec, int sampleRate, Form form) {
  return Planner(spec, sampleRate).plan(form);
}

BankSpec customise(const BankSpec& spec, int sampleRate) {
  BankSpec custom{.kind = BankSpec::Kind::Custom, .remainders = true};
  if (spec.kind == BankSpec::Kind::Fractional) {
    custom.bands = Planner(spec, sampleRate).bands();
  } else if (spec.kind == BankSpec::Kind::Classic) {
    for (const Band& band : designClassicBank(sampleRate).bands) {
      custom.bands.push_back({.lowHz = band.lowHz,
                              .highHz = band.highHz,
                              .window = Window::Rectangular,
                              .taps = 2 * band.half() + 1});
    }
  } else {
    return spec;
  }
  return custom;
}

bool isFromBuiltInBank(const BandSpec& band) {
  const auto isStandardEdge = [](double hertz) {
    const double inOctaves = std::log10(hertz / 1000) / 0.3;
    for (int fraction = 1; fraction <= kMaxFraction; ++fraction) {
      if (std::abs(std::remainder(2 * fraction * inOctaves, 1)) < 1e-10) return true;
    }
    return false;
  };
  // A round number may as well have been typed.
  const auto isUntyped = [&](double hertz) {
    return std::abs(std::remainder(hertz, 1)) > 1e-6 && isStandardEdge(hertz);
  };
  const bool classic = band.window == Window::Rectangular && band.taps > 0 && band.highHz == 2 * band.lowHz &&
                       std::remainder(std::log2(band.lowHz / 20), 1) == 0;
  return classic || isUntyped(band.lowHz) || isUntyped(band.highHz);
}

}  // namespace ks::filter
