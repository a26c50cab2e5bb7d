#pragma once

#include <QString>

#include "gpu/warps/marking.h"
#include "ui/warps/warp_scene.h"

namespace ks::app {

/// What all submissions are marked by.
struct Homework {
  std::shared_ptr<const warps::ExerciseFile> exercise;
  std::uint64_t seed = 0;
  bool pictures = false;
};

/// One student's file, and what became of it.
struct Submission {
  warps::Kernel kernel;
  warps::Mark mark;     ///< its kind may also be "unreadable", or "card"
  ui::WarpScene scene;  ///< of its worst line; empty if nothing ran, or no picture is wanted
  const char* sceneTitle = "The costliest line";
  std::optional<double> milliseconds;
  std::string device;  ///< that it was timed on

  /// Why it has failed, on one line; empty if it has passed.
  std::string reason() const;
};

/// Reads, compiles and marks it on the model, on any thread. Throws Error if there is no compiler, which is
/// no fault of the file's, and Cancelled.
Submission markFile(const QString& path, const Homework& homework, const std::stop_token& stop);

}  // namespace ks::app
