#pragma once

#include "app/shell/controller.h"
#include "app/tour/formats/tour_export.h"

namespace ks::app {

class TourController;

/// Takes in cities, tours to compare with and backdrops, and writes tours and edited cities.
class TourFiles final : public WorkbenchFiles {
 public:
  TourFiles(const ControllerContext& context, TourController& tours);

  void addActions(MenuActions& menus) const;

  bool attach(const Opening& opening) override;
  void accept(const Opening& opening) override;
  Shared unsavedEdits(bool inLesson) override;
  bool wouldLoseEdits() const override;
  void protectEdits(const Sequel& then) override;
  void saved(const BenchState& state) override;
  void restored(bool recovered, const Origins& origins) override;
  void enableActions() override;

 private:
  void exportTour();
  void saveCities(const Sequel& then);  ///< `then` is called once they have been written

  QWidget* window_;

  TourController& tours_;
  QAction* saveCities_;
  QAction* exportTour_;
  QAction* removeBackdrop_;
};

}  // namespace ks::app
