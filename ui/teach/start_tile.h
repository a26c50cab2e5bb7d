#pragma once

#include <QAbstractButton>

#include "ui/teach/start_page.h"

class QSvgRenderer;

namespace ks::ui {

/// A picture with a title and a few words, which is a button. A wide one has them side by side.
class StartTile : public QAbstractButton {
 public:
  StartTile(const StartPage::Tile& tile, bool wide);

  void setPicture(const QImage& picture);

  QSize sizeHint() const override;
  int heightForWidth(int width) const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QRectF pictureBox(int width) const;
  QRectF wordsBox(int width) const;
  void paintPicture(QPainter& painter, const QRectF& box);

  QString title_;
  QString summary_;
  bool wide_;
  QSvgRenderer* drawing_ = nullptr;
  QImage picture_;
  QImage fitted_;  ///< a painter's own scaling would drop thin lines
};

}  // namespace ks::ui
