#include "ui/warps/knob_panel.h"

#include <QGridLayout>
#include <algorithm>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/track.h"
#include "ui/common/widgets.h"

namespace ks::ui {

KnobPanel::KnobPanel() : grid_(new QGridLayout(this)) {
  setObjectName("knobs");
  markChrome({this});
  grid_->setContentsMargins(0, 2, 0, 2);
  grid_->setHorizontalSpacing(8);
  grid_->setVerticalSpacing(2);
  hide();
}

void KnobPanel::setKnobs(std::vector<warps::Knob> knobs) {
  constexpr std::size_t kMostSliders = 6;
  std::erase_if(knobs, [](const warps::Knob& knob) { return knob.choices.size() < 2; });
  knobs.resize(std::min(knobs.size(), kMostSliders));
  const bool same = std::ranges::equal(knobs, knobs_, {}, &warps::Knob::name, &warps::Knob::name);
  // A value that was typed drops out of the choices as soon as it is left, which would shift a slider in the
  // hand.
  for (std::size_t index = 0; same && index < knobs.size(); ++index) {
    if (sliders_[index].track->isSliderDown()) knobs[index].choices = knobs_[index].choices;
  }
  knobs_ = std::move(knobs);
  if (!same) {
    for (const Slider& slider : std::exchange(sliders_, {})) delete slider.box;
    for (int index = 0; index < std::ssize(knobs_); ++index) addSlider(index);
  }
  for (std::size_t index = 0; const warps::Knob& knob : knobs_) {
    const Slider& slider = sliders_[index++];
    const auto gaps = static_cast<int>(knob.choices.size()) - 1;
    slider.track->setSingleStep(Track::kSteps / gaps);
    slider.track->setPageStep(Track::kSteps / gaps);
    slider.track->showShare(
        static_cast<double>(std::ranges::find(knob.choices, knob.value) - knob.choices.begin()) / gaps);
    slider.value->setText(QString::number(knob.value));
  }
  setHidden(knobs_.empty());
}

void KnobPanel::addSlider(int index) {
  const QString name = text(knobs_[index].name);
  const Slider slider{new QWidget, new Track("Knob " + name, &Theme::accent), makeLabel("", "heading")};
  slider.track->setToolTip(tooltip("Changes " + name + " in the source, and runs it again"));
  slider.track->setMinimumWidth(36);
  slider.value->setMinimumWidth(34);
  QLabel* title = makeLabel(name, "muted");
  title->setMaximumWidth(100);
  auto* row = new QHBoxLayout(slider.box);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(4);
  row->addWidget(title);
  row->addWidget(slider.track, 1);
  row->addWidget(slider.value);
  const int columns = knobs_.size() == 4 ? 2 : 3;
  grid_->addWidget(slider.box, index / columns, index % columns);
  sliders_.push_back(slider);

  connect(slider.track, &Track::valueChanged, this, [this, index, name, track = slider.track] {
    const warps::Knob& knob = knobs_[index];
    const int value = knob.choices[qRound(track->share() * static_cast<double>(knob.choices.size() - 1))];
    if (value != knob.value) Q_EMIT moved(name, value);
  });
  connect(
      slider.track, &Track::sliderReleased, this, [this] { setKnobs(knobs_); }, Qt::QueuedConnection);
}

}  // namespace ks::ui
