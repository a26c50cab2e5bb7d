#pragma once

#include <QComboBox>
#include <QStackedWidget>
#include <QVariantAnimation>

#include "gpu/lab/race.h"
#include "ui/common/widgets.h"

namespace ks::ui {

class BarTable;
class LineChart;
class RaceLanes;
class Track;

/// A race's times beside its playback.
class RaceView : public QWidget {
  Q_OBJECT

 public:
  /// `start` is for its button.
  explicit RaceView(QAction* start);

  /// `race` is null before the workbench's first. A finished one stands at a telling moment.
  void setRace(lab::Contest contest, std::shared_ptr<const lab::Race> race);
  void setOwnKernels(bool any);  ///< whether the next race has some of the user's
  void play();

  /// The time that the user wants each tour run to have; none for auto.
  std::optional<double> seconds() const;
  double momentMs() const;

 Q_SIGNALS:
  void chosen(int rung);
  void opened(int rung);
  void kernelWanted();
  void kernelsDropped();

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  QLayout* makeClock();
  void arrange();
  void showCurves();
  void showMoment();
  void showPlaying();

  lab::Contest contest_ = lab::Contest::Tours;
  std::shared_ptr<const lab::Race> race_;
  double firstMs_ = 1;  ///< the ends of the clock
  double lastMs_ = 2;

  ElidedLabel* job_ = new ElidedLabel("muted");
  QToolButton* addKernel_;
  QToolButton* dropKernels_;
  QComboBox* seconds_;
  QComboBox* chartKind_;
  QStackedWidget* body_ = new QStackedWidget;
  QLabel* invitation_ = makeLabel("", "muted");
  BarTable* table_;
  LineChart* curves_;
  RaceLanes* lanes_;
  QWidget* clock_ = new QWidget;
  QToolButton* play_ = new QToolButton;
  Track* track_;
  QLabel* moment_ = makeLabel("", "small");
  QComboBox* pace_;
  QVariantAnimation playing_;
};

}  // namespace ks::ui
