#pragma once

#include <QElapsedTimer>

#include "app/filter/playback/player.h"
#include "app/filter/window/bank_designer.h"
#include "app/filter/window/filter_files.h"
#include "app/filter/window/filter_view.h"
#include "app/filter/window/side_runs.h"
#include "app/shell/background.h"
#include "app/shell/controller.h"
#include "gpu/jobs/filter_jobs.h"
#include "ui/filter/filter_page.h"

namespace ks::app {

/// Filters again whenever the bank or a choice changes, and keeps the views, the gains and the player in
/// step with the result that is on screen.
class FilterController final : public Controller {
 public:
  explicit FilterController(const ControllerContext& context);

  ui::FilterPage* page() const override { return page_; }
  BankDesigner& designer() { return designer_; }
  void setShown(bool shown) override;
  WorkbenchFiles& files() override { return files_; }
  MenuActions makeMenus() override;
  QStringList viewKeys() const override { return filterViewKeys(); }
  void readView(QJsonObject& view) const override { readFilterView(*this, view); }
  void applyView(const QString& key, const QJsonValue& value) override { applyFilterView(*this, key, value); }
  bool viewNeedsResult() const override { return true; }  ///< the gains need the bands
  void zoom(Zoom zoom) override;
  int timingsShare(bool /*cramped*/) const override {
    return page_->view() == ui::FilterView::Kernels ? 22 : 0;
  }
  void setCompact(bool compact) override { page_->setCompact(compact); }
  bool busy() const override { return side_.busy() || designer_.busy() || files_.busy(); }
  Request requestWith(const Input& input, const Settings& settings) const override;
  bool adopt(const Request& request) override;
  void prepare(const Request& request) override;
  void showSettings(const Request& request) override;
  void capture(BenchState& state) const override;
  void restore(const BenchState& state) override;

  void setGains(const filter::Gains& gains);  ///< for the bank on screen

  bool hasResult() const { return result_ != nullptr; }

  /// The mix as it is heard, and the selection. Needs a result.
  ExportRequest mix() const;

  /// The levels that the bars show, once they are exact; else null.
  std::shared_ptr<const filter::Snapshot> exactLevels() const;

 private:
  using SnapshotPointer = std::shared_ptr<const filter::Snapshot>;

  int viewIndex() const override { return static_cast<int>(page_->view()); }
  void showView(int index) override { page_->setView(static_cast<ui::FilterView>(index)); }
  Values values() const override { return page_->choices(); }
  void showValues(const Values& values) override { page_->setChoices(values); }
  void showInput() override;
  void clearRun() override;
  void showUpdate(const Update& update) override;
  void showEnd() override;

  void connectDesigner();
  void connectPlayer();
  void refilter();
  void showBank(const filter::BankSpec& bank);
  void calibrate();
  bool outdated() const {
    return designed_ != running_.bank || shown_.settings.values != running_.settings.values;
  }
  ui::GainFaders& faders() const { return page_->levels().faders(); }

  void showResult(const SnapshotPointer& snapshot);
  void showBands(const filter::Bank& bank, bool edited);
  bool awaitsChannel() const;
  bool holdsAudio() const;
  void followChannel(bool afresh);
  SnapshotPointer pictured() const;
  void showTraces();
  void showLevels();
  void showMeter();
  void showSpectra();
  void applyGains();
  void showPlayback();
  void setLoop();

  Runner& runner_;
  Ledger& ledger_;
  BankDesigner designer_;
  Player player_;
  ui::FilterPage* page_;  ///< the window takes it over
  SideRuns side_;
  Background toneSearch_;

  FilterRequest running_;
  QElapsedTimer runAge_;
  FilterRequest shown_;         ///< what `result_` came from
  filter::BankSpec designed_;   ///< its bank, with just the bands that `result_` has
  std::optional<int> channel_;  ///< the one that is shown, of several; none for all
  bool measuringAgain_ = false;
  bool meterSeen_ = false;  ///< since the input was opened
  SnapshotPointer result_;
  SnapshotPointer inputResult_;  ///< has the input's waveform, perhaps from an earlier bank
  std::shared_ptr<const filter::PowerSpectrum> spectrum_;  ///< of the whole recording
  std::shared_ptr<const filter::PowerSpectrum> plotted_;
  QString plottedScope_;
  ui::BandNames names_;
  std::vector<filter::Band> edges_;  ///< the bands that the gains are for, without their taps
  bool refiltering_ = false;         ///< the run that is ending has a successor
  FilterFiles files_;
};

}  // namespace ks::app
