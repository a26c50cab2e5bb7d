#pragma once

#include "app/cli/invocation.h"
#include "app/cli/report.h"
#include "app/io/file.h"
#include "app/shell/animation.h"
#include "app/shell/screenshot.h"

namespace ks::app {

class MainWindow;

FigureOrder::Cargo cargoOf(const FigureOptions& options);

/// The files that a command's window makes. They are opened early, so that a bad path is known before a long
/// run.
class CommandOutputs {
 public:
  CommandOutputs(MainWindow& window, const Invocation& call);

  void save(Report& report);

 private:
  void saveWorkspace();
  void saveFigure();
  ui::FigureStyle style() const;
  void animate();

  MainWindow& window_;
  const Invocation& call_;
  std::optional<Screenshot> screenshot_;
  std::optional<OutputFile> figure_;
  std::optional<OutputFile> workspace_;
  std::optional<Animation> animation_;
};

}  // namespace ks::app
