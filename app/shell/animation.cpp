#include "app/shell/animation.h"

#include <QStandardPaths>

#include "app/io/frame_files.h"
#include "app/io/output_kind.h"
#include "app/io/paths.h"
#include "gpu/platform/platform.h"

namespace ks::app {
namespace {

bool playsItself(const WindowStage& stage) {
  return stage.view().contains(kPlayed);
}

QString suffixOf(const QString& path) {
  return QFileInfo(path).suffix().toLower();
}

}  // namespace

bool Animation::hasFfmpeg() {
  return !QStandardPaths::findExecutable("ffmpeg").isEmpty();
}

Animation::Animation(WindowStage& stage, Order order) : stage_(stage), order_(std::move(order)) {
  const std::string name = order_.path.toStdString();
  if (suffixOf(order_.path) == "mp4" || suffixOf(order_.path) == "gif") {
    if (!hasFfmpeg())
      throw Error(name + ": MP4 and GIF need ffmpeg: " + platform::howToInstall("ffmpeg", "ffmpeg") +
                  "; or name a folder to get the frames");
    film_.emplace(order_.path);
  } else if (!makeFolder(order_.path)) {
    throw Error(name + ": cannot make a folder of this name");
  }
  if (scratch_.path().isEmpty())
    throw Error(name + ": no room for the frames: " + scratch_.whyMissing().toStdString());

  connect(&ffmpeg_, &QProcess::finished, this, [this](int status, QProcess::ExitStatus exit) {
    // On a full disk, ffmpeg may report that it could not finish the film, and still end with status 0.
    const QString errors = QString::fromUtf8(ffmpeg_.readAllStandardError()).simplified();
    if (status == 0 && exit == QProcess::NormalExit && !errors.contains("Error ")) return deliver();
    end(order_.path + ": ffmpeg failed: " + errors.left(300));
  });
  connect(&ffmpeg_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error == QProcess::FailedToStart)
      end(order_.path + ": ffmpeg did not start: " + ffmpeg_.errorString());
  });
}

Animation::~Animation() {
  ffmpeg_.disconnect(this);
  ffmpeg_.kill();
  ffmpeg_.waitForFinished();
}

void Animation::start(const ui::FigureStyle& style) {
  style_ = style;
  stage_.find(order_.panel);
  Workspace now = stage_.capture();
  take_ = now.bench(now.shown)[Slot::Run];
  const auto pictured = [](const TimedUpdate& moment) { return static_cast<bool>(moment.update.result); };
  if (!take_ || std::ranges::none_of(take_->moments, pictured)) throw Error("there is no run to animate yet");
  firstSeconds_ = std::ranges::find_if(take_->moments, pictured)->seconds;
  const QString source = stage_.recorder().sourceOf(now.shown, Slot::Run).value_or("");
  before_ = std::move(now);
  stage_.replay().open(take_, source);
  showFrame();
}

QString Animation::scratchFrame(int frame) const {
  return framePath(scratch_.path(), frame + 1);
}

void Animation::showFrame() {
  const double share = static_cast<double>(frame_) / (frames() - 1);
  if (frame_ == 0 || !playsItself(stage_))
    stage_.replay().seek(std::lerp(firstSeconds_, take_->seconds(), share));
  if (playsItself(stage_)) stage_.setView({{kPlayed, share}});
  stage_.whenSettled(this, [this] {
    if (over_) return;
    try {
      saveFrame();
    } catch (const Error& error) {
      return end(error.what());
    }
    Q_EMIT progressed(static_cast<double>(++frame_) / (frames() + 1));
    if (over_) return;
    frame_ < frames() ? showFrame() : encode();
  });
}

void Animation::saveFrame() {
  if (stage_.replay().take() != take_) throw Error("the animation was ended by another run");
  const std::size_t moments =
      std::ranges::upper_bound(take_->moments, stage_.replay().seconds(), {}, &TimedUpdate::seconds) -
      take_->moments.begin();
  if (std::exchange(drawnMoments_, moments) == moments && !playsItself(stage_) &&
      QFile::copy(scratchFrame(frame_ - 1), scratchFrame(frame_)))
    return;
  saveFile(scratchFrame(frame_),
           stage_.figure({order_.panel, ui::FigureFormat::Png, style_, FigureOrder::Cargo::Nothing}));
}

void Animation::encode() {
  if (!film_) return deliver();
  const bool gif = suffixOf(order_.path) == "gif";
  QStringList arguments{"-nostdin", "-xerror",    "-loglevel",
                        "error",    "-framerate", QString::number(order_.framesPerSecond),
                        "-i",       kFramePattern};
  // A GIF gets a palette of its own. Slide programs want 4:2:0 video, which needs even sides. Unless told,
  // ffmpeg converts by BT.601 and does not say so, while players take a large picture to be BT.709.
  arguments << (gif ? QStringList{"-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none"}
                    : QStringList{
                          "-vf",
                          "crop=trunc(iw/2)*2:trunc(ih/2)*2,"
                          "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd,format=yuv420p,"
                          "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv",
                          "-movflags", "+faststart"});
  ffmpeg_.setWorkingDirectory(scratch_.path());
  ffmpeg_.start(QStandardPaths::findExecutable("ffmpeg"), arguments << "film." + suffixOf(order_.path));
}

void Animation::deliver() {
  if (over_) return;
  try {
    if (film_) {
      QFile made(scratch_.path() + "/film." + suffixOf(order_.path));
      if (!made.open(QIODevice::ReadOnly)) film_->fail("ffmpeg wrote nothing");
      film_->write(markedAsOurs(made.readAll()));
      film_->commit();
    } else {
      QStringList leftOver = framesIn(order_.path);  // from a longer animation, they would join this one
      for (int frame = 0; frame < frames(); ++frame) {
        saveFile(framePath(order_.path, frame + 1), openForReading({scratchFrame(frame)})->readAll());
        leftOver.removeOne(framePath(order_.path, frame + 1));
      }
      std::ranges::for_each(leftOver, removeFile);
    }
  } catch (const Error& error) {
    return end(error.what());
  }
  written_ = true;
  end("");
}

void Animation::cancel() {
  end("");
  ffmpeg_.kill();
}

void Animation::end(const QString& failure) {
  if (std::exchange(over_, true)) return;
  if (before_ && stage_.replay().take() == take_) stage_.restore(*before_);
  Q_EMIT ended(failure);
}

}  // namespace ks::app
