#include "ui/teach/figure_preview.h"

#include <QPainter>

#include "ui/common/theme.h"

namespace ks::ui {

FigurePreview::FigurePreview() {
  setObjectName("figurePreview");
  setAccessibleName("Preview");
  setMinimumSize(420, 280);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void FigurePreview::setPicture(const QImage& picture) {
  picture_ = picture;
  fitted_ = {};
  update();
}

void FigurePreview::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().border);
  painter.drawRoundedRect(rect(), 8, 8);
  if (picture_.isNull()) return;

  QRect box({}, picture_.size().scaled(size() - QSize(24, 24), Qt::KeepAspectRatio).expandedTo({1, 1}));
  box.moveCenter(rect().center());
  const QSize pixels = box.size() * devicePixelRatio();
  if (fitted_.size() != pixels)
    fitted_ = picture_.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  painter.drawImage(box, fitted_);
}

}  // namespace ks::ui
