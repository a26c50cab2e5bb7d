#pragma once

#include <QComboBox>
#include <QStackedLayout>
#include <QTabBar>

#include "gpu/filter/calibration.h"
#include "gpu/filter/parameters.h"
#include "ui/common/headline.h"
#include "ui/filter/band_table.h"
#include "ui/filter/heat_map.h"
#include "ui/filter/levels_panel.h"
#include "ui/filter/meter_panel.h"
#include "ui/filter/transport.h"

namespace ks::ui {

/// The filter workbench: six views of one recording and one bank, over the transport.
class FilterPage : public QWidget {
  Q_OBJECT

 public:
  /// It takes over `design`, the body of that tab. `banks` are the built-in ones.
  FilterPage(QWidget* design, QList<QAction*> banks);
  ~FilterPage() override;

  /// Shows only the main pictures, so as to need little height.
  void setCompact(bool compact);

  const FilterActions& controls() const { return actions_; }
  Timeline& timeline() { return timeline_; }
  LevelsPanel& levels() const { return *levels_; }
  MeterPanel& meter() const { return *meter_; }
  Transport& transport() const { return *transport_; }

  FilterView view() const { return static_cast<FilterView>(stack_->currentIndex()); }
  void setView(FilterView view);

  Values choices() const;                 ///< of filter::kParameters
  void setChoices(const Values& values);  ///< sends no signal

  /// The one that is picked, from 0.
  std::optional<int> channel() const;
  void setChannel(std::optional<int> channel);

  const filter::Calibration& calibration() const { return calibration_; }
  void setCalibration(const filter::Calibration& calibration);

  /// Empties every view.
  void setSignal(const filter::Signal& signal);

  /// The picker shows the built-in bank that is checked, or if none is, `name`.
  void setBank(const QString& name);

  /// The bands on the timeline. `bankName` is of the bank that made them.
  void setTraces(const Traces& traces, const QString& bankName);

  /// The input's own waveform, which does not depend on the bank.
  void setInput(const Traces& traces);
  /// For the headline: those of the whole recording.
  void setInputLevels(const Levels& levels);

  /// The newest picture of a run, however little it has done, for the kernels' table and the figures.
  void setRun(const std::shared_ptr<const filter::Snapshot>& snapshot);
  void setDevice(const QString& label) { kernels_->setCaption(label); }

 Q_SIGNALS:
  void viewChanged();
  void chosen();        ///< by the user, for one of the parameters
  void meterChanged();  ///< the channel or the calibration
  void bankFileWanted();

 private:
  QComboBox* addChoice(const Parameter& parameter, const QActionGroup& values);
  QLayout* makeToolRow();
  void addTimeView(const QString& heading, TimeView* view, const QString& hint);
  void chooseBank(int index);

  Timeline timeline_;
  FilterActions actions_{this};
  QList<QAction*> banks_;
  Headline* headline_;
  QTabBar* tabs_ = new QTabBar;
  QComboBox* bank_ = new QComboBox;
  std::vector<QComboBox*> choices_;
  QComboBox* channel_ = new QComboBox;
  QStackedLayout* stack_ = new QStackedLayout;
  LevelsPanel* levels_ = new LevelsPanel(actions_);
  BandWaves* waves_ = new BandWaves(timeline_);
  HeatMap* map_ = new HeatMap(timeline_);
  MeterPanel* meter_ = new MeterPanel(actions_, timeline_);
  BandTable* table_ = new BandTable;
  ElidedLabel* footnote_ = new ElidedLabel("muted");
  Card* kernels_;
  Transport* transport_ = new Transport(actions_, timeline_);

  QString title_;
  QString description_;
  QString bankName_;  ///< in the picker
  filter::Calibration calibration_;
  Calibration scale_;  ///< of the channel that is shown
};

}  // namespace ks::ui
