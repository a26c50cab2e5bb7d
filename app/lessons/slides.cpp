#include "app/lessons/slides.h"

namespace ks::app {

QWidget* inSight(Stage& stage, const QString& name) {
  try {
    return &stage.find(name);
  } catch (const UsageError&) {
    return nullptr;
  }
}

std::vector<ui::Presenter::Subject> subjectsOf(Stage& stage, const LessonStep& step,
                                               const StepContent& content) {
  if (step.needsNoWorkbench()) return {};
  const std::vector<Panel> panels = stage.panels();
  const auto known = [&panels](const QString& name) {
    return std::ranges::count(panels, name, &Panel::name) > 0;
  };
  QString figured;
  QString pointed;
  for (const Cue& cue : step.cues) {
    if (const auto* figure = std::get_if<cue::Figure>(&cue.what))
      figured = figure->panel.isEmpty() ? defaultPanel(stage) : figure->panel;
    if (const auto* point = std::get_if<cue::Point>(&cue.what); point != nullptr && known(point->target))
      pointed = point->target;
  }
  if (figured.isEmpty() && known("map")) figured = "map";
  QStringList names{figured, pointed};
  names.removeIf([&](const QString& name) { return name == "window" || inSight(stage, name) == nullptr; });
  names.removeDuplicates();
  if (names.size() == 2 && inSight(stage, names[0])->isAncestorOf(inSight(stage, names[1])))
    names.removeLast();
  if (names.isEmpty()) names << defaultPanel(stage);
  std::vector<ui::Presenter::Subject> all;
  for (const QString& name : names) {
    QWidget* widget = inSight(stage, name);
    if (widget == nullptr) continue;
    all.push_back({widget, name == "page" || name == "lab" || name == "ladder"});
    for (const StepContent::Mark& mark : content.marks) {
      QWidget* target = inSight(stage, mark.target);
      if (target != widget && widget->isAncestorOf(target)) all.back().marked.emplace_back(target);
    }
  }
  return all;
}

}  // namespace ks::app
