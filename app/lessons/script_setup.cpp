#include "app/lessons/script.h"
#include "app/lessons/vocabulary.h"
#include "app/session/input_reader.h"

namespace ks::app {
namespace {

using Type = Parameter::Type;
// In the order of Until::Kind.
constexpr std::array<Parameter, 4> kPlaces{{{"step", "", "", Type::Whole, 1, 1e9},
                                            {"heat", "", "", Type::Real, 0, 1e6},
                                            {"temperature", "", "", Type::Real, 0, 1e12},
                                            {"epoch", "", "", Type::Real, 0, 100'000}}};

void readSample(Words& words, LoadRequest& source) {
  QStringList all;
  for (const Workbench* workbench : workbenches()) {
    all << namesIn(workbench->reader.samples());
    if (workbench->reader.knowsSample(words.peek().toStdString()))
      all << words.peek();  // though it is not installed
  }
  source.sample = all[words.pick("sample", all)].toStdString();
  source.workbench = workbenchOfSample(source.sample);
}

void readOptions(Words& words, const QDir& folder, LoadRequest& source) {
  using Kind = InputOption::Type;
  std::vector<const InputOption*> options = source.workbench->reader.allOptions();
  std::erase_if(options, [](const InputOption* option) { return !option->inLessons; });
  while (!words.done() && !options.empty()) {
    const InputOption& option = *options[words.pick("option", namesIn(options))];
    if (option.check != nullptr && source.isSample()) refuse(cite(option.name) + " needs a file");
    if (option.type == Kind::File) {
      source.setFile(option, words.file(folder));
    } else if (option.type == Kind::Count) {
      source.set(option, std::to_string(static_cast<int>(words.number(option.range()))));
    } else {
      source.set(option, option.type == Kind::Switch
                             ? ""
                             : words.take("a " + QString(option.placeholder).toLower()).toStdString());
    }
  }
}

void setValue(Words& words, const Parameter& parameter, Values& values) {
  if (words.accept("auto")) return void(values.erase(std::string(parameter.name)));
  parameter.set(values, parameter.isChoice()
                            ? words.pick(ui::text(parameter.name), namesIn(parameter.choices))
                            : words.number(parameter));
}

void checkSide(const Setup& setup, const std::string& method) {
  if (method == "auto" || (setup.device != LessonDevice::Cpu && setup.device != LessonDevice::Gpu)) return;
  const Backend side = setup.device == LessonDevice::Cpu ? Backend::Cpu : Backend::Cuda;
  for (const MethodInfo& row : setup.workbench()->methods) {
    if (row.name == method && row.backend == side) return;
  }
  refuse(QString("method '%1' needs 'set device %2'")
             .arg(ui::text(method), side == Backend::Cpu ? "gpu" : "cpu"));
}

}  // namespace

void script::keepOnly(Values& values, const QStringList& names) {
  std::erase_if(values, [&names](const auto& entry) { return !names.contains(ui::text(entry.first)); });
}

void script::load(Words& words, const QDir& folder, Setup& setup) {
  setup = {.device = setup.device};
  QStringList kinds;
  for (const Workbench* workbench : workbenches()) kinds << workbench->noun;
  if (const int kind = words.pick("kind of input", kinds + QStringList{"sample"}); kind == kinds.size()) {
    readSample(words, setup.source);
  } else {
    setup.source.workbench = workbenches()[kind];
    setup.source.path = words.file(folder);
  }
  setup.workbench()->vocabulary.load(setup);
  readOptions(words, folder, setup.source);
}

void script::set(Words& words, const QDir& folder, Setup& setup) {
  const Workbench& workbench = *setup.workbench();
  const Parameters parameters = workbench.parameters();
  const QStringList names =
      namesIn(parameters) + QStringList{"device", "method"} + workbench.vocabulary.settings;
  const int index = words.pick("setting", names);
  const QString& name = names[index];
  if (index < std::ssize(parameters)) {
    setValue(words, *parameters[index], setup.values);
  } else if (name == "device") {
    setup.device = static_cast<LessonDevice>(words.pick(name, {"auto", "cpu", "gpu", "recorded"}));
  } else if (name == "method") {
    const QStringList methods = QStringList{"auto"} + namesIn(workbench.methods);
    const int method = words.pick(name, methods);
    setup.method = methods[method].toStdString();
    keepOnly(setup.values, namesIn(workbench.commonParameters) +
                               namesIn(workbench.methods[std::max(0, method - 1)].parameters));
  } else {
    workbench.vocabulary.set(name, words, folder, setup);
  }
  workbench.vocabulary.follow(name, setup);
}

cue::Run script::run(Words& words, const Setup& setup) {
  const Vocabulary& vocabulary = setup.workbench()->vocabulary;
  vocabulary.validate(setup);
  checkSide(setup, setup.method);
  if (words.done()) return {};
  words.expect("until");
  if (vocabulary.places.empty()) refuse("such a run goes to its end; leave 'until' out");
  const int kind = words.pick("place", namesIn(kPlaces));
  const Until until{static_cast<Until::Kind>(kind), words.number(kPlaces[kind])};
  QStringList own;
  for (const Until::Kind place : vocabulary.places) own << ui::text(kPlaces[static_cast<int>(place)].name);
  if (std::ranges::count(vocabulary.places, until.kind) == 0)
    refuse("such a run goes only until: " + own.join(", "));
  return {until};
}

cue::Race script::race(Words& words, const Setup& setup, bool sweeps) {
  cue::Race race{setup.workbench()->runs.raceValues(setup.values, {})};
  const Parameters& parameters = setup.workbench()->raceParameters;
  QStringList options = namesIn(parameters) << "methods";
  if (sweeps) {
    const std::vector<const lab::Knob*> knobs = lab::knobsFor(setup.workbench()->contest);
    QStringList names;
    for (const lab::Knob* knob : knobs) names.append(ui::text(knob->parameter->name));
    race.knob = knobs[words.pick("sweep", names)];
    race.values.erase(std::string(race.knob->parameter->name));
    options.append("values");
  }
  while (!words.done()) {
    const int index = words.pick("option", options);
    if (options[index] == "methods") {
      const QStringList names = namesIn(setup.workbench()->methods);
      for (const QString& name : words.list("a list of methods"))
        race.methods.push_back(names[pickName("method", name, names)].toStdString());
    } else if (sweeps && options[index] == "values") {
      for (const QString& value : words.list("a list of values"))
        race.knobValues.push_back(numberOf(*race.knob->parameter, value));
    } else if (sweeps && parameters[index] == race.knob->parameter) {
      refuse(cite(options[index]) + " is what this sweep varies; give its values with 'values'");
    } else {
      setValue(words, *parameters[index], race.values);
    }
  }
  return race;
}

}  // namespace ks::app
