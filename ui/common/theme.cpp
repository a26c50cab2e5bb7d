#include "ui/common/theme.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QPainter>
#include <QPalette>
#include <QRegularExpression>
#include <QSvgRenderer>
#include <algorithm>
#include <array>

#include "ui/common/figure_mode.h"

namespace ks::ui {
namespace {

// The five strong colours are steps of lightness, and the bands grow darker all the way, so that both read in
// grey and to colour-blind eyes.
// clang-format off
const Theme kLight{.dark = false,
    .window = 0xEDF0F5, .card = 0xFFFFFF, .field = 0xF6F8FB, .hover = 0xE4ECF8, .border = 0xD6DCE7, .grid = 0xEBEEF4,
    .text = 0x1A2230, .muted = 0x5A677C, .faint = 0xA3ADBD,
    .accent = 0x0B60CC, .onAccent = 0xFFFFFF, .warm = 0xE06911, .green = 0x018768, .violet = 0x561987, .rose = 0x9D0B3C,
    .noteFill = 0xFFF1CC, .errorFill = 0xFFDEDB};
const Theme kDark{.dark = true,
    .window = 0x0E1118, .card = 0x171C26, .field = 0x1E2531, .hover = 0x263247, .border = 0x2C3546, .grid = 0x222937,
    .text = 0xE7EBF3, .muted = 0x97A3B8, .faint = 0x586479,
    .accent = 0x58B4FF, .onAccent = 0x08131F, .warm = 0xFFB95C, .green = 0x6BF5CB, .violet = 0x907AC7, .rose = 0xF16E93,
    .noteFill = 0x3B3218, .errorFill = 0x4D2327};
constexpr std::array<QRgb, 10> kLightBands{
    0xF39523, 0xADA005, 0x5AA139, 0x009669, 0x038581, 0x07748C, 0x066496, 0x0350A7, 0x3B35A5, 0x5F1A75};
constexpr std::array<QRgb, 10> kDarkBands{
    0xFFDF97, 0xD5DF58, 0x93DD76, 0x4DD59F, 0x03C7C1, 0x06B6DA, 0x0EA4F0, 0x5A8EF4, 0x8874E7, 0xAD55C8};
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

/// An SVG drawing, all in one colour.
QString inked(QString drawing, const QColor& ink) {
  static const QRegularExpression kColour(R"(#[0-9a-fA-F]{3,6}\b)");
  if (!drawing.section('>', 0, 0).contains(" fill=")) drawing.replace("<svg ", R"(<svg fill="#000" )");
  return drawing.replace(kColour, ink.name());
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
  QApplication::setFont(
      QApplication::font());  // a new style brings back the desktop's fonts for menus and tables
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
  QFile file(QString(":/icons/%1.svg").arg(name));
  const QByteArray source = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
  QIcon icon;
  for (const auto& [mode, ink] :
       {std::pair(QIcon::Normal, colour), std::pair(QIcon::Disabled, theme().faint)}) {
    QImage image(kPixels, kPixels, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    QSvgRenderer(source).render(&painter);
    painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
    painter.fillRect(image.rect(), ink);
    painter.end();
    image.setText(kDrawingKey, inked(QString::fromUtf8(source), ink));
    icon.addPixmap(QPixmap::fromImage(image), mode);
  }
  return icon;
}

}  // namespace ks::ui
