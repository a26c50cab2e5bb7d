#include "ui/profile/run_summary.h"

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/profile/lab_wording.h"

namespace ks::ui {
namespace {

QString lengthText(double length) {
  return formatLength(length, length == std::floor(length));
}

QString levelText(double decibels) {
  return formatDecibels(decibels) + " dB";
}

}  // namespace

void RunSummary::Curve::add(double across, double up) {
  constexpr std::size_t kMostPoints = 2048;
  if (offered > 0 && (offered - 1) % stride != 0) points.pop_back();
  if (points.size() == kMostPoints) {
    for (std::size_t index = 0; index < kMostPoints / 2; ++index) points[index] = points[2 * index];
    points.resize(kMostPoints / 2);
    stride *= 2;
  }
  points.push_back({across, up});
  ++offered;
}

void RunSummary::setFigure(const QString& name, double value, const std::function<QString(double)>& label) {
  const auto known = std::ranges::find(figures, name, &Figure::name);
  (known == figures.end() ? figures.emplace_back() : *known) = {name, value, label};
}

void RunSummary::setSeconds(double seconds) {
  if (timed) setFigure("Run time", 1e3 * seconds, formatDuration);
}

void RunSummary::add(std::span<const tour::CurvePoint> points) {
  if (points.empty()) return;
  const Chart::Axis time{"time", formatTick, false, true};
  if (curves.empty()) {
    curves = {{"Best length", {"time", formatTick, true}, {"", formatValue, true}},
              {"Mean length", time, {"", formatValue, true}},
              {"Temperature", time, {"", formatRound, false, true}},
              {"Acceptance rate", time, {"", formatPercent, false, true}}};
  }
  for (const tour::CurvePoint& point : points) {
    for (int curve = 0;
         const double value : {point.bestLength, point.meanLength, point.temperature, point.acceptance})
      curves[curve++].add(1e3 * point.seconds, value);
  }
  setSeconds(points.back().seconds);
  setFigure("Moves a second", points.back().proposals / points.back().seconds, formatShort);
}

void RunSummary::add(const tour::Snapshot& snapshot) {
  setFigure("Best length", snapshot.length, lengthText);
}

void RunSummary::add(std::span<const lvq::CurvePoint> points) {
  if (points.empty()) return;
  const Chart::Axis epoch{"epoch", formatRound, false, true};
  if (curves.empty()) {
    curves = {{"Accuracy by epoch", epoch, {"", formatPercent}},
              {"Accuracy by time", {"training time", formatTick, false, true}, {"", formatPercent}},
              {"Loss by epoch", epoch, {"", formatRound}}};
  }
  for (const lvq::CurvePoint& point : points) {
    const lvq::Score score = point.test.value_or(point.train);
    curves[0].add(point.epoch, score.accuracy);
    curves[1].add(1e3 * point.seconds, score.accuracy);
    curves[2].add(point.epoch, score.loss);
  }
  const lvq::CurvePoint& last = points.back();
  if (last.test) setFigure("Test accuracy", last.test->accuracy, formatPercent);
  setFigure("Training accuracy", last.train.accuracy, formatPercent);
  setFigure("Training time", 1e3 * last.seconds, formatDuration);
}

void RunSummary::add(const filter::Snapshot& snapshot) {
  constexpr double kFloorDb = -140;
  const Chart::Axis hertz{"band's centre, Hz", formatHertz, true};
  curves = {{"Band levels", hertz, {"", levelText}},
            {"Time for each band", hertz, {"", formatTick, false, true}}};
  double filteringMs = snapshot.sharedMs;
  for (std::size_t index = 0; index < snapshot.bands.size(); ++index) {
    const filter::BandResult& band = snapshot.bands[index];
    const double centre = std::max(1.0, snapshot.overview->bank.bands[index].centreHz);
    curves[0].add(centre,
                  std::max(kFloorDb, (snapshot.weighted ? snapshot.weighted->bands[index] : band).levelDb));
    curves[1].add(centre, band.deviceMs);
    filteringMs += band.deviceMs;
  }
  setFigure("Filtering time", filteringMs, formatDuration);
  setFigure("Taps", snapshot.overview->bank.totalTaps(), formatCount);
}

}  // namespace ks::ui
