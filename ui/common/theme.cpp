#include "ui/common/theme.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>
#include <algorithm>
#include <array>

namespace ks::ui {
namespace {

// clang-format off
const Theme kLight{.dark = false,
    .window = 0xEDF0F5, .card = 0xFFFFFF, .field = 0xF6F8FB, .hover = 0xE4ECF8, .border = 0xD6DCE7, .grid = 0xEBEEF4,
    .text = 0x1A2230, .muted = 0x5A677C, .faint = 0xA3ADBD,
    .accent = 0x1668D6, .onAccent = 0xFFFFFF, .warm = 0xD65F0E, .green = 0x0B8A62, .violet = 0x9A3FC8, .rose = 0xD92662,
    .noteFill = 0xFFF1CC, .errorFill = 0xFFDEDB};
const Theme kDark{.dark = true,
    .window = 0x0E1118, .card = 0x171C26, .field = 0x1E2531, .hover = 0x263247, .border = 0x2C3546, .grid = 0x222937,
    .text = 0xE7EBF3, .muted = 0x97A3B8, .faint = 0x586479,
    .accent = 0x58B4FF, .onAccent = 0x08131F, .warm = 0xFFAD54, .green = 0x47D6A0, .violet = 0xD79BFF, .rose = 0xFF7FA6,
    .noteFill = 0x3B3218, .errorFill = 0x4D2327};
constexpr std::array<QRgb, 10> kLightBands{
    0xC92F4B, 0xDB5A1E, 0xC98400, 0x8A9A0B, 0x2E9B4E, 0x0A9793, 0x1283C4, 0x3F62DB, 0x7A4DD1, 0xB03DAE};
constexpr std::array<QRgb, 10> kDarkBands{
    0xFF6F87, 0xFF9159, 0xF7BC4A, 0xC5D656, 0x67D987, 0x3FD4CD, 0x52BCFA, 0x87A1FF, 0xB492FF, 0xEB87E6};
// clang-format on

const Theme* current = &kLight;

void loadFont() {
  if (QApplication::font().family() == "Inter" && !QFontDatabase::applicationFontFamilies(0).isEmpty())
    return;
  for (const char* weight : {"Regular", "SemiBold"}) {
    QFontDatabase::addApplicationFont(QString(":/fonts/Inter-%1").arg(weight));
  }
  QFont font("Inter");
  font.setPixelSize(13);
  font.setStyleStrategy(QFont::NoSubpixelAntialias);  // coloured fringes would show on a slide
  QApplication::setStyle("Fusion");
  QApplication::setFont(font);
  QApplication::setWindowIcon(QIcon(":/icons/kernelscope.svg"));
}

QPalette paletteOf(const Theme& colours) {
  QPalette palette(colours.field, colours.window);
  palette.setColor(QPalette::Base, colours.card);
  palette.setColor(QPalette::AlternateBase, colours.field);
  for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText})
    palette.setColor(role, colours.text);
  palette.setColor(QPalette::PlaceholderText, colours.muted);
  palette.setColor(QPalette::Highlight, colours.accent);
  palette.setColor(QPalette::HighlightedText, colours.onAccent);
  return palette;
}

QString styleSheetOf(const Theme& colours) {
  QFile file(":/style.qss");
  QString sheet = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
  const std::initializer_list<std::pair<const char*, QColor>> names{
      {"$window", colours.window},     {"$card", colours.card},         {"$field", colours.field},
      {"$hover", colours.hover},       {"$border", colours.border},     {"$text", colours.text},
      {"$muted", colours.muted},       {"$faint", colours.faint},       {"$accent", colours.accent},
      {"$onAccent", colours.onAccent}, {"$noteFill", colours.noteFill}, {"$errorFill", colours.errorFill}};
  for (const auto& [name, colour] : names) sheet.replace(name, colour.name());
  return sheet;
}

}  // namespace

QColor Theme::band(int index) const {
  return (dark ? kDarkBands : kLightBands)[index % kLightBands.size()];
}

QColor Theme::band(int index, int count) const {
  constexpr int kLast = kLightBands.size() - 1;
  const double place = count > 1 ? std::clamp(1.0 * index * kLast / (count - 1), 0.0, 1.0 * kLast) : 6;
  const auto below = static_cast<int>(place);
  return blend(band(below), band(std::min(below + 1, kLast)), place - below);
}

const Theme& theme() {
  return *current;
}

void setDarkTheme(bool dark) {
  current = dark ? &kDark : &kLight;
  loadFont();
  QApplication::setPalette(paletteOf(*current));
  qApp->setStyleSheet(styleSheetOf(*current));
}

QColor withAlpha(QColor colour, double alpha) {
  colour.setAlphaF(static_cast<float>(alpha));
  return colour;
}

QColor blend(const QColor& from, const QColor& to, double share) {
  const auto between = [share](int one, int other) { return qRound(one + share * (other - one)); };
  return {between(from.red(), to.red()), between(from.green(), to.green()), between(from.blue(), to.blue())};
}

QIcon glyph(const char* name, const QColor& colour) {
  constexpr int kPixels = 64;
  QSvgRenderer drawing(QString(":/icons/%1.svg").arg(name));
  QIcon icon;
  for (const auto& [mode, ink] :
       {std::pair(QIcon::Normal, colour), std::pair(QIcon::Disabled, theme().faint)}) {
    QPixmap pixmap(kPixels, kPixels);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    drawing.render(&painter);
    painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
    painter.fillRect(pixmap.rect(), ink);
    painter.end();
    icon.addPixmap(pixmap, mode);
  }
  return icon;
}

}  // namespace ks::ui
