#pragma once

#include "app/filter/window/filter_controller.h"
#include "app/filter/workbench.h"
#include "app/lvq/window/lvq_controller.h"
#include "app/lvq/workbench.h"
#include "app/shell/main_window.h"
#include "app/tour/window/tour_controller.h"
#include "app/tour/workbench.h"
#include "tests/support/fixtures.h"
#include "tests/ui/find_widget.h"

namespace ks::test {

bool eventually(const std::function<bool()>& condition);

/// How many of the widget's pixels are about that colour.
int pixelsNear(QWidget& widget, const QColor& colour);

/// The whole window, offscreen, and a user's hands on it.
class WindowDriver {
 protected:
  using State = app::Runner::State;

  void openWindow();
  void closeWindow();

  /// Pages have fields of the same name, so the one that is shown is searched first.
  template <class Widget = QWidget>
  Widget& find(const QString& name = {}) {
    auto* widget = findWidget<Widget>(*window->findChild<QStackedWidget*>("pages")->currentWidget(), name);
    if (widget == nullptr) widget = findWidget<Widget>(*window, name);
    if (widget == nullptr) qFatal("the window has no '%s'", qPrintable(name));
    return *widget;
  }

  QString label(const QString& name) { return find<QLabel>(name).text(); }
  QString line(const QString& name) { return find<ui::ElidedLabel>(name).content(); }
  ui::TourCanvas& canvas() { return find<ui::TourCanvas>(); }
  const tour::Problem& problem() { return canvas().map()->problem(); }
  QPoint at(int city) { return canvas().positionOf(city).toPoint(); }
  app::FilterController& filters() const {
    return dynamic_cast<app::FilterController&>(window->controller(app::filterWorkbench()));
  }
  app::LvqController& classifiers() const {
    return dynamic_cast<app::LvqController&>(window->controller(app::lvqWorkbench()));
  }
  State state() const { return session->runner.state(); }

  void click(const QString& name) { QTest::mouseClick(&find(name), Qt::LeftButton); }
  void clickMap(QPoint point, Qt::MouseButton button = Qt::LeftButton);
  void hoverMap(QPoint point);
  static void drag(QWidget& widget, QPoint from, QPoint to);
  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
  void type(const QString& field, const QString& text);
  void pick(const QString& name, const QString& item);
  void drop(const QString& path);

  /// These wait for the dialog to come, and to go.
  void answerDialog(const QString& path);
  void answerQuestion(const QString& button);
  void reactivate();

  bool idleAfter(int runs);

  /// These wait for the first tour.
  bool openTour(const Values& values, int cities = 300, const std::string& method = "auto");
  bool openText(const QString& name, const QByteArray& content, const Values& values = {{"seconds", 1000}});

  /// If KERNELSCOPE_SHOTS names a folder, leaves a picture there for a person to look at.
  void photograph(const QString& name, QWidget* widget = nullptr);

  QTemporaryDir folder;
  std::unique_ptr<app::Session> session;
  std::unique_ptr<app::MainWindow> window;
  int finished = 0;
  TourRequest lastRequest;
  FilterRequest lastFiltering;

 private:
  bool openAndWait(const app::LoadRequest& source, const Settings& settings);
};

}  // namespace ks::test
