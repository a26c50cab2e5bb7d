#include "app/lessons/script_lines.h"

#include <QJsonArray>
#include <QUuid>

#include "app/filter/formats/bank_file.h"
#include "app/tour/formats/city_writer.h"
#include "app/lvq/formats/vector_samples.h"
#include "app/session/run_log.h"
#include "app/lessons/script.h"
#include "gpu/filter/samples.h"

namespace ks::app::lines {
namespace {

QString word(const std::string& text) {
  return asWord(ui::text(text));
}

QString exact(double value) {
  return ui::formatExact(value);
}

QString rounded(const QJsonValue& value, int digits) {
  return exact(QString::number(value.toDouble(), 'g', digits).toDouble());
}

QString sparePath(const QString& folder, const QString& name) {
  const QDir own(QDir(folder).filePath(QUuid::createUuid().toString(QUuid::Id128)));
  if (folder.isEmpty() || !own.mkpath("."))
    refuse("there is no temporary folder to keep the step's input in");
  return own.filePath(name);
}

QString routeOf(const tour::Problem& problem) {
  const tour::Route& route = problem.route;
  return QString(route.open ? " open" : "") +
         (route.start ? QString(" start %1").arg(*route.start + 1) : "") +
         (route.end ? QString(" end %1").arg(*route.end + 1) : "");
}

QStringList bankLines(const filter::BankSpec& spec, const QString& spareFolder) {
  using Kind = filter::BankSpec::Kind;
  if (spec.kind == Kind::Taps) {
    const QString path = sparePath(spareFolder, "bank.json");
    writeBank(path, spec);
    return {"set bank file " + asWord(path)};
  }
  if (spec.kind != Kind::Custom) return {"set bank " + ui::text(spec.name())};
  QStringList all{"set bank custom"};
  for (const filter::BandSpec& band : spec.bands) {
    QString line = QString("add band %1 %2 window %3")
                       .arg(exact(band.lowHz), std::isinf(band.highHz) ? "top" : exact(band.highHz),
                            filter::windows()[static_cast<int>(band.window)].name);
    if (band.attenuationDb != filter::kStandardAttenuationDb)
      line += " attenuation " + exact(band.attenuationDb);
    all << (band.taps > 0 ? line + " taps " + exact(band.taps) : line);
  }
  return all << (spec.remainders ? "set remainders on" : "set remainders off");
}

QStringList common(const Settings& settings) {
  QStringList all;
  if (settings.method != "auto") all << "set method " + ui::text(settings.method);
  for (const auto& [name, value] : settings.values)
    all << QString("set %1 %2").arg(ui::text(name), exact(value));
  return all;
}

QString rangeOf(const QJsonArray& ends) {
  return rounded(ends[0], 9) + " to " + rounded(ends[1], 9);
}

QStringList audioLines(const QJsonObject& view, const filter::Signal& signal, bool ran) {
  const QJsonArray span = view["span"].toArray();
  const bool whole = span.isEmpty() || span[1].toDouble() - span[0].toDouble() > 0.9999 * signal.seconds();
  const QJsonArray selection = view["selection"].toArray();
  QStringList all{"zoom " + (whole ? "fit" : rangeOf(span)),
                  "select " + (selection.isEmpty() ? "none" : rangeOf(selection))};
  if (view["calibration"].isDouble()) all << "calibrate " + exact(view["calibration"].toDouble());
  if (!ran) return all;
  const QJsonArray gains = view["gains"].toArray();
  all << "gain none";
  for (int band = 0; band < gains.size(); ++band) {
    if (gains[band].toDouble() != 0)
      all << QString("gain %1 %2").arg(band + 1).arg(exact(gains[band].toDouble()));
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

}  // namespace

QString load(const Input& input, const Origins& origins, const QString& spareFolder) {
  const auto* problem = std::get_if<0>(&input);
  const Origin* origin = originOf(origins, input);
  if (origin == nullptr) {
    if (problem == nullptr)
      refuse("this input has no file that a lesson could load; open it from its file first");
    const QString path = sparePath(spareFolder, QString("cities") + citySuffix(**problem));
    writeCities(path, **problem);
    return "load cities " + asWord(path) + routeOf(**problem);
  }
  const LoadRequest& source = origin->source;
  const std::array defaults{tour::samples().front().name, filter::samples().front().name,
                            vectorSamples().front().name};
  QString line =
      source.path.isEmpty()
          ? "load sample " + ui::text(source.sample.empty() ? defaults[input.index()] : source.sample)
          : QString("load %1 %2")
                .arg(QStringList{"cities", "audio", "vectors"}[input.index()], asWord(source.path));
  if (problem != nullptr) {
    if (source.sampleCities) line += QString(" cities %1").arg(*source.sampleCities);
    if (source.columns) line += " columns " + word(source.columns->text());
    return line + routeOf(**problem);
  }
  const VectorOptions& options = source.vectors;
  if (!options.testPath.isEmpty()) line += " test " + asWord(options.testPath);
  if (!options.labelColumn.empty()) line += " label " + word(options.labelColumn);
  for (const std::string& column : options.ignoredColumns) line += " ignore " + word(column);
  return options.skipMissing ? line + " skip-missing" : line;
}

QStringList settings(const Request& request, const QString& spareFolder) {
  if (const auto* tour = std::get_if<TourRequest>(&request)) return common(tour->settings);
  if (const auto* filtering = std::get_if<FilterRequest>(&request)) {
    QStringList all = common(filtering->settings) + bankLines(filtering->bank, spareFolder);
    if (filtering->weighting != filter::Weighting::Z)
      all << QString("set weighting ") + "ZAC"[static_cast<int>(filtering->weighting)];
    return all;
  }
  const auto* training = std::get_if<TrainRequest>(&request);
  if (training == nullptr) refuse("a lesson can train a model, but not open one");
  const lvq::Recipe& recipe = training->recipe;
  QStringList all{"set algorithm " + ui::text(describe(recipe.algorithm).name)};
  if (recipe.start != lvq::Recipe().start)
    all << "set start " + ui::text(lvq::starts()[static_cast<int>(recipe.start)].name);
  if (recipe.scale != lvq::Recipe().scale)
    all << "set scale " + ui::text(lvq::scales()[static_cast<int>(recipe.scale)].name);
  return all + common(training->settings);
}

QString run(const Take& take) {
  if (take.outcome && take.outcome->kind == Outcome::Kind::Done) return "run";
  RunLog log;
  for (const Moment& moment : take.moments) log.add(moment.update);
  if (log.steps > 0 && log.snapshot<tour::Snapshot>()) return "run until step " + QString::number(log.steps);
  if (const auto trained = log.snapshot<lvq::Snapshot>())
    return "run until epoch " + rounded(trained->point.epoch, 6);
  return log.snapshot<filter::Snapshot>() ? "run" : "";
}

QString race(const RaceRequest& request) {
  QString line = request.knob == nullptr ? "race" : "sweep " + ui::text(request.knob->parameter->name);
  QStringList values;
  for (const double value : request.knobValues) values << exact(value);
  if (!values.isEmpty()) line += " values " + values.join(',');
  QStringList methods;
  for (const std::string& method : request.methods) methods << ui::text(method);
  if (!methods.isEmpty()) line += " methods " + methods.join(',');
  const QStringList known = namesIn(raceParametersFor(workbenchOf(request.subject.input)));
  for (const auto& [name, value] : request.subject.values) {
    const bool varied = request.knob != nullptr && request.knob->parameter->name == name;
    if (known.contains(ui::text(name)) && !varied)
      line += QString(" %1 %2").arg(ui::text(name), exact(value));
  }
  return line;
}

QStringList view(const QJsonObject& view, const Input& input, bool ran) {
  const QString lab = view["lab"].toString();
  const QString room = view["expanded"].toBool() && lab != "closed" ? " expanded" : "";
  QStringList all{"show " + view["view"].toString(), "show lab " + lab + room};
  const QJsonObject controls = view["controls"].toObject();
  for (const QString& id : controls.keys()) {
    const QJsonValue value = controls[id];
    const QString item = value.isBool() ? (value.toBool() ? "on" : "off") : value.toString();
    if (!item.isEmpty())
      all << QString("choose %1 %2")
                 .arg(asWord(id), value.isBool() ? item : '"' + QString(item).replace('"', "\"\"") + '"');
  }
  if (ran && lab == "kernel" && view.contains("kernel"))
    all << "select kernel " + asWord(view["kernel"].toString());
  if (const QJsonArray range = view["timeline"].toArray(); ran && lab == "timeline")
    all << "zoom timeline " + (range.isEmpty() || range[0].toDouble() < 0 ? "fit" : rangeOf(range));
  if (const QJsonArray map = view["map"].toArray(); !map.isEmpty()) {
    const QString place =
        QString("%1 at %2 %3").arg(rounded(map[0], 5), rounded(map[1], 6), rounded(map[2], 6));
    all << "zoom " + (place == "1 at 0.5 0.5" ? "fit" : place);
  }
  if (const auto* signal = std::get_if<1>(&input)) all += audioLines(view, **signal, ran);
  return all;
}

}  // namespace ks::app::lines
