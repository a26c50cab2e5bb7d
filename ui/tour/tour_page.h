#pragma once

#include "gpu/runtime/method.h"
#include "ui/common/headline.h"
#include "ui/common/parameter_form.h"
#include "ui/tour/run_curves.h"
#include "ui/tour/tour_canvas.h"

namespace ks::ui {

/// The tour workbench: parameters, the best tour, and the run's curves.
class TourPage : public QWidget {
 public:
  TourPage();

  void setProblem(const tour::Problem& problem);
  void setMethod(const MethodInfo& method);

  void clearRun();
  void setTour(std::shared_ptr<const tour::Snapshot> tour);
  void addPoints(std::span<const tour::CurvePoint> points);

  ParameterForm& form() const { return *form_; }
  TourCanvas& canvas() const { return *canvas_; }

 private:
  Headline* headline_;
  QLabel* summary_ = makeLabel("", "muted");
  ParameterForm* form_ = new ParameterForm;
  TourCanvas* canvas_ = new TourCanvas;
  RunCurves* curves_ = new RunCurves;
  bool wholeLengths_ = false;
};

}  // namespace ks::ui
