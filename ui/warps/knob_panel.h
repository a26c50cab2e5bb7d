#pragma once

#include <QWidget>

#include "gpu/warps/annotations.h"

class QGridLayout;
class QLabel;

namespace ks::ui {

class Track;

/// A slider for each of a source's knobs. It is hidden while there are none.
class KnobPanel : public QWidget {
  Q_OBJECT

 public:
  KnobPanel();

  void setKnobs(std::vector<warps::Knob> knobs);

 Q_SIGNALS:
  void moved(const QString& name, int value);

 private:
  struct Slider {
    QWidget* box;
    Track* track;
    QLabel* value;
  };

  void addSlider(int index);

  QGridLayout* grid_;
  std::vector<warps::Knob> knobs_;
  std::vector<Slider> sliders_;
};

}  // namespace ks::ui
