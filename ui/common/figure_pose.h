#pragma once

#include <QPointer>
#include <QWidget>
#include <functional>
#include <vector>

namespace ks::ui {

/// Holds a widget ready for a figure, and puts it back when it ends. No event loop may run meanwhile, so the
/// screen never shows the pose.
class Pose : public QObject {
 public:
  explicit Pose(QWidget& widget);
  ~Pose() override;

  /// Lays the widget out at `size`, as far as its limits allow.
  void resize(const QSize& size);

  QSize leastSize() const;

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void reveal();
  void keepScrolling();
  void dropFocus();
  void dropHover();
  void dropChrome();
  void settle();
  void layOutAt(const QSize& size);

  QWidget& widget_;
  std::vector<std::function<void()>> undo_;  ///< run from last to first
};

}  // namespace ks::ui
