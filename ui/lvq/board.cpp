#include "ui/lvq/board.h"

#include <algorithm>

#include "ui/common/widgets.h"

namespace ks::ui {

void Board::adopt(QWidget* widget) {
  widget->setParent(this);
  widget->hide();
}

void Board::setTiles(std::vector<Tile> tiles) {
  if (tiles == tiles_) return;
  for (const Tile& old : tiles_) {
    if (std::ranges::find(tiles, old.widget, &Tile::widget) == tiles.end()) old.widget->hide();
  }
  tiles_ = std::move(tiles);
  place();
  for (const Tile& tile : tiles_) tile.widget->show();
  updateGeometry();
}

QSize Board::minimumSizeHint() const {
  QSize least(0, 0);
  for (const Tile& tile : tiles_) {
    const QSize own = tile.widget->minimumSizeHint().grownBy({0, 0, kGap, kGap}) * kCells;
    least = least.expandedTo(
        {own.width() / tile.cells.width() - kGap, own.height() / tile.cells.height() - kGap});
  }
  return least;
}

void Board::place() {
  // Each tile has a gap to its right and below it, which for the last ones lies outside the board.
  const auto corner = [this](int column, int row) {
    return QPoint((width() + kGap) * column / kCells, (height() + kGap) * row / kCells);
  };
  for (const auto& [widget, cells] : tiles_) {
    widget->setGeometry({corner(cells.left(), cells.top()),
                         corner(cells.right() + 1, cells.bottom() + 1) - QPoint(kGap + 1, kGap + 1)});
  }
}

}  // namespace ks::ui
