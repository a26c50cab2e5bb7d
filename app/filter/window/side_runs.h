#pragma once

#include "app/session/runner.h"
#include "gpu/jobs/filter_jobs.h"
#include "ui/filter/timeline.h"

namespace ks::app {

/// The small runs that complete what the filter workbench shows: the pictures of one channel, finer bins for
/// the part in view, exact levels for the selection, and the response of the mix. Each has a thread of its
/// own and stays on the CPU, so that none disturbs the run on screen or waits for another.
class SideRuns : public QObject {
  Q_OBJECT

 public:
  using SnapshotPointer = std::shared_ptr<const filter::Snapshot>;

  /// `columns` gives the width of the waveforms in pixels.
  SideRuns(Ledger& ledger, const ui::Timeline& timeline, std::function<double()> columns);

  /// Drops all results, and follows the timeline with the signal, bank and weighting of `run`, whose bins
  /// hold `binFrames`. Without a signal nothing runs. The pictures are of `channel`, if there is one, and
  /// `again` asks for `whole`.
  void follow(const FilterRequest& run, std::int64_t binFrames, std::optional<int> channel = {},
              bool again = false);

  /// Asks for `powerGains` for a spectrum of that many bins. Call it as often as a fader moves.
  void setGains(const filter::Gains& gains, std::size_t bins);

  // These are null, or empty, until they are known.
  const SnapshotPointer& whole() const { return whole_; }  ///< `run` once more, of the channel
  const SnapshotPointer& detail() const { return detail_; }
  const SnapshotPointer& selection() const { return selection_; }
  std::span<const double> powerGains() const;

  bool busy() const;

 Q_SIGNALS:
  void wholeChanged();
  void detailChanged();
  void selectionChanged();  ///< the timeline's, or what is known of it
  void powerGainsChanged();
  void failed(const QString& why);
  void rested();  ///< a run has ended, and has given its memory back

 private:
  void refine();
  void measureSelection(bool settled);
  void startResponse();

  const ui::Timeline& timeline_;
  std::function<double()> columns_;
  FilterRequest source_;
  std::shared_ptr<const filter::Signal> pictured_;  ///< its signal, or one channel of that
  std::int64_t binFrames_ = 1;
  QTimer stillness_;

  std::optional<filter::Range> refining_;  ///< of the detail that is shown, or on its way
  SnapshotPointer whole_;
  SnapshotPointer detail_;
  SnapshotPointer selection_;
  std::shared_ptr<const MixResponse> response_;
  std::optional<MixResponseRequest> nextResponse_;

  Runner wholeRunner_;
  Runner detailRunner_;
  Runner selectionRunner_;
  Runner responseRunner_;
};

}  // namespace ks::app
