#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDoubleSpinBox>
#include <QProgressBar>
#include <QPushButton>

#include "app/filter/audio_export.h"
#include "app/session/run_log.h"
#include "app/session/runner.h"
#include "ui/common/widgets.h"

namespace ks::app {

/// Asks how audio is to be written, and runs the export on a thread of its own, so that the levels on screen
/// stay as they are.
class ExportDialog : public QDialog {
 public:
  ExportDialog(QWidget* window, Engines& engines);

  /// `mix.range` is the selection, which `selection` describes.
  void offer(ExportRequest mix, const QString& selection, const QString& stem);

 protected:
  void hideEvent(QHideEvent* event) override;

 private:
  enum Depth { kInt16, kInt24, kFloat };

  static QComboBox* makePicker(const char* id, const QStringList& items);
  void arrange();
  bool flac() const;
  void showFormat();
  void showState(const QString& report);
  double safeGainDb() const;
  void askWhere();
  void protectBandFiles();
  void start(bool afterLoss = false);
  void report(const Outcome& outcome);

  QWidget* form_ = new QWidget;
  QComboBox* what_ = makePicker("exportWhat", {"The mix, with its gains", "Each band to a file of its own"});
  QComboBox* part_ = makePicker("exportPart", {});
  QComboBox* container_ = makePicker("exportFormat", {"WAV", "FLAC"});
  QComboBox* depth_ = makePicker("exportDepth", {"16-bit", "24-bit"});
  QCheckBox* dither_ = new QCheckBox("Dither");
  QDoubleSpinBox* gain_ = new QDoubleSpinBox;
  QProgressBar* progress_ = new QProgressBar;
  QLabel* report_ = ui::makeLabel("", "");
  QPushButton* lower_ = new QPushButton;
  QPushButton* onCpu_ = new QPushButton;
  QPushButton* here_ = new QPushButton("Go On Here");
  QPushButton* close_ = new QPushButton;
  QPushButton* start_ = new QPushButton("Export…");

  ExportRequest mix_;
  ExportRequest request_;
  AudioTarget target_;
  QString stem_;
  RunLog log_;
  bool afterLoss_ = false;  ///< the export has started again by itself, after a lost card
  Runner runner_;
};

}  // namespace ks::app
