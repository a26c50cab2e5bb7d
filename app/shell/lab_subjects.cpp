#include "app/shell/lab_subjects.h"

#include "gpu/tour/parameters.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

ui::RunRecord recordOf(const std::string& input, std::string_view choice, const Values& values) {
  ui::RunRecord record;
  record.input = ui::text(input);
  if (!choice.empty()) record.settings = ", " + ui::text(choice);
  for (const auto& [name, value] : values)
    record.settings += ", " + ui::text(name) + " " + QString::number(value, 'g', 12);
  return record;
}

}  // namespace

std::optional<Workbench> workbenchOf(const Request& request) {
  if (const auto* race = std::get_if<RaceRequest>(&request)) return workbenchOf(race->subject.input);
  if (std::holds_alternative<TourRequest>(request)) return Workbench::Tour;
  if (std::holds_alternative<FilterRequest>(request)) return Workbench::Filter;
  if (std::holds_alternative<TrainRequest>(request) || std::holds_alternative<ClassifyRequest>(request))
    return Workbench::Lvq;
  return std::nullopt;
}

std::optional<ui::RunRecord> recordFor(const Request& request) {
  if (const auto* run = std::get_if<TourRequest>(&request))
    return recordOf(run->problem->name, "", run->settings.values);
  if (const auto* run = std::get_if<FilterRequest>(&request))
    return recordOf(run->signal->name, run->bank.name(), {});
  if (const auto* run = std::get_if<TrainRequest>(&request))
    return recordOf(run->dataset->name, describe(run->recipe.algorithm).title, run->settings.values);
  return std::nullopt;
}

RaceRequest raceFor(const Request& request) {
  if (const auto* run = std::get_if<TourRequest>(&request)) {
    const Values seed{{std::string(tour::kSeed.name), tour::kSeed.in(run->settings.values).value()}};
    return {{run->problem, seed}, run->settings.device};
  }
  if (const auto* run = std::get_if<FilterRequest>(&request))
    return {{run->signal, {}, run->bank}, run->settings.device};
  const auto& run = std::get<TrainRequest>(request);
  return {{run.dataset, run.settings.values, {}, run.recipe}, run.settings.device};
}

}  // namespace ks::app
