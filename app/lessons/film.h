#pragma once

#include "app/lessons/stage.h"

namespace ks::app {

/// A figure's place in a lesson, kept so that it can be filmed when the lesson is over.
struct FilmScene {
  Workspace workspace;
  QString panel;
  ui::FigureStyle style;
  std::optional<double> fromSeconds;  ///< of the run, if the step has moved it
};

struct Film {
  QString shows;
  QByteArrayList frames;  ///< JPEG; none if nothing moves
};

/// A warp's accesses, or the run up to the figure. It changes what the stage shows, and waits in an event
/// loop of its own. Throws Error, or on an interrupt Cancelled.
Film shoot(Stage& stage, const FilmScene& scene);

}  // namespace ks::app
