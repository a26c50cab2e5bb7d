#pragma once

#include <QPaintEngine>
#include <QPainter>
#include <QPainterPath>
#include <memory>

// Qt's own SVG and PDF devices let a widget draw outside itself, and its devices disagree on thin lines. So
// widgets paint on a SheetDevice, which hands plain shapes, text and pictures to a sheet of the wanted
// format.

namespace ks::ui {

/// Coordinates on a sheet are the widget's logical pixels.
class Sheet {
 public:
  struct Clip {
    QRectF box;
    QPainterPath path;  ///< a further limit, unless it is empty

    bool operator==(const Clip&) const = default;
  };

  struct Ink {
    QTransform transform;
    QPen pen;  ///< never cosmetic
    QBrush brush;
    double opacity = 1;
    bool smooth = true;  ///< false for fills that must meet without a seam, and for pixels that stay square
  };

  virtual ~Sheet() = default;

  virtual void setClip(const Clip& clip) = 0;
  virtual void addShape(const QPainterPath& path, const Ink& ink) = 0;
  virtual void addText(const QPointF& baseline, const QTextItem& text, const Ink& ink) = 0;
  virtual void addPicture(const QRectF& box, const QImage& picture, const Ink& ink) = 0;
};

/// Passes everything on to the painter of an image or a PDF page.
class PainterSheet : public Sheet {
 public:
  PainterSheet(QPainter& painter, double scale);

  void setClip(const Clip& clip) override;
  void addShape(const QPainterPath& path, const Ink& ink) override;
  void addText(const QPointF& baseline, const QTextItem& text, const Ink& ink) override;
  void addPicture(const QRectF& box, const QImage& picture, const Ink& ink) override;

 private:
  void use(const Ink& ink);
  void strokeInPieces(const QPainterPath& path);

  QPainter& painter_;
  QTransform scale_;
  bool pixels_;
};

class SvgSheet : public Sheet {
 public:
  SvgSheet(const QSize& size, double scale, const QColor& ground);

  void setClip(const Clip& clip) override;
  void addShape(const QPainterPath& path, const Ink& ink) override;
  void addText(const QPointF& baseline, const QTextItem& text, const Ink& ink) override;
  void addPicture(const QRectF& box, const QImage& picture, const Ink& ink) override;

  QByteArray finish();

 private:
  QByteArray paint(const QByteArray& part, const QBrush& brush, double opacity);
  void closeGroups();

  QByteArray out_;
  int groups_ = 0;
  int ids_ = 0;
};

class SheetDevice : public QPaintDevice {
 public:
  /// `like` is the widget, whose resolution the fonts need. `sheet` must outlive the device.
  SheetDevice(Sheet& sheet, const QSize& size, const QPaintDevice& like);

  QPaintEngine* paintEngine() const override { return engine_.get(); }

 protected:
  int metric(PaintDeviceMetric metric) const override;

 private:
  std::unique_ptr<QPaintEngine> engine_;
  QSize size_;
  int dotsPerInch_;
};

}  // namespace ks::ui
