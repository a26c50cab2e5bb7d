#pragma once

#include <QTextBrowser>

#include "ui/teach/lesson_panel.h"

namespace ks::ui {

/// A step's text, with a link for each answer that is still hidden.
class PassageView : public QTextBrowser {
  Q_OBJECT

 public:
  explicit PassageView(const char* id);

  /// As a `sheet` it is a page of its own, with the heading, the pictures, and type as large as fits.
  void setPage(const LessonPage& page, bool sheet);

 Q_SIGNALS:
  void answerWanted(int number);  ///< from 1

 protected:
  QVariant loadResource(int type, const QUrl& name) override;
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  void fill();
  QString htmlOfSheet() const;

  LessonPage page_;
  bool sheet_ = false;
};

}  // namespace ks::ui
