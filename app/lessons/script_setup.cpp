#include "app/lvq/formats/vector_samples.h"
#include "app/lessons/script.h"
#include "gpu/filter/bank_plan.h"
#include "gpu/filter/methods.h"
#include "gpu/filter/samples.h"
#include "gpu/lvq/methods.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/parameters.h"

namespace ks::app {
namespace {

using Type = Parameter::Type;
using BankKind = filter::BankSpec::Kind;

constexpr Parameter kSampleCities{"cities", "", "", Type::Whole, 1, tour::kMaxCities};
constexpr Parameter kPace{"pace", "", "", Type::Real, 0.01, 1000};
constexpr Parameter kEdge{"an edge", "", "", Type::Real, 0, filter::kHighestEdgeHz};
constexpr Parameter kBandTaps{"taps", "", "", Type::Whole, 3, filter::kMaxTaps};
constexpr Parameter kAttenuation{
    "attenuation", "", "", Type::Real, filter::kLeastAttenuationDb, filter::kMostAttenuationDb};

// In the order of Until::Kind.
constexpr std::array<Parameter, 4> kPlaces{{{"step", "", "", Type::Whole, 1, 1e9},
                                            {"heat", "", "", Type::Real, 0, 1e6},
                                            {"temperature", "", "", Type::Real, 0, 1e12},
                                            {"epoch", "", "", Type::Real, 0, 100'000}}};

void readSample(Words& words, LoadRequest& source) {
  const QStringList cities = namesIn(tour::samples());
  const QStringList sounds = namesIn(filter::samples());
  QStringList all = cities + sounds + namesIn(vectorSamples());
  if (isVectorSample(words.peek().toStdString())) all.append(words.peek());  // though it is not installed
  const QString name = all[words.pick("sample", all)];
  source.sample = name.toStdString();
  source.workbench =
      cities.contains(name) ? Workbench::Tour : (sounds.contains(name) ? Workbench::Filter : Workbench::Lvq);
}

void readCityOption(Words& words, const QDir& folder, LoadRequest& source) {
  const QStringList names{"cities", "columns", "open", "start", "end", "compare", "backdrop"};
  const QString& option = names[words.pick("option", names)];
  if (option == "cities") {
    source.sampleCities = static_cast<int>(words.number(kSampleCities));
  } else if (option == "columns") {
    if (source.path.isEmpty()) refuse("'columns' needs a file");
    source.columns = ColumnChoice::parse(words.take("a list of columns").toStdString());
  } else if (option == "open") {
    source.route.open = true;
  } else if (option == "start" || option == "end") {
    (option == "start" ? source.route.start : source.route.end) = words.take("a city").toStdString();
  } else {
    (option == "compare" ? source.comparePath : source.backdropPath) = words.file(folder);
  }
}

void readVectorOption(Words& words, const QDir& folder, VectorOptions& options) {
  switch (words.pick("option", {"test", "label", "ignore", "skip-missing"})) {
    case 0:
      options.testPath = words.file(folder);
      break;
    case 1:
      options.labelColumn = words.take("a column").toStdString();
      break;
    case 2:
      options.ignoredColumns.push_back(words.take("a column").toStdString());
      break;
    default:
      options.skipMissing = true;
  }
}

void keepOnly(Values& values, const QStringList& names) {
  std::erase_if(values, [&names](const auto& entry) { return !names.contains(ui::text(entry.first)); });
}

void setMethod(Words& words, Setup& setup) {
  const std::vector<MethodInfo> methods = methodsFor(setup.workbench());
  const QStringList names = QStringList{"auto"} + namesIn(methods);
  setup.method = names[words.pick("method", names)].toStdString();
  if (setup.workbench() != Workbench::Tour) return;
  const auto row =
      setup.method == "auto" ? methods.begin() : std::ranges::find(methods, setup.method, &MethodInfo::name);
  keepOnly(setup.values, namesIn(tour::kCommonParameters) + namesIn(row->parameters));
}

void setBank(Words& words, const QDir& folder, Setup& setup) {
  setup.bank = {};
  setup.bankPath.clear();
  if (words.accept("file")) {
    setup.bankPath = words.file(folder);
  } else if (words.accept("custom")) {
    setup.bank.kind = BankKind::Custom;
  } else if (!words.accept("auto")) {
    const QString name = words.take("a bank").toLower();
    const std::optional<filter::BankSpec> named = filter::bankNamed(name.toStdString());
    if (!named)
      refuse("unknown bank " + cite(name) + ": use octave, third-octave, 1/N, classic, custom, or file FILE");
    setup.bank = *named;
  }
}

void setRemainders(Words& words, Setup& setup) {
  if (setup.bank.kind != BankKind::Custom) refuse("'set remainders' needs 'set bank custom' before it");
  setup.bank.remainders = words.pick("choice", {"off", "on"}) == 1;
}

template <class Enumeration>
void setChoice(Words& words, const QString& kind, const QStringList& names, Enumeration& chosen) {
  chosen = static_cast<Enumeration>(words.accept("auto") ? 0 : words.pick(kind, names));
}

void setValue(Words& words, const Parameter& parameter, Values& values) {
  const std::string name(parameter.name);
  if (words.accept("auto")) return void(values.erase(name));
  values[name] = words.number(parameter);
  if (name == "steps" || name == "seconds") values.erase(name == "steps" ? "seconds" : "steps");
}

void checkSide(const Setup& setup, const std::string& method) {
  if (method == "auto" || (setup.device != LessonDevice::Cpu && setup.device != LessonDevice::Gpu)) return;
  const Backend side = setup.device == LessonDevice::Cpu ? Backend::Cpu : Backend::Cuda;
  for (const MethodInfo& row : methodsFor(setup.workbench())) {
    if (row.name == method && row.backend == side) return;
  }
  refuse(QString("method '%1' needs 'set device %2'")
             .arg(ui::text(method), side == Backend::Cpu ? "gpu" : "cpu"));
}

}  // namespace

std::vector<MethodInfo> methodsFor(Workbench workbench) {
  if (workbench == Workbench::Tour) return infosOf(tour::methods());
  return workbench == Workbench::Filter ? infosOf(filter::methods()) : infosOf(lvq::methods());
}

std::vector<const Parameter*> parametersFor(Workbench workbench) {
  if (workbench == Workbench::Lvq) return {lvq::allParameters().begin(), lvq::allParameters().end()};
  if (workbench == Workbench::Filter) return {};
  std::vector<const Parameter*> all(tour::kCommonParameters.begin(), tour::kCommonParameters.end());
  for (const MethodInfo& method : methodsFor(workbench))
    all.insert(all.end(), method.parameters.begin(), method.parameters.end());
  return all;
}

std::vector<const Parameter*> raceParametersFor(Workbench workbench) {
  std::vector<const Parameter*> all = parametersFor(workbench);
  std::erase(all, &tour::kSteps);
  std::erase(all, &tour::kBound);
  all.push_back(&lab::kRepeats);
  if (workbench == Workbench::Tour) all.push_back(&lab::kCities);
  if (workbench == Workbench::Filter)
    all.insert(all.end(), {&lab::kPatience, &lab::kTaps, &lab::kFftSize, &lab::kFrames});
  if (workbench == Workbench::Lvq) all.insert(all.end(), {&lab::kPatience, &lab::kSamples});
  return all;
}

void script::load(Words& words, const QDir& folder, Setup& setup) {
  setup = {.device = setup.device};
  LoadRequest& source = setup.source;
  if (const int kind = words.pick("kind of input", {"cities", "audio", "vectors", "sample"}); kind == 3) {
    readSample(words, source);
  } else {
    source.workbench = static_cast<Workbench>(kind);
    source.path = words.file(folder);
  }
  if (source.workbench == Workbench::Tour) setup.values[std::string(tour::kBound.name)] = 0;
  while (!words.done() && source.workbench != Workbench::Filter)
    source.workbench == Workbench::Tour ? readCityOption(words, folder, source)
                                        : readVectorOption(words, folder, source.vectors);
}

void script::set(Words& words, const QDir& folder, Setup& setup) {
  const std::vector<const Parameter*> parameters = parametersFor(setup.workbench());
  QStringList names = namesIn(parameters) << "device"
                                          << "method";
  if (setup.workbench() == Workbench::Filter)
    names << "bank"
          << "remainders"
          << "weighting";
  if (setup.workbench() == Workbench::Lvq)
    names << "algorithm"
          << "start"
          << "scale"
          << "pace";
  const int index = words.pick("setting", names);
  const QString& name = names[index];
  if (index < std::ssize(parameters)) return setValue(words, *parameters[index], setup.values);
  if (name == "device") return setChoice(words, name, {"auto", "cpu", "gpu", "recorded"}, setup.device);
  if (name == "method") return setMethod(words, setup);
  if (name == "bank") return setBank(words, folder, setup);
  if (name == "remainders") return setRemainders(words, setup);
  if (name == "weighting") return setChoice(words, name, {"Z", "A", "C"}, setup.weighting);
  if (name == "start") return setChoice(words, name, namesIn(lvq::starts()), setup.recipe.start);
  if (name == "scale") return setChoice(words, name, namesIn(lvq::scales()), setup.recipe.scale);
  if (name == "pace") {
    setup.pace = words.accept("auto") ? Pace() : Pace{words.number(kPace)};
  } else {
    setChoice(words, name, namesIn(lvq::algorithms()), setup.recipe.algorithm);
    keepOnly(setup.values, namesIn(lvq::parametersOf(setup.recipe.algorithm)));
  }
}

void script::addBand(Words& words, Setup& setup) {
  words.expect("band");
  if (setup.bank.kind != BankKind::Custom) refuse("'add band' needs 'set bank custom' before it");
  std::vector<filter::BandSpec>& bands = setup.bank.bands;
  if (std::ssize(bands) == filter::kMaxCustomBands)
    refuse(QString("a bank may have %1 bands").arg(filter::kMaxCustomBands));
  filter::BandSpec band{words.number(kEdge)};
  band.highHz = words.accept("top") ? INFINITY : words.number(kEdge);
  while (!words.done()) {
    const int option = words.pick("option", {"window", "taps", "attenuation"});
    if (option == 0)
      band.window = static_cast<filter::Window>(words.pick("window", namesIn(filter::windows())));
    if (option == 1) band.taps = static_cast<int>(words.number(kBandTaps));
    if (option == 2) band.attenuationDb = words.number(kAttenuation);
  }
  if (const std::string fault = band.fault(); !fault.empty()) throw UsageError(fault);
  setup.bank.remainders = setup.bank.remainders || filter::isFromBuiltInBank(band);
  bands.insert(std::ranges::upper_bound(bands, band.lowHz, {}, &filter::BandSpec::lowHz), band);
}

cue::Run script::run(Words& words, const Setup& setup) {
  const Settings settings{{}, setup.method, setup.values};
  if (setup.workbench() == Workbench::Tour) tour::validateSettings(settings);
  if (setup.workbench() == Workbench::Lvq) lvq::validateSettings(settings, setup.recipe);
  checkSide(setup, setup.method);
  if (words.done()) return {};
  words.expect("until");
  if (setup.workbench() == Workbench::Filter) refuse("a filter runs to its end; leave 'until' out");
  const int kind = words.pick("place", namesIn(kPlaces));
  const Until until{static_cast<Until::Kind>(kind), words.number(kPlaces[kind])};
  if ((until.kind == Until::Kind::Epoch) != (setup.workbench() == Workbench::Lvq))
    refuse("a tour runs until a step, a heat or a temperature, and training until an epoch");
  return {until};
}

cue::Race script::race(Words& words, const Setup& setup, bool sweeps) {
  cue::Race race{setup.values};
  if (setup.workbench() == Workbench::Tour) keepOnly(race.values, {ui::text(tour::kSeed.name)});
  const std::vector<const Parameter*> parameters = raceParametersFor(setup.workbench());
  QStringList options = namesIn(parameters) << "methods";
  if (sweeps) {
    const std::vector<const lab::Knob*> knobs = lab::knobsFor(static_cast<lab::Contest>(setup.workbench()));
    QStringList names;
    for (const lab::Knob* knob : knobs) names.append(ui::text(knob->parameter->name));
    race.knob = knobs[words.pick("sweep", names)];
    race.values.erase(std::string(race.knob->parameter->name));
    options.append("values");
  }
  while (!words.done()) {
    const int index = words.pick("option", options);
    if (options[index] == "methods") {
      const QStringList names = namesIn(methodsFor(setup.workbench()));
      for (const QString& name : words.list("a list of methods"))
        race.methods.push_back(names[pickName("method", name, names)].toStdString());
    } else if (options[index] == "values") {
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
