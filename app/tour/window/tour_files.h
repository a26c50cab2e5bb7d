#pragma once

#include "app/shell/controller.h"
#include "app/shell/opener.h"
#include "app/tour/formats/column_choice.h"
#include "app/tour/formats/tour_export.h"

namespace ks::app {

class TourController;

/// Takes in cities, tours to compare with and backdrops, asks which columns of a table to read, and writes
/// tours and edited cities.
class TourFiles final : public WorkbenchFiles {
 public:
  TourFiles(const ControllerContext& context, TourController& tours);

  void addActions(MenuActions& menus) const;

  bool attach(const Opening& opening) override;
  void accept(const Opening& opening) override;
  bool asksAbout(const Opening& failed) override;
  using WorkbenchFiles::buttonsFor;
  Buttons buttonsFor(const Remedies& remedies) override;
  Shared unsavedEdits(bool inLesson) override;
  bool wouldLoseEdits() const override;
  void protectEdits(const Sequel& then) override;
  void saved(const BenchState& state) override;
  void restored(bool recovered, const Origins& origins) override;
  void enableActions() override;

 private:
  struct Table {
    LoadRequest source;
    std::shared_ptr<const ColumnPreview> preview;
  };

  void chooseColumns(const Table& table, const std::optional<Settings>& settings);
  void exportTour();
  void saveCities(const Sequel& then);  ///< `then` is called once they have been written

  QWidget* window_;
  Opener& opener_;
  TourController& tours_;
  std::optional<Table> table_;  ///< that the cities on screen came from
  QAction* chooseColumns_;
  QAction* saveCities_;
  QAction* exportTour_;
  QAction* removeBackdrop_;
};

}  // namespace ks::app
