#pragma once

#include "gpu/runtime/method.h"
#include "ui/common/headline.h"
#include "ui/common/parameter_form.h"
#include "ui/tour/map_panel.h"
#include "ui/tour/phase_list.h"
#include "ui/tour/run_curves.h"
#include "ui/tour/stop_list.h"

namespace ks::ui {

/// The tour workbench: parameters and phases, the map, the stops and the run's curves. It keeps the run's
/// history, and shows the newest snapshot unless the user has gone back to another.
class TourPage : public QWidget {
 public:
  TourPage();

  /// Shows only the main pictures, so as to need little height.
  void setCompact(bool compact);

  /// For an `edited` form of the problem shown, the view stays where it is.
  void setProblem(std::shared_ptr<const tour::Problem> problem, bool edited);
  void setUnsaved(bool unsaved);
  void setMethod(const MethodInfo& method);

  /// Shows or hides the list of stops, unless the user has done either.
  void suggestStops(bool shown);

  /// A few words on why the run may have no lower bound. Unless `certain`, they are held back until it ends.
  void excuseBound(const QString& why, bool certain);

  /// A run has started. `start` is shown until it has something of its own, and may be null.
  void beginRun(std::shared_ptr<const tour::Snapshot> start);

  /// `snapshot` may be null.
  void advanceRun(std::span<const tour::CurvePoint> points, std::shared_ptr<const tour::Snapshot> snapshot);
  void endRun();
  void followRun();  ///< comes back from the past

  /// The snapshot on the map, or null.
  const std::shared_ptr<const tour::Snapshot>& shown() const { return current().snapshot; }

  ParameterForm& form() const { return *form_; }
  MapPanel& map() const { return *map_; }
  RunCurves& curves() const { return *curves_; }

 private:
  const TimedSnapshot& current() const { return past_ ? *past_ : newest_; }
  void scrub();
  void showScene();
  void showFigures();
  void showBound();
  void shareColumn();
  void showTimeline();

  Headline* headline_;
  QLabel* summary_ = makeLabel("", "muted");
  ParameterForm* form_ = new ParameterForm;
  PhaseList* phases_ = new PhaseList;
  Card* phaseCard_ = new Card("Phases", phases_);
  MapPanel* map_ = new MapPanel;
  RunCurves* curves_ = new RunCurves;
  StopList* stops_ = new StopList(map_->canvas());
  Card* stopCard_ = new Card("Stops", stops_);
  Throttle figurePace_;
  bool compact_ = false;
  bool stopsChosen_ = false;
  QString whyNoBound_;
  bool neverBound_ = false;

  std::shared_ptr<const tour::Problem> problem_;
  RunHistory history_;
  TimedSnapshot newest_;
  std::optional<TimedSnapshot> past_;
  double pastSeconds_ = 0;  ///< where the handle was left, which is seldom exactly on a snapshot
  std::optional<tour::CurvePoint> lastPoint_;
  bool running_ = false;
};

}  // namespace ks::ui
