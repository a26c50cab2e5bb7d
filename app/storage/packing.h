#pragma once

#include <QByteArray>
#include <span>
#include <vector>

// Long lists of numbers as bytes that compress well. docs/reference/formats.md describes the layout.

namespace ks::app {

/// How coarsely numbers may be kept: by one of these, or else exactly.
struct Grain {
  double step = 0;  ///< to the nearest multiple
  int levels = 0;   ///< likewise, with about so many steps from the least to the most
  int bits = 0;     ///< of the mantissa
};

/// Each number is a whole code: a count of `step`s, or without one its own bits, less the last `shift`.
struct Packed {
  double step = 0;
  int shift = 0;
  bool delta = false;  ///< each code is kept as its difference from the one before
  int width = 1;       ///< bytes to a code
  QByteArray planes;   ///< the lowest byte of every code, then the next, and so on
};

/// Rounds the numbers, and returns the step that all are then multiples of, or 0.
double snap(std::span<double> numbers, Grain grain);

/// `step` is what `snap` returned.
Packed pack(std::span<const double> numbers, double step);

std::vector<double> unpack(const Packed& packed);

}  // namespace ks::app
