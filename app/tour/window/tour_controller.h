#pragma once

#include "app/session/runner.h"
#include "app/shell/controller.h"
#include "app/tour/formats/overlays.h"
#include "app/tour/window/tour_editor.h"
#include "app/tour/window/tour_files.h"
#include "gpu/jobs/tour_jobs.h"
#include "ui/tour/tour_page.h"

namespace ks::app {

/// Besides showing runs, it steers them: it tells the solver what the view needs and how hot to be, and has
/// it go on after each edit.
class TourController final : public Controller {
 public:
  explicit TourController(const ControllerContext& context);

  ui::TourPage* page() const override { return page_; }
  void setShown(bool shown) override { page_->map().setEnabled(shown); }
  WorkbenchFiles& files() override { return files_; }
  void takeFocus() override { page_->map().canvas().setFocus(); }
  MenuActions makeMenus() override;

  /// `map` is [factor, x, y], where x and y are shares of the cities' extent, from the top left.
  /// `turn` is in degrees clockwise, after `mirror`; `stops` shows their list.
  QStringList viewKeys() const override { return {"mirror", "turn", "stops", "map"}; }
  void readView(QJsonObject& view) const override;
  void applyView(const QString& key, const QJsonValue& value) override;
  void zoom(Zoom zoom) override;
  int timingsShare(bool cramped) const override { return cramped ? 0 : 22; }
  void setCompact(bool compact) override { page_->setCompact(compact); }
  bool wantsAllCores() const override { return true; }
  Request requestWith(const Input& input, const Settings& settings) const override;
  bool adopt(const Request& request) override;
  void prepare(const Request& request) override;
  void showSettings(const Request& request) override;
  void capture(BenchState& state) const override;
  void restore(const BenchState& state) override;

  /// A recording needs the pictures of every view, and not only of the one in sight.
  void setRecording(bool recording) override;
  bool resume() override;

  /// Starts a run from the best tour so far, if there is one. `whole`: that tour visits every city.
  void goOn(bool whole, std::optional<double> heat);

  const TourEditor& editor() const { return editor_; }
  void markSaved(bool saved = true);

  /// Shows a load's tour and backdrop: now, or if it is `of` a problem yet to be run, with that.
  void addOverlays(const Attachments& overlays, const ProblemPointer& of);
  bool hasBackdrop() const { return outline_ != nullptr; }
  void removeBackdrop();

 private:
  int viewIndex() const override { return static_cast<int>(page_->map().view()); }
  void showView(int index) override { page_->map().setView(static_cast<ui::View>(index)); }
  Values values() const override { return page_->form().values(); }
  void showValues(const Values& values) override;
  void showMethod() override { page_->setMethod(method()); }
  void showInput() override;
  void clearRun() override;
  void showUpdate(const Update& update) override;
  void showEnd() override;

  tour::Watch watch() const;
  bool running() const { return running_ && runner_.state() != Runner::State::Stopping; }
  void holdHeat(double heat);

  Runner& runner_;

  ui::TourPage* page_ = new ui::TourPage;  ///< the window takes it over
  TourEditor editor_{page_->map()};

  std::pair<std::shared_ptr<const KnownTour>, ProblemPointer> awaited_;
  std::shared_ptr<const tour::Snapshot> start_;  ///< of the run that `goOn` is starting
  bool goingOn_ = false;
  bool running_ = false;
  bool hotForNow_ = false;  ///< the view goes back to the best tour when the run ends
  bool recording_ = false;
  std::shared_ptr<const Outline> outline_;
  TourFiles files_;
};

}  // namespace ks::app
