#pragma once

#include <QTableView>

#include "ui/tour/tour_canvas.h"

namespace ks::ui {

class StopModel;

/// The cities in the order of a tour. Its selection is the city that is marked on the map, and names that are
/// typed here are reported by the map too. While it is hidden it does no work.
class StopList : public QTableView {
 public:
  explicit StopList(TourCanvas& canvas);

  void setProblem(std::shared_ptr<const tour::Problem> problem, bool edited);

  /// Without a tour, the cities are listed as the file has them. The rows hold still while a name is typed.
  void setTour(std::shared_ptr<const tour::Snapshot> snapshot, bool running);

 protected:
  bool event(QEvent* event) override;
  void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
  void closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint) override;

 private:
  void refresh();
  void selectMarked();
  void showSelected();
  void editName();

  TourCanvas& canvas_;
  StopModel* stops_;
  std::shared_ptr<const tour::Snapshot> wanted_;
  bool following_ = false;  ///< the map's mark is moving the selection
  Throttle pace_;
};

}  // namespace ks::ui
