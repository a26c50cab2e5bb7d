// Playing with a run in the window: edits, rival tours, heat, history and views.

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QPainter>

#include "app/tour/formats/tour_export.h"
#include "tests/ui/window_driver.h"
#include "ui/common/format.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

/// Its shortest tour is 400 long, in the order listed.
const QByteArray kSquare = "name,x,y\nAsh,0,0\nBirch,50,0\n<b>Cedar,100,0\nDeal,100,100\nElm,0,100\n";

const QByteArray kTied =
    "NAME: tied\nTYPE: TSP\nDIMENSION: 5\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
    "1 0 0\n2 500 0\n3 1000 0\n4 1000 1000\n5 0 1000\nFIXED_EDGES_SECTION\n3 5\n-1\nEOF\n";

const QByteArray kOneWay =
    "NAME: oneway\nTYPE: ATSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
    "EDGE_WEIGHT_SECTION\n0 10 30 20\n20 0 10 30\n30 20 0 10\n10 30 20 0\nEOF\n";

}  // namespace

class TestPlay : public QObject, WindowDriver {
  Q_OBJECT

  bool lengthBecomes(double length) {
    return eventually(
        [&] { return canvas().tour() != nullptr && std::abs(canvas().tour()->length - length) < 1e-6; });
  }

  bool viewBecomes(ui::View view) {
    return eventually([&] { return canvas().scene().view == view; });
  }

  void undo() { press(Qt::Key_Z, Qt::ControlModifier); }

 private Q_SLOTS:
  void init() { openWindow(); }
  void cleanup() { closeWindow(); }

  void citiesAreAddedMovedAndDeletedWhileTheRunGoesOn() {
    QVERIFY(openText("square.csv", kSquare) && lengthBecomes(400));
    const tour::Problem before = problem();
    press(Qt::Key_Minus);
    const QPoint ash = at(0);
    const QPoint above = (at(3) + at(4)) / 2 + QPoint(0, 30);
    clickMap(above);
    QCOMPARE(problem().size(), 5);

    click("editButton");
    clickMap(above);
    QCOMPARE(problem().size(), 6);
    QCOMPARE(state(), State::Running);
    QCOMPARE(at(0), ash);
    QVERIFY((at(5) - above).manhattanLength() <= 1);
    KS_VERIFY_NEAR(problem().length(lastRequest.startOrder),
                   300 + problem().distance(3, 5) + problem().distance(5, 4), 1e-9);

    drag(canvas(), at(1), at(1) + QPoint(20, -40));
    QVERIFY(problem().cities[1].x > 50 && problem().cities[1].y > 0);
    QCOMPARE(problem().names[1], "Birch");
    photograph("edit");

    clickMap(at(0), Qt::RightButton);
    QCOMPARE(problem().names.front(), "Birch");
    clickMap(at(0));
    press(Qt::Key_Delete);
    QCOMPARE(problem().size(), 4);
    QVERIFY(isPermutation(lastRequest.startOrder, 4));

    const tour::Problem after = problem();
    for (int edit = 0; edit < 4; ++edit) undo();
    QVERIFY(problem().cities == before.cities && problem().names == before.names);
    QVERIFY(!find("undoButton").isEnabled());
    QVERIFY(lengthBecomes(400));
    for (int edit = 0; edit < 4; ++edit) click("redoButton");
    QVERIFY(problem().cities == after.cities && problem().names == after.names);
  }

  void anEditKeepsAPauseAndSurvivesAMistypedParameter() {
    QVERIFY(openText("square.csv", kSquare));
    click("pauseButton");
    type("seed", "many");
    click("editButton");
    clickMap((at(0) + at(3)) / 2);
    QCOMPARE(problem().size(), 6);
    QCOMPARE(state(), State::Paused);
    KS_VERIFY_CONTAINS(label("errorText"), "seed");
    for (int city = 0; city < 6; ++city) clickMap(at(0), Qt::RightButton);
    QCOMPARE(problem().size(), 1);
    KS_VERIFY_CONTAINS(label("errorText"), "last city");
  }

