#pragma once

#include "ui/common/widgets.h"
#include "ui/filter/filter_actions.h"
#include "ui/filter/wave_views.h"

namespace ks::ui {

/// The playback controls over the input's waveform.
class Transport : public QFrame {
 public:
  /// Both must outlive it.
  Transport(const FilterActions& actions, Timeline& timeline);

  InputWave& wave() const { return *wave_; }

  /// `whyNot` is why nothing can be played, if that is so.
  void setPlayback(bool playing, const QString& whyNot);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void recolour();
  void showClock();
  void showCaption();

  const FilterActions& actions_;
  Timeline& timeline_;
  InputWave* wave_;
  QLabel* clock_ = makeLabel("", "heading");
  ElidedLabel* whyNot_ = new ElidedLabel("muted");
  ElidedLabel* caption_ = new ElidedLabel("muted");
  bool playing_ = false;
};

}  // namespace ks::ui
