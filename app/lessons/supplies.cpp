#include "app/lessons/supplies.h"

#include "ui/common/format.h"

namespace ks::app {
namespace {

/// The same for two requests that read the same.
QString keyOf(const LoadRequest& source) {
  const VectorOptions& vectors = source.vectors;
  QStringList parts{source.path, source.comparePath, source.backdropPath, vectors.testPath};
  for (const std::string& word : {source.sample, source.columns ? source.columns->text() : "",
                                  source.route.start, source.route.end, vectors.labelColumn})
    parts << ui::text(word);
  for (const int number :
       {source.workbench ? static_cast<int>(*source.workbench) : -1, source.sampleCities.value_or(0),
        source.route.open ? 1 : 0, vectors.skipMissing ? 1 : 0})
    parts << QString::number(number);
  for (const std::string& column : vectors.ignoredColumns) parts << ui::text(column);
  return parts.join('\n');
}

}  // namespace

Supplies::Supplies(Stage& stage) : stage_(stage), loader_(stage.session().ledger) {
  connect(&loader_, &Runner::updated, this, [this](const Update& update) { loads_[loading_].add(update); });
  connect(&loader_, &Runner::finished, this, [this](const Outcome& outcome) {
    if (outcome.kind == Outcome::Kind::Cancelled) return void(loads_.erase(loading_));
    RunLog& log = loads_[loading_];
    log.outcome = outcome;
    for (const std::string& warning : log.warnings) Q_EMIT warned(warning);
    Q_EMIT ready();
  });
  connect(&stage.session().runner, &Runner::probed, this, &Supplies::ready);
}

const RunLog* Supplies::loaded(const LoadRequest& source) {
  const QString key = keyOf(source);
  const auto known = loads_.find(key);
  if (known == loads_.end()) {
    loader_.start(source);
    loads_[loading_ = key] = {};
    return nullptr;
  }
  const RunLog& log = known->second;
  if (!log.outcome) return nullptr;
  if (log.outcome->kind == Outcome::Kind::Failed)
    throw Error(loads_.extract(known).mapped().outcome->message);
  if (const auto* input = std::get_if<Input>(&log.picture)) stage_.journal().noteOrigin(*input, source);
  return &log;
}

void Supplies::exchange(const Input& ours, const Input& theirs) {
  for (auto& [key, log] : loads_) {
    if (auto* input = std::get_if<Input>(&log.picture); input != nullptr && *input == ours) *input = theirs;
  }
}

const Recording* Supplies::recording(const QString& path) {
  const auto [known, isNew] = reels_.try_emplace(path);
  if (!known->second.error.empty()) throw Error(reels_.extract(known).mapped().error);
  if (!isNew) return known->second.recording ? &*known->second.recording : nullptr;
  reader_ = std::jthread([this, path](const std::stop_token& stop) {
    Reel reel;
    try {
      Reading reading{path, stop};
      reel = {readRecording(reading), reading.warnings};
    } catch (const std::exception& error) {
      reel.error = error.what();
    }
    const auto deliver = [this, path, reel] {
      reels_[path] = reel;
      for (const std::string& warning : reel.warnings) Q_EMIT warned(warning);
      Q_EMIT ready();
    };
    QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
  });
  return nullptr;
}

const DeviceList* Supplies::devices() {
  if (stage_.devices() == nullptr) stage_.session().runner.probe();
  return stage_.devices();
}

}  // namespace ks::app
