// The list of stops, names, the turned map, and how files come and go.

#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QtMath>

#include "tests/ui/window_driver.h"
#include "ui/common/theme.h"
#include "ui/tour/graticule.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

class TestStops : public QObject, WindowDriver {
  Q_OBJECT

  QTableView& list() { return find<QTableView>("stopList"); }
  QModelIndex index(int row, int column) { return list().model()->index(row, column); }
  QString cell(int row, int column) { return index(row, column).data().toString(); }
  QString selected() { return list().selectionModel()->selectedRows(1).value(0).data().toString(); }
  void trigger(const char* id) { find<QAction>(id).trigger(); }
  bool shows(const QString& text) {
    return std::ranges::any_of(window->findChildren<QLabel*>(),
                               [&](const QLabel* each) { return each->isVisible() && each->text() == text; });
  }

  /// Its shortest tour is 400 long.
  bool openSquare() {
    return openText("square.csv", "name,x,y\nAsh,0,0\nDeal,100,100\nBirch,40,0\nElm,0,100\n<b>Cedar,100,0\n",
                    {{"steps", 20}}) &&
           idleAfter(1);
  }

  void enter(const QString& name, Qt::Key key = Qt::Key_Return) {
    auto* field = qobject_cast<QLineEdit*>(QApplication::focusWidget());
    QVERIFY(field != nullptr);
    QTest::keyClicks(field, name);
    photograph("naming-" + field->objectName());
    QTest::keyClick(field, key);
  }

 private Q_SLOTS:
  void init() { openWindow(); }
  void cleanup() { closeWindow(); }

  void theListHasTheStopsInOrderAndIsLinkedWithTheMap() {
    QVERIFY(openSquare() && list().isVisible());
    const std::vector<int> order = canvas().tour()->order;
    double total = 0;
    for (int row = 0; row < 5; ++row) {
      const double leg = problem().distance(order[row], order[(row + 1) % 5]);
      QCOMPARE(cell(row, 0).toInt(), row + 1);
      QCOMPARE(cell(row, 1).toStdString(), problem().names[order[row]]);
      QCOMPARE(cell(row, 2).toDouble(), leg);
      total += leg;
      QCOMPARE(cell(row, 3).toDouble(), total);
    }
    QCOMPARE(total, 400);

    clickMap(at(3));
    QCOMPARE(selected(), "Elm");
    canvas().zoomBy(30, at(3));
    const int row = static_cast<int>(std::ranges::find(order, 4) - order.begin());
    QTest::mouseClick(list().viewport(), Qt::LeftButton, {}, list().visualRect(index(row, 1)).center());
    QVERIFY(canvas().marked() == 4 && canvas().rect().contains(at(4)));

    pick("route", "Open path");
    QVERIFY(idleAfter(2));
    QCOMPARE(cell(4, 2) + cell(4, 3), "–300.0");
    QCOMPARE(selected(), "<b>Cedar");
    QCOMPARE(window->size(), QSize(1280, 720));
  }

  void citiesAreNamedFromTheListAndTheMap() {
    QVERIFY(openSquare());
    clickMap(at(1));
    press(Qt::Key_F2);
    enter("Not this", Qt::Key_Escape);
    QCOMPARE(problem().names[1], "Deal");
    press(Qt::Key_F2);
    enter("Dover");
    QVERIFY(idleAfter(2) && problem().names[1] == "Dover" && selected() == "Dover");

    list().setFocus();
    QTest::keyClick(&list(), Qt::Key_F2);
    enter("Deal East");
    QVERIFY(idleAfter(3) && problem().names[1] == "Deal East" && selected() == "Deal East");
    QCOMPARE(window->edits().size(), 1UL);
    trigger("undo");
    QCOMPARE(problem().names[1], "Dover");
    trigger("undo");
    QVERIFY(problem().names[1] == "Deal" && window->edits().empty());
  }

  void aMatrixCanBeNamedAndSaved() {
    QVERIFY(openText("m.tsp",
                     "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: "
                     "UPPER_ROW\nEDGE_WEIGHT_SECTION\n3 4 5\n"));
    clickMap(at(2));
    press(Qt::Key_F2);
    enter("Depot");
    trigger("saveCities");
    answerDialog(folder.filePath("named.tsp"));
    QCOMPARE(readCities(folder.filePath("named.tsp"))->label(2), "Depot");
  }

  void theListFollowsALargeLiveRun() {
    const int cities = 20'000;
    QVERIFY(openTour({{"seconds", 1000}}, cities) && !list().isVisible());
    trigger("showStops");
    list().setCurrentIndex(index(cities - 1, 1));
    const int city = canvas().marked().value();
    const QString first = cell(cities - 1, 3);
    QVERIFY(eventually([&] { return cell(cities - 1, 3) != first; }));
    trigger("stop");
    QVERIFY(idleAfter(1) && shows("over 10,000 cities"));
    KS_VERIFY_NEAR(cell(cities - 1, 3).remove(',').toDouble(), canvas().tour()->length, 1);
    QCOMPARE(selected(), QString("City %1").arg(city + 1));
    photograph("stops-large");
  }

