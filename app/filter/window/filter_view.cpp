#include "app/filter/window/filter_view.h"

#include <QJsonArray>

#include "app/filter/limits.h"
#include "app/filter/window/filter_controller.h"
#include "app/lessons/words.h"

namespace ks::app {

QStringList filterViewKeys() {
  return {"span", "selection", "gains", "muted", "solo", "calibration", "channel_calibrations",
          "band", "remainders"};
}

void readFilterView(const FilterController& filters, QJsonObject& view) {
  ui::FilterPage& page = *filters.page();
  QJsonObject own;
  for (const auto& [channel, level] : page.calibration().channelDb) own[QString::number(channel + 1)] = level;
  view["channel_calibrations"] = own;
  view["calibration"] =
      page.calibration().fullScaleDb ? QJsonValue(*page.calibration().fullScaleDb) : QJsonValue();
  if (!filters.hasInput()) return;
  const ui::Timeline& timeline = page.timeline();
  const auto seconds = [&timeline](double first, double count) {
    return QJsonArray{first / timeline.sampleRate(), (first + count) / timeline.sampleRate()};
  };
  const std::optional<filter::Range>& selection = timeline.selection();
  view["span"] = seconds(timeline.first(), timeline.span());
  view["selection"] =
      selection ? seconds(static_cast<double>(selection->first), static_cast<double>(selection->count))
                : QJsonArray();
  if (!filters.hasResult()) return;

  // The remainders below and above the bands count as band 0, and as the one after the last.
  const ui::GainFaders& faders = page.levels().faders();
  const filter::Gains& set = faders.gains();
  const int bands = static_cast<int>(faders.names().labels.size());
  QJsonArray gains;
  QJsonArray muted;
  QJsonArray solo;
  for (int band = 0; band <= bands + 1; ++band) {
    const filter::Gain gain = band == 0 ? set.below : (band > bands ? set.above : set.band(band - 1));
    if (band >= 1 && band <= bands) gains.append(gain.decibels);
    if (gain.mute) muted.append(band);
    if (gain.solo) solo.append(band);
  }
  view["gains"] = gains;
  view["remainders"] = QJsonArray{set.below.decibels, set.above.decibels};
  view["muted"] = muted;
  view["solo"] = solo;
  if (faders.columns().isBand(faders.chosen())) view["band"] = faders.chosen() + 1;
}

void applyFilterView(FilterController& filters, const QString& key, const QJsonValue& value) {
  ui::FilterPage& page = *filters.page();
  if (key == "calibration") {
    if (value.isDouble()) kCalibrationDb.validate(value.toDouble());
    return page.setCalibration({value.isDouble() ? std::optional(value.toDouble()) : std::nullopt});
  }
  if (key == "channel_calibrations") {
    filter::Calibration calibration{page.calibration().fullScaleDb};
    for (const QString& number : calibration.fullScaleDb ? value.toObject().keys() : QStringList()) {
      kCalibrationDb.validate(value[number].toDouble(NAN));
      calibration.channelDb[number.toUShort() - 1] = value[number].toDouble();
    }
    return page.setCalibration(calibration);
  }
  if (!filters.hasInput()) refuse("there is no audio");
  if (key == "span" || key == "selection") {
    ui::Timeline& timeline = page.timeline();
    std::vector<double> ends = numbersIn(key, value, 2, true);
    if (ends.empty()) return key == "span" ? timeline.fit() : timeline.select({});
    for (double& end : ends)
      end = std::clamp(end * timeline.sampleRate(), 0.0, static_cast<double>(timeline.frames()));
    if (ends[1] <= ends[0]) refuse("that stretch holds none of the audio");
    if (key == "span") return timeline.show(ends[0], ends[1] - ends[0]);
    return timeline.select({std::llround(ends[0]), std::llround(ends[1]) - std::llround(ends[0])});
  }

  if (!filters.hasResult()) refuse("there are no bands before the first run");
  ui::GainFaders& faders = page.levels().faders();
  const int bands = static_cast<int>(faders.names().labels.size());
  if (key == "band") {
    if (value.toInt() < 1 || value.toInt() > bands)
      refuse(QString("the band must be from 1 to %1").arg(bands));
    faders.choose(value.toInt() - 1);
    return filters.designer().setBand(faders.chosen());
  }
  filter::Gains gains = faders.gains();
  gains.bands.resize(bands);
  const auto gainOf = [&](int band) -> filter::Gain& {
    return band == 0 ? gains.below : (band > bands ? gains.above : gains.bands[band - 1]);
  };
  const QJsonArray list = value.toArray();
  if (key == "gains" || key == "remainders") {
    if (key == "gains" && list.size() > bands) refuse(QString("there are only %1 bands").arg(bands));
    for (int index = 0; index < list.size(); ++index) {
      kGainDb.validate(list[index].toDouble());
      gainOf(key == "gains" ? index + 1 : index * (bands + 1)).decibels = list[index].toDouble();
    }
  } else {
    for (int band = 0; band <= bands + 1; ++band)
      (key == "muted" ? gainOf(band).mute : gainOf(band).solo) = list.contains(band);
  }
  filters.setGains(gains);
}

}  // namespace ks::app
