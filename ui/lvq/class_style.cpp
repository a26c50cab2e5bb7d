#include "ui/lvq/class_style.h"

#include <QPainter>
#include <QtMath>
#include <array>

#include "ui/common/lettering.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

// The first six follow Okabe and Ito's palette.
// clang-format off
constexpr std::array<QRgb, 10> kLight{
    0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0xD55E00, 0x3B2A8C, 0xA9B32B, 0x882255, 0x6B7482};
constexpr std::array<QRgb, 10> kDark{
    0x3D95F0, 0xFFB02E, 0x21C493, 0xF08FC4, 0x9ADCFF, 0xF0692B, 0x9B7BFF, 0xF3EC6B, 0xC9476F, 0xC3CAD6};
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
