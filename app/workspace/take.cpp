#include "app/workspace/take.h"

namespace ks::app {

std::optional<Venue> Take::venue() const {
  for (const Moment& moment : moments) {
    if (moment.update.venue) return moment.update.venue;
  }
  return std::nullopt;
}

std::optional<Input> inputOf(const Request& request) {
  if (const auto* run = std::get_if<TourRequest>(&request)) return run->problem;
  if (const auto* run = std::get_if<FilterRequest>(&request)) return run->signal;
  if (const auto* run = std::get_if<TrainRequest>(&request)) return run->dataset;
  if (const auto* run = std::get_if<ClassifyRequest>(&request)) return run->dataset;
  if (const auto* run = std::get_if<LadderRequest>(&request)) return run->dataset;
  if (const auto* race = std::get_if<RaceRequest>(&request)) return race->subject.input;
  return std::nullopt;
}

const Origin* originOf(const Origins& origins, const Input& input) {
  const auto found = std::ranges::find(origins, input, &Origin::input);
  return found == origins.end() ? nullptr : &*found;
}

}  // namespace ks::app
