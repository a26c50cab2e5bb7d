#include "app/lessons/film.h"

#include <QBuffer>
#include <QEventLoop>

#include "app/cli/interrupt.h"

namespace ks::app {
namespace {

constexpr int kMostRunFrames = 16;
constexpr int kMostAccessFrames = 16;

class Camera {
 public:
  Camera(Stage& stage, const FilmScene& scene) : stage_(stage), panel_(scene.panel), style_(scene.style) {
    constexpr double kWidest = 1024;
    const double shrink = std::min(1.0, kWidest / std::max(1, style_.size.width()));
    style_ = {style_.size * shrink, style_.scale * shrink};
    stage.restore(scene.workspace);
    settle();
  }

  void settle() {
    QEventLoop loop;
    onInterrupt(&loop, [&loop] { loop.quit(); });
    stage_.whenSettled(&loop, [&loop] { loop.quit(); });
    loop.exec();
    if (interrupted()) throw Cancelled();
  }

  void take() {
    constexpr int kQuality = 70;
    QBuffer file;
    stage_.draw(panel_, style_).save(&file, "jpeg", kQuality);
    if (frames_.isEmpty() || file.data() != frames_.back()) frames_ << file.data();
  }

  Film film(const QString& shows) const { return frames_.size() > 1 ? Film{shows, frames_} : Film(); }

 private:
  Stage& stage_;
  QString panel_;
  ui::FigureStyle style_;
  QByteArrayList frames_;
};

Film filmAccesses(Stage& stage, const FilmScene& scene) {
  Camera camera(stage, scene);
  QJsonObject last;
  for (int frame = 0; frame < kMostAccessFrames; ++frame) {
    stage.setView({{kPlayed, frame / (kMostAccessFrames - 1.0)}});
    camera.settle();
    if (const QJsonObject view = stage.view(); std::exchange(last, view) != view) camera.take();
  }
  return camera.film("The warp's accesses");
}

}  // namespace

Film shoot(Stage& stage, const FilmScene& scene) {
  const Workbench& workbench = *scene.workspace.shown;
  const BenchState& bench = scene.workspace.bench(&workbench);
  const RunRecordPointer& take = bench[Slot::Run];
  if (!take || scene.panel == "lab") return {};
  if (bench.view.contains(kPlayed))
    return bench.view["view"] == workbench.views.front() ? filmAccesses(stage, scene) : Film();

  std::vector<double> times;
  for (const TimedUpdate& moment : take->moments) {
    if (scene.fromSeconds && moment.seconds >= *scene.fromSeconds && moment.update.result)
      times.push_back(moment.seconds);
  }
  if (times.size() < 4) return {};
  Camera camera(stage, scene);
  stage.replay().open(take, bench.view["recordings"][nameOf(Slot::Run)].toString());
  const std::size_t frames = std::min<std::size_t>(times.size(), kMostRunFrames);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    stage.replay().seek(times[frame * (times.size() - 1) / (frames - 1)]);
    camera.settle();
    camera.take();
  }
  return camera.film("The run so far");
}

}  // namespace ks::app
