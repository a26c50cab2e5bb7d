#pragma once

#include <QString>
#include <QStringList>
#include <concepts>
#include <string_view>

#include "gpu/runtime/device.h"

// Numbers as the window writes them: the same in every locale, so that figures can be made again.

namespace ks::ui {

QString text(std::string_view utf8);

QString formatCount(double count);                  ///< "58,001"
QString formatLength(double length, bool whole);    ///< "378,032" or "2,782.60"
QString formatExact(double value);                  ///< "58001" or "0.9995": for a field that is read back
QString formatShort(double value);                  ///< three digits and a prefix: "1.25 G"
QString formatDuration(double milliseconds);        ///< "12.3 µs", "4.56 ms", "7.89 s"
QString formatClock(double seconds, int decimals);  ///< "0:03.25", "1:02:03"
QString formatHertz(double hertz);                  ///< "640", "1.28k"
QString formatDecibels(double decibels);            ///< "−22.1"
QString formatPercent(double share);                ///< "12.3%", "0.42%", "0.0031%"
QString formatSmall(double value);                  ///< "3.1e−7"
QString formatFactor(double factor);                ///< "3.2×", "1,240×"

/// "1 row", "2,392 cities". Without `several`, the plural ends in s.
QString countOf(double count, const QString& one, const QString& several = {});
template <std::integral Whole>
QString countOf(Whole count, const QString& one, const QString& several = {}) {
  return countOf(static_cast<double>(count), one, several);
}

QString briefName(const Device& device);  ///< "CPU" or "CUDA 0"

/// A tooltip that wraps, and in which `plain` is never taken for markup.
QString tooltip(const QString& plain);

/// The text of a menu entry or a button, in which nothing of `plain` is taken for a mnemonic or a shortcut.
QString menuText(QString plain);

/// With a capital and a full stop, unless it is empty.
QString sentence(QString clause);

/// The names of a table's rows, or of what they point at.
template <class Table>
QStringList namesIn(const Table& table) {
  QStringList names;
  for (const auto& row : table) {
    if constexpr (requires { row->name; }) {
      names.append(text(row->name));
    } else {
      names.append(text(row.name));
    }
  }
  return names;
}

}  // namespace ks::ui
