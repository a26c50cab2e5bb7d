#include "ui/filter/band_table.h"

#include <QHeaderView>
#include <QStyledItemDelegate>
#include <array>

#include "ui/common/format.h"
#include "ui/common/table_model.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/filter/waveform.h"

namespace ks::ui {
namespace {

// clang-format off
const std::array<TableModel::Column, 8> kColumns{{
    {"Band\nHz", 130, Qt::AlignLeft, "The band's edges. Click a row to choose the band in the other tabs too."},
    {"Waveform\neach scaled to its peak", 0, Qt::AlignLeft, "The lowest and highest sample over all channels, from start to end."},
    {"Taps\n", 80, Qt::AlignRight, "The filter's length."},
    {"Level\ndBFS", 62, Qt::AlignRight, "The RMS over all channels, with full scale at 0 dB."},
    {"Device\ntime", 76, Qt::AlignRight, "This band's own kernels, on the whole signal. Work shared by all bands is in the total above."},
    {"CPU ref.\ntime *", 76, Qt::AlignRight, "The plain double-precision sum on the CPU, on the excerpt only."},
    {"Summed\n|diff| *", 76, Qt::AlignRight, "The sum of the absolute differences from the reference, over the excerpt."},
    {"Largest\n|diff| *", 76, Qt::AlignRight, "The largest absolute difference from the reference in the excerpt; full scale is 1."},
}};
// clang-format on

}  // namespace

class BandModel : public TableModel {
 public:
  explicit BandModel(QObject* parent) : TableModel(kColumns, parent) {}

  void setSnapshot(std::shared_ptr<const filter::Snapshot> snapshot) {
    change(snapshot ? 1 + static_cast<int>(snapshot->bands.size()) : 0,
           [&] { snapshot_ = std::move(snapshot); });
  }

  const filter::Snapshot& snapshot() const { return *snapshot_; }

 private:
  QString cell(int row, int column) const override {
    if (row > 0) return bandCell(snapshot_->overview->bank.bands[row - 1], snapshot_->bands[row - 1], column);
    if (column == BandTable::kBand) return "Input";
    return column == BandTable::kLevel ? formatDecibels(snapshot_->rmsDb()) : "";
  }

  static QString bandCell(const filter::Band& band, const filter::BandResult& result, int column) {
    const bool begun = result.deviceMs > 0;
    const auto& comparison = result.comparison;
    switch (column) {
      case BandTable::kBand:
        return formatHertz(band.lowHz) + " – " + formatHertz(band.highHz);
      case BandTable::kTaps:
        return formatCount(static_cast<double>(band.taps.size()));
      case BandTable::kLevel:
        return begun ? formatDecibels(result.levelDb) : "–";
      case BandTable::kDeviceTime:
        return begun ? formatDuration(result.deviceMs) : "–";
      case BandTable::kReferenceTime:
        return comparison ? formatDuration(comparison->referenceMs) : "–";
      case BandTable::kSummed:
        return comparison ? formatSmall(comparison->summedDifference) : "–";
      case BandTable::kLargest:
        return comparison ? formatSmall(comparison->largestDifference) : "–";
      default:
        return {};
    }
  }

  std::shared_ptr<const filter::Snapshot> snapshot_;
};

namespace {

class WaveformDelegate : public QStyledItemDelegate {
 public:
  explicit WaveformDelegate(BandModel* model) : QStyledItemDelegate(model), model_(model) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    QStyledItemDelegate::paint(painter, option, index);
    const filter::Snapshot& snapshot = model_->snapshot();
    const int band = index.row() - 1;
    const Waveform wave{{&snapshot, band},
                        {nullptr, band},
                        static_cast<double>(snapshot.overview->first),
                        static_cast<double>(snapshot.overview->frames)};
    painter->save();
    wave.paint(*painter, option.rect.adjusted(7, 2, -4, -2), std::max(wave.peak(), noiseFloorOf(snapshot)),
               band == kInput ? theme().muted : theme().band(band, snapshot.overview->bank.size()));
    painter->restore();
  }

 private:
  const BandModel* model_;
};

}  // namespace

BandTable::BandTable() : model_(new BandModel(this)) {
  makePlain(*this);
  model_->attach(*this);
  setItemDelegateForColumn(kWaveform, new WaveformDelegate(model_));
  verticalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this](const QItemSelection& chosen) {
            Q_EMIT bandChosen(chosen.isEmpty() ? -1 : chosen.front().top() - 1);
          });
}

void BandTable::setSnapshot(std::shared_ptr<const filter::Snapshot> snapshot) {
  const QSignalBlocker quiet(
      this);  // rows that go take the selection along, which is no choice of the user's
  if (!snapshot) clearSelection();
  model_->setSnapshot(std::move(snapshot));
}

}  // namespace ks::ui
