#pragma once

#include "app/lessons/stage.h"
#include "app/shell/run_coordinator.h"
#include "app/shell/view_state.h"
#include "app/shell/work_area.h"

namespace ks::app {

/// Takes the main window's state as a value and puts it back, and makes figures of it.
class WindowStage final : public Stage {
 public:
  WindowStage(QWidget& window, Session& session, RunRecorder& recorder, Replay& replay,
              const ViewState& views, RunCoordinator& runs, WorkArea& area)
      : window_(window),
        session_(session),
        recorder_(recorder),
        replay_(replay),
        views_(views),
        runs_(runs),
        area_(area) {}

  Session& session() override { return session_; }
  RunRecorder& recorder() override { return recorder_; }
  Replay& replay() override { return replay_; }
  const DeviceList* devices() const override { return runs_.devices(); }

  void prepare(const Request& request) override;
  Workspace capture() const override;
  void restore(const Workspace& workspace) override;
  QJsonObject view() const override;
  void setView(const QJsonObject& changes) override;
  void pin() override;
  std::vector<Panel> panels() override;
  QWidget& find(const QString& name) override;
  void whenSettled(QObject* owner, const std::function<void()>& then) override;
  QString caption() const override;
  QByteArray figure(const FigureOrder& order) override;
  QImage draw(const QString& panel, const ui::FigureStyle& style) override;

  const Workbench* workbench() const { return runs_.workbench(); }

  /// Whether a page is still working something out, after its run has ended.
  bool busy() const;

  /// The window's theme and splitters, which also persist between starts.
  QJsonObject layout() const;
  void setLayout(const QJsonObject& layout);

  /// Shows a take as it ended. `source` is as for Replay::open.
  void showResult(const RunRecordPointer& take, const QString& source);

  /// Empties the lab, and the next input is shown afresh.
  void forget(const Workbench* workbench);

 private:
  BenchState captureBench(const Workbench* workbench) const;
  void restoreBench(const Workbench* workbench, const BenchState& state);
  Workspace cargoFor(const FigureOrder& order) const;

  QWidget& window_;
  Session& session_;
  RunRecorder& recorder_;
  Replay& replay_;
  ViewState views_;
  RunCoordinator& runs_;
  WorkArea& area_;
};

/// The workspace with as much of its runs' history as is worth a file: about so many bytes of pictures, and
/// so many single timings, for each.
Workspace slimmed(Workspace workspace, std::size_t pictureBytes, int timings);

}  // namespace ks::app
