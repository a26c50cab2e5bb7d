#pragma once

#include <QPaintDevice>
#include <optional>

// What a view that keeps pixels, or draws in a hurry, must know while it is drawn for a figure.

namespace ks::ui {

struct FigureMode {
  double scale = 1;     ///< the figure's pixels for each of the widget's
  bool vector = false;  ///< shapes and text are wanted, and not pictures of them
};

/// Set only while a figure is drawn.
inline std::optional<FigureMode> figureMode;

inline bool drawingVectors() {
  return figureMode && figureMode->vector;
}

/// In place of `devicePixelRatio()`.
inline double pixelRatio(const QPaintDevice& device) {
  return figureMode ? figureMode->scale : device.devicePixelRatio();
}

/// A picture that has an SVG drawing as its text under this key is replaced by that drawing in a figure.
inline constexpr const char* kDrawingKey = "drawing";

}  // namespace ks::ui
