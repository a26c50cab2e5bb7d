#include "app/workbench.h"

#include <algorithm>
#include <array>

#include "app/filter/workbench.h"
#include "app/lvq/workbench.h"
#include "app/tour/workbench.h"
#include "app/warps/pieces.h"
#include "app/warps/workbench.h"
#include "gpu/filter/signal.h"
#include "gpu/lvq/dataset.h"
#include "gpu/tour/problem.h"
#include "gpu/warps/exercise.h"

namespace ks::app {
namespace {

/// A piece is chosen from so many numbers at most.
constexpr int kMostOffered = 1 << 21;

warps::Piece pieceOfAudio(const Input& input) {
  const auto signal = input.as<filter::Signal>();
  const filter::Range held = signal->held();
  const filter::Range start{held.first,
                            std::min<std::int64_t>(held.count, kMostOffered / signal->channelCount())};
  return warps::audioPiece(signal->name, filter::SignalReader(*signal).cut(start).channels.front());
}

warps::Piece pieceOfVectors(const Input& input) {
  const auto dataset = input.as<lvq::Dataset>();
  const int features = dataset->schema.features;
  const std::int64_t rows = std::min(dataset->mainRows(), kMostOffered / features);
  std::vector<float> values;
  for (std::int64_t row = 0; row < rows; ++row) {
    for (const double value : dataset->sample(static_cast<int>(row * dataset->mainRows() / rows)))
      values.push_back(static_cast<float>(std::clamp(value, -1e38, 1e38)));
  }
  return warps::vectorsPiece(dataset->name, values, features);
}

warps::Piece pieceOfCities(const Input& input) {
  const auto problem = input.as<tour::Problem>();
  std::vector<float> x;
  std::vector<float> y;
  for (const tour::MapPoint& city : problem->layout()) {
    x.push_back(static_cast<float>(city.x));
    y.push_back(static_cast<float>(city.y));
  }
  return warps::citiesPiece(problem->name, x, y);
}

}  // namespace

const std::vector<const Workbench*>& workbenches() {
  static const std::vector kAll{tourWorkbench(), filterWorkbench(), lvqWorkbench(), warpsWorkbench()};
  return kAll;
}

const PieceSource* pieceSourceOf(std::string_view exercise) {
  static const std::array kSources{PieceSource{"fir", filterWorkbench(), pieceOfAudio},
                                   PieceSource{"nearest", lvqWorkbench(), pieceOfVectors},
                                   PieceSource{"tour-lengths", tourWorkbench(), pieceOfCities}};
  for (const PieceSource& source : kSources) {
    if (source.exercise == exercise) return &source;
  }
  return nullptr;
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
