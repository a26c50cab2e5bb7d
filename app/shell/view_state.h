#pragma once

#include <QJsonObject>

#include "app/lab/window/lab_controller.h"
#include "app/shell/controller.h"

namespace ks::app {

/// How a workbench and its lab are looked at, under the keys that Stage::view lists.
struct ViewState {
  const Controllers& controllers;
  LabController& lab;

  /// The lab's keys are there only for the workbench that it shows.
  QJsonObject read(const Workbench* workbench, bool withLab) const;

  /// Throws UsageError at the first key that does not apply; or if `lenient`, passes over those.
  void apply(const Workbench* workbench, const QJsonObject& changes, bool lenient) const;
};

/// The sizes of the splitters under `root`, as shares. Those that no longer fit their splitter are passed
/// over.
QJsonArray readSplitters(const QWidget& root);
void applySplitters(QWidget& root, const QJsonArray& sizes);

/// The names of a table of views, joined by commas.
template <class Table>
std::string namesOf(const Table& views) {
  std::string names;
  for (const auto& view : views) names.append(names.empty() ? "" : ", ").append(view.name);
  return names;
}

}  // namespace ks::app