  void fixedEdgesAndEndsFollowTheirCities() {
    QVERIFY(openText("tied.tsp", kTied));
    QVERIFY(pixelsNear(canvas(), ui::theme().violet) > 200);
    click("endButton");
    clickMap(at(3));
    click("editButton");
    clickMap(at(0), Qt::RightButton);
    QVERIFY(problem().fixedEdges == std::vector<tour::Edge>({{1, 3}}));
    QCOMPARE(problem().route.end.value(), 2);
    clickMap(at(1), Qt::RightButton);
    clickMap(at(1), Qt::RightButton);
    QVERIFY(problem().fixedEdges.empty() && !problem().route.end);
    for (int edit = 0; edit < 3; ++edit) undo();
    QVERIFY(problem().fixedEdges == std::vector<tour::Edge>({{2, 4}}));
    QCOMPARE(problem().route.end.value(), 3);
    QVERIFY(lengthBecomes(500 + 500 + 1414 + 1000));
    photograph("fixed");
    press(Qt::Key_S, Qt::ControlModifier);
    answerDialog(folder.filePath("again"));
    const auto saved = readCities(folder.filePath("again.tsp"));
    QVERIFY(saved->rule == problem().rule && saved->fixedEdges == problem().fixedEdges);
  }

  void aPathsEndsArePickedOnTheMap() {
    QVERIFY(openText("square.csv", kSquare));
    pick("route", "Open path");
    QVERIFY(lengthBecomes(300));
    press(Qt::Key_S);
    clickMap(at(1));
    press(Qt::Key_F);
    clickMap(at(2));
    QVERIFY(lengthBecomes(350));
    QVERIFY(canvas().tour()->order == std::vector({1, 0, 4, 3, 2}));
    photograph("path");
    pick("route", "Closed tour");
    QVERIFY(lengthBecomes(400));
    undo();
    QCOMPARE(find<QComboBox>("route").currentText(), "Open path");
    QVERIFY(lengthBecomes(350));
  }

  void aMatrixSaysWhyItCannotBeEdited() {
    QVERIFY(openText("oneway.atsp", kOneWay) && lengthBecomes(40));
    click("editButton");
    KS_VERIFY_CONTAINS(label("errorText"), "matrix");
    QCOMPARE(canvas().tool(), ui::Tool::Look);
    click("drawButton");
    for (const int city : {3, 2, 1, 0}) clickMap(at(city));
    KS_VERIFY_CONTAINS(line("sketchText"), "Your tour: 80");
    photograph("one-way");
  }

  void geographicCitiesAreEditedInTheirOwnUnits() {
    QVERIFY(openText("geo.tsp",
                     "NAME: geo\nTYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n"
                     "1 -10.00 -20.00\n2 -11.30 -20.00\n3 -10.30 -21.30\nEOF\n"));
    click("editButton");
    clickMap((at(0) + at(1)) / 2);
    KS_VERIFY_NEAR(problem().cities[3].y, -10.45, 0.006);  // 10°45′ south
    press(Qt::Key_S, Qt::ControlModifier);
    answerDialog(folder.filePath("more"));
    const auto saved = readCities(folder.filePath("more.tsp"));
    QVERIFY(saved->rule == tour::Rule::Geo && saved->cities == problem().cities);

    QVERIFY(openText("fiji.csv", "name,lat,lon\nWest,-17,178\nEast,-17,-176\nSouth,-20,179\n"));
    QVERIFY(at(0).x() < at(1).x());
    click("editButton");
    clickMap((at(0) + at(1)) / 2);
    KS_VERIFY_NEAR(problem().cities[3].x, -179, 0.05);
    KS_VERIFY_NEAR(problem().cities[3].y, -17, 0.05);
    photograph("date-line");
    press(Qt::Key_S, Qt::ControlModifier);
    answerDialog(folder.filePath("isles"));
    const auto isles = readCities(folder.filePath("isles.csv"));
    QVERIFY(isles->rule == tour::Rule::GreatCircle && isles->cities == problem().cities);
  }

