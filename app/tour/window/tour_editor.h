#pragma once

#include <QObject>

#include "app/io/reading.h"
#include "app/tour/formats/overlays.h"
#include "app/tour/window/city_edits.h"
#include "ui/tour/map_panel.h"

namespace ks::app {

using ProblemPointer = std::shared_ptr<const tour::Problem>;

/// What the user makes of the cities with the map's tools: edits, with undo; a tour of their own; and a tour
/// from a file to compare with.
class TourEditor : public QObject {
  Q_OBJECT

 public:
  explicit TourEditor(ui::MapPanel& map);

  /// Forgets the edits and tours of the problem before.
  void open(ProblemPointer problem);
  const ProblemPointer& problem() const { return problem_; }  ///< as edited; null until one is opened

  /// The tour that the next edit patches.
  void setOrder(std::shared_ptr<const std::vector<int>> order) { order_ = std::move(order); }
  std::vector<int> order() const { return order_ ? *order_ : std::vector<int>(); }

  /// `of` is the problem that the tour was read for.
  void setReference(std::shared_ptr<const KnownTour> tour, ProblemPointer of);
  std::shared_ptr<const KnownTour> reference() const;  ///< null if the cities have changed since

  /// Puts the rival tours on the map. Call after the map has been given the problem.
  void showRivals();

  bool unsaved() const { return unsaved_; }
  void markSaved(bool saved = true);

 Q_SIGNALS:
  /// The solver is to go on from `order()` on `problem()`. Unless `whole`, that order may break the problem's
  /// fixed edges or ends, which the solver mends.
  void changed(bool whole);
  void refused(const QString& why);

 private:
  void request(const Edit& edit);
  void perform(const Edit& edit, std::vector<Edit>& inverses);
  void replay(std::vector<Edit>& from, std::vector<Edit>& to);
  void pick(int city);
  void extendSketch(int city);
  void takeBack();
  void adopt(const std::vector<int>& order);
  void toolChanged();
  void showSketch();
  bool sketching() const { return map_.canvas().tool() == ui::Tool::Draw; }

  ui::MapPanel& map_;
  ProblemPointer problem_;
  ProblemPointer saved_;
  bool unsaved_ = false;
  std::shared_ptr<const std::vector<int>> order_;
  std::vector<Edit> undo_;
  std::vector<Edit> redo_;
  std::vector<int> sketch_;
  std::shared_ptr<const KnownTour> reference_;
  ProblemPointer referenceOf_;
};

}  // namespace ks::app
