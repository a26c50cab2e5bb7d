#include "app/shell/tour_controller.h"

#include "app/formats/tour_export.h"
#include "gpu/tour/methods.h"

namespace ks::app {

using ProblemPointer = std::shared_ptr<const tour::Problem>;

TourController::TourController() : Controller(infosOf(tour::methods())) {}

const tour::Problem& TourController::problem() const {
  return *std::get<ProblemPointer>(input());
}

Request TourController::requestWith(const Input& input, const Settings& settings) const {
  return TourRequest{std::get<ProblemPointer>(input), settings};
}

void TourController::saveTour(const QString& path) const {
  const auto best = log().snapshot<tour::Snapshot>();
  if (!best) throw Error("there is no tour to save yet");
  exportTour(path, problem(), best->order);
}

void TourController::showUpdate(const Update& update) {
  if (const auto* best = std::get_if<std::shared_ptr<const tour::Snapshot>>(&update.picture))
    page_->setTour(*best);
  page_->addPoints(update.curve);
}

}  // namespace ks::app
