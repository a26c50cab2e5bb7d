#include "app/shell/captions.h"

#include "app/session/input_reader.h"
#include "app/storage/codec.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

using ui::text;

/// The parameters that the user has set, choices first, and then the seed.
QStringList settingsOf(const Request& request, bool withSeed) {
  const Workbench& workbench = *workbenchOf(request);
  const auto* race = request.as<RaceRequest>();
  if (race == nullptr && request.type() != workbench.codec.kinds.front().blank.type()) return {};
  QStringList words;
  if (race != nullptr && race->knob != nullptr)
    words << "of " + text(race->knob->parameter->name).replace('-', ' ');
  Values values = valuesOf(request);
  words << workbench.runs.describe(request, values);
  std::optional<double> seed;
  for (const Parameter* parameter : workbench.parameters()) {
    const std::string name(parameter->name);
    if (name == "seed") seed = parameter->in(values);
    if (parameter->isChoice() && values.contains(name))
      words << text(name + ' ' + parameter->text(values.at(name)));
    if (name == "seed" || parameter->isChoice() || !workbench.runs.changesResult(*parameter))
      values.erase(name);
  }
  for (const auto& [name, value] : values)
    words << text(name).replace('-', ' ') + ' ' + ui::formatExact(value);
  if (withSeed && seed) words << "seed " + ui::formatExact(*seed);
  return words;
}

}  // namespace

QString captionOf(const Request& request, const std::optional<RunLocation>& location) {
  QStringList parts{workbenchOf(request)->reader.describe(request.input())};
  QString settings = settingsOf(request, true).join(", ");
  if (location) settings.prepend(text(location->method) + (settings.startsWith("of ") ? " " : ", "));
  while (settings.endsWith(", ")) settings.chop(2);
  if (!settings.isEmpty()) parts << settings;
  if (location) {
    const bool both = slotOf(request) != Slot::Run;
    parts << text(both && location->device.backend == Backend::Cuda
                      ? location->cpu.label() + " and " + location->device.label()
                      : location->device.label());
  }
  return parts.join(" · ");
}

QString titleOf(const RunRecord& take) {
  const RunLocation location = take.location().value_or(RunLocation());
  const bool run = slotOf(take.request) == Slot::Run;
  QString title =
      run ? text(location.method) + " on " + ui::briefName(location.device) : text(location.method);
  const QString settings = settingsOf(take.request, false).join(", ");
  if (!settings.isEmpty()) title += (settings.startsWith("of ") ? " " : ", ") + settings;
  return title;
}

}  // namespace ks::app
