#pragma once

#include <QImage>
#include <QWidget>
#include <array>

// Pictures of the window, or of one of its panels, for slides, papers and web pages.

namespace ks::ui {

enum class FigureFormat { Png, Svg, Pdf };

/// In the order of FigureFormat.
inline constexpr std::array<const char*, 3> kFigureSuffixes{"png", "svg", "pdf"};

inline constexpr int kMostFigurePixels = 16'384;  ///< along each side

struct FigureStyle {
  QSize size;        ///< of the whole figure, in pixels; empty for the widget's own size times `scale`
  double scale = 1;  ///< of type and lines, against the screen's; less if the widget needs more room
  QString caption;   ///< plain text, wrapped under the picture and inside `size`
};

struct FigurePreset {
  const char* name;
  const char* title;
  QSize size;
  double scale;
};

inline constexpr std::array<FigurePreset, 3> kFigurePresets{
    {{"slide", "Slide (16:9, large type)", {1920, 1080}, 2.5},
     {"paper", "Paper (3:2)", {2100, 1400}, 3},
     {"web", "Web (16:10)", {1440, 900}, 1.5}}};

/// Lays the widget out for the figure, draws it without focus or hover marks, and puts it back as it was. The
/// same content gives the same pixels, whatever was drawn before and however long that took.
QImage drawFigure(QWidget& widget, const FigureStyle& style);

/// The bytes of a file, which hold no date or random number. SVG and PDF have vectors and text, and bitmaps
/// only for what is made of pixels. A PNG file also carries `text` under `key`.
QByteArray writeFigure(QWidget& widget, const FigureStyle& style, FigureFormat format,
                       const QString& key = {}, const QByteArray& text = {});

}  // namespace ks::ui
