#pragma once

#include "ui/tour/map_view.h"

class QLineEdit;

namespace ks::ui {

enum class Tool { Look, Edit, Draw, Start, End };

/// The map under the user's hand. It reports what the tools ask for, and changes nothing but its view.
class TourCanvas : public MapView {
  Q_OBJECT

 public:
  TourCanvas();

  void setTool(Tool tool);
  Tool tool() const { return tool_; }

  /// Call when the cities have changed.
  void forgetCities();

  /// The city that was last clicked, here or in the list of stops. `showCity` also brings it into view.
  void mark(std::optional<int> city);
  void showCity(int city);
  std::optional<int> marked() const { return marked_; }

  /// Opens a field for its name beside it.
  void nameMarked();

  /// What the callout under the pointer says; empty if there is none.
  QString hoverText() const { return hovered_ ? map()->describe(*hovered_) : QString(); }

 Q_SIGNALS:
  void cityAdded(const ks::tour::City& place);
  void cityMoved(int city, const ks::tour::City& place);
  void cityDeleted(int city);
  void cityNamed(int city, const QString& name);
  void markChanged();
  void cityPicked(int city);  ///< with the tools Draw, Start and End
  void pickTakenBack();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  enum class Gesture { None, Click, Pan, Move, Trace };

  std::optional<int> cityUnder(QPointF position) const;
  std::optional<tour::City> placeUnder(QPointF position) const;
  void hover(std::optional<int> city);
  void closeNameField();
  void trace(QPointF from, QPointF to);
  void paintMove(QPainter& painter, int city) const;

  Tool tool_ = Tool::Look;
  Gesture gesture_ = Gesture::None;
  QPointF pressedAt_;
  QPointF pointer_;
  QPoint origin_;  ///< of the tile in which the pointer is, or the gesture began
  std::optional<int> hovered_;
  std::optional<int> selected_;  ///< by the Edit tool, to be moved or deleted
  std::optional<int> marked_;
  QLineEdit* nameField_ = nullptr;
};

}  // namespace ks::ui
