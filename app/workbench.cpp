#include "app/workbench.h"

#include <algorithm>

#include "app/filter/workbench.h"
#include "app/lvq/workbench.h"
#include "app/tour/workbench.h"
#include "app/warps/workbench.h"

namespace ks::app {

const std::vector<const Workbench*>& workbenches() {
  static const std::vector kAll{tourWorkbench(), filterWorkbench(), lvqWorkbench(), warpsWorkbench()};
  return kAll;
}

int positionOf(const Workbench* workbench) {
  return static_cast<int>(std::ranges::find(workbenches(), workbench) - workbenches().begin());
}

const Workbench* workbenchOf(const Input& input) {
  for (const Workbench* workbench : workbenches()) {
    if (workbench->inputType == input.type()) return workbench;
  }
  return nullptr;
}

Parameters Workbench::parameters() const {
  Parameters all = commonParameters;
  for (const MethodInfo& method : methods) {
    for (const Parameter* parameter : method.parameters) {
      if (std::ranges::count(all, parameter) == 0) all.push_back(parameter);
    }
  }
  return all;
}

}  // namespace ks::app
