#include "ui/filter/levels.h"

#include "ui/common/format.h"

namespace ks::ui {

QString Calibration::format(double dbfs) const {
  constexpr double kSilent = -200;
  return formatDecibels(dbfs < kSilent ? dbfs : dbfs + offsetDb());
}

QString Calibration::unit(filter::Weighting weighting) const {
  const QString letter = weighting == filter::Weighting::Z ? "" : "(" + letterOf(weighting) + ")";
  return fullScaleDb ? "dB" + letter + " SPL" : "dBFS" + letter;
}

filter::Weighting weightingOf(const filter::Snapshot& snapshot) {
  return snapshot.weighted ? snapshot.weighted->weighting : filter::Weighting::Z;
}

QString letterOf(filter::Weighting weighting) {
  return weighting == filter::Weighting::Z ? "Z" : (weighting == filter::Weighting::A ? "A" : "C");
}

Levels levelsOf(const filter::Snapshot& snapshot, std::optional<int> channel) {
  filter::ChannelLevels own = snapshot.levels(channel);
  return {weightingOf(snapshot), std::move(own.bands), own.total, own.flat, snapshot.filtered, channel};
}

Levels estimateLevels(const filter::Snapshot& snapshot, filter::Range range) {
  const auto level = [&](int band, bool weighted) {
    const Trace trace(&snapshot, band, weighted);
    const auto from = static_cast<double>(range.first);
    const auto to = static_cast<double>(range.end());
    filter::Extent extent = trace.extent(from, to);
    if (band == kInput && !(weighted && snapshot.weighted) && !snapshot.channels.empty()) {
      const auto offset = static_cast<float>(
          std::ranges::max_element(snapshot.channels, {}, &filter::ChannelLevels::rmsDb)->offset);
      extent = {extent.low - offset, extent.high - offset};
    }
    return Level{filter::powerToDb(trace.power(from, to)), filter::powerToDb(std::pow(peakOf(extent), 2.0))};
  };
  Levels levels{
      .weighting = weightingOf(snapshot), .total = level(kInput, true), .flat = level(kInput, false)};
  for (int band = 0; band < std::ssize(snapshot.bands); ++band) levels.bands.push_back(level(band, true));
  return levels;
}

bool BandNames::labelled(int band, double pitch, double room) const {
  int stride = 1;
  while (stride < size() && (stride * pitch < room || (perOctave % stride != 0 && stride % perOctave != 0)))
    ++stride;
  return (band - std::max<qsizetype>(0, labels.indexOf("1k"))) % stride == 0;
}

}  // namespace ks::ui
