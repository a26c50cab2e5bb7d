#pragma once

#include <QColor>
#include <cmath>

#include "ui/common/theme.h"

namespace ks::ui {

/// For text on a band's or a class's colour, which may be light or dark in either theme.
inline QColor inkOn(const QColor& fill) {
  const auto light = [](double part) { return std::pow(part, 2.2); };
  const double luminance =
      0.2126 * light(fill.redF()) + 0.7152 * light(fill.greenF()) + 0.0722 * light(fill.blueF());
  return (luminance > 0.22) == theme().dark ? theme().onAccent : theme().text;
}

}  // namespace ks::ui
