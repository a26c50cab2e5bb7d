#include "app/lab/window/lab_view.h"

#include <QJsonArray>

#include "app/lab/window/lab_controller.h"
#include "app/lessons/words.h"
#include "app/shell/controller.h"
#include "app/shell/view_state.h"
#include "ui/profile/timeline_view.h"

namespace ks::app {

void readLabView(const LabController& lab, QJsonObject& view) {
  const ui::LabPanel& panel = *lab.panel();
  view["lab"] = panel.isOpen() ? ui::kLabViews[static_cast<int>(panel.view())].name : "closed";
  view["expanded"] = panel.controls().expand->isChecked();
  const bool showsKernel = panel.view() == ui::LabView::Kernel || panel.view() == ui::LabView::Roofline;
  if (const lab::Kernel* kernel = panel.card->current(); kernel != nullptr && showsKernel)
    view["kernel"] = ui::text(kernel->row.name);
  const auto* lanes = panel.timeline->findChild<ui::TimelineView*>();
  view["timeline"] =
      lanes->zoomed() ? QJsonArray{lab::toMs(lanes->view().from), lab::toMs(lanes->view().to)} : QJsonArray();
}

void applyLabView(LabController& lab, const QString& key, const QJsonValue& value) {
  ui::LabPanel& panel = *lab.panel();
  if (key == "lab") {
    const auto view = findView<ui::LabView>(ui::kLabViews, value.toString().toStdString());
    if (!view && value != "closed")
      throw UsageError("the lab must be closed, or one of " + namesOf(ui::kLabViews));
    view ? panel.setView(*view) : panel.controls().close->trigger();
  } else if (key == "expanded") {
    if (panel.controls().expand->isChecked() != value.toBool()) panel.controls().expand->trigger();
  } else if (key == "kernel") {
    if (!lab.selectKernel(value.toString().toStdString()))
      refuse(QString("no kernel or stage named '%1' has run; there are %2")
                 .arg(value.toString(), lab.kernelNames().join(", ")));
  } else {
    const std::vector<double> range = numbersIn(key, value, 2, true);
    range.empty() ? panel.timeline->fit() : panel.timeline->showRange(range[0], range[1]);
  }
}

}  // namespace ks::app
