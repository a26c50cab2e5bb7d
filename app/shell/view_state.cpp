#include "app/shell/view_state.h"

#include <QComboBox>
#include <QJsonArray>
#include <QSplitter>
#include <QToolButton>

#include "app/lab/window/lab_view.h"
#include "app/lessons/words.h"

namespace ks::app {
namespace {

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

}  // namespace

QJsonObject ViewState::read(const Workbench* workbench, bool withLab) const {
  QJsonObject view{{"view", controllers[workbench].view()}};
  controllers[workbench].readView(view);
  if (withLab) readLabView(lab, view);

  QJsonObject controls;
  for (QWidget* control : controlsUnder({controllers[workbench].page(), withLab ? lab.panel() : nullptr})) {
    if (const auto* picker = qobject_cast<QComboBox*>(control))
      controls[control->objectName()] = picker->currentText();
    if (const auto* button = qobject_cast<QAbstractButton*>(control))
      controls[control->objectName()] = button->isChecked();
  }
  view["controls"] = controls;
  return view;
}

void ViewState::apply(const Workbench* workbench, const QJsonObject& changes, bool lenient) const {
  const auto attempt = [lenient](const auto& work) {
    try {
      work();
    } catch (const UsageError&) {
      if (!lenient) throw;
    }
  };
  Controller& controller = controllers[workbench];
  const QStringList own = controller.viewKeys();
  // A view may have controls of its own, which may move its zoom.
  for (const QString& key : QStringList{"view", "lab", "expanded", "controls", "kernel", "timeline"} + own) {
    if (!changes.contains(key)) continue;
    if (key != "controls") {
      attempt([&] {
        if (own.contains(key)) return controller.applyView(key, changes[key]);
        if (key != "view") return applyLabView(lab, key, changes[key]);
        if (!controller.setView(changes[key].toString().toStdString()))
          refuse("the view must be one of " + workbench->views.join(", "));
      });
      continue;
    }
    QJsonObject wanted = changes[key].toObject();
    QStringList known;
    for (QWidget* control : controlsUnder({controllers[workbench].page(), lab.panel()})) {
      known << control->objectName();
      if (wanted.contains(known.back())) attempt([&] { applyControl(*control, wanted.take(known.back())); });
    }
    if (!wanted.isEmpty() && !lenient)
      refuse(QString("no control is named '%1'; there are %2").arg(wanted.begin().key(), known.join(", ")));
  }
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
