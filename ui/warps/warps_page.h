#pragma once

#include "ui/warps/source_panel.h"
#include "ui/warps/version_view.h"
#include "ui/warps/warp_inspector.h"

class QStackedWidget;
class QTabBar;

namespace ks::ui {

class CountsView;
class Headline;
class OccupancyView;
class OutputView;

/// The Warps workbench: a kernel's source, beside one view of what the model has found.
class WarpsPage : public QWidget {
  Q_OBJECT

 public:
  WarpsPage(std::span<const warps::Task> tasks, std::span<const warps::Starter> starters);

  void setName(const QString& name, bool unsaved);

  /// If it has not run, the pictures of the last that has stay, marked as out of date. `listing` is of its
  /// PTX.
  void showResult(const KernelVersion& latest, std::vector<warps::PtxLine> listing);
  void setTrace(std::shared_ptr<const warps::Trace> trace);
  void setOther(const KernelVersion& other);  ///< to compare with; it may be null

  /// Takes all results away, as for another file.
  void forget();

  const KernelVersion& latest() const { return latest_; }
  const KernelVersion& run() const { return run_; }  ///< that the pictures are of
  bool outdated() const { return run_ && run_ != latest_; }

  WarpsView view() const { return view_; }
  void setView(WarpsView view);

  const WarpsActions& controls() const { return actions_; }
  SourcePanel& source() const { return *source_; }
  KernelEditor& editor() const { return source_->editor(); }
  WarpInspector& inspector() const { return *inspector_; }
  VersionView& versions() const { return *versions_; }
  OccupancyView& occupancy() const { return *occupancy_; }

 Q_SIGNALS:
  void viewChanged();

 protected:
  void showEvent(QShowEvent* event) override;
  void changeEvent(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QWidget* makeViews();
  void connectEditor();
  void connectViews();
  void showRun(const KernelVersion& run);
  void showHeadline();
  void arrange();
  void showWriteOf(int element);

  WarpsActions actions_{this};
  Headline* headline_;
  SourcePanel* source_;
  QTabBar* tabs_;
  ElidedLabel* remark_;
  QStackedWidget* views_;
  QWidget* veil_ = nullptr;  ///< over pictures that are out of date
  QLabel* absence_;
  WarpInspector* inspector_ = new WarpInspector;
  CountsView* counts_;
  OutputView* output_;
  VersionView* versions_;
  OccupancyView* occupancy_;
  WarpsView view_ = WarpsView::Lanes;

  QString name_;
  bool unsaved_ = false;
  KernelVersion latest_;
  KernelVersion run_;
  std::shared_ptr<const warps::Trace> trace_;
};

}  // namespace ks::ui
