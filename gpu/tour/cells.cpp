// `cells`: one large tour, annealed in all of its parts at once. See kernels/cell.h.

#include "gpu/tour/annealing.h"
#include "gpu/tour/kernels/cell.h"
#include "gpu/tour/parameters.h"
#include "gpu/tour/population_engine.h"

namespace ks::tour {
namespace {

/// More tours only as far as one would leave most of the device idle.
int toursFor(const Device& device, int sites, const Values& values) {
  const int idle = Pace(device).teams / 4 / divideUp(sites, kCellSites);
  return checkedChains(kChains.in(values).value_or(std::clamp(idle, 1, 8)), sites);
}

class Cells final : public PopulationEngine {
 public:
  Cells(Context& context, const SearchSpace& space, const Values& values)
      : PopulationEngine(context, space, values,
                         {toursFor(context.device(), space.size(), values), 0, false}),
        schedule_(space, values,
                  startHeatFor(plannedSeconds(values) * pace().proposals / populationSize() / space.size())) {
  }

  StepReport step(const Slice& slice) override {
    const float heat = schedule_.heat(slice);
    anneal(heat, slice.effort);
    return finishStep(Phase::Anneal, heat);
  }

 private:
  HeatSchedule schedule_;
};

}  // namespace

std::unique_ptr<Engine> makeCells(Context& context, const SearchSpace& space, const Values& values) {
  return std::make_unique<Cells>(context, space, values);
}

}  // namespace ks::tour
