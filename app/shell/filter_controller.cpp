#include "app/shell/filter_controller.h"

#include "gpu/filter/methods.h"
#include "ui/common/format.h"

namespace ks::app {

using SignalPointer = std::shared_ptr<const filter::Signal>;

FilterController::FilterController() : Controller(infosOf(filter::methods())) {}

Request FilterController::requestWith(const Input& input, const Settings& settings) const {
  return FilterRequest{
      .signal = std::get<SignalPointer>(input), .settings = settings, .plots = true, .check = true};
}

void FilterController::showInput() {
  page_->setSignal(*std::get<SignalPointer>(input()));
}

void FilterController::showUpdate(const Update& update) {
  if (update.venue) page_->setDevice(ui::text(update.venue->method + " on " + update.venue->device.label()));
  if (const auto* snapshot = std::get_if<std::shared_ptr<const filter::Snapshot>>(&update.picture))
    page_->setSnapshot(*snapshot);
}

}  // namespace ks::app
