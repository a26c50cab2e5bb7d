#pragma once

#include <QPointer>
#include <QTimer>
#include <QWidget>

namespace ks::ui {

/// Dims a window but for some of its widgets, and labels those. It takes no input, and goes away at the first
/// click outside `spared`.
class Spotlight : public QWidget {
 public:
  struct Mark {
    QPointer<QWidget> target;
    QString label;
  };

  /// `spared` is never dimmed.
  Spotlight(QWidget* window, QWidget* spared);

  void setMarks(std::vector<Mark> marks);

  /// Of the targets, in the window; empty for one that is out of sight.
  std::vector<QRect> places() const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QRect placeOf(const QWidget* widget) const;
  void drawLabel(QPainter& painter, const QRect& place, const QString& label) const;
  void follow();

  QPointer<QWidget> spared_;
  std::vector<Mark> marks_;
  std::vector<QRect> shown_;
  QTimer watch_;  ///< a widget is not told when one that holds it moves
};

}  // namespace ks::ui
