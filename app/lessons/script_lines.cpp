#include "app/lessons/script_lines.h"

#include <QUuid>

#include "app/io/paths.h"
#include "app/lessons/script.h"
#include "app/lessons/vocabulary.h"
#include "app/session/input_reader.h"
#include "app/session/run_log.h"

namespace ks::app::lines {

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

QString rangeOf(const QJsonArray& ends) {
  return rounded(ends[0], 9) + " to " + rounded(ends[1], 9);
}

QString load(const Input& input, const Origins& origins, const QString& spareFolder) {
  const Workbench& workbench = *workbenchOf(input);
  const Origin* origin = originOf(origins, input);
  if (origin == nullptr) return workbench.vocabulary.lineOfEditedInput(input, spareFolder);
  const LoadRequest& source = origin->source;
  QString line = source.path.isEmpty() ? "load sample " + ui::text(workbench.reader.sampleOf(source))
                                       : QString("load %1 %2").arg(workbench.noun, asWord(source.path));
  for (const InputOption* option : workbench.reader.allOptions()) {
    for (const std::string& text : option->inLessons ? source.texts(*option) : std::vector<std::string>())
      line += QString(" ") + option->name + (text.empty() ? "" : ' ' + asWord(pathFromBytes(text)));
  }
  return line;
}

QStringList settings(const Request& request, const QString& spareFolder) {
  const Workbench& workbench = *workbenchOf(request);
  const Settings chosen = request.settings();
  QStringList all;
  if (chosen.method != "auto") all << "set method " + ui::text(chosen.method);
  for (const Parameter* parameter : workbench.parameters()) {
    const auto found = chosen.values.find(parameter->name);
    if (found == chosen.values.end()) continue;
    all << QString("set %1 %2")
               .arg(ui::text(parameter->name),
                    parameter->isChoice() ? ui::text(parameter->text(found->second)) : exact(found->second));
  }
  return all + workbench.vocabulary.linesOfSettings(request, spareFolder);
}

QString run(const RunRecord& take) {
  if (take.outcome && take.outcome->kind == Outcome::Kind::Done) return "run";
  RunLog log;
  for (const TimedUpdate& moment : take.moments) log.add(moment.update);
  return log.result ? workbenchOf(take.request)->vocabulary.lineOfUnfinishedRun(log) : "";
}

QString race(const RaceRequest& request) {
  QString line = request.knob == nullptr ? "race" : "sweep " + ui::text(request.knob->parameter->name);
  QStringList values;
  for (const double value : request.knobValues) values << exact(value);
  if (!values.isEmpty()) line += " values " + values.join(',');
  QStringList methods;
  for (const std::string& method : request.methods) methods << ui::text(method);
  if (!methods.isEmpty()) line += " methods " + methods.join(',');
  const QStringList known = namesIn(workbenchOf(request.subject.input)->raceParameters);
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
  return all + workbenchOf(input)->vocabulary.linesOfView(view, input, ran);
}

}  // namespace ks::app::lines
