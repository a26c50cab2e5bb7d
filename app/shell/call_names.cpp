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
  if (!findView<int>(ui::kViews, call.view) && !findView<int>(ui::kFilterViews, call.view) &&
      !findView<int>(ui::kLvqViews, call.view)) {
    throw UsageError(fmt::format("--view must be one of {} for tours, {} for the filter bank, or {} for LVQ",
                                 namesOf(ui::kViews), namesOf(ui::kFilterViews), namesOf(ui::kLvqViews)));
  }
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