  void editsAreNotLostWithoutAsking() {
    QVERIFY(openText("square.csv", kSquare));
    click("editButton");
    clickMap((at(0) + at(3)) / 2);
    const tour::Problem edited = problem();
    window->files().open({.options = citiesOption(50)});
    answerQuestion("Cancel");
    QVERIFY(!window->close());
    answerQuestion("Cancel");
    QVERIFY(window->isVisible() && problem().cities == edited.cities);

    window->files().open({.options = citiesOption(50)});
    answerQuestion("Save");
    answerDialog(folder.filePath("kept"));
    QCOMPARE(problem().size(), 50);
    const auto kept = readCities(folder.filePath("kept.csv"));
    QVERIFY(kept->cities == edited.cities);
    QCOMPARE(kept->names[2], "<b>Cedar");

    click("editButton");
    clickMap(at(0), Qt::RightButton);
    QVERIFY(!window->close());
    answerQuestion("Discard");
    QVERIFY(!window->isVisible());
  }

  void yourOwnTourIsComparedAndImproved() {
    QVERIFY(openText("square.csv", kSquare) && lengthBecomes(400));
    click("drawButton");
    QCoreApplication::sendPostedEvents();
    drag(canvas(), at(0), at(2));
    KS_VERIFY_CONTAINS(line("sketchText"), "3 of 5 cities, 100.000 so far");
    clickMap(at(3));
    photograph("sketch");
    press(Qt::Key_Backspace);
    for (const int city : {4, 1, 3}) clickMap(at(city));
    QVERIFY(eventually(
        [&] { return line("sketchText") == "Your tour: 482.843 · the solver's is 17.2% shorter"; }));
    QVERIFY(pixelsNear(canvas(), ui::theme().rose) > 300);
    click("sketchImprove");
    QVERIFY(lastRequest.startOrder == std::vector({0, 1, 2, 4, 3}));
    QVERIFY(lengthBecomes(400));
    click("sketchClear");
    QVERIFY(!find("sketchText").isVisible());
  }

  void anOpenedTourIsOverlaidWithTheGapToIt() {
    QVERIFY(openText("square.csv", kSquare) && lengthBecomes(400));
    drop(writeFile(folder, "known.tour", "TYPE: TOUR\nDIMENSION: 5\nTOUR_SECTION\n1 2 3 5 4\n-1\nEOF\n"));
    QVERIFY(eventually(
        [&] { return line("referenceText") == "known.tour: 482.843 · the solver's is 17.2% shorter"; }));
    QCOMPARE(finished, 0);
    const auto middleIsBare = [&] {
      return canvas().grab().toImage().pixelColor((at(0) + at(3)) / 2) == ui::theme().card;
    };
    QVERIFY(!middleIsBare());
    click("editButton");
    clickMap(at(1), Qt::RightButton);
    KS_VERIFY_CONTAINS(line("referenceText"), "hidden");
    undo();
    KS_VERIFY_CONTAINS(line("referenceText"), "482.843");
    click("referenceClear");
    QVERIFY(middleIsBare());
  }

  void theTemperatureIsDraggedDuringARunAndAfterIt() {
    QVERIFY(openTour({{"steps", 30}}) && idleAfter(1));
    const double cold = canvas().tour()->length;
    auto& heat = find<ui::Track>("heat");
    const auto& curves = find<ui::RunCurves>();
    QTest::mousePress(&heat, Qt::LeftButton, {}, heat.pointOf(1));
    QVERIFY(eventually([&] { return curves.points().size() > 60; }));
    QCOMPARE(state(), State::Running);
    KS_VERIFY_NEAR(curves.points().back().heat, 2, 0.01);
    QVERIFY(viewBecomes(ui::View::Hot));
    QVERIFY(eventually([&] { return canvas().tour()->chainLengths.front() > 1.2 * cold; }));
    photograph("hot");

    QTest::mouseMove(&heat, heat.pointOf(0.5));
    QVERIFY(eventually([&] { return std::abs(curves.points().back().heat - 0.5) < 0.05; }));
    QTest::mouseRelease(&heat, Qt::LeftButton, {}, heat.pointOf(0.5));
    QVERIFY(idleAfter(2));
    QCOMPARE(finished, 2);
    QCOMPARE(canvas().scene().view, ui::View::Best);
    QVERIFY(canvas().tour()->length <= cold * 1.0001);

    QTest::keyClick(&heat, Qt::Key_PageUp);
    QCOMPARE(state(), State::Running);
    QVERIFY(idleAfter(3));
  }

