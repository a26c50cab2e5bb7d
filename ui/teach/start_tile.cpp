#include "ui/teach/start_tile.h"

#include <QFileInfo>
#include <QPainter>
#include <QSvgRenderer>
#include <QtMath>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

constexpr double kRim = 6;       // around the picture
constexpr double kPadding = 11;  // around the words
constexpr double kLeading = 3;
constexpr double kAspect = 0.625;

QFont titleFont() {
  return fontOf(13, true);
}

QFont summaryFont() {
  return fontOf(12);
}

double heightOf(const QString& words, const QFont& font, double width) {
  if (words.isEmpty()) return 0;
  return QFontMetricsF(font).boundingRect({0, 0, width, 1000}, Qt::TextWordWrap, words).height();
}

QRectF fitInto(const QRectF& box, const QSizeF& shape) {
  QRectF fitted({}, shape.scaled(box.size(), Qt::KeepAspectRatio));
  fitted.moveCenter(box.center());
  return fitted;
}

}  // namespace

StartTile::StartTile(const StartPage::Tile& tile, bool wide)
    : title_(tile.title), summary_(tile.summary), wide_(wide) {
  setObjectName("tile." + tile.id);
  setAccessibleName(title_);
  setAccessibleDescription(summary_);
  setToolTip(tooltip(summary_.isEmpty() ? title_ : title_ + '\n' + summary_));
  setAttribute(Qt::WA_Hover);
  setCursor(Qt::PointingHandCursor);
  setFocusPolicy(Qt::StrongFocus);
  QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  policy.setHeightForWidth(true);
  setSizePolicy(policy);
  if (const QString path = ":/icons/" + tile.id + ".svg"; QFileInfo::exists(path))
    drawing_ = new QSvgRenderer(path, this);
}

void StartTile::setPicture(const QImage& picture) {
  picture_ = picture;
  fitted_ = {};
  update();
}

QSize StartTile::sizeHint() const {
  const int width = wide_ ? 400 : 200;
  return {width, heightForWidth(width)};
}

QRectF StartTile::pictureBox(int width) const {
  const double across = wide_ ? 0.44 * width : width - 2 * kRim;
  return {kRim, kRim, across, std::round(kAspect * across)};
}

QRectF StartTile::wordsBox(int width) const {
  const QRectF picture = pictureBox(width);
  const QPointF corner = wide_ ? QPointF(picture.right() + kPadding, kPadding)
                               : QPointF(kPadding, picture.bottom() + kPadding - kLeading);
  const double across = std::max(1.0, width - corner.x() - kPadding);
  const double below = summary_.isEmpty() ? 0 : kLeading + heightOf(summary_, summaryFont(), across);
  return {corner, QSizeF(across, heightOf(title_, titleFont(), across) + below)};
}

int StartTile::heightForWidth(int width) const {
  return qCeil(std::max(pictureBox(width).bottom() + kRim, wordsBox(width).bottom() + kPadding));
}

void StartTile::paintPicture(QPainter& painter, const QRectF& box) {
  if (!picture_.isNull()) {
    const QRect target = fitInto(box, picture_.size()).toRect();
    const QSize pixels = target.size() * painter.device()->devicePixelRatio();
    if (fitted_.size() != pixels)
      fitted_ = picture_.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    painter.drawImage(target, fitted_);
  } else if (drawing_ != nullptr) {
    drawing_->render(&painter, fitInto(box, drawing_->viewBoxF().size()));
  } else {
    painter.setBrush(theme().border);
    for (const double offset : {-14.0, 0.0, 14.0})
      painter.drawEllipse(box.center() + QPointF(offset, 0), 3, 3);
  }
}

void StartTile::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  const bool lit = underMouse() || hasFocus();
  const double line = hasFocus() ? 2 : 1;
  painter.setPen(QPen(lit ? theme().accent : theme().border, line));
  painter.setBrush(isDown() ? theme().hover : theme().card);
  painter.drawRoundedRect(QRectF(rect()).adjusted(line / 2, line / 2, -line / 2, -line / 2), 8, 8);

  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().field);
  painter.drawRoundedRect(pictureBox(width()), 5, 5);
  paintPicture(painter, pictureBox(width()));

  QRectF words = wordsBox(width());
  painter.setFont(titleFont());
  painter.setPen(lit ? theme().accent : theme().text);
  painter.drawText(words, Qt::TextWordWrap, title_);
  words.setTop(words.top() + heightOf(title_, titleFont(), words.width()) + kLeading);
  painter.setFont(summaryFont());
  painter.setPen(theme().muted);
  painter.drawText(words, Qt::TextWordWrap, summary_);
}

}  // namespace ks::ui
