#pragma once

#include <QEvent>
#include <QPointer>
#include <QWidget>

class QKeyEvent;

namespace ks::ui {

class FocusMark;

/// The visible children of `root`, at any depth, in reading order: rows first, and panel by panel.
QWidgetList inReadingOrder(const QWidget& root, bool (*wanted)(const QWidget&));

/// Makes all of a window usable without a mouse.
/// - Tab goes in reading order, whichever panels are shown, and a ring marks a view that it reaches.
/// - Space and Enter press a button that Tab has reached, even where Space is a shortcut.
/// - In a painted view, Ctrl and the arrows move a pointer (finely with Shift). Enter clicks there, and
///   Shift+Enter takes hold or lets go.
class KeyboardGuide : public QObject {
 public:
  explicit KeyboardGuide(QWidget* window);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void linkTabOrder() const;
  void mark(QWidget& widget);
  bool press(QWidget& widget, const QKeyEvent& key);
  bool point(QWidget& view, const QKeyEvent& key);
  void sendMouse(QWidget& view, QEvent::Type type);
  void leave(QWidget& widget);

  QWidget* window_;
  QPointer<FocusMark> mark_;
  bool tabbed_ = false;  ///< the focus came by the keyboard
  bool holding_ = false;
};

}  // namespace ks::ui
