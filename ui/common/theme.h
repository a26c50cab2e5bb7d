#pragma once

#include <QColor>
#include <QIcon>

namespace ks::ui {

struct Theme {
  bool dark;
  QColor window, card, field, hover, border, grid;
  QColor text, muted, faint;
  QColor accent, onAccent, warm, green, violet, rose;
  QColor noteFill, errorFill;

  /// From warm for the lowest band to violet for the highest.
  QColor band(int index) const;

  /// The same sweep, spread over any number of bands.
  QColor band(int index, int count) const;
};

/// Widgets read this when they paint. A change reaches each of them as QEvent::StyleChange.
const Theme& theme();

/// Styles the whole application, and loads the embedded font the first time.
void setDarkTheme(bool dark);

QColor withAlpha(QColor colour, double alpha);
QColor blend(const QColor& from, const QColor& to, double share);

/// One of the embedded glyphs, in `colour`.
QIcon glyph(const char* name, const QColor& colour);

}  // namespace ks::ui
