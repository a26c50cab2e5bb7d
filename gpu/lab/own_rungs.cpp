#include "gpu/lab/own_rungs.h"

#include <fmt/format.h>

#include <map>
#include <mutex>

#include "gpu/filter/methods.h"
#include "gpu/lvq/methods.h"
#include "gpu/warps/exercise.h"

namespace ks::lab {
namespace {

constexpr std::string_view kKnobPrefix = "knob:";

/// The card's methods that are worth a line beside the user's.
std::vector<std::string> yardsticksOf(Contest contest) {
  std::vector<std::string> names;
  for (const MethodInfo& method :
       contest == Contest::Filtering ? infosOf(filter::methods()) : infosOf(lvq::methods())) {
    if (method.backend == Backend::Cuda && !method.traits.transforms && !method.traits.mostPairs)
      names.emplace_back(method.name);
  }
  return names;
}

/// A Knob, with the texts that it points to.
struct HeldKnob {
  HeldKnob(Contest contest, std::string_view knobName)
      : name(fmt::format("{}{}", kKnobPrefix, knobName)),
        label(knobName == "block" ? "Block size" : knobName),
        parameter{name, label, "", Parameter::Type::Whole, -1e9, 1e9, {}, "A knob of your kernel."},
        knob{&parameter,           contest, Measure::KernelTime, "Which suits your kernel?", {},
             yardsticksOf(contest)} {}

  std::string name;
  std::string label;
  Parameter parameter;
  Knob knob;
};

}  // namespace

std::string_view exerciseFor(Contest contest) {
  if (contest == Contest::Filtering) return "fir";
  return contest == Contest::Search ? "nearest" : "";
}

void checkEntrant(const warps::Kernel& kernel, Contest contest) {
  const std::string_view wanted = exerciseFor(contest);
  if (wanted.empty()) throw UsageError("a kernel of your own can join only a race of filters or of searches");
  try {
    const std::string exercise(warps::taskOf(kernel).exercise);
    if (exercise == wanted && !kernel.exercise) return;
    throw UsageError(fmt::format("{} is for the exercise `{}`, and this race takes one for the built-in `{}`",
                                 kernel.name, exercise, wanted));
  } catch (const warps::Refusal& refusal) {
    throw UsageError(fmt::format("{}: {}", kernel.name, refusal.what()));
  }
}

const Knob& kernelKnob(Contest contest, std::string_view name) {
  static std::mutex mutex;
  static std::map<std::pair<Contest, std::string>, HeldKnob> known;
  const std::scoped_lock lock(mutex);
  return known.try_emplace({contest, std::string(name)}, contest, name).first->second.knob;
}

const Knob* findKernelKnob(Contest contest, std::string_view parameter) {
  constexpr std::size_t kLongest = 100;
  const bool named = parameter.starts_with(kKnobPrefix) && parameter.size() > kKnobPrefix.size() &&
                     parameter.size() <= kLongest;
  return named && !exerciseFor(contest).empty() ? &kernelKnob(contest, parameter.substr(kKnobPrefix.size()))
                                                : nullptr;
}

std::string_view nameInSource(const Knob& knob) {
  const std::string_view name = knob.parameter->name;
  return name.starts_with(kKnobPrefix) ? name.substr(kKnobPrefix.size()) : "";
}

}  // namespace ks::lab
