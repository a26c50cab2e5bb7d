#include "gpu/filter/bank_plotter.h"

#include <numeric>

#include "gpu/filter/bank_plan.h"
#include "gpu/filter/design.h"
#include "gpu/runtime/error.h"
#include "gpu/runtime/parallel.h"

namespace ks::filter {
namespace {

std::vector<double> stepsUpTo(double nyquist, int toTheOctave) {
  return logarithmicSteps(kLowestEdgeHz, nyquist,
                          2 + static_cast<int>(toTheOctave * std::log2(std::max(1.0, nyquist))));
}

std::shared_ptr<const BandPicture> portray(Band band, int sampleRate) {
  constexpr int kLobes = 12;
  constexpr int kPointsToTheLobe = 6;
  const Response response(band.taps, sampleRate);
  std::vector<double> hertz = stepsUpTo(sampleRate / 2.0, 64);
  for (const double edge : {band.lowHz, band.highHz}) {
    for (int step = -kLobes * kPointsToTheLobe; step <= kLobes * kPointsToTheLobe; ++step) {
      const double near = edge + step * response.lobeHz() / kPointsToTheLobe;
      if (near > kLowestEdgeHz && near < sampleRate / 2.0) hertz.push_back(near);
    }
  }
  std::ranges::sort(hertz);
  const std::optional<Verdict> verdict = judge(band, response);
  const bool symmetric = band.symmetric();
  return std::make_shared<const BandPicture>(
      BandPicture{std::move(band), response.curve(std::move(hertz)), verdict, symmetric});
}

BankPicture::Bands portray(std::vector<Band> bands, int sampleRate, const std::stop_token& stop) {
  constexpr int kLongHalf = 1 << 19;  // such bands take turns, since each transform needs 100 MB or more
  BankPicture::Bands pictures(bands.size());
  const auto make = [&](std::int64_t index) {
    throwIfStopped(stop);
    if (!pictures[index]) pictures[index] = portray(std::move(bands[index]), sampleRate);
  };
  for (std::int64_t index = 0; index < std::ssize(bands); ++index) {
    if (bands[index].half() > kLongHalf) make(index);
  }
  parallelFor(std::ssize(bands), [&](std::int64_t index, int) { make(index); });
  return pictures;
}

Curve sumOfPowers(const BankPicture::Bands& bands, int sampleRate) {
  Curve sum{stepsUpTo(sampleRate / 2.0, 400)};
  sum.decibels.resize(sum.hertz.size());
  for (const auto& band : bands) {
    const Curve& gain = band->gain;
    std::size_t next = 1;
    for (std::size_t point = 0; point < sum.hertz.size(); ++point) {
      while (next + 1 < gain.hertz.size() && gain.hertz[next] <= sum.hertz[point]) ++next;
      const double share =
          (sum.hertz[point] - gain.hertz[next - 1]) / (gain.hertz[next] - gain.hertz[next - 1]);
      const double decibels = std::lerp(gain.decibels[next - 1], gain.decibels[next], share);
      if (decibels > -120) sum.decibels[point] += std::pow(10, decibels / 10);
    }
  }
  for (double& power : sum.decibels) power = powerToDb(power);
  return sum;
}

double largestDifference(const Band& one, const Band& other) {
  const auto tap = [](const Band& band, int n) {
    return std::abs(n) > band.half() ? 0 : band.taps[band.half() + n];
  };
  const int half = std::max(one.half(), other.half());
  double largest = 0;
  for (int n = -half; n <= half; ++n) largest = std::max(largest, std::abs(tap(one, n) - tap(other, n)));
  return largest;
}

bool hasTwoForms(const BankSpec& spec) {
  return spec.kind == BankSpec::Kind::Fractional || spec.kind == BankSpec::Kind::Custom;
}

}  // namespace

CloseUp::CloseUp(std::vector<double> centredTaps, int sampleRate)
    : taps(std::move(centredTaps)),
      step(taps.size()),
      response(taps, sampleRate),
      peakDb(response.between(0, sampleRate / 2.0).highest.decibels),
      latency(static_cast<int>(taps.size() / 2)) {
  std::partial_sum(taps.begin(), taps.end(), step.begin());
  if (!std::equal(taps.begin(), taps.end(), taps.rbegin()))
    latency -=
        static_cast<int>(std::ranges::find_if(taps, [](double tap) { return tap != 0; }) - taps.begin());
}

BankPicture BankPlotter::plot(const Request& request, const std::stop_token& stop) {
  designBands(request, stop);
  BankPicture picture{.sampleRate = request.sampleRate,
                      .form = request.form,
                      .twoForms = hasTwoForms(request.spec),
                      .bands = {filters_.begin() + (below_ ? 1 : 0), filters_.end() - (above_ ? 1 : 0)},
                      .notes = notes_};
  if (below_) picture.remainders.push_back(filters_.front());
  if (above_) picture.remainders.push_back(filters_.back());
  picture.chosen = std::clamp(request.chosen, 0, static_cast<int>(picture.bands.size()) - 1);
  picture.closeUp =
      std::make_shared<const CloseUp>(picture.bands[picture.chosen]->band.taps, request.sampleRate);
  if (request.sum) addSum(request, picture);
  addMeasured(request, picture, stop);
  return picture;
}

void BankPlotter::designBands(const Request& request, const std::stop_token& stop) {
  const bool sameRate = request.sampleRate == designed_.sampleRate;
  if (sameRate && request.spec == designed_.spec && request.form == designed_.form) return;
  BankPlan plan;
  if (hasTwoForms(request.spec)) {
    plan = planBank(request.spec, request.sampleRate, request.form);
    BankPicture::Bands filters;
    std::vector<BandPlan> changed;
    for (const BandPlan& band : plan.bands) {
      const auto known = sameRate ? std::ranges::find(plans_, band) : plans_.end();
      filters.push_back(known == plans_.end() ? nullptr : filters_[known - plans_.begin()]);
      if (!filters.back()) changed.push_back(band);
    }
    const BankPicture::Bands fresh = portray(realise(changed, stop), request.sampleRate, stop);
    for (auto next = fresh.begin(); auto& filter : filters) {
      if (!filter) filter = *next++;
    }
    filters_ = std::move(filters);
  } else {
    Bank bank = designAnalyser(request.spec, request.sampleRate, stop);
    plan.notes = bank.notes;
    filters_ = portray(std::move(bank.bands), request.sampleRate, stop);
  }
  plans_ = std::move(plan.bands);
  below_ = plan.below;
  above_ = plan.above;
  notes_ = std::move(plan.notes);
  designed_ = {request.spec, request.sampleRate, request.form};
}

void BankPlotter::addSum(const Request& request, BankPicture& picture) const {
  const bool analyser = picture.twoForms && request.form == Form::Analyser;
  const Equaliser layout{{.bands = std::vector<Band>(filters_.size())}, below_, above_};
  const std::vector<double> factors = layout.factors(analyser ? Gains() : request.gains);
  int half = 0;
  for (const auto& filter : filters_) half = std::max(half, filter->band.half());
  std::vector<double> sum(2 * half + 1);
  for (std::size_t index = 0; index < filters_.size(); ++index)
    addCentred(filters_[index]->band, factors[index], sum);
  picture.sum = std::make_shared<const CloseUp>(std::move(sum), request.sampleRate);
  if (analyser) picture.powerSum = sumOfPowers(picture.bands, request.sampleRate);
}

void BankPlotter::addMeasured(const Request& request, BankPicture& picture, const std::stop_token& stop) {
  const std::shared_ptr<const Bank>& measured = request.measured;
  const bool fits = measured && measured->sampleRate == request.sampleRate &&
                    measured->bands.size() == picture.bands.size() &&
                    (request.form == Form::Analyser || !picture.twoForms);
  if (!fits) {
    measured_.reset();
    measuredBands_.clear();
    return;
  }
  if (measured != measured_) {
    measuredBands_ = portray(measured->bands, request.sampleRate, stop);
    measured_ = measured;
  }
  picture.measured = measuredBands_;
  auto closeUp = std::make_shared<CloseUp>(measured->bands[picture.chosen].taps, request.sampleRate);
  closeUp->latency = picture.closeUp->latency;
  picture.measuredCloseUp = std::move(closeUp);
  for (int band = 0; band < measured->size(); ++band) {
    picture.measuredError =
        std::max(picture.measuredError, largestDifference(measured->bands[band], picture.bands[band]->band));
  }
}

}  // namespace ks::filter
