#include "ui/common/format.h"

#include <QLocale>
#include <algorithm>
#include <array>
#include <cmath>

namespace ks::ui {
namespace {

QString fixed(double value, int decimals) {
  static const QLocale kEnglish(QLocale::English, QLocale::UnitedStates);
  return kEnglish.toString(value, 'f', decimals).replace('-', QChar(u'−'));
}

QString threeDigits(double value) {
  return fixed(value, value < 9.995 ? 2 : (value < 99.95 ? 1 : 0));
}

}  // namespace

QString text(std::string_view utf8) {
  return QString::fromUtf8(utf8.data(), std::ssize(utf8));
}

QString formatCount(double count) {
  return fixed(count, 0);
}

QString formatLength(double length, bool whole) {
  if (whole || length == 0) return formatCount(length);
  return fixed(length, std::clamp(5 - static_cast<int>(std::floor(std::log10(std::abs(length)))), 0, 9));
}

QString formatExact(double value) {
  return QString::number(value, 'f', QLocale::FloatingPointShortest);
}

QString formatShort(double value) {
  constexpr std::array kPrefixes{"", " k", " M", " G", " T", " P"};
  std::size_t prefix = 0;
  for (; value >= 999.5 && prefix + 1 < kPrefixes.size(); ++prefix) value /= 1000;
  return (value < 1 ? QString::number(value, 'g', 3) : threeDigits(value)) + kPrefixes[prefix];
}

QString formatDuration(double milliseconds) {
  if (milliseconds < 0.9995) return threeDigits(milliseconds * 1e3) + " µs";
  if (milliseconds < 999.5) return threeDigits(milliseconds) + " ms";
  return threeDigits(milliseconds / 1e3) + " s";
}

QString formatClock(double seconds, int decimals) {
  const qint64 unit = std::llround(std::pow(10, decimals));
  const qint64 ticks = std::llround(seconds * static_cast<double>(unit));
  const qint64 whole = ticks / unit;
  const auto padded = [](qint64 value, int digits) {
    return QString::number(value).rightJustified(digits, '0');
  };
  const QString minutes =
      whole < 3600 ? padded(whole / 60, 1) : padded(whole / 3600, 1) + ":" + padded(whole / 60 % 60, 2);
  return minutes + ":" + padded(whole % 60, 2) + (decimals > 0 ? "." + padded(ticks % unit, decimals) : "");
}

QString formatHertz(double hertz) {
  return hertz < 1000 ? QString::number(hertz, 'g', 4) : QString::number(hertz / 1000, 'g', 4) + "k";
}

QString formatDecibels(double decibels) {
  constexpr double kSilent = -200;
  return decibels < kSilent ? "−∞" : fixed(decibels, 1);
}

QString formatPercent(double share) {
  const double percent = 100 * share;
  if (percent > 0 && percent < 1e-4) return "0.0001%";  // rounded up, since it is not nothing
  return (percent > 0 && percent < 0.0995 ? QString::number(percent, 'g', 2) : threeDigits(percent)) + "%";
}

QString formatSmall(double value) {
  if (value == 0) return "0";
  return QString::number(value, 'e', 1).replace("e-0", "e-").replace("e+0", "e").replace('-', QChar(u'−'));
}

QString formatFactor(double factor) {
  if (factor < 99.95) return QString::number(factor, 'f', 1) + "×";
  return formatCount(QString::number(factor, 'g', 3).toDouble()) + "×";
}

QString countOf(double count, const QString& one, const QString& several) {
  return formatCount(count) + " " + (count == 1 ? one : (several.isEmpty() ? one + "s" : several));
}

QString briefName(const Device& device) {
  if (device.isModel()) return "the model";
  const QString name = device.backend == Backend::Cpu ? "CPU" : QString("CUDA %1").arg(device.index);
  return device.remote ? "remote " + name : name;
}

QString tooltip(const QString& plain) {
  return "<p>" + plain.toHtmlEscaped().replace('\n', "<br>") + "</p>";
}

QString menuText(QString plain) {
  return plain.replace('&', "&&").replace('\t', ' ').replace('\n', ' ');
}

QString sentence(QString clause) {
  return clause.isEmpty() ? clause : clause.replace(0, 1, clause[0].toUpper()) + ".";
}

}  // namespace ks::ui
