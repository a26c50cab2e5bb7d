#include "ui/common/figure_sheet.h"

#include <QGlyphRun>
#include <QSvgRenderer>
#include <QTextLayout>
#include <algorithm>
#include <cmath>

#include "ui/common/figure_mode.h"

namespace ks::ui {
namespace {

constexpr int kDeviceRatio = 4;  // styles then ask for large icons

class SheetEngine : public QPaintEngine {
 public:
  SheetEngine(Sheet& sheet, const QSize& size) : QPaintEngine(AllFeatures), sheet_(sheet), all_({}, size) {}

  bool begin(QPaintDevice* /*device*/) override { return true; }
  bool end() override { return true; }
  Type type() const override { return User; }

  void updateState(const QPaintEngineState& changed) override {
    clipStale_ =
        clipStale_ || changed.state().testAnyFlags(DirtyClipRegion | DirtyClipPath | DirtyClipEnabled);
  }

  void drawPath(const QPainterPath& path) override { add(path, state->brush()); }

  using QPaintEngine::drawPolygon;
  void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override {
    QPainterPath path;
    path.addPolygon(QList<QPointF>(points, points + count));
    if (mode == PolylineMode) return add(path, {});
    path.setFillRule(mode == OddEvenMode ? Qt::OddEvenFill : Qt::WindingFill);
    path.closeSubpath();
    add(path, state->brush());
  }

  using QPaintEngine::drawLines;
  void drawLines(const QLineF* lines, int count) override {
    QPainterPath path;
    for (int index = 0; index < count; ++index) {
      path.moveTo(lines[index].p1());
      path.lineTo(lines[index].p2());
    }
    add(path, {});
  }

  void drawTextItem(const QPointF& baseline, const QTextItem& text) override {
    if (text.text().isEmpty()) return QPaintEngine::drawTextItem(baseline, text);
    const Sheet::Ink ink = inkNow();
    const QRectF box(baseline.x(), baseline.y() - text.ascent(), text.width(),
                     text.ascent() + text.descent());
    if (!text.text().trimmed().isEmpty() && reaches(box, ink)) sheet_.addText(baseline, text, ink);
  }

  void drawPixmap(const QRectF& box, const QPixmap& pixmap, const QRectF& part) override {
    drawImage(box, pixmap.toImage(), part, Qt::AutoColor);
  }

  void drawImage(const QRectF& box, const QImage& image, const QRectF& part,
                 Qt::ImageConversionFlags /*flags*/) override {
    if (const QString drawing = image.text(kDrawingKey); !drawing.isEmpty())
      return QSvgRenderer(drawing.toUtf8()).render(painter(), box);
    Sheet::Ink ink = inkNow();
    ink.smooth = state->renderHints().testFlag(QPainter::SmoothPixmapTransform) ||
                 image.devicePixelRatio() == kDeviceRatio;
    if (reaches(box, ink))
      sheet_.addPicture(box, part.toRect() == image.rect() ? image : image.copy(part.toRect()), ink);
  }

 private:
  Sheet::Ink inkNow() const {
    Sheet::Ink ink{state->transform() * toSheet_, state->pen(), {}, state->opacity()};
    if (ink.pen.isCosmetic()) {
      constexpr double kHairline = 0.7;
      const double width = ink.pen.widthF() > 0 ? ink.pen.widthF() : kHairline;
      ink.pen.setWidthF(width / std::sqrt(std::abs(ink.transform.determinant())));
      ink.pen.setCosmetic(false);
    }
    return ink;
  }

