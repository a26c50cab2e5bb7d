#pragma once

#include <QTimer>

#include "app/shell/workbench_files.h"

namespace ks::app {

/// What the window tells the user: a banner for the last failure, one for notes, and a moment's news.
class Notices : public QObject {
  Q_OBJECT

 public:
  Notices();

  // The window takes them over.
  QWidget* errors() const { return errors_; }
  QWidget* notes() const { return notes_; }

  /// With no text, it takes the last away.
  void complain(const QString& why, const Buttons& buttons = {});

  /// Likewise, and a click on any of the buttons takes it away.
  void offer(const QString& message, Buttons buttons);

  /// Shows the Error that `work` throws. Returns whether there was none.
  bool attempt(const std::function<void()>& work);

  void setNotes(const Message& notes, const Buttons& buttons);

  /// Good news goes to the status line for a while, so that nothing moves.
  void announce(const QString& news);
  const QString& news() const { return news_; }

 Q_SIGNALS:
  void newsChanged();

 private:
  ui::Banner* errors_ = new ui::Banner(ui::Banner::Tone::Error);
  ui::Banner* notes_ = new ui::Banner(ui::Banner::Tone::Note);
  std::string noted_;
  QString news_;
  QTimer newsClock_;
};

/// Tells the Notices of the window that `widget` is in.
void announce(QWidget* widget, const QString& news);

}  // namespace ks::app
