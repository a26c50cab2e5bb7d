#pragma once

#include <stop_token>

#include "gpu/lvq/dataset.h"

// Generated sets of labelled vectors. Each is the same every time, and has no name yet.

namespace ks::lvq {

Dataset makeBlobs();
Dataset makeMoons();
Dataset makeSpirals();

/// An invented table of fruit. Its columns have very different scales, and the last three are noise.
Dataset makeFruit();

/// One way to write a digit, as a grid of signed distances to its outline.
struct Glyph {
  int digit = 0;
  int rows = 0;
  int columns = 0;
  float height = 0;           ///< of the ink, which is in the middle of the grid; in cells
  std::vector<float> depths;  ///< row by row, in cells; above zero in the ink
};

/// Distorted glyphs, framed as MNIST's digits are: light on dark, fitted to 20 pixels of 28, and with their
/// centre of mass in the middle. Each of the ten digits needs a glyph.
Dataset makeDigits(std::span<const Glyph> glyphs, const std::stop_token& stop = {});

}  // namespace ks::lvq
