#pragma once

// The filter workbench's keys of Stage::view.
//
//     span         [from, to]: the seconds in view    selection    the same, or [] for none
//     gains        [dB, ...], one for each band       remainders   [dB below, dB above]
//     muted, solo  [band, ...]                        band         the chosen one, from 1
//     calibration  dB SPL at full scale               channel_calibrations  {channel: its own}

#include <QJsonObject>
#include <QStringList>

namespace ks::app {

class FilterController;

QStringList filterViewKeys();
void readFilterView(const FilterController& filters, QJsonObject& view);
void applyFilterView(FilterController& filters, const QString& key, const QJsonValue& value);

}  // namespace ks::app
