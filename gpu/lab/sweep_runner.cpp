#include "gpu/lab/sweep_runner.h"

#include <fmt/format.h>

#include "gpu/lab/own_rungs.h"
#include "gpu/lvq/methods.h"

namespace ks::lab {
namespace {

/// The least and the most that the input allows of a parameter that counts some part of it.
std::pair<double, double> boundsOf(const Parameter& parameter, const Subject& subject) {
  if (&parameter == &kCities) return {0, subject.input.as<tour::Problem>()->size()};
  if (&parameter == &kFrames) {
    const filter::Signal& signal = *subject.input.as<filter::Signal>();
    return {0,
            std::min(static_cast<double>(signal.frames()), std::floor(kFrames.max / signal.channelCount()))};
  }
  if (&parameter == &kSamples) return {0, subject.input.as<lvq::Dataset>()->mainRows()};
  if (&parameter != &lvq::kPrototypes) return {parameter.min, parameter.max};
  const lvq::Dataset& dataset = *subject.input.as<lvq::Dataset>();
  return {dataset.mainClasses(), std::max(dataset.mainClasses(), dataset.mainRows() * 3 / 4)};
}

}  // namespace

SweepRunner::SweepRunner(Context& context, const Knob& knob, std::vector<double> values, Subject subject,
                         RaceOptions options)
    : context_(context),
      subject_(std::move(subject)),
      options_(std::move(options)),
      sweep_{&knob, std::move(values)} {
  if (options_.methods.empty()) options_.methods = knob.methods;
  if (!nameInSource(knob).empty()) {
    variants_ = std::move(subject_.kernels);
    const bool rising =
        std::ranges::adjacent_find(sweep_.values, std::greater_equal()) == sweep_.values.end();
    if (!rising || sweep_.values.empty() || variants_.empty() || variants_.size() % sweep_.values.size() != 0)
      throw UsageError("a sweep of a kernel's knob needs rising values, and the kernel compiled for each");
    return;
  }

  const Parameter& parameter = *knob.parameter;
  const auto [least, most] = boundsOf(parameter, subject_);
  for (const double value : sweep_.values) {
    parameter.validate(value);
    if (value < least || value > most)
      throw UsageError(fmt::format("for this input {} must be from {} to {}, not {}", parameter.name,
                                   std::max(least, parameter.min), most, value));
    if (value <= 0) throw UsageError(fmt::format("a sweep needs {} above 0", parameter.name));
  }
  if (sweep_.values.empty()) {
    for (const double value : knob.values) sweep_.values.push_back(std::clamp(value, least, most));
  }
  std::ranges::sort(sweep_.values);
  sweep_.values.erase(std::unique(sweep_.values.begin(), sweep_.values.end()), sweep_.values.end());

  if (knob.contest == Contest::Training)
    lvq::validateSettings({.values = {{std::string(parameter.name), sweep_.values.front()}}},
                          lvq::recipeIn(subject_.values));
  subject_.values.insert(knob.others.begin(), knob.others.end());
}

bool SweepRunner::step() {
  if (!raceRunner_) {
    if (variants_.empty()) {
      subject_.values[std::string(sweep_.knob->parameter->name)] = sweep_.values[sweep_.races.size()];
    } else {
      const std::size_t each = variants_.size() / sweep_.values.size();
      const auto those = std::span(variants_).subspan(sweep_.races.size() * each, each);
      subject_.kernels.assign(those.begin(), those.end());
    }
    raceRunner_.emplace(context_, sweep_.knob->contest, subject_, options_);
  } else if (!raceRunner_->step()) {
    Race& race = sweep_.races.emplace_back(raceRunner_->race());
    raceRunner_.reset();
    race.problem.reset();
    for (Rung& rung : race.rungs) rung.frames = {};
  }
  return !sweep_.complete();
}

double SweepRunner::progress() const {
  return (static_cast<double>(sweep_.races.size()) + (raceRunner_ ? raceRunner_->progress() : 0)) /
         static_cast<double>(sweep_.values.size());
}

std::string SweepRunner::stage() const {
  return fmt::format("{} {}", sweep_.knob->parameter->name,
                     sweep_.values[std::min(sweep_.races.size(), sweep_.values.size() - 1)]);
}

}  // namespace ks::lab
