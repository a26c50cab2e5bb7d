#include <cmath>

#include "app/filter/formats/bank_file.h"
#include "app/filter/lesson_facts.h"
#include "app/filter/limits.h"
#include "app/lessons/facts.h"
#include "app/lessons/lesson.h"
#include "app/lessons/script.h"
#include "app/lessons/script_lines.h"
#include "app/lessons/vocabulary.h"
#include "gpu/filter/bank_edit.h"
#include "gpu/filter/bank_plan.h"
#include "gpu/jobs/filter_jobs.h"

namespace ks::app {
namespace {

using BankKind = filter::BankSpec::Kind;

constexpr Parameter kEdge{"an edge", "", "", Parameter::Type::Real, 0, filter::kHighestEdgeHz};
constexpr Parameter kBandTaps{"taps", "", "", Parameter::Type::Whole, 3, filter::kMaxTaps};
constexpr Parameter kAttenuation{
    "attenuation", "", "", Parameter::Type::Real, filter::kLeastAttenuationDb, filter::kMostAttenuationDb};

filter::BankSpec bankOf(const Setup& setup) {
  const auto bank = setup.attachments.get<filter::BankSpec>();
  return bank ? *bank : filter::BankSpec();
}

filter::BankSpec readBankName(Words& words) {
  if (words.accept("auto")) return {};
  if (words.accept("custom")) return {.kind = BankKind::Custom};
  const QString name = words.take("a bank").toLower();
  const std::optional<filter::BankSpec> named = filter::bankNamed(name.toStdString());
  if (!named)
    refuse("unknown bank " + cite(name) + ": use octave, third-octave, 1/N, classic, custom, or file FILE");
  return *named;
}

void addBand(Words& words, filter::BankSpec& bank) {
  words.expect("band");
  if (bank.kind != BankKind::Custom) refuse("'add band' needs 'set bank custom' before it");
  std::vector<filter::BandSpec>& bands = bank.bands;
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
  bank.remainders = bank.remainders || filter::isFromBuiltInBank(band);
  bands.insert(std::ranges::upper_bound(bands, band.lowHz, {}, &filter::BandSpec::lowHz), band);
}

cue::View readGain(Words& words) {
  const bool none = words.accept("none");
  const int chosen = none ? 0 : static_cast<int>(words.number(kBandNumber));
  const double decibels = none ? 0 : words.number(kGainDb);
  return {.changesOf = [=](const QJsonObject& view) {
    QJsonArray gains = view["gains"].toArray();
    if (gains.isEmpty()) refuse("there are no bands before the first 'run'");
    if (chosen > gains.size())
      refuse(QString("there is no band %1; the last is %2").arg(chosen).arg(gains.size()));
    for (int band = 1; band <= gains.size(); ++band) {
      if (none || chosen == band) gains[band - 1] = decibels;
    }
    return QJsonObject{{"gains", gains}};
  }};
}

QStringList bankLines(const filter::BankSpec& spec, const QString& spareFolder) {
  using Kind = filter::BankSpec::Kind;
  if (spec.kind == Kind::Taps) {
    const QString path = lines::sparePath(spareFolder, "bank.json");
    writeBank(path, spec);
    return {"set bank file " + asWord(path)};
  }
  if (spec.kind != Kind::Custom) return {"set bank " + ui::text(spec.name())};
  QStringList all{"set bank custom"};
  for (const filter::BandSpec& band : spec.bands) {
    QString line =
        QString("add band %1 %2 window %3")
            .arg(lines::exact(band.lowHz), std::isinf(band.highHz) ? "top" : lines::exact(band.highHz),
                 filter::windows()[static_cast<int>(band.window)].name);
    if (band.attenuationDb != filter::kStandardAttenuationDb)
      line += " attenuation " + lines::exact(band.attenuationDb);
    all << (band.taps > 0 ? line + " taps " + lines::exact(band.taps) : line);
  }
  return all << (spec.remainders ? "set remainders on" : "set remainders off");
}

QStringList audioLines(const QJsonObject& view, const filter::Signal& signal, bool ran) {
  const QJsonArray span = view["span"].toArray();
  const bool whole = span.isEmpty() || span[1].toDouble() - span[0].toDouble() > 0.9999 * signal.seconds();
  const QJsonArray selection = view["selection"].toArray();
  QStringList all{"zoom " + (whole ? "fit" : lines::rangeOf(span)),
                  "select " + (selection.isEmpty() ? "none" : lines::rangeOf(selection))};
  if (view["calibration"].isDouble()) all << "calibrate " + lines::exact(view["calibration"].toDouble());
  if (!ran) return all;
  const QJsonArray gains = view["gains"].toArray();
  all << "gain none";
  for (int band = 0; band < gains.size(); ++band) {
    if (gains[band].toDouble() != 0)
      all << QString("gain %1 %2").arg(band + 1).arg(lines::exact(gains[band].toDouble()));
  }
  for (const auto& [key, command] : {std::pair("muted", "mute "), std::pair("solo", "solo ")}) {
    QStringList bands;
    for (const auto& band : view[key].toArray()) {
      if (band.toInt() >= 1 && band.toInt() <= gains.size()) bands << QString::number(band.toInt());
    }
    all << command + (bands.isEmpty() ? "none" : bands.join(','));
  }
  if (view.contains("band")) all << QString("band %1").arg(view["band"].toInt());
  return all;
}

class FilterVocabulary final : public Vocabulary {
 public:
  FilterVocabulary() {
    settings = QStringList{"bank", "remainders"};
    commands = QStringList{"add", "band", "gain", "mute", "solo", "calibrate"};
    const QJsonArray none;
    usualView = {
        {"span", none}, {"selection", none}, {"muted", none}, {"solo", none}, {"calibration", QJsonValue()}};
    facts::addFilterFacts(*this);
    sentenceOnInput = "{input} lasts {duration}, at {sample-rate}.";
    sentenceOnRun =
        "The bank has {bands} bands with **{taps} taps** in all. On {device}, {method} filters {duration} of "
        "audio in {filter-time}.";
  }

