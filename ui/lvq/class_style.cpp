#include "ui/lvq/class_style.h"

#include <QPainter>
#include <QtMath>
#include <array>

#include "ui/common/lettering.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

// The first six have the hues of Okabe and Ito's palette, each at a lightness of its own.
// clang-format off
constexpr std::array<QRgb, 10> kLight{
    0x026492, 0xFE9824, 0x049972, 0x831E4B, 0x7ED0FC, 0xC64813, 0x2C277F, 0xC9DB65, 0xD08ABF, 0x667081};
constexpr std::array<QRgb, 10> kDark{
    0x028CDE, 0xF8BE1B, 0x02BD7D, 0xC04770, 0xA0E7FF, 0xF36E37, 0x415DD7, 0xFBF279, 0xFF98CF, 0x818D9A};
// clang-format on

/// A regular figure, with every other corner drawn in by `dent`.
struct Shape {
  int corners;
  double degrees;
  double size;
  double dent;
};

constexpr std::array kShapes{Shape{20, 0, 1, 1},     Shape{4, 45, 1.22, 1}, Shape{3, -90, 1.4, 1},
                             Shape{4, 0, 1.28, 1},   Shape{3, 90, 1.4, 1},  Shape{10, -90, 1.45, 0.52},
                             Shape{8, 45, 1.5, 0.42}};
static_assert(kShapes.size() * kLight.size() == kClassStyles);

}  // namespace

QColor classColour(int label) {
  return (theme().dark ? kDark : kLight)[label % kLight.size()];
}

void paintMarker(QPainter& painter, const QPointF& centre, double radius, int label) {
  const Shape& shape = kShapes[label % kShapes.size()];
  QPolygonF outline(shape.corners);
  for (int corner = 0; corner < shape.corners; ++corner) {
    const double angle = qDegreesToRadians(shape.degrees + 360.0 * corner / shape.corners);
    const double reach = radius * shape.size * (corner % 2 == 1 ? shape.dent : 1);
    outline[corner] = centre + reach * QPointF(std::cos(angle), std::sin(angle));
  }
  painter.setBrush(classColour(label));
  painter.drawPolygon(outline);
}

QString className(const lvq::Schema& schema, int label) {
  return oneLine(schema.classNames[label]);
}

void paintClassLabel(QPainter& painter, const QRectF& box, const lvq::Schema& schema, int label) {
  painter.setPen(Qt::NoPen);
  paintMarker(painter, {box.left() + 5, box.center().y()}, 3.8, label);
  paintName(painter, box.adjusted(14, 0, 0, 0), className(schema, label), theme().text);
}

}  // namespace ks::ui
