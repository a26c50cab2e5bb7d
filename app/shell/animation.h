#pragma once

#include <QProcess>

#include "app/io/file.h"
#include "app/io/scratch_folder.h"
#include "app/shell/window_stage.h"

namespace ks::app {

/// Replays the run on screen, draws a figure of it for each frame, and then puts the window back as it was.
class Animation : public QObject {
  Q_OBJECT

 public:
  struct Order {
    QString path;  ///< an .mp4 or a .gif file, or else a folder, whose frames are replaced
    QString panel;
    double seconds = 6;
    int framesPerSecond = 25;
  };

  static bool hasFfmpeg();

  /// Throws Error if the path cannot be written, or needs ffmpeg and that is missing.
  Animation(WindowStage& stage, Order order);
  ~Animation() override;

  /// Throws Error if there is no run, or no such panel.
  void start(const ui::FigureStyle& style);
  void cancel();
  bool written() const { return written_; }

 Q_SIGNALS:
  void progressed(double share);
  void ended(const QString& failure);  ///< empty if it was written, or cancelled

 private:
  int frames() const { return std::max(2, qRound(order_.seconds * order_.framesPerSecond)); }
  QString scratchFrame(int frame) const;
  void showFrame();
  void saveFrame();
  void encode();
  void deliver();
  void end(const QString& failure);

  WindowStage& stage_;
  Order order_;
  ui::FigureStyle style_;
  std::optional<OutputFile> film_;
  ScratchFolder scratch_;
  QProcess ffmpeg_;
  std::optional<Workspace> before_;
  RunRecordPointer take_;
  double firstSeconds_ = 0;
  int frame_ = 0;
  std::size_t drawnMoments_ = 0;
  bool over_ = false;
  bool written_ = false;
};

}  // namespace ks::app
