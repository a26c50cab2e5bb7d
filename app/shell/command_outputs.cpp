#include "app/shell/command_outputs.h"

#include <QEventLoop>

#include "app/cli/interrupt.h"
#include "app/shell/figure_files.h"
#include "app/shell/main_window.h"

namespace ks::app {

FigureOrder::Cargo cargoOf(const FigureOptions& options) {
  if (options.withData) return FigureOrder::Cargo::RepeatableData;
  return options.bare ? FigureOrder::Cargo::Nothing : FigureOrder::Cargo::Settings;
}

CommandOutputs::CommandOutputs(MainWindow& window, const Invocation& call) : window_(window), call_(call) {
  if (!call.screenshotPath.isEmpty()) screenshot_.emplace(call.screenshotPath);
  if (!call.figurePath.isEmpty()) figure_.emplace(call.figurePath);
  if (!call.workspacePath.isEmpty()) workspace_.emplace(call.workspacePath);
  if (!call.animationPath.isEmpty())
    animation_.emplace(window.stage(),
                       Animation::Order{call.animationPath, call.figure.panel,
                                        call.figure.seconds.value_or(Animation::Order().seconds)});
}

void CommandOutputs::save(Report& report) {
  if (screenshot_) report.attempt([this] { screenshot_->save(window_); });
  if (workspace_) report.attempt([this] { saveWorkspace(); });
  if (figure_) report.attempt([this] { saveFigure(); });
  if (animation_) report.attempt([this] { animate(); });
}

void CommandOutputs::saveWorkspace() {
  workspace_->write(Documents::bytesOf(window_.stage().capture(), call_.workspacePath, Samples::Whole));
  workspace_->commit();
}

void CommandOutputs::saveFigure() {
  figure_->write(window_.stage().figure(
      {call_.figure.panel, figureFormatOf(call_.figurePath), style(), cargoOf(call_.figure)}));
  figure_->commit();
}

ui::FigureStyle CommandOutputs::style() const {
  const FigureOptions& options = call_.figure;
  const ui::FigurePreset& preset =
      ui::kFigurePresets[findView<int>(ui::kFigurePresets, options.preset).value()];
  const bool usual = options.caption && options.caption->isEmpty();
  // Type keeps its share of the picture.
  const QSize size = options.size.value_or(preset.size);
  const double ratio =
      std::min(1.0 * size.width() / preset.size.width(), 1.0 * size.height() / preset.size.height());
  return {size, options.scale.value_or(preset.scale * ratio),
          usual ? window_.stage().caption() : options.caption.value_or("")};
}

void CommandOutputs::animate() {
  QEventLoop loop;
  QString failure;
  QObject::connect(&*animation_, &Animation::ended, &loop, [&](const QString& why) {
    failure = why;
    loop.quit();
  });
  // An interrupt that has ended the run leaves its animation to be drawn.
  const bool earlier = interrupted();
  if (!earlier) onInterrupt(&loop, [this] { animation_->cancel(); });
  animation_->start(style());
  loop.exec();
  if (interrupted() && !earlier && !animation_->written())
    return tell("interrupted, so the animation was not written");
  if (!failure.isEmpty()) throw Error(failure.toStdString());
}

}  // namespace ks::app
