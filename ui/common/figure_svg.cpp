// The sheet that writes SVG.

#include <QBuffer>
#include <QFontInfo>
#include <cmath>

#include "ui/common/figure_sheet.h"

namespace ks::ui {
namespace {

QByteArray number(double value, double steps = 100) {
  return QByteArray::number(std::round(value * steps) / steps + 0.0, 'g', 12);
}

QByteArray attribute(const QByteArray& name, const QByteArray& value) {
  return ' ' + name + "=\"" + value + '"';
}

QByteArray attribute(const QByteArray& name, double value) {
  return attribute(name, number(value, 1000));
}

QByteArray place(const QRectF& box) {
  return attribute("x", box.x()) + attribute("y", box.y()) + attribute("width", box.width()) +
         attribute("height", box.height());
}

QByteArray transformOf(const QTransform& matrix) {
  if (matrix.isIdentity()) return {};
  const QByteArray shift = number(matrix.dx()) + ' ' + number(matrix.dy()) + ')';
  if (matrix.type() == QTransform::TxTranslate) return attribute("transform", "translate(" + shift);
  QByteArray terms = "matrix(";
  for (const double term : {matrix.m11(), matrix.m12(), matrix.m21(), matrix.m22()})
    terms += number(term, 1e6) + ' ';
  return attribute("transform", terms + shift);
}

QByteArray outline(const QPainterPath& path) {
  QByteArray steps;
  QPointF start;
  for (int index = 0; index < path.elementCount(); ++index) {
    const QPainterPath::Element point = path.elementAt(index);
    const bool last = index + 1 == path.elementCount() || path.elementAt(index + 1).isMoveTo();
    if (point.isMoveTo()) start = point;
    if (point.isLineTo() && last && start == point) {
      steps += 'Z';
      continue;
    }
    // Some readers refuse very long lines.
    if (index % 64 == 63) steps += '\n';
    steps += "MLC "[point.type] + number(point.x) + ' ' + number(point.y);
  }
  return attribute("d", steps);
}

/// XML cannot hold control characters, even as references.
QByteArray escaped(const QString& content) {
  QString kept;
  for (const char32_t code : content.toUcs4()) {
    if (code >= ' ' && code != 0xFFFE && code != 0xFFFF) kept += QStringView(QChar::fromUcs4(code));
  }
  return kept.toHtmlEscaped().toUtf8();
}

QByteArray lineStyle(const QPen& pen) {
  QByteArray style = attribute("stroke-width", pen.widthF());
  if (pen.capStyle() != Qt::FlatCap)
    style += attribute("stroke-linecap", pen.capStyle() == Qt::RoundCap ? "round" : "square");
  if (pen.joinStyle() == Qt::RoundJoin || pen.joinStyle() == Qt::BevelJoin)
    style += attribute("stroke-linejoin", pen.joinStyle() == Qt::RoundJoin ? "round" : "bevel");
  if (pen.style() == Qt::SolidLine) return style;
  QByteArrayList dashes;
  for (const double dash : pen.dashPattern()) dashes << number(dash * pen.widthF());
  return style + attribute("stroke-dasharray", dashes.join(' '));
}

}  // namespace

SvgSheet::SvgSheet(const QSize& size, double scale, const QColor& ground) {
  out_ =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\"" +
      attribute("width", size.width()) + attribute("height", size.height()) +
      attribute("viewBox", "0 0 " + number(size.width()) + ' ' + number(size.height())) + ">\n";
  const QByteArray fill = paint("fill", ground, 1);
  out_ += "<rect" + place(QRectF({}, size)) + fill + "/>\n<g" +
          transformOf(QTransform::fromScale(scale, scale)) +
          attribute("font-family", "Inter, 'Helvetica Neue', Helvetica, Arial, sans-serif") + ">\n";
}

void SvgSheet::closeGroups() {
  for (; groups_ > 0; --groups_) out_ += "</g>\n";
}

void SvgSheet::setClip(const Clip& clip) {
  const auto open = [this](const QByteArray& shape) {
    const QByteArray id = "clip" + QByteArray::number(++ids_);
    out_ += "<defs><clipPath" + attribute("id", id) + '>' + shape + "/></clipPath></defs>\n<g" +
            attribute("clip-path", "url(#" + id + ')') + ">\n";
    ++groups_;
  };
  closeGroups();
  open("<rect" + place(clip.box));
  if (!clip.path.isEmpty()) open("<path" + outline(clip.path));
}

/// The attributes of a fill or a stroke. A gradient is written out first.
QByteArray SvgSheet::paint(const QByteArray& part, const QBrush& brush, double opacity) {
  if (brush.style() == Qt::NoBrush) return attribute(part, "none");
  QByteArray ink = brush.color().name().toLatin1();
  if (brush.style() == Qt::LinearGradientPattern) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-static-cast-downcast): the style says which kind it is
    const auto& ramp = static_cast<const QLinearGradient&>(*brush.gradient());
    const QByteArray id = "ramp" + QByteArray::number(++ids_);
    const bool logical = ramp.coordinateMode() == QGradient::LogicalMode;
    out_ += "<linearGradient" + attribute("id", id) +
            attribute("gradientUnits", logical ? "userSpaceOnUse" : "objectBoundingBox") +
            attribute("x1", ramp.start().x()) + attribute("y1", ramp.start().y()) +
            attribute("x2", ramp.finalStop().x()) + attribute("y2", ramp.finalStop().y()) + '>';
    for (const auto& [offset, colour] : ramp.stops()) {
      out_ += "<stop" + attribute("offset", offset) + attribute("stop-color", colour.name().toLatin1()) +
              attribute("stop-opacity", colour.alphaF()) + "/>";
    }
    out_ += "</linearGradient>\n";
    ink = "url(#" + id + ')';
  } else {
    opacity *= brush.color().alphaF();
  }
  return attribute(part, ink) + (opacity < 1 ? attribute(part + "-opacity", opacity) : QByteArray());
}

