#pragma once

#include <QObject>

#include "gpu/filter/signal.h"

namespace ks::ui {

/// The zoom, the selection and the playhead, which all views of one recording share. All are in frames, and
/// frame i reaches from i to i + 1.
class Timeline : public QObject {
  Q_OBJECT

 public:
  /// Shows all of a new recording, with nothing selected.
  void reset(std::int64_t frames, int sampleRate);
  std::int64_t frames() const { return frames_; }
  int sampleRate() const { return sampleRate_; }

  double first() const { return first_; }
  double span() const { return span_; }
  filter::Range visible() const;  ///< the frames of which any part is in view
  bool zoomed() const { return span_ < static_cast<double>(frames_); }

  void show(double first, double span);
  void zoom(double factor, double around);  ///< `around` stays where it is

  /// Around the playhead if that is in view and has been moved, else around the middle.
  void zoom(double factor);
  void fit() { show(0, static_cast<double>(frames_)); }
  void fitSelection();

  const std::optional<filter::Range>& selection() const { return selection_; }

  bool selectsPart() const { return selection_ && selection_->count < frames_; }
  QString describeSelection() const;  ///< "0:01.20 to 0:03.45", or "the whole recording"

  /// An empty range selects nothing. `settled` is false while the hand is still on it.
  void select(filter::Range range, bool settled = true);

  std::int64_t playhead() const { return playhead_; }
  void seek(std::int64_t frame);  ///< as the user does

  /// As playback does: the view turns the page when the playhead runs out of it.
  void advance(std::int64_t frame);

  /// "1:03.25", with as many decimals as tell moments `resolution` frames apart.
  QString clock(double frame, double resolution) const;

 Q_SIGNALS:
  void viewChanged();
  void selectionChanged(bool settled);
  void playheadMoved();
  void sought(std::int64_t frame);

 private:
  bool inView(std::int64_t frame) const;

  std::int64_t frames_ = 0;
  int sampleRate_ = 1;
  double first_ = 0;
  double span_ = 1;
  std::optional<filter::Range> selection_;
  bool settled_ = true;
  std::int64_t playhead_ = 0;
};

}  // namespace ks::ui
