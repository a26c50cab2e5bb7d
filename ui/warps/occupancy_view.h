#pragma once

#include <QWidget>
#include <array>

class QComboBox;
class QSpinBox;

namespace ks::ui {

class OccupancyPicture;

/// How many warps a multiprocessor would keep resident, as a what-if. It has no frame, and belongs in a card.
/// The picker of the card is a view control.
class OccupancyView : public QWidget {
  Q_OBJECT

 public:
  struct Guess {
    int threads = 128;    ///< of a block
    int registers = 32;   ///< of a thread
    int sharedBytes = 0;  ///< of a block

    bool operator==(const Guess&) const = default;
  };

  OccupancyView();

  /// The kernel's own block and shared memory. The what-if starts again from each one that has changed.
  void setKernel(int threads, int sharedBytes);

  Guess guess() const;
  void setGuess(const Guess& guess);  ///< brought within the card's limits

  QString sentence() const;  ///< the resident warps, and what limits them

 private:
  QComboBox* card_;
  std::array<QSpinBox*, 3> fields_{};  ///< in the order of Guess
  QAction* reset_;
  OccupancyPicture* picture_;
  Guess kernel_;
};

}  // namespace ks::ui