  void theHistoryIsScrubbedWhileTheRunGoesOn() {
    QVERIFY(openTour({{"seconds", 1000}}, 2000));
    const double first = canvas().tour()->length;
    QVERIFY(eventually([&] { return canvas().tour()->length < first && find("history").isEnabled(); }));
    auto& history = find<ui::Track>("history");
    drag(history, history.pointOf(1), history.pointOf(0));
    const tour::Snapshot* past = canvas().tour();
    QVERIFY(past->length >= first);
    QCOMPARE(label("Best length"), ui::formatLength(past->length, false));
    KS_VERIFY_CONTAINS(label("historyTime"), "back at");
    const double then = find<ui::RunCurves>().points().back().seconds;
    QVERIFY(eventually([&] { return find<ui::RunCurves>().points().back().seconds > then + 0.5; }));
    QCOMPARE(canvas().tour(), past);
    photograph("history");
    QTest::keyClick(&history, Qt::Key_End);
    QVERIFY(canvas().tour()->length < first);
    QCOMPARE(label("historyTime"), "live");
  }

  void everyViewShowsARunThatIsLivePausedOrOver() {
    QVERIFY(openTour({{"seconds", 1000}, {"chains", 8}}));
    for (const char* button : {"", "pauseButton", "stopButton"}) {
      if (*button != 0) click(button);
      for (int index = std::ssize(ui::kViews) - 1; index >= 0; --index) {
        press(static_cast<Qt::Key>(Qt::Key_1 + index));
        const auto view = static_cast<ui::View>(index);
        QVERIFY(viewBecomes(view));
        QCOMPARE(find<QComboBox>("view").currentText(), ui::kViews[index].title);
        if (view == ui::View::Chains) QVERIFY(eventually([&] { return canvas().tiles() == 6; }));
        QWidget& shown = view == ui::View::Spread ? find("spreadPlot") : canvas();
        const bool warm = view == ui::View::Hot || view == ui::View::Changes;
        QVERIFY(shown.isVisible());
        QVERIFY2(
            eventually([&] { return pixelsNear(shown, warm ? ui::theme().warm : ui::theme().accent) > 20; }),
            ui::kViews[index].name);
        photograph(ui::kViews[index].name);
      }
    }
  }

  void phasesAndTheBoundAreShown() {
    QVERIFY(openTour({{"seconds", 1000}}));
    const auto& rows = find<ui::PhaseList>().rows();
    QVERIFY(eventually(
        [&] { return std::ranges::any_of(rows, [](const auto& row) { return row.gain.endsWith('%'); }); }));
    QCOMPARE(std::ranges::count_if(rows, [](const auto& row) { return row.running; }), 1);
    QVERIFY(eventually([&] { return canvas().tour()->lowerBound.has_value(); }));
    click("stopButton");
    QVERIFY(idleAfter(1));
    QVERIFY(std::ranges::none_of(rows, [](const auto& row) { return row.running; }));
    const double bound = canvas().tour()->lowerBound.value();
    QCOMPARE(label("Lower bound"), ui::formatLength(bound, false));
    QCOMPARE(label("Above optimal by"), "≤ " + ui::formatPercent(canvas().tour()->length / bound - 1));
  }

