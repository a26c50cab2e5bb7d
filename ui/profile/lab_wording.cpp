#include "ui/profile/lab_wording.h"

#include <QRegularExpression>

#include "ui/common/format.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

QString withoutZeros(QString figure) {
  static const QRegularExpression kZeros(R"((\.\d*[1-9])0+\b|\.0+\b)");
  return figure.replace(kZeros, "\\1");
}

}  // namespace

QString rungName(const lab::Rung& rung) {
  return text(rung.title()) + " · " + briefName(rung.device);
}

QString measuredOn(const lab::Race& race) {
  if (race.cpu.isModel()) return "the model of a card gives counts, and no times";
  return text("measured on " + (race.card ? race.card->label() + " and " : "") + race.cpu.label());
}

QColor rungColour(int index, int count) {
  return theme().band(index, count);
}

QString formatTick(double milliseconds) {
  return milliseconds == 0 ? "0" : withoutZeros(formatDuration(milliseconds));
}

QString formatBytes(double bytes) {
  return bytes < 999.5 ? formatCount(bytes) + " B" : withoutZeros(formatShort(bytes)) + "B";
}

QString formatRound(double value) {
  return (value < 0 ? "−" : "") + withoutZeros(formatShort(std::abs(value))).remove(' ');
}

}  // namespace ks::ui
