#include "ui/common/figure.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QScopedValueRollback>
#include <QTableView>
#include <algorithm>
#include <cmath>

#include "ui/common/bar_table.h"
#include "ui/common/figure_mode.h"
#include "ui/common/figure_pose.h"
#include "ui/common/figure_sheet.h"
#include "ui/common/lettering.h"
#include "ui/common/pdf.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

constexpr int kCaptionFlags = Qt::AlignLeft | Qt::AlignTop | Qt::TextWordWrap;
constexpr QMargins kCaptionMargins{12, 6, 12, 7};
constexpr int kCaptionPixels = 11;

/// A widget that is laid out for a figure, for as long as this lives.
class Figure {
 public:
  Figure(QWidget& widget, const FigureStyle& style, bool vector)
      : widget_(widget), pose_(widget), caption_(style.caption.trimmed()), mode_(figureMode) {
    constexpr int kMostAttempts = 12;
    scale_ = style.scale > 0 ? std::clamp(style.scale, 0.05, 64.0) : 1;
    size_ = style.size;
    ownSize_ = size_.isEmpty();
    if (ownSize_) {
      const QSizeF own = widget.size() + QSize(0, captionHeight(widget.width()));
      size_ = {static_cast<int>(std::ceil(own.width() * scale_)),
               static_cast<int>(std::ceil(own.height() * scale_))};
    }
    size_ = size_.boundedTo({kMostFigurePixels, kMostFigurePixels}).expandedTo({1, 1});
    scale_ = std::max(scale_, 1.0 * std::max(size_.width(), size_.height()) / kMostFigurePixels);
    for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
      figureMode = {scale_, vector};
      if (layOut()) break;
    }
  }

  QSize size() const { return size_; }
  double scale() const { return scale_; }

  /// A view is made to lie on a card, and cards to lie on the window.
  QColor ground() const {
    const bool cards = widget_.objectName() == "card" || widget_.findChild<QWidget*>("card") != nullptr;
    return cards ? theme().window : theme().card;
  }

  void paint(Sheet& sheet) {
    SheetDevice device(sheet, page_, widget_);
    QPainter painter(&device);
    const QSize spare = room_ - widget_.size();
    widget_.render(&painter, {spare.width() / 2, spare.height() / 2}, {}, QWidget::DrawChildren);
    painter.setFont(fontOf(kCaptionPixels));
    painter.setPen(theme().text);
    const QRect box(0, room_.height(), page_.width(), page_.height() - room_.height());
    painter.drawText(box.marginsRemoved(kCaptionMargins), captionFlags(page_.width()), caption_);
  }

 private:
  QSize captionSize(int width, int flags) const {
    const QRect room(0, 0, std::max(1, width - kCaptionMargins.left() - kCaptionMargins.right()), 1);
    return QFontMetrics(fontOf(kCaptionPixels))
        .boundingRect(room, flags, caption_)
        .size()
        .grownBy(kCaptionMargins);
  }

  /// A long file name has no spaces to break at.
  int captionFlags(int width) const {
    return captionSize(width, kCaptionFlags).width() <= width ? kCaptionFlags : Qt::TextWrapAnywhere;
  }

  int captionHeight(int width) const {
    return caption_.isEmpty() ? 0 : captionSize(width, captionFlags(width)).height();
  }

  QSize pageAt(double scale) const {
    constexpr double kRounding = 1e-6;
    return {static_cast<int>(size_.width() / scale + kRounding),
            static_cast<int>(size_.height() / scale + kRounding)};
  }

  QSize roomAt(double scale) const { return pageAt(scale) - QSize(0, captionHeight(pageAt(scale).width())); }

  /// A whole workbench, a table or a listing can be squeezed further than it can be read. A BarTable
  /// drops columns instead.
  QSize leastSize() const {
    constexpr int kLeastBusyWidth = 1024;
    const auto shown = [](const auto& parts) { return std::ranges::count_if(parts, &QWidget::isVisible); };
    const bool busy =
        shown(widget_.findChildren<QWidget*>("card")) >=
            (shown(widget_.findChildren<QWidget*>("editor")) > 0 ? 2 : 3) ||
        shown(widget_.findChildren<QTableView*>()) + shown(widget_.findChildren<QWidget*>("kernelSource")) >
            shown(widget_.findChildren<BarTable*>());
    return pose_.leastSize().expandedTo({busy && !ownSize_ ? kLeastBusyWidth : 1, 1});
  }

  /// Returns whether the widget fits. If not, the scale has been lowered for the next attempt.
  bool layOut() {
    page_ = pageAt(scale_);
    room_ = roomAt(scale_);
    pose_.resize(room_.expandedTo({1, 1}));
    const QSize least = leastSize().expandedTo(widget_.size());
    const auto fitsAt = [&](double scale) { return roomAt(scale).expandedTo(least) == roomAt(scale); };
    if (fitsAt(scale_)) return true;
    const QSize needed = leastSize();
    double low = 0;
    for (int halving = 0; halving < 24; ++halving) {
      const double middle = (low + scale_) / 2;
      (roomAt(middle).expandedTo(needed) == roomAt(middle) ? low : scale_) = middle;
    }
    if (low > 0) scale_ = low;
    return false;
  }

  QWidget& widget_;
  Pose pose_;
  QString caption_;
  QScopedValueRollback<std::optional<FigureMode>> mode_;  ///< ends before the pose does
  QSize size_;
  bool ownSize_ = false;
  double scale_ = 1;
  QSize page_;  ///< in the widget's pixels, like `room_`
  QSize room_;
};

QByteArray pdfOf(Figure& figure) {
  constexpr int kMostPoints = 14'400;  // that readers accept
  const double points = std::max(figure.size().width(), figure.size().height()) > kMostPoints ? 0.5 : 1;
  return writePdf([&](QPdfWriter& writer) {
    writer.setResolution(72);
    writer.setPageLayout(
        {QPageSize(figure.size() * points, "Figure", QPageSize::ExactMatch), QPageLayout::Portrait, {}});
    QPainter painter(&writer);
    painter.fillRect(QRect({}, figure.size() * points), figure.ground());
    PainterSheet sheet(painter, figure.scale() * points);
    figure.paint(sheet);
  });
}

}  // namespace

QImage drawFigure(QWidget& widget, const FigureStyle& style) {
  Figure figure(widget, style, false);
  QImage image(figure.size(), QImage::Format_RGB32);
  if (image.isNull()) return image;
  image.fill(figure.ground());
  QPainter painter(&image);
  PainterSheet sheet(painter, figure.scale());
  figure.paint(sheet);
  painter.end();
  // So that a document takes it for as large as it would be on a screen, whichever screen drew it.
  const int dotsPerMetre = qRound(figure.scale() * 96 / 0.0254);
  image.setDotsPerMeterX(dotsPerMetre);
  image.setDotsPerMeterY(dotsPerMetre);
  return image;
}

QByteArray writeFigure(QWidget& widget, const FigureStyle& style, FigureFormat format, const QString& key,
                       const QByteArray& text) {
  if (format == FigureFormat::Png) {
    QImage image = drawFigure(widget, style);
    if (!key.isEmpty()) image.setText(key, QString::fromUtf8(text));
    QBuffer file;
    return image.save(&file, "png") ? file.data() : QByteArray();
  }
  Figure figure(widget, style, true);
  if (format == FigureFormat::Pdf) return pdfOf(figure);
  SvgSheet sheet(figure.size(), figure.scale(), figure.ground());
  figure.paint(sheet);
  return sheet.finish();
}

}  // namespace ks::ui
