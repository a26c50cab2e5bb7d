#pragma once

#include <QPointer>
#include <QTextBrowser>
#include <QTextDocument>
#include <QTimer>

#include "ui/teach/lesson_panel.h"

namespace ks::ui {

/// A lesson on a whole screen: the step's text in large type, and some of the window's panels drawn large.
class Presenter : public QWidget {
  Q_OBJECT

 public:
  struct Subject {
    QPointer<QWidget> widget;
    bool wide = false;                      ///< it needs the screen's whole width
    std::vector<QPointer<QWidget>> marked;  ///< parts of it that are to be ringed
  };

  Presenter(LessonActions actions, QWidget* window);

  /// While `moving`, the pictures are drawn again and again.
  void setPage(const LessonPage& page, std::vector<Subject> subjects, bool moving);

  bool hasNotes = false;  ///< in any step

  int textPixels() const { return text_.defaultFont().pixelSize(); }

 Q_SIGNALS:
  void left();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  double unit() const;
  void arrange();
  void fitText(const QSizeF& room);
  void drawPictures();
  void go(QAction* action);
  void showNotes(bool shown);

  LessonActions actions_;
  LessonPage page_;
  std::vector<Subject> subjects_;
  std::vector<std::pair<QRect, QImage>> pictures_;
  QPointer<QTextBrowser> notes_;
  QTextDocument text_;
  QRectF textBox_;
  QRectF pictureBox_;
  QTimer frame_;
  bool moving_ = false;
  bool blank_ = false;
};

}  // namespace ks::ui