  void aTurnedMapIsEditedAndKept() {
    QVERIFY(openSquare());
    press(Qt::Key_T);  // Ash, at the bottom left, goes to the top left
    QVERIFY(at(0).x() < at(1).x() && at(0).y() < at(1).y());
    press(Qt::Key_M);
    QVERIFY(at(0).x() > at(1).x() && at(0).y() < at(1).y());
    press(Qt::Key_E);
    clickMap((at(2) + at(3)) / 2);
    QVERIFY(idleAfter(2));
    KS_VERIFY_NEAR(problem().cities[5].x, 20, 1);
    KS_VERIFY_NEAR(problem().cities[5].y, 50, 1);
    clickMap(at(2));
    QCOMPARE(selected(), "Birch");

    const QPoint birch = at(2);
    const QImage figure = window->stage().draw("map", {{800, 450}, 1});
    const QString path = writeFile(
        folder, "turned.kswork",
        writeWorkspace(window->stage().capture(), folder.filePath("turned.kswork"), Samples::Whole));
    press(Qt::Key_T);
    QVERIFY(window->stage().draw("map", {{800, 450}, 1}) != figure);
    closeWindow();
    openWindow();
    drop(path);
    QVERIFY(eventually(
        [&] { return canvas().tour() != nullptr && state() == State::Idle && list().isVisible(); }));
    QCOMPARE(at(2), birch);
    QVERIFY(find<QAction>("mirrorMap").isChecked());
  }

  void theGraticuleTurnsWithTheCities() {
    const auto cities = std::make_shared<const tour::Problem>(
        tour::Problem{"", tour::Rule::GreatCircle, {{10, 50}, {0, 40}, {25, 58}}});
    for (int way = 0; way < 8; ++way) {
      const ui::CityMap map(cities, nullptr, {way % 4, way >= 4});
      QCOMPARE(map.cityAt(map.points()[2], 1e-6), cities->cities[2]);
      const ui::Viewport view{{600, 400}, map.points()[0], 900};
      const ui::Graticule graticule(*map.projection(), view);
      QVERIFY(graticule.labels.size() > 6);
      for (const auto& label : graticule.labels) {
        const tour::City place = map.cityAt(view.toMap(label.at), 1e-6).value();
        const double degrees = label.text.section("°", 0, 0).toDouble() * (label.text.endsWith('W') ? -1 : 1);
        KS_VERIFY_NEAR(label.text.endsWith('N') ? place.y : place.x, degrees, 2);
      }
    }
  }

  void theWorldIsTurnedWhole() {
    window->files().open({.sample = "world", .workbench = tourWorkbench()},
                         Settings{.values = {{"steps", 30}, {"bound", 0}}});
    QVERIFY(idleAfter(1) && label("Lower bound") == "No bound" && shows("turned off"));
    const QSizeF upright = canvas().map()->bounds().size();
    trigger("showStops");
    list().setCurrentIndex(index(3, 1));
    photograph("stops-world");
    trigger("turnMap");
    trigger("mirrorMap");
    QCOMPARE(canvas().map()->bounds().size(), upright.transposed());
    ui::setDarkTheme(true);
    photograph("stops-turned");
  }

  void anExportStartsBesideTheInputAndMovesNothing() {
    QVERIFY(openSquare());
    const QPoint corner = canvas().mapTo(window.get(), QPoint());
    QFileDialog().setDirectory(QDir::root());  // which the next dialog would take up
    trigger("exportTour");
    QCOMPARE(find<QFileDialog>().directory(), QDir(folder.path()));
    answerDialog("route.csv");
    QVERIFY(QFile::exists(folder.filePath("route.csv")));
    KS_VERIFY_CONTAINS(line("deviceLine"), "Wrote the tour to route.csv");
    QVERIFY(!find("noteText").isVisible() && canvas().mapTo(window.get(), QPoint()) == corner);
    photograph("news");
  }

  void aTypedPathIsOpened_data() {
    QTest::addColumn<bool>("focused");
    QTest::addColumn<bool>("onShow");
    QTest::newRow("usual") << true << true;
    QTest::newRow("without the focus") << false << true;
    QTest::newRow("without the focus, from another folder") << false << false;
  }

  void aTypedPathIsOpened() {
    QFETCH(const bool, focused);
    QFETCH(const bool, onShow);
    writeFile(folder, "towns.csv", "x,y\n0,0\n1,0\n1,1\n");
    const QString path = writeFile(folder, "towns.csv.txt", "x,y\n0,0\n1,0\n1,1\n0,1\n");
    trigger("open");
    auto& dialog = find<QFileDialog>();
    dialog.setDirectory(onShow ? folder.path() : QDir::rootPath());
    QVERIFY(QTest::qWaitForWindowActive(&dialog));
    auto& field = find<QLineEdit>("fileNameEdit");
    if (!focused) field.setFocusPolicy(Qt::NoFocus);
    for (const QChar letter : path) {
      focused ? field.setFocus() : field.clearFocus();
      field.insert(letter);
    }
    QTest::keyClick(&field, Qt::Key_Return);
    QVERIFY(!dialog.isVisible() && idleAfter(1));
    QCOMPARE(problem().size(), 4);
  }
};

KS_SUITE(TestStops)
#include "test_stops.moc"
