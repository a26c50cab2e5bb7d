#include "tests/ui/window_driver.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QFileDialog>
#include <QMessageBox>
#include <QMimeData>
#include <QStandardPaths>

#include "app/shell/screenshot.h"

namespace ks::test {

using namespace app;

bool eventually(const std::function<bool()>& condition) {
  return QTest::qWaitFor(condition, 60'000);
}

int pixelsNear(QWidget& widget, const QColor& colour) {
  const QImage image = widget.grab().toImage();
  int count = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const QRgb pixel = image.pixel(x, y);
      const int apart = std::abs(qRed(pixel) - colour.red()) + std::abs(qGreen(pixel) - colour.green()) +
                        std::abs(qBlue(pixel) - colour.blue());
      count += apart < 90 ? 1 : 0;
    }
  }
  return count;
}

void WindowDriver::openWindow() {
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  QStandardPaths::setTestModeEnabled(true);  // the dialogs remember their last folder
  ui::setDarkTheme(false);
  session = std::make_unique<Session>();
  window = std::make_unique<MainWindow>(*session);
  finished = 0;
  lastRequest = {};
  QObject::connect(&session->runner, &Runner::finished, window.get(), [this] { ++finished; });
  QObject::connect(&session->runner, &Runner::started, window.get(), [this](const Request& request) {
    if (const auto* tour = request.as<TourRequest>()) lastRequest = *tour;
    if (const auto* filtering = request.as<FilterRequest>()) lastFiltering = *filtering;
  });
  for (QTableView* table : window->findChildren<QTableView*>())
    new QAbstractItemModelTester(table->model(), table);
  window->resize(1280, 720);
  window->show();
  QVERIFY(QTest::qWaitForWindowActive(window.get()));
}

void WindowDriver::closeWindow() {
  window.reset();
  session.reset();
}

void WindowDriver::clickMap(QPoint point, Qt::MouseButton button) {
  QTest::mouseClick(&canvas(), button, {}, point);
}

void WindowDriver::hoverMap(QPoint point) {
  QTest::mouseMove(window->windowHandle(), canvas().mapTo(window.get(), point));
}

void WindowDriver::drag(QWidget& widget, QPoint from, QPoint to) {
  QTest::mousePress(&widget, Qt::LeftButton, {}, from);
  QTest::mouseMove(&widget, (from + to) / 2);
  QTest::mouseMove(&widget, to);
  QTest::mouseRelease(&widget, Qt::LeftButton, {}, to);
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
  QTest::keyClick(window->windowHandle(), key, modifiers);
}

void WindowDriver::type(const QString& field, const QString& text) {
  QTest::keyClick(&find(field), Qt::Key_A, Qt::ControlModifier);
  QTest::keyClicks(&find(field), text);
}

void WindowDriver::pick(const QString& name, const QString& item) {
  auto& picker = find<QComboBox>(name);
  const int wanted = picker.findText(item);
  QVERIFY(wanted >= 0);
  for (int presses = 0; presses < picker.count() && picker.currentIndex() != wanted; ++presses)
    QTest::keyClick(&picker, picker.currentIndex() < wanted ? Qt::Key_Down : Qt::Key_Up);
}

void WindowDriver::drop(const QString& path) {
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile(path)});
#if QT_VERSION >= QT_VERSION_CHECK(6, 12, 0)
  const QPointF place(400, 300);
#else
  const QPoint place(400, 300);
#endif
  QDragEnterEvent enter(place, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(window.get(), &enter);
  QVERIFY(enter.isAccepted());
  QDropEvent event({400, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(window.get(), &event);
}

void WindowDriver::answerDialog(const QString& path) {
  QVERIFY(eventually([&] { return window->findChild<QFileDialog*>() != nullptr; }));
  auto& name = find<QLineEdit>("fileNameEdit");
  name.setText(path);
  QTest::keyClick(&name, Qt::Key_Return);
  QVERIFY(eventually([&] { return window->findChild<QFileDialog*>() == nullptr; }));
  reactivate();
}

void WindowDriver::answerQuestion(const QString& button) {
  QVERIFY(eventually([&] { return window->findChild<QMessageBox*>() != nullptr; }));
  photograph("question", &find<QMessageBox>());
  for (QAbstractButton* offered : find<QMessageBox>().buttons()) {
    if (offered->text().remove('&') == button) QTest::mouseClick(offered, Qt::LeftButton);
  }
  QVERIFY(eventually([&] { return window->findChild<QMessageBox*>() == nullptr; }));
  if (window->findChild<QDialog*>() == nullptr) reactivate();
}

void WindowDriver::reactivate() {
  if (!window->isVisible()) return;
  window->activateWindow();
  QVERIFY(QTest::qWaitForWindowActive(window.get()));
}

bool WindowDriver::idleAfter(int runs) {
  return eventually([&] { return finished >= runs && state() == State::Idle; });
}

bool WindowDriver::openAndWait(const LoadRequest& source, const Settings& settings) {
  const auto before = lastRequest.problem;
  window->files().open(source, settings);
  return eventually([&] {
    return lastRequest.problem != before && canvas().tour() != nullptr && label("Run time") != "–";
  });
}

bool WindowDriver::openTour(const Values& values, int cities, const std::string& method) {
  return openAndWait({.options = citiesOption(cities)}, {.method = method, .values = values});
}

bool WindowDriver::openText(const QString& name, const QByteArray& content, const Values& values) {
  return openAndWait({writeFile(folder, name, content)}, {.values = values});
}

void WindowDriver::photograph(const QString& name, QWidget* widget) {
  const QString target = qEnvironmentVariable("KERNELSCOPE_SHOTS");
  if (!target.isEmpty()) Screenshot(target + "/" + name + ".png").save(widget != nullptr ? *widget : *window);
}

}  // namespace ks::test
