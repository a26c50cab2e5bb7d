#pragma once

#include <QWidget>
#include <vector>

namespace ks::ui {

/// Shows some of its widgets, each in a fixed share of its room. One widget can so be part of several views.
class Board : public QWidget {
 public:
  static constexpr int kCells = 12;  ///< across, and down

  struct Tile {
    QWidget* widget;
    QRect cells;

    bool operator==(const Tile&) const = default;
  };

  void adopt(QWidget* widget);  ///< it is hidden until a tile names it
  void setTiles(std::vector<Tile> tiles);

  QSize minimumSizeHint() const override;

 protected:
  void resizeEvent(QResizeEvent* /*event*/) override { place(); }

 private:
  void place();

  std::vector<Tile> tiles_;
};

}  // namespace ks::ui
