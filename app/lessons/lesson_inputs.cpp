#include "app/lessons/lesson_inputs.h"

#include "app/io/paths.h"
#include "app/io/wording.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

/// The same for two requests that read the same.
QString keyOf(const LoadRequest& source) {
  QStringList parts{source.path, ui::text(source.sample),
                    source.workbench != nullptr ? source.workbench->name : ""};
  for (const auto& [name, texts] : source.options) {
    for (const std::string& text : texts) parts << ui::text(name) << pathFromBytes(text);
  }
  return parts.join('\n');
}

}  // namespace

LessonInputs::LessonInputs(Stage& stage) : stage_(stage), loader_(stage.session().ledger) {
  connect(&loader_, &Runner::updated, this, [this](const Update& update) { loads_[loading_].add(update); });
  connect(&loader_, &Runner::finished, this, [this](const Outcome& outcome) {
    if (outcome.kind == Outcome::Kind::Cancelled) return void(loads_.erase(loading_));
    RunLog& log = loads_[loading_];
    log.outcome = outcome;
    if (const auto loaded = log.snapshot<Loaded>()) warn(loaded->warnings);
    Q_EMIT ready();
  });
  connect(&stage.session().runner, &Runner::probed, this, &LessonInputs::ready);
}

void LessonInputs::warn(const Messages& warnings) {
  for (const Message& warning : warnings) Q_EMIT warned(inWindowWords(warning).toStdString());
}

const Loaded* LessonInputs::loaded(const LoadRequest& source) {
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
    throw Error(inWindowWords(loads_.extract(known).mapped().outcome->failure()).toStdString());
  const Loaded* loaded = log.snapshot<Loaded>().get();
  if (loaded->input) stage_.recorder().noteOrigin(*loaded, source);
  return loaded;
}

void LessonInputs::exchange(const Input& ours, const Input& theirs) {
  for (auto& [key, log] : loads_) {
    const auto loaded = log.snapshot<Loaded>();
    if (loaded && loaded->input == ours)
      log.result = share(Loaded{loaded->workbench, theirs, loaded->attachments});
  }
}

const Recording* LessonInputs::recording(const QString& path) {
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
      warn(reel.warnings);
      Q_EMIT ready();
    };
    QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
  });
  return nullptr;
}

const DeviceList* LessonInputs::devices() {
  if (stage_.devices() == nullptr) stage_.session().runner.probe();
  return stage_.devices();
}

}  // namespace ks::app
