#pragma once

#include <QTimer>
#include <QWidget>
#include <memory>

#include "gpu/warps/result.h"
#include "gpu/warps/trace.h"

class QComboBox;
class QSpinBox;

namespace ks::ui {

class ArrayMapView;
class LanesView;
class MaskRibbon;
class WarpCursor;

/// One warp at one instruction: its lanes and the memory that they touch, its mask over time, and a map of an
/// array. It has no frame, and belongs in a card. A workspace needs `moment()`; the pickers are view
/// controls.
class WarpInspector : public QWidget {
  Q_OBJECT

 public:
  WarpInspector();
  ~WarpInspector() override;

  /// Shows a run of `kernel`, and asks for a trace. It opens on a new fault; else, unless it has been
  /// cleared, at about the same line and warp; else on the most wasteful line.
  void setResult(std::shared_ptr<const warps::Result> result, const warps::Kernel& kernel);

  /// The answer to the latest `traceWanted`, which may come from within that signal.
  void setTrace(std::shared_ptr<const warps::Trace> trace);

  /// Forgets the run and the place, as for another file. `note` stands in place of the picture.
  void clear(const QString& note = {});

  /// Either may follow `setResult` at once. A place that does not exist gives the nearest that does.
  void goTo(const warps::Moment& moment);
  void goToLine(int line);

  warps::Moment moment() const;  ///< that is shown, or that waits for its trace
  bool waiting() const;          ///< for a trace
  QString sentence() const;      ///< about the step that is shown

  /// Of the accesses in the trace, in order: the frames of an animation.
  std::vector<warps::Moment> accessMoments() const;

  // `direction` is 1 or -1.
  void stepLine(int direction);
  void stepAccess(int direction);
  void setPlaying(bool playing);

  /// For a menu: previous line and access, play, next access and line. Their keys work only in this widget.
  const QList<QAction*>& stepActions() const { return steps_; }

 Q_SIGNALS:
  void traceWanted(const ks::warps::Moment& moment);
  void stepShown(int line, int ptxLine);

 protected:
  void changeEvent(QEvent* event) override;
  void focusInEvent(QFocusEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  void makeActions();
  QWidget* makeControls();
  QWidget* makeMapPanel();
  void present();
  void offerArrays();
  void showMap();
  void showIcons();
  void playOn();

  std::unique_ptr<WarpCursor> cursor_;
  LanesView* lanes_;
  MaskRibbon* ribbon_;
  ArrayMapView* map_;
  QSpinBox* block_;
  QSpinBox* warp_;
  QComboBox* array_;
  QComboBox* colours_;
  QWidget* below_;
  QString note_;
  QList<QAction*> steps_;
  QAction* play_ = nullptr;
  QTimer player_;
};

}  // namespace ks::ui
