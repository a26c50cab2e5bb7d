#include "app/lessons/lesson_inputs.h"

#include <QPainter>

#include "app/io/paths.h"
#include "app/io/picture_file.h"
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
  const Reel* read =
      reel("recording " + path, path, [](Reading& reading) { return Reel{readRecording(reading)}; });
  return read != nullptr && read->recording ? &*read->recording : nullptr;
}

const QImage* LessonInputs::picture(const QString& path) {
  constexpr int kLongestSide = 1920;
  const Reel* read = reel("picture " + path, path, [](const Reading& reading) {
    // On paper, and without the file's own texts, which may say where a photograph was taken.
    const QImage image = decodePicture(reading, kLongestSide);
    QImage plain(image.size(), QImage::Format_RGB32);
    plain.fill(Qt::white);
    QPainter(&plain).drawImage(plain.rect(), image);
    return Reel{.picture = plain};
  });
  return read != nullptr && read->picture ? &*read->picture : nullptr;
}

const LessonInputs::Reel* LessonInputs::reel(const QString& key, const QString& path,
                                             const std::function<Reel(Reading&)>& read) {
  const auto [known, isNew] = reels_.try_emplace(key);
  if (!known->second.error.empty()) throw Error(reels_.extract(known).mapped().error);
  if (!isNew) return &known->second;
  if (reader_.joinable()) reader_.join();  // a step that was left may still be reading
  reader_ = std::jthread([this, key, path, read](const std::stop_token& stop) {
    Reel reel;
    try {
      Reading reading{path, stop};
      reel = read(reading);
      reel.warnings = reading.warnings;
    } catch (const std::exception& error) {
      reel.error = error.what();
    }
    const auto deliver = [this, key, reel] {
      reels_[key] = reel;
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
