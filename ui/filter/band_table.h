#pragma once

#include <QTableView>

#include "gpu/filter/snapshot.h"

namespace ks::ui {

class BandModel;

/// A row for the input and one for each band: waveform, taps, level, times, and difference from the
/// reference.
class BandTable : public QTableView {
  Q_OBJECT

 public:
  enum Column { kBand, kWaveform, kTaps, kLevel, kDeviceTime, kReferenceTime, kSummed, kLargest };

  BandTable();

  void setSnapshot(std::shared_ptr<const filter::Snapshot> snapshot);  ///< or null

 Q_SIGNALS:
  void bandChosen(int band);  ///< -1 for the input's row

 private:
  BandModel* model_;
};

}  // namespace ks::ui
