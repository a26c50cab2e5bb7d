#pragma once

#include <QFrame>
#include <QLabel>
#include <functional>
#include <vector>

namespace ks::ui {

/// A message across the window that blocks nothing. It is hidden while empty, and can be closed.
class Banner : public QFrame {
 public:
  enum class Tone { Note, Error };

  /// A button beside the message, for a way past what it reports.
  struct Button {
    QString title;
    std::function<void()> act;
  };

  using Buttons = std::vector<Button>;

  explicit Banner(Tone tone);

  /// Setting the same message again does not reopen a closed banner.
  void setMessage(const QString& message);

  /// They stay until the message changes.
  void offer(const Buttons& offers);

 private:
  QLabel* label_;
  std::vector<QWidget*> buttons_;
};

}  // namespace ks::ui