  void add(const QPainterPath& path, const QBrush& brush) {
    Sheet::Ink ink = inkNow();
    if (brush.gradient() != nullptr || brush.color().alpha() > 0) ink.brush = brush;
    if (ink.pen.color().alpha() == 0) ink.pen = Qt::NoPen;
    const bool stroked = ink.pen.style() != Qt::NoPen;
    if (path.isEmpty() || (!stroked && ink.brush.style() == Qt::NoBrush)) return;
    if (!state->renderHints().testFlag(QPainter::Antialiasing)) {
      ink.smooth = stroked;
      if (stroked) ink.transform.translate(0.5, 0.5);  // a rough line lies right of and below its points
    }
    const double reach = stroked ? ink.pen.widthF() : 0;
    if (reaches(path.controlPointRect().adjusted(-reach, -reach, reach, reach), ink))
      sheet_.addShape(path, ink);
  }

  /// Whether any of `box` can be seen. If so, the sheet has the clip for it.
  bool reaches(const QRectF& box, const Sheet::Ink& ink) {
    if (std::exchange(clipStale_, false)) {
      own_ = {all_, {}};
      if (painter()->hasClipping()) {
        const QPainterPath path = (state->transform() * toSheet_).map(painter()->clipPath());
        own_ = {path.boundingRect(), path.elementCount() > 5 ? path : QPainterPath()};
      }
    }
    // The holes in a widget's region are for opaque children, which are drawn later.
    const QRectF widget =
        systemClip().isEmpty() ? all_ : toSheet_.mapRect(QRectF(systemClip().boundingRect()));
    const Sheet::Clip clip{own_.box & widget, own_.path};
    const QRectF covered = ink.transform.mapRect(box);
    if (!clip.box.intersects(covered)) return false;
    if (clip != given_) sheet_.setClip(given_ = clip);
    return true;
  }

  Sheet& sheet_;
  QRectF all_;
  QTransform toSheet_ = QTransform::fromScale(1.0 / kDeviceRatio, 1.0 / kDeviceRatio);
  bool clipStale_ = true;
  Sheet::Clip own_;
  Sheet::Clip given_;
};

bool hasCurves(const QPainterPath& path) {
  for (int index = 0; index < path.elementCount(); ++index)
    if (path.elementAt(index).isCurveTo()) return true;
  return false;
}

/// Inter has other forms of signs such as - and × for use beside digits, and a PDF file would not say which
/// characters those are. This is the text with the usual forms in their places, if it has any such.
std::optional<QGlyphRun> inUsualForms(const QTextItem& text) {
  const QString content = text.text();
  const auto joins = [](QChar letter) { return letter.script() > QChar::Script_Cyrillic; };
  if (std::ranges::any_of(content, joins)) return std::nullopt;
  QTextLayout layout(content, text.font());
  layout.beginLayout();
  layout.createLine();
  layout.endLayout();
  QList<QGlyphRun> runs = layout.glyphRuns();
  if (runs.size() != 1) return std::nullopt;
  const QList<quint32> usual = runs[0].rawFont().glyphIndexesForString(content);
  if (usual.size() != runs[0].glyphIndexes().size() || usual == runs[0].glyphIndexes()) return std::nullopt;
  runs[0].setGlyphIndexes(usual);
  return runs[0];
}

}  // namespace

PainterSheet::PainterSheet(QPainter& painter, double scale)
    : painter_(painter),
      scale_(QTransform::fromScale(scale, scale)),
      pixels_(painter.paintEngine()->type() == QPaintEngine::Raster) {
  painter_.setRenderHint(QPainter::LosslessImageRendering);
}

void PainterSheet::setClip(const Clip& clip) {
  const QRectF box = scale_.mapRect(clip.box);
  painter_.resetTransform();
  painter_.setClipRect(
      pixels_ ? QRectF(QPointF(box.topLeft().toPoint()), QPointF(box.bottomRight().toPoint())) : box);
  if (!clip.path.isEmpty()) painter_.setClipPath(scale_.map(clip.path), Qt::IntersectClip);
}

void PainterSheet::use(const Ink& ink) {
  if (const QTransform wanted = ink.transform * scale_; wanted != painter_.transform())
    painter_.setTransform(wanted);
  painter_.setPen(ink.pen);
  painter_.setBrush(ink.brush);
  painter_.setOpacity(ink.opacity);
  painter_.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform, ink.smooth);
}

