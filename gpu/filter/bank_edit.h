#pragma once

#include <optional>

#include "gpu/filter/bank_spec.h"

namespace ks::filter {

/// The bands of a custom bank and which one is chosen. Edits keep them in order, and the choice with its
/// band.
struct BankEdit {
  std::vector<BandSpec> bands;
  int chosen = 0;

  /// Moves an edge of the chosen band towards `hertz`, as far as the bands' other edges allow. A band that
  /// meets it there follows, unless it is to move `alone`.
  void moveEdge(bool upper, double hertz, bool alone);

  /// Replaces the chosen band. Bands that met it follow its edges, if that leaves them any width. Throws
  /// Error for a band that has a fault.
  void replace(const BandSpec& band);

  /// Gives every band the chosen one's window, attenuation and length.
  void spreadWindow();

  /// Splits the band at `hertz`, fills the gap there, or adds an octave beyond the ends. Without a frequency
  /// it takes the first gap, or else the middle of the chosen band. Throws Error if there is no room.
  void add(std::optional<double> hertz, double nyquist);

  /// Leaves a gap. Throws Error for the last band.
  void remove();

 private:
  void sort();
};

}  // namespace ks::filter
