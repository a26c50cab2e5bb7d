#pragma once

#include <QTabBar>

#include "ui/lvq/board.h"
#include "ui/lvq/ladder_view.h"
#include "ui/lvq/learning_curves.h"
#include "ui/lvq/lvq_actions.h"
#include "ui/lvq/lvq_headline.h"
#include "ui/lvq/pace_control.h"
#include "ui/lvq/recipe_panel.h"

namespace ks::ui {

class ConfusionView;
class DigitPad;
class PlaneView;
class PrototypeGallery;
class RelevanceView;

/// The LVQ workbench: a training run, or a model from a file. It offers only the views that have something
/// to show.
class LvqPage : public QWidget {
  Q_OBJECT

 public:
  using ModelPointer = std::shared_ptr<const lvq::Model>;
  using SnapshotPointer = std::shared_ptr<const lvq::Snapshot>;
  using AnswersPointer = std::shared_ptr<const lvq::Classification>;

  LvqPage();

  /// Shows only the main pictures, so as to need little height.
  void setCompact(bool compact);

  /// Clears all results.
  void setData(std::shared_ptr<const lvq::Dataset> dataset);

  /// A run of that data has started. The last run's results stay until this one has some.
  void beginRun(const Values& values);

  /// `snapshot` may be null.
  void advanceRun(std::span<const lvq::CurvePoint> points, const SnapshotPointer& snapshot,
                  const std::optional<Device>& device);
  void endRun();

  /// Takes the place of the data and the run. `answers` may be null.
  void setModel(const QString& name, ModelPointer model, const AnswersPointer& answers);

  /// Those on screen; either may be null. With a model from a file, the data is what it has classified.
  const ModelPointer& model() const { return model_; }
  const std::shared_ptr<const lvq::Dataset>& dataset() const { return dataset_; }

  /// A view that is not offered now is shown once it is, and the overview until then.
  void setView(LvqView view);
  LvqView view() const { return offers(wanted_) ? wanted_ : LvqView::Overview; }
  bool offers(LvqView view) const;

  const LvqActions& controls() const { return actions_; }
  RecipePanel& recipes() const { return *recipes_; }
  PaceControl& pace() const { return *pace_; }
  LadderView& ladder() const { return *ladder_; }
  const LearningCurves& curves() const { return curves_; }

 Q_SIGNALS:
  void viewChanged();

 private:
  QLayout* makeToolRow();
  void makeSidebar();
  const lvq::Schema* schema() const;
  std::vector<Board::Tile> overviewTiles() const;
  std::vector<Board::Tile> tiles() const;
  void arrange();
  void feedViews(const SnapshotPointer& snapshot);

  LvqActions actions_{this};
  LvqHeadline* headline_ = new LvqHeadline;
  QTabBar* tabs_;
  RecipePanel* recipes_ = new RecipePanel;
  PaceControl* pace_ = new PaceControl;
  QWidget* sidebar_ = new QWidget;
  Board* board_ = new Board;

  PrototypeGallery* gallery_;
  ConfusionView* confusion_;
  PlaneView* plane_;
  RelevanceView* relevances_;
  DigitPad* pad_;
  LadderView* ladder_ = new LadderView;
  LearningCurves curves_;
  Card* galleryCard_;
  Card* confusionCard_;
  Card* planeCard_;
  Card* relevanceCard_;
  Card* padCard_;
  Card* ladderCard_;
  LvqView wanted_ = LvqView::Overview;
  LvqView shown_ = LvqView::Overview;

  std::shared_ptr<const lvq::Dataset> dataset_;
  ModelPointer model_;
  SnapshotPointer snapshot_;  ///< of the run, or made of the answers that have a label
  std::optional<Device> device_;

  Values given_;
  bool fromFile_ = false;  ///< the model is, and there is no run
  bool outdated_ = false;  ///< the results are those of the run before
  Throttle figurePace_;
  QWidget* paceCard_ = nullptr;
  bool compact_ = false;
};

}  // namespace ks::ui