void SvgSheet::addShape(const QPainterPath& path, const Ink& ink) {
  QByteArray style = paint("fill", ink.brush, ink.opacity);
  if (ink.brush.style() != Qt::NoBrush && path.fillRule() == Qt::OddEvenFill && path.elementCount() > 5)
    style += attribute("fill-rule", "evenodd");
  if (ink.pen.style() != Qt::NoPen)
    style += paint("stroke", ink.pen.brush(), ink.opacity) + lineStyle(ink.pen);
  if (!ink.smooth) style += attribute("shape-rendering", "crispEdges");
  out_ += "<path" + transformOf(ink.transform) + style + outline(path) + "/>\n";
}

void SvgSheet::addText(const QPointF& baseline, const QTextItem& text, const Ink& ink) {
  const QFont font = text.font();
  const QFontInfo found(font);
  QByteArray style = attribute("font-size", found.pixelSize()) + paint("fill", ink.pen.brush(), ink.opacity);
  if (font.weight() != QFont::Normal) style += attribute("font-weight", static_cast<double>(font.weight()));
  if (font.italic()) style += attribute("font-style", "italic");
  if (found.fixedPitch())
    style += attribute("font-family", '\'' + escaped(found.family().remove('\'')) + "', monospace");
  // The length holds the layout where another font stands in.
  out_ += "<text" + transformOf(ink.transform) + attribute("x", baseline.x()) + attribute("y", baseline.y()) +
          style + attribute("textLength", text.width()) +
          R"( lengthAdjust="spacingAndGlyphs" xml:space="preserve">)" + escaped(text.text()) + "</text>\n";
}

void SvgSheet::addPicture(const QRectF& box, const QImage& picture, const Ink& ink) {
  QBuffer file;
  picture.save(&file, "png");
  out_ += "<image" + transformOf(ink.transform) + place(box) + attribute("preserveAspectRatio", "none") +
          (ink.opacity < 1 ? attribute("opacity", ink.opacity) : QByteArray()) +
          (ink.smooth ? "" : R"( image-rendering="optimizeSpeed" style="image-rendering:pixelated")") +
          attribute("xlink:href", "data:image/png;base64," + file.data().toBase64()) + "/>\n";
}

QByteArray SvgSheet::finish() {
  closeGroups();
  return out_ + "</g>\n</svg>\n";
}

}  // namespace ks::ui
