#include "app/warps/workbench.h"

#include "gpu/jobs/warps_jobs.h"
#include "ui/common/format.h"
#include "ui/warps/warps_actions.h"

namespace ks::app {

const Workbench* warpsWorkbench() {
  static const Workbench kWorkbench{.name = "kernel",
                                    .title = "Warps",
                                    .about = "Write a CUDA kernel, and watch its 32 lanes",
                                    .noun = "kernel",
                                    .inputType = typeid(warps::Kernel),
                                    .methods = {kModelMethod},
                                    .commonParameters = {&kDeadline},
                                    .views = ui::namesIn(ui::kWarpsViews),
                                    .contest = lab::Contest::None,
                                    .reader = warpsReader(),
                                    .runs = warpsRunRules(),
                                    .codec = warpsCodec(),
                                    .vocabulary = warpsVocabulary(),
                                    .makeCommand = makeWarpsCommand,
                                    .makeController = makeWarpsController};
  return &kWorkbench;
}

}  // namespace ks::app
