#pragma once

#include <QWidget>

namespace ks::ui {

/// Shows a whole picture in the room that it has.
class FigurePreview : public QWidget {
 public:
  FigurePreview();

  void setPicture(const QImage& picture);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QImage picture_;
  QImage fitted_;
};

}  // namespace ks::ui