  void namesComeOnHoverAndWhenZoomedIn() {
    QVERIFY(openText("square.csv", kSquare));
    hoverMap(at(2) + QPoint(-3, -2));
    QCOMPARE(canvas().hoverText(), "<b>Cedar\n100, 0");
    photograph("hover");
    hoverMap((at(0) + at(3)) / 2);
    QCOMPARE(canvas().hoverText(), "");

    QByteArray crowd = "name,x,y\n";
    for (int city = 0; city < 2500; ++city)
      crowd += QString("Place %1,%2,%3\n").arg(city).arg(city % 50).arg(city / 50).toUtf8();
    QVERIFY(openText("crowd.csv", crowd));
    canvas().repaint();
    QVERIFY(canvas().labelBoxes().empty());
    for (int step = 0; step < 5; ++step) QTest::keyClick(&canvas(), Qt::Key_Plus);
    canvas().repaint();
    const std::vector<QRectF>& boxes = canvas().labelBoxes();
    QVERIFY(boxes.size() > 20);
    for (const QRectF& box : boxes)
      QCOMPARE(std::ranges::count_if(boxes, [&](const QRectF& other) { return other.intersects(box); }), 1);
  }

  void anOutlineBecomesTheBackdrop() {
    QVERIFY(openText("places.csv", "lat,lon\n0,0\n10,0\n10,10\n0,10\n", {{"steps", 2}}) && idleAfter(1));
    const QImage bare = canvas().grab().toImage();
    drop(
        writeFile(folder, "isle.geojson", R"({"type":"Polygon","coordinates":[[[3,3],[7,3],[5,7],[3,3]]]})"));
    QVERIFY(eventually([&] { return canvas().grab().toImage() != bare; }));
    QCOMPARE(problem().size(), 4);
    find<QAction>("removeBackdrop").trigger();
    QVERIFY(canvas().grab().toImage() == bare);
  }

  void rowsArePastedAndExportedInEveryFormat() {
    QApplication::clipboard()->setText(
        "Town\tLatitude\tLongitude\nOslo\t59,91\t10,75\nRome\t41,9\t12,5\nRiga\t56,95\t24,1\n");
    press(Qt::Key_V, Qt::ControlModifier);
    QVERIFY(idleAfter(1));
    QCOMPARE(problem().names[1], "Rome");
    for (const TourFormat& format : tourFormats()) {
      press(Qt::Key_E, Qt::ControlModifier);
      answerDialog(folder.filePath("pasted") + format.suffix);
      QCOMPARE(readFile(folder.filePath("pasted") + format.suffix).toStdString(),
               format.write(problem(), canvas().tour()->order));
    }
  }

  void aPictureIsDrawnInInkOnPaperInEitherTheme() {
    QImage picture(200, 200, QImage::Format_RGB32);
    picture.fill(Qt::white);
    QPainter(&picture).fillRect(20, 20, 160, 160, Qt::black);
    QVERIFY(picture.save(folder.filePath("block.png")));
    window->files().open({.path = folder.filePath("block.png"), .options = citiesOption(2000)},
                         Settings{.values = {{"steps", 3}}});
    QVERIFY(idleAfter(1));
    const QImage light = canvas().grab().toImage();
    QCOMPARE(pixelsNear(canvas(), ui::theme().accent), 0);
    QVERIFY(pixelsNear(canvas(), ui::theme().text) > 5000);
    press(Qt::Key_D, Qt::ControlModifier);
    QVERIFY(ui::theme().dark && canvas().grab().toImage() == light);
  }

  void nothingNeedsMoreThanASmallWindow() {
    window->resize(1200, 640);
    QVERIFY(openText("square.csv", kSquare));
    drop(writeFile(folder, "known.tour", "TYPE: TOUR\nDIMENSION: 5\nTOUR_SECTION\n1 2 3 5 4\n-1\nEOF\n"));
    click("drawButton");
    QVERIFY(eventually([&] { return find("referenceText").isVisible(); }));
    press(Qt::Key_D, Qt::ControlModifier);
    photograph("small");
    QCoreApplication::sendPostedEvents();
    QCOMPARE(window->size(), QSize(1200, 640));
  }
};

KS_SUITE(TestPlay)
#include "test_play.moc"
