#include "app/shell/panels.h"

#include <QFrame>
#include <QRegularExpression>

namespace ks::app {

std::vector<Panel> panelsOf(QWidget& window, QWidget& page, QWidget& lab) {
  static const QRegularExpression kGaps("[^a-z0-9]+");
  std::vector<Panel> panels{{"window", "The whole window", &window}};
  if (page.isVisibleTo(&window)) panels.push_back({"page", "The workbench", &page});
  for (QFrame* card : page.findChildren<QFrame*>("card")) {
    const QString title = card->accessibleName();
    const QString name = title.toLower().replace(kGaps, " ").trimmed().replace(' ', '-');
    if (!name.isEmpty() && card->isVisibleTo(&window) && std::ranges::count(panels, name, &Panel::name) == 0)
      panels.push_back({name, title, card});
  }
  if (lab.isVisibleTo(&window)) panels.push_back({"lab", "Kernel lab", &lab});
  return panels;
}

QWidget& findPanel(const std::vector<Panel>& panels, const QString& name) {
  if (const auto found = std::ranges::find(panels, name, &Panel::name); found != panels.end())
    return *found->widget;
  const QWidget* window = panels.front().widget;
  for (QWidget* widget : window->findChildren<QWidget*>(name)) {
    if (!name.isEmpty() && widget->isVisibleTo(window)) return *widget;
  }
  QStringList names;
  for (const Panel& panel : panels) names << panel.name;
  throw UsageError(
      QString("no panel named '%1' is in sight; there are %2").arg(name, names.join(", ")).toStdString());
}

QWidget& findFigurePanel(const std::vector<Panel>& panels, const QString& name) {
  QWidget& panel = findPanel(panels, name);
  for (const QWidget* part = &panel; part != nullptr; part = part->parentWidget()) {
    if (part->property("private").toBool())
      throw UsageError(QString("'%1' is kept out of figures").arg(name).toStdString());
  }
  return panel;
}

}  // namespace ks::app
