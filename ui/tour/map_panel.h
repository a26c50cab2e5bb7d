#pragma once

#include <QActionGroup>
#include <QComboBox>
#include <QStackedLayout>

#include "ui/common/controls.h"
#include "ui/common/track.h"
#include "ui/tour/rival_line.h"
#include "ui/tour/tour_canvas.h"

namespace ks::ui {

class SpreadPlot;

/// The card around the map: the choice of view and route, the tools, rival tours, and the run's timeline.
class MapPanel : public QFrame {
  Q_OBJECT

 public:
  MapPanel();

  void setProblem(const std::shared_ptr<const tour::Problem>& problem, bool edited);
  void setScene(Scene scene);
  void setView(View view);
  View view() const { return static_cast<View>(views_->actions().indexOf(views_->checkedAction())); }
  void setTool(Tool tool);
  void setOrientation(Orientation orientation);
  void setUndoable(bool undo, bool redo);
  void setTimeText(const QString& time) { time_->setText(time); }

  /// For the menus. Each action's object name is a stable id.
  QActionGroup& views() const { return *views_; }
  QActionGroup& tools() const { return *tools_; }
  QAction& undo() const { return *undo_; }
  QAction& redo() const { return *redo_; }
  QAction& nameCity() const { return *name_; }
  QAction& turn() const { return *turn_; }
  QAction& mirror() const { return *mirror_; }
  QAction& stops() const { return *stops_; }

  TourCanvas& canvas() const { return *canvas_; }
  Track& timeline() const { return *timeline_; }
  RivalLine& reference() const { return *reference_; }
  RivalLine& sketch() const { return *sketch_; }

 Q_SIGNALS:
  void viewChanged();
  void toolChanged();
  void routeChosen(bool open);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  QLayout* makeHeader();
  QLayout* makeToolStrip();
  void recolour();
  void showCaption();

  QActionGroup* views_ = new QActionGroup(this);
  QActionGroup* tools_ = new QActionGroup(this);
  QAction* undo_ = new QAction("&Undo", this);
  QAction* redo_ = new QAction("&Redo", this);
  QAction* name_ = makeAction(this, "nameCity", "&Name the City", Qt::Key_F2);
  QAction* turn_ = makeAction(this, "turnMap", "T&urn the Map", Qt::Key_T);
  QAction* mirror_ = makeAction(this, "mirrorMap", "&Mirror the Map", Qt::Key_M);
  QAction* stops_ = makeAction(this, "showStops", "List the &Stops", Qt::Key_O);
  QComboBox* viewPicker_ = new QComboBox;
  QComboBox* routePicker_ = new QComboBox;
  ElidedLabel* caption_ = new ElidedLabel("muted");
  QStackedLayout* stack_ = new QStackedLayout;
  TourCanvas* canvas_ = new TourCanvas;
  SpreadPlot* spread_;
  RivalLine* reference_ = new RivalLine("reference", &Theme::green);
  RivalLine* sketch_ = new RivalLine("sketch", &Theme::rose);
  Track* timeline_ = new Track("History", &Theme::accent);
  QLabel* length_ = makeLabel("", "heading");
  QLabel* time_ = makeLabel("", "muted");
  Throttle captionPace_;
  bool undoable_ = false;
  bool redoable_ = false;
};

}  // namespace ks::ui