void PainterSheet::addShape(const QPainterPath& path, const Ink& ink) {
  constexpr int kLongPath = 48;
  use(ink);
  const bool line = ink.brush.style() == Qt::NoBrush && ink.pen.style() == Qt::SolidLine;
  if (pixels_ && line && path.elementCount() > kLongPath && !hasCurves(path)) return strokeInPieces(path);
  painter_.drawPath(path);
}

/// The time that QPainter takes over a wide line grows with the square of its corners.
void PainterSheet::strokeInPieces(const QPainterPath& path) {
  constexpr int kPiece = 12;
  QPolygonF piece;
  for (int index = 0; index < path.elementCount(); ++index) {
    const QPainterPath::Element point = path.elementAt(index);
    if (point.isMoveTo() || piece.size() == kPiece) {
      painter_.drawPolyline(piece);
      piece.remove(0, piece.size() - (point.isMoveTo() ? 0 : 1));
    }
    piece << point;
  }
  painter_.drawPolyline(piece);
}

void PainterSheet::addText(const QPointF& baseline, const QTextItem& text, const Ink& ink) {
  use(ink);
  if (const std::optional<QGlyphRun> run = pixels_ ? std::nullopt : inUsualForms(text))
    return painter_.drawGlyphRun(baseline - run->positions().constFirst(), *run);
  painter_.drawTextItem(baseline, text);
}

void PainterSheet::addPicture(const QRectF& box, const QImage& picture, const Ink& ink) {
  use(ink);
  const QRectF target = painter_.transform().mapRect(box);
  const QSize pixels = target.size().toSize().expandedTo({1, 1});
  if (!pixels_) {
    // Readers blur a picture that they enlarge.
    const QSize whole(std::max(1, pixels.width() / picture.width()),
                      std::max(1, pixels.height() / picture.height()));
    return painter_.drawImage(
        box, ink.smooth ? picture
                        : picture.scaled(picture.width() * whole.width(), picture.height() * whole.height()));
  }
  painter_.resetTransform();
  painter_.setRenderHint(QPainter::Antialiasing, false);
  const QSize off = pixels - picture.size();
  const bool fits = std::abs(off.width()) <= 1 && std::abs(off.height()) <= 1;
  painter_.drawImage(QRect(target.topLeft().toPoint(), fits ? picture.size() : pixels), picture);
}

SheetDevice::SheetDevice(Sheet& sheet, const QSize& size, const QPaintDevice& like)
    : engine_(std::make_unique<SheetEngine>(sheet, size)), size_(size), dotsPerInch_(like.logicalDpiY()) {}

int SheetDevice::metric(PaintDeviceMetric metric) const {
  constexpr double kInch = 25.4;
  switch (metric) {
    case PdmWidth:
      return kDeviceRatio * size_.width();
    case PdmHeight:
      return kDeviceRatio * size_.height();
    case PdmWidthMM:
      return qRound(kInch * size_.width() / dotsPerInch_);
    case PdmHeightMM:
      return qRound(kInch * size_.height() / dotsPerInch_);
    case PdmDpiX:
    case PdmDpiY:
    case PdmPhysicalDpiX:
    case PdmPhysicalDpiY:
      return dotsPerInch_;
    case PdmDepth:
      return 32;
    case PdmNumColors:
      return 0;
    case PdmDevicePixelRatio:
      return kDeviceRatio;
#if QT_VERSION >= QT_VERSION_CHECK(6, 8, 0)
    case PdmDevicePixelRatioF_EncodedA:
    case PdmDevicePixelRatioF_EncodedB:
      return encodeMetricF(metric, kDeviceRatio);
#endif
    default:
      return QPaintDevice::metric(metric);
  }
}

}  // namespace ks::ui
