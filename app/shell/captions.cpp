#include "app/shell/captions.h"

#include "gpu/tour/parameters.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

using ui::formatCount;
using ui::text;

QString describe(const tour::Problem& problem) {
  const bool counted = QString::fromStdString(problem.name).endsWith("cities");
  return text(problem.name) + (counted ? " (" + formatCount(problem.size()) + ")"
                                       : ", " + formatCount(problem.size()) + " cities");
}

QString describe(const filter::Signal& signal) {
  return QString("%1, %2 at %3 kHz")
      .arg(text(signal.name), ui::formatDuration(1e3 * signal.seconds()),
           ui::formatExact(signal.sampleRate / 1e3));
}

QString describe(const lvq::Dataset& dataset) {
  return text(dataset.name) + ", " + formatCount(dataset.mainRows()) + " samples";
}

QStringList wordsFor(const Values& values) {
  QStringList words;
  for (const auto& [name, value] : values) {
    if (name != tour::kSeed.name && name != tour::kBound.name)
      words << text(name).replace('-', ' ') + ' ' + ui::formatExact(value);
  }
  return words;
}

/// The parameters that the user has set, and then the seed.
QStringList settingsOf(const Request& request, bool withSeed) {
  const auto seeded = [withSeed](QStringList words, const Values& values) {
    words << wordsFor(values);
    if (withSeed) words << "seed " + ui::formatExact(tour::kSeed.in(values).value_or(0));
    return words;
  };
  if (const auto* run = std::get_if<TourRequest>(&request)) return seeded({}, run->settings.values);
  if (const auto* run = std::get_if<TrainRequest>(&request)) {
    const auto [algorithm, start, scale] = run->recipe;
    QStringList words{text(lvq::describe(algorithm).title)};
    if (start != lvq::Recipe().start) words << "start " + text(lvq::starts()[static_cast<int>(start)].name);
    if (scale != lvq::Recipe().scale) words << "scale " + text(lvq::scales()[static_cast<int>(scale)].name);
    return seeded(words, run->settings.values);
  }
  if (const auto* run = std::get_if<FilterRequest>(&request)) {
    QStringList words{text(run->bank.name()) + " bank"};
    if (run->weighting != filter::Weighting::Z)
      words << (run->weighting == filter::Weighting::A ? "A-weighted" : "C-weighted");
    return words;
  }
  const auto* race = std::get_if<RaceRequest>(&request);
  if (race == nullptr) return {};
  QStringList words;
  if (race->knob != nullptr) words << "of " + text(race->knob->parameter->name).replace('-', ' ');
  if (race->subject.contest() != lab::Contest::Filtering) return seeded(words, race->subject.values);
  if (race->knob == nullptr) words << text(race->subject.bank.name()) + " bank";
  return words;
}

}  // namespace

QString captionOf(const Request& request, const std::optional<Venue>& venue) {
  const std::optional<Input> input = inputOf(request);
  if (!input) return {};
  QStringList parts{std::visit([](const auto& held) { return describe(*held); }, *input)};
  QString settings = settingsOf(request, true).join(", ");
  if (venue) settings.prepend(text(venue->method) + (settings.startsWith("of ") ? " " : ", "));
  while (settings.endsWith(", ")) settings.chop(2);
  if (!settings.isEmpty()) parts << settings;
  if (venue) {
    const bool both =
        std::holds_alternative<RaceRequest>(request) || std::holds_alternative<LadderRequest>(request);
    parts << text(both && venue->device.backend == Backend::Cuda
                      ? venue->cpu.label() + " and " + venue->device.label()
                      : venue->device.label());
  }
  return parts.join(" · ");
}

QString titleOf(const Take& take) {
  const Venue venue = take.venue().value_or(Venue());
  const bool run = !std::holds_alternative<RaceRequest>(take.request) &&
                   !std::holds_alternative<LadderRequest>(take.request);
  QString title = run ? text(venue.method) + " on " + ui::briefName(venue.device) : text(venue.method);
  const QString settings = settingsOf(take.request, false).join(", ");
  if (!settings.isEmpty()) title += (settings.startsWith("of ") ? " " : ", ") + settings;
  return title;
}

}  // namespace ks::app
