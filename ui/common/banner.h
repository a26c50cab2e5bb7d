#pragma once

#include <QFrame>
#include <QLabel>

namespace ks::ui {

/// A message across the window that blocks nothing. It is hidden while empty, and can be closed.
class Banner : public QFrame {
 public:
  enum class Tone { Note, Error };

  explicit Banner(Tone tone);

  /// Setting the same message again does not reopen a closed banner.
  void setMessage(const QString& message);

 private:
  QLabel* label_;
};

}  // namespace ks::ui
