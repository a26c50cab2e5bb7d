#include "app/shell/view_state.h"

#include <QComboBox>
#include <QJsonArray>
#include <QSplitter>
#include <QToolButton>

#include "ui/common/format.h"
#include "ui/profile/kernel_card.h"
#include "ui/profile/timeline_panel.h"
#include "ui/profile/timeline_view.h"

namespace ks::app {
namespace {

constexpr Parameter kGain{"a gain", "", "", Parameter::Type::Real, -300, 100};
constexpr Parameter kCalibration{"the calibration", "", "", Parameter::Type::Real, -100, 300};

/// In the order in which they are applied: a view may have controls of its own, which may move its zoom.
constexpr std::array kKeys{"view",
                           "lab",
                           "expanded",
                           "controls",
                           "kernel",
                           "map",
                           "span",
                           "selection",
                           "gains",
                           "muted",
                           "solo",
                           "calibration",
                           "channel_calibrations",
                           "band",
                           "timeline"};

[[noreturn]] void refuse(const QString& why) {
  throw UsageError(why.toStdString());
}

/// The pickers and switches that only change how results are looked at.
QList<QWidget*> controlsUnder(std::initializer_list<const QWidget*> roots) {
  QList<QWidget*> controls;
  for (const QWidget* root : roots) {
    for (QWidget* widget : root != nullptr ? root->findChildren<QWidget*>() : QList<QWidget*>()) {
      if (widget->property("viewControl").toBool()) controls << widget;
    }
  }
  // A switch may change what a picker offers.
  std::ranges::stable_partition(controls,
                                [](QWidget* each) { return qobject_cast<QComboBox*>(each) == nullptr; });
  return controls;
}

void applyControl(QWidget& control, const QJsonValue& value) {
  if (auto* picker = qobject_cast<QComboBox*>(&control)) {
    const int index = picker->findText(value.toString(), Qt::MatchFixedString);
    QStringList items;
    for (int item = 0; item < picker->count(); ++item) items << picker->itemText(item);
    if (index < 0) refuse(QString("%1 must be one of: %2").arg(control.objectName(), items.join(", ")));
    if (index == picker->currentIndex()) return;
    picker->setCurrentIndex(index);
    Q_EMIT picker->activated(index);
  } else if (auto* button = qobject_cast<QAbstractButton*>(&control)) {
    if (!value.isBool()) refuse(control.objectName() + " must be on or off");
    if (button->isChecked() != value.toBool()) button->click();
  }
}

/// `count` finite numbers, or if `mayBeEmpty` none.
std::vector<double> numbersIn(const QString& key, const QJsonValue& value, int count, bool mayBeEmpty) {
  constexpr double kLargest = 1e12;
  std::vector<double> numbers;
  for (const auto& item : value.toArray()) {
    if (item.isDouble() && std::abs(item.toDouble()) < kLargest) numbers.push_back(item.toDouble());
  }
  if (std::ssize(numbers) != count && !(mayBeEmpty && numbers.empty()))
    refuse(QString("%1 takes %2 numbers").arg(key).arg(count));
  return numbers;
}

}  // namespace

Controller& ViewState::controller(Workbench workbench) const {
  return *std::array<Controller*, 3>{&tours, &filters, &classifiers}[static_cast<int>(workbench)];
}

QJsonObject ViewState::read(Workbench workbench, bool withLab) const {
  QJsonObject view;
  if (workbench == Workbench::Tour) {
    view["view"] = ui::kViews[static_cast<int>(tours.page()->map().view())].name;
    const ui::MapView::Framing framing = tours.page()->map().canvas().framing();
    if (tours.hasInput()) view["map"] = QJsonArray{framing.zoom, framing.centre.x(), framing.centre.y()};
  } else if (workbench == Workbench::Filter) {
    readFilter(view);
  } else {
    view["view"] = ui::kLvqViews[static_cast<int>(classifiers.page()->view())].name;
  }
  if (withLab) readLab(view);

  QJsonObject controls;
  for (QWidget* control : controlsUnder({controller(workbench).page(), withLab ? lab.panel() : nullptr})) {
    if (const auto* picker = qobject_cast<QComboBox*>(control))
      controls[control->objectName()] = picker->currentText();
    if (const auto* button = qobject_cast<QAbstractButton*>(control))
      controls[control->objectName()] = button->isChecked();
  }
  view["controls"] = controls;
  return view;
}

void ViewState::readFilter(QJsonObject& view) const {
  ui::FilterPage& page = *filters.page();
  view["view"] = ui::kFilterViews[static_cast<int>(page.view())].name;
  QJsonObject own;
  for (const auto& [channel, level] : page.calibration().channelDb) own[QString::number(channel + 1)] = level;
  view["channel_calibrations"] = own;
  view["calibration"] =
      page.calibration().fullScaleDb ? QJsonValue(*page.calibration().fullScaleDb) : QJsonValue();
  if (!filters.hasInput()) return;
  const ui::Timeline& timeline = page.timeline();
  const auto seconds = [&timeline](double first, double count) {
    return QJsonArray{first / timeline.sampleRate(), (first + count) / timeline.sampleRate()};
  };
  const std::optional<filter::Range>& selection = timeline.selection();
  view["span"] = seconds(timeline.first(), timeline.span());
  view["selection"] =
      selection ? seconds(static_cast<double>(selection->first), static_cast<double>(selection->count))
                : QJsonArray();
  if (!filters.hasResult()) return;

  // The remainders below and above the bands count as band 0, and as the one after the last.
  const ui::GainFaders& faders = page.levels().faders();
  const filter::Gains& set = faders.gains();
  const int bands = static_cast<int>(faders.names().labels.size());
  QJsonArray gains;
  QJsonArray muted;
  QJsonArray solo;
  for (int band = 0; band <= bands + 1; ++band) {
    const filter::Gain gain = band == 0 ? set.below : (band > bands ? set.above : set.band(band - 1));
    if (band >= 1 && band <= bands) gains.append(gain.decibels);
    if (gain.mute) muted.append(band);
    if (gain.solo) solo.append(band);
  }
  view["gains"] = gains;
  view["remainders"] = QJsonArray{set.below.decibels, set.above.decibels};
  view["muted"] = muted;
  view["solo"] = solo;
  if (faders.columns().isBand(faders.chosen())) view["band"] = faders.chosen() + 1;
}

void ViewState::readLab(QJsonObject& view) const {
  const ui::LabPanel& panel = *lab.panel();
  view["lab"] = panel.isOpen() ? ui::kLabViews[static_cast<int>(panel.view())].name : "closed";
  view["expanded"] = panel.controls().expand->isChecked();
  const bool showsKernel = panel.view() == ui::LabView::Kernel || panel.view() == ui::LabView::Roofline;
  if (const lab::Kernel* kernel = panel.card->current(); kernel != nullptr && showsKernel)
    view["kernel"] = ui::text(kernel->row.name);
  const auto* lanes = panel.timeline->findChild<ui::TimelineView*>();
  view["timeline"] =
      lanes->zoomed() ? QJsonArray{lab::toMs(lanes->view().from), lab::toMs(lanes->view().to)} : QJsonArray();
}

void ViewState::apply(Workbench workbench, const QJsonObject& changes, bool lenient) const {
  const auto attempt = [lenient](const auto& work) {
    try {
      work();
    } catch (const UsageError&) {
      if (!lenient) throw;
    }
  };
  for (const QString key : kKeys) {
    if (!changes.contains(key)) continue;
    if (key != "controls") {
      attempt([&] { applyKey(workbench, key, changes[key]); });
      continue;
    }
    QJsonObject wanted = changes[key].toObject();
    QStringList known;
    for (QWidget* control : controlsUnder({controller(workbench).page(), lab.panel()})) {
      known << control->objectName();
      if (wanted.contains(known.back())) attempt([&] { applyControl(*control, wanted.take(known.back())); });
    }
    if (!wanted.isEmpty() && !lenient)
      refuse(QString("no control is named '%1'; there are %2").arg(wanted.begin().key(), known.join(", ")));
  }
  if (changes.contains("remainders"))
    attempt([&] { applyKey(workbench, "remainders", changes["remainders"]); });
}

void ViewState::applyKey(Workbench workbench, const QString& key, const QJsonValue& value) const {
  if (key == "view") {
    const std::array names{namesOf(ui::kViews), namesOf(ui::kFilterViews), namesOf(ui::kLvqViews)};
    if (!controller(workbench).setView(value.toString().toStdString()))
      throw UsageError("the view must be one of " + names[static_cast<int>(workbench)]);
  } else if (key == "lab" || key == "expanded" || key == "kernel" || key == "timeline") {
    applyLab(key, value);
  } else if (key == "map") {
    if (workbench != Workbench::Tour || !tours.hasInput()) refuse("there is no map to zoom");
    const std::vector<double> numbers = numbersIn(key, value, 3, false);
    tours.page()->map().canvas().setFraming({numbers[0], {numbers[1], numbers[2]}});
  } else {
    if (workbench != Workbench::Filter) refuse(key + " is for audio");
    applyFilter(key, value);
  }
}

void ViewState::applyLab(const QString& key, const QJsonValue& value) const {
  ui::LabPanel& panel = *lab.panel();
  if (key == "lab") {
    const auto view = findView<ui::LabView>(ui::kLabViews, value.toString().toStdString());
    if (!view && value != "closed")
      throw UsageError("the lab must be closed, or one of " + namesOf(ui::kLabViews));
    view ? panel.setView(*view) : panel.controls().close->trigger();
  } else if (key == "expanded") {
    if (panel.controls().expand->isChecked() != value.toBool()) panel.controls().expand->trigger();
  } else if (key == "kernel") {
    if (!lab.selectKernel(value.toString().toStdString()))
      refuse(QString("no kernel or stage named '%1' has run; there are %2")
                 .arg(value.toString(), lab.kernelNames().join(", ")));
  } else {
    const std::vector<double> range = numbersIn(key, value, 2, true);
    range.empty() ? panel.timeline->fit() : panel.timeline->showRange(range[0], range[1]);
  }
}

void ViewState::applyFilter(const QString& key, const QJsonValue& value) const {
  ui::FilterPage& page = *filters.page();
  if (key == "calibration") {
    if (value.isDouble()) kCalibration.validate(value.toDouble());
    return page.setCalibration({value.isDouble() ? std::optional(value.toDouble()) : std::nullopt});
  }
  if (key == "channel_calibrations") {
    filter::Calibration calibration{page.calibration().fullScaleDb};
    for (const QString& number : calibration.fullScaleDb ? value.toObject().keys() : QStringList()) {
      kCalibration.validate(value[number].toDouble(NAN));
      calibration.channelDb[number.toUShort() - 1] = value[number].toDouble();
    }
    return page.setCalibration(calibration);
  }
  if (!filters.hasInput()) refuse("there is no audio");
  if (key == "span" || key == "selection") {
    ui::Timeline& timeline = page.timeline();
    std::vector<double> ends = numbersIn(key, value, 2, true);
    if (ends.empty()) return key == "span" ? timeline.fit() : timeline.select({});
    for (double& end : ends)
      end = std::clamp(end * timeline.sampleRate(), 0.0, static_cast<double>(timeline.frames()));
    if (ends[1] <= ends[0]) refuse("that stretch holds none of the audio");
    if (key == "span") return timeline.show(ends[0], ends[1] - ends[0]);
    return timeline.select({std::llround(ends[0]), std::llround(ends[1]) - std::llround(ends[0])});
  }

  if (!filters.hasResult()) refuse("there are no bands before the first run");
  ui::GainFaders& faders = page.levels().faders();
  const int bands = static_cast<int>(faders.names().labels.size());
  if (key == "band") {
    if (value.toInt() < 1 || value.toInt() > bands)
      refuse(QString("the band must be from 1 to %1").arg(bands));
    faders.choose(value.toInt() - 1);
    return filters.designer().setBand(faders.chosen());
  }
  filter::Gains gains = faders.gains();
  gains.bands.resize(bands);
  const auto gainOf = [&](int band) -> filter::Gain& {
    return band == 0 ? gains.below : (band > bands ? gains.above : gains.bands[band - 1]);
  };
  const QJsonArray list = value.toArray();
  if (key == "gains" || key == "remainders") {
    if (key == "gains" && list.size() > bands) refuse(QString("there are only %1 bands").arg(bands));
    for (int index = 0; index < list.size(); ++index) {
      kGain.validate(list[index].toDouble());
      gainOf(key == "gains" ? index + 1 : index * (bands + 1)).decibels = list[index].toDouble();
    }
  } else {
    for (int band = 0; band <= bands + 1; ++band)
      (key == "muted" ? gainOf(band).mute : gainOf(band).solo) = list.contains(band);
  }
  filters.setGains(gains);
}

QJsonArray readSplitters(const QWidget& root) {
  QJsonArray all;
  for (const QSplitter* splitter : root.findChildren<QSplitter*>()) {
    const QList<int> sizes = splitter->sizes();
    const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
    QJsonArray shares;
    for (const int size : sizes) shares.append(total > 0 ? std::round(1000 * size / total) / 1000 : 0);
    all.append(splitter->isVisible() ? shares : QJsonArray());
  }
  return all;
}

void applySplitters(QWidget& root, const QJsonArray& sizes) {
  const QList<QSplitter*> splitters = root.findChildren<QSplitter*>();
  for (int index = 0; splitters.size() == sizes.size() && index < sizes.size(); ++index) {
    QList<int> weights;  // more than there is room for, so that they are scaled down together
    for (const auto& share : sizes[index].toArray())
      weights << static_cast<int>(1e5 * std::clamp(share.toDouble(), 0.0, 1.0));
    if (weights.size() == splitters[index]->count() && !weights.contains(0))
      splitters[index]->setSizes(weights);
  }
}

}  // namespace ks::app
