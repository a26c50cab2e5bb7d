#include "app/shell/call_names.h"

#include <fmt/format.h>

#include "app/shell/controller.h"
#include "app/shell/figure_files.h"
#include "app/shell/main_window.h"
#include "app/shell/view_state.h"
#include "app/storage/recording.h"

namespace ks::app {

std::optional<ui::LabView> labViewOf(const Invocation& call) {
  const auto view = findView<ui::LabView>(ui::kLabViews, call.labView);
  if (!view && !call.labView.empty()) throw UsageError("--lab must be one of " + namesOf(ui::kLabViews));
  return !view && !call.kernel.empty() ? ui::LabView::Kernel : view;
}

void checkNames(const Invocation& call) {
  labViewOf(call);
  QStringList views;
  bool known = call.view.empty();
  for (const Workbench* workbench : workbenches()) {
    views << workbench->views.join(", ") + " for " + workbench->noun;
    known = known || workbench->views.contains(QString::fromStdString(call.view));
  }
  if (!known) throw UsageError("--view must be one of " + views.join("; ").toStdString());
  if (!findView<int>(ui::kFigurePresets, call.figure.preset))
    throw UsageError("--preset must be one of " + namesOf(ui::kFigurePresets));
  if (!call.figurePath.isEmpty()) figureFormatOf(call.figurePath);
  const QString& path = call.source.path;
  if (call.take > 0 && !Documents::isRecording(path)) throw UsageError("--take needs a recording");
  if (call.command != Invocation::Command::Window &&
      (isRecordingFile(path) || path.endsWith(QString(".") + kWorkspaceSuffix)))
    throw UsageError(
        fmt::format("{0} holds earlier runs; open it with: kernelscope {0}", path.toStdString()));
}

}  // namespace ks::app