  void set(const QString& name, Words& words, const QDir& folder, Setup& setup) const override {
    filter::BankSpec bank = bankOf(setup);
    if (name == "remainders") {
      if (bank.kind != BankKind::Custom) refuse("'set remainders' needs 'set bank custom' before it");
      bank.remainders = words.pick("choice", {"off", "on"}) == 1;
    } else {
      setup.attachmentPath = words.accept("file") ? words.file(folder) : QString();
      bank = setup.attachmentPath.isEmpty() ? readBankName(words) : filter::BankSpec();
    }
    setup.attachments.set(share(std::move(bank)));
  }

  std::string unfinished(const Setup& setup) const override {
    const filter::BankSpec bank = bankOf(setup);
    return bank.kind == BankKind::Custom && bank.bands.empty()
               ? "'set bank custom' must be followed by 'add band LOW HIGH'"
               : "";
  }

  void attach(const Loaded& loaded, Setup& setup) const override {
    if (!loaded.attachments.get<filter::BankSpec>())
      refuse(setup.attachmentPath + ": this is not a saved bank");
    setup.attachments = loaded.attachments;
  }

  Cue::What command(const QString& name, Words& words, Setup& setup, FactScope& /*scope*/) const override {
    if (name == "add") {
      filter::BankSpec bank = bankOf(setup);
      addBand(words, bank);
      setup.attachments.set(share(std::move(bank)));
      return cue::Set{setup};
    }
    if (name == "gain") return readGain(words);
    if (name == "band") return script::change("band", words.number(kBandNumber));
    if (name == "calibrate") return script::change("calibration", words.number(kCalibrationDb));
    QJsonArray bands;
    for (const QString& band : words.accept("none") ? QStringList() : words.list("a list of bands"))
      bands.append(numberOf(kBandNumber, band));
    return script::change(name == "mute" ? "muted" : "solo", bands);
  }

  cue::View zoom(Words& words) const override {
    return script::change("span", words.accept("fit") ? QJsonArray() : script::range(words));
  }

  cue::View select(Words& words) const override {
    return script::change("selection", words.accept("none") ? QJsonArray() : script::range(words));
  }

  Request request(const Setup& setup, const Input& input, const Settings& chosen,
                  const QString& /*view*/) const override {
    return FilterRequest{.signal = input.as<filter::Signal>(),
                         .settings = chosen,
                         .bank = bankOf(setup),
                         .watched = true,
                         .check = true};
  }

  QStringList linesOfSettings(const Request& request, const QString& spareFolder) const override {
    return bankLines(request.as<FilterRequest>()->bank, spareFolder);
  }

  QStringList linesOfView(const QJsonObject& view, const Input& input, bool ran) const override {
    return audioLines(view, *input.as<filter::Signal>(), ran);
  }
};

}  // namespace

const Vocabulary& filterVocabulary() {
  static const FilterVocabulary kVocabulary;
  return kVocabulary;
}

}  // namespace ks::app
