#pragma once

#include <QJsonObject>

#include "app/filter/window/filter_controller.h"
#include "app/lab/window/lab_controller.h"
#include "app/lvq/window/lvq_controller.h"
#include "app/tour/window/tour_controller.h"

namespace ks::app {

/// How a workbench and its lab are looked at, under the keys that Stage::view lists.
struct ViewState {
  TourController& tours;
  FilterController& filters;
  LvqController& classifiers;
  LabController& lab;

  /// The lab's keys are there only for the workbench that it shows.
  QJsonObject read(Workbench workbench, bool withLab) const;

  /// Throws UsageError at the first key that does not apply; or if `lenient`, passes over those.
  void apply(Workbench workbench, const QJsonObject& changes, bool lenient) const;

 private:
  Controller& controller(Workbench workbench) const;
  void readFilter(QJsonObject& view) const;
  void readLab(QJsonObject& view) const;
  void applyKey(Workbench workbench, const QString& key, const QJsonValue& value) const;
  void applyFilter(const QString& key, const QJsonValue& value) const;
  void applyLab(const QString& key, const QJsonValue& value) const;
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
