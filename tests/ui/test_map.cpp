// The arithmetic behind the map: rasteriser, projections, history and edits.

#include <QtMath>
#include <numeric>

#include "app/tour/window/city_edits.h"
#include "gpu/runtime/random.h"
#include "gpu/tour/samples.h"
#include "tests/support/fixtures.h"
#include "ui/tour/dense_path.h"
#include "ui/tour/graticule.h"
#include "ui/tour/map_view.h"
#include "ui/tour/run_history.h"

using namespace ks;
using namespace ks::app;
using namespace ks::ui;
using tour::MapPoint;

namespace {

MapPoint place(double longitude, double latitude) {
  return {qDegreesToRadians(longitude), qDegreesToRadians(latitude)};
}

const std::vector kWorld{place(-150, 60), place(-90, -30), place(-30, 5),
                         place(30, 50),   place(90, 0),    place(150, -35)};
const std::vector kPacific{place(170, -45), place(-172, -14), place(178, -18)};
const std::vector kArctic{place(0, 80), place(120, 75), place(-120, 78)};

/// The area that white ink covers on a black image.
double inkOn(const QImage& image) {
  double ink = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) ink += qGreen(image.pixel(x, y)) / 255.0;
  }
  return ink;
}

double lengthOf(const std::vector<QLineF>& lines) {
  return std::accumulate(lines.begin(), lines.end(), 0.0,
                         [](double sum, QLineF line) { return sum + line.length(); });
}

TimedSnapshot snapshotAt(double seconds, std::vector<int> order, double length) {
  return {seconds, std::make_shared<const tour::Snapshot>(tour::Snapshot{std::move(order), length})};
}

/// A tour of short legs, to and fro across the map.
std::vector<int> inStrips(const CityMap& map) {
  const double strip = 2 * map.bounds().height() / std::sqrt(map.points().size());
  std::vector<int> order(map.points().size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int city) {
    const QPointF at = map.points()[city] - map.bounds().topLeft();
    const auto row = static_cast<int>(at.y() / strip);
    return std::pair(row, row % 2 == 0 ? at.x() : -at.x());
  });
  return order;
}

}  // namespace

class TestMap : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aLineCoversItsAreaAtAnyAngle() {
    for (const float width : {0.4F, 1.0F, 2.5F}) {
      for (int degrees = 0; degrees < 360; degrees += 15) {
        QImage image(100, 100, QImage::Format_RGB32);
        image.fill(Qt::black);
        const float angle = qDegreesToRadians(static_cast<float>(degrees));
        Raster(image).line({50.3F, 50.6F}, {50.3F + 40 * std::cos(angle), 50.6F + 40 * std::sin(angle)},
                           {0xFFFFFFFF, width});
        KS_VERIFY_NEAR(inkOn(image), 40 * width, 1.6 * width);
      }
    }
  }

  void nothingIsDrawnOutsideTheImage() {
    QCOMPARE(clipLine({-10, 5, 30, 5}, {0, 0, 10, 10}).value(), QLineF(0, 5, 10, 5));
    QVERIFY(!clipLine({-10, 5, 5, 30}, {0, 0, 10, 10}));

    constexpr int kSide = 20;
    constexpr int kArea = kSide * kSide;
    std::vector<QRgb> memory(3UL * kArea);
    QImage image(reinterpret_cast<uchar*>(memory.data() + kArea), kSide, kSide, QImage::Format_RGB32);
    Raster raster(image);
    Random random;
    const auto anywhere = [&random] {
      const float scale = random.below(8) == 0 ? 1e8F : 1.0F / 16;
      return Spot{static_cast<float>(random.below(400) - 40) * scale,
                  static_cast<float>(random.below(400) - 40) * scale};
    };
    for (int line = 0; line < 50'000; ++line) {
      raster.line(anywhere(), anywhere(), {0xFFFFFFFF, 6, 1, line % 2 == 0});
      raster.disc(anywhere(), 5, 0xFFFFFFFF, 1);
    }
    QCOMPARE(std::count(memory.begin(), memory.end(), 0), 2 * kArea);
  }

  void aDensePathShowsEveryLegWhereItLies() {
    std::vector<QPointF> spots;
    for (int step = -750; step <= 80; ++step) spots.emplace_back(0.75 * step, 10.5);
    spots.insert(spots.end(), {{60, -1e9}, {20.5, -5}, {20.5, 1e9}});
    std::vector<int> order(spots.size());
    std::iota(order.begin(), order.end(), 0);
    QImage image(40, 30, QImage::Format_RGB32);
    Polyline path;
    path.assign(spots, order);
    DensePath().draw(image, 0xFF000000, path, {image.size(), {20, 15}}, {0xFFFFFFFF, 1, 1, true});
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) QCOMPARE(qGreen(image.pixel(x, y)) > 80, y == 10 || x == 20);
    }
  }

  void skippingStretchesOutOfViewChangesNoPixel() {
    const auto problem = std::make_shared<const tour::Problem>(tour::makeSample("uniform", 3000));
    const auto map = std::make_shared<const CityMap>(problem);
    const std::vector<int> order = inStrips(*map);
    MapPainter painter;
    painter.setMap(map);
    Polyline line;
    for (const double zoom : {1.0, 5.0, 40.0, 1e5}) {
      const Viewport view{{300, 200}, map->points()[order[1024]], zoom * 300 / map->bounds().width()};
      painter.prepare(view, 2, false);
      const Pen pen = painter.pen(Qt::black, false);
      QImage skipping;
      QImage plain;
      painter.beginWithPath(skipping, order, line, true, pen);
      painter.begin(plain);
      QVERIFY(skipping != plain);
      painter.drawPath(plain, order, true, pen);
      QCOMPARE(skipping, plain);
      const auto misses = [&view](const Polyline::Stretch& stretch) { return stretch.misses(view); };
      QVERIFY(zoom == 1 || std::ranges::any_of(line.stretches, misses));
    }
  }

  void aLargeMapShowsItsNewestTourAndIsSmoothOnceItRests() {
    const auto problem = std::make_shared<const tour::Problem>(tour::makeSample("uniform", 110'000));
    const auto open = [&problem](MapView& view, Orientation orientation, bool turned) {
      view.resize(600, 600);
      if (view.map() == nullptr) view.setProblem(problem, false);
      view.setOrientation(orientation);
      const CityMap strips(problem, nullptr, turned ? Orientation().turned() : Orientation());
      view.setScene({View::Best, snapshotAt(0, inStrips(strips), 1).snapshot});
      return view.grab().toImage();
    };
    const auto afresh = [&open](Orientation orientation, bool turned) {
      MapView view;
      return open(view, orientation, turned);
    };
    MapView view;
    Throttle::setThrifty(true);
    const QImage first = open(view, {}, false);
    const QImage second = open(view, {}, true);
    const QImage flipped = open(view, Orientation().flipped(), true);
    const bool fresh = second == afresh({}, true) && flipped == afresh(Orientation().flipped(), true);
    Throttle::setThrifty(false);
    QVERIFY(fresh && first != second);

    const QImage smooth = view.grab().toImage();
    QVERIFY(smooth != flipped);
    view.panBy({});
    QCOMPARE(view.grab().toImage(), flipped);
    QTRY_COMPARE(view.grab().toImage(), smooth);
  }

  void projectionsGoThereAndBackAndKeepAreas() {
    for (const std::vector<MapPoint>& places : {kWorld, kPacific, kArctic}) {
      const Projection projection(places);
      QCOMPARE(projection.isWorld(), places.size() == kWorld.size());
      for (const MapPoint there : places) {
        const QPointF point = projection.project(there);
        KS_VERIFY_NEAR(projection.placeAt(point).value().x, there.x, 1e-9);
        KS_VERIFY_NEAR(projection.placeAt(point).value().y, there.y, 1e-9);
        constexpr double kStep = 1e-6;
        const QPointF east = (projection.project({there.x + kStep, there.y}) - point) / kStep;
        const QPointF south = (projection.project({there.x, there.y - kStep}) - point) / kStep;
        KS_VERIFY_NEAR(east.x() * south.y() - east.y() * south.x(), std::cos(there.y), 1e-4);
      }
      QVERIFY(!projection.placeAt({3, 1}));
    }
  }

  void legsTakeTheShortWayOverTheDateLine() {
    std::vector<QLineF> lines;
    Projection(kPacific).addArc(place(175, -20), place(-175, -20), lines);
    KS_VERIFY_NEAR(lengthOf(lines), qDegreesToRadians(9.395), 0.002);

    lines.clear();
    const Projection world(kWorld);
    world.addArc(place(170, 0), place(-170, 0), lines);
    KS_VERIFY_NEAR(lengthOf(lines), QLineF(world.project(place(0, 0)), world.project(place(20, 0))).length(),
                   1e-9);

    lines.clear();
    world.addArc(place(-60, 60), place(60, 60), lines);
    const auto northernmost = std::ranges::min(lines, {}, &QLineF::y1);
    KS_VERIFY_NEAR(qRadiansToDegrees(world.placeAt(northernmost.p1()).value().y), 73.9, 0.1);

    lines.clear();
    world.addArc(place(10, 0), place(-170, 0), lines);
    QVERIFY(std::isfinite(lengthOf(lines)) && lengthOf(lines) > 2);
  }

  void aWideMapIsCutWhereThereAreNoCities() {
    const Projection rim(
        std::vector{place(100, 10), place(150, -30), place(-160, 20), place(-110, 40), place(-70, -30)});
    QVERIFY(rim.isWorld());
    KS_VERIFY_NEAR(qRadiansToDegrees(rim.centralMeridian()), -165, 1);
  }

  void theGraticuleSuitsTheScale() {
    const Projection projection(kPacific);
    const auto namesAt = [&](double scale) {
      QStringList names;
      for (const auto& label :
           Graticule(projection, {{600, 400}, projection.project(place(180, -20)), scale}).labels)
        names << label.text;
      return names;
    };
    for (const char* name : {"170°E", "180°", "170°W", "30°S"}) QVERIFY2(namesAt(500).contains(name), name);
    for (const char* name : {"179.9°E", "179.9°W", "20.1°S"}) QVERIFY2(namesAt(50'000).contains(name), name);
    QVERIFY(namesAt(50'000).size() < 20);
  }

  void aHistoryStaysSmallAndEvenlySpread() {
    constexpr std::size_t kBytes = 1 << 20;
    RunHistory history(kBytes);
    for (int second = 0; second <= 1000; ++second)
      history.add(snapshotAt(second, std::vector<int>(10'000), 1));
    const std::span<const TimedSnapshot> snapshots = history.snapshots();
    QVERIFY(history.bytes() <= kBytes && snapshots.size() > 20);
    QVERIFY(snapshots.front().seconds == 0 && snapshots.back().seconds == 1000);
    for (std::size_t index = 1; index < snapshots.size(); ++index)
      QVERIFY(snapshots[index].seconds - snapshots[index - 1].seconds < 90);
    QVERIFY(history.at(500).seconds <= 500 && history.at(500).seconds > 410);
  }

  void recentChangesAreTheLastThatHappened() {
    RunHistory history;
    history.add(snapshotAt(1, {0, 3, 1, 2, 4}, 9));
    history.add(snapshotAt(2, {0, 2, 1, 3, 4}, 8));
    for (const double seconds : {3, 20, 30}) history.add(snapshotAt(seconds, {4, 3, 2, 1, 0}, 7));
    const TimedSnapshot& earlier = history.before(history.snapshots().back());
    QCOMPARE(earlier.seconds, 2);
    const std::vector now{4, 3, 2, 1, 0};
    const auto added = edgesNotIn(now, earlier.snapshot->order, true, false);
    QCOMPARE(added.size(), 2UL);
    QVERIFY(added[0].from == 3 && added[0].to == 2 && added[1].from == 1 && added[1].to == 0);
    QCOMPARE(edgesNotIn(now, earlier.snapshot->order, false, true).size(), 3UL);
  }

  void anyRunOfEditsKeepsATourAndCanBeTakenBack() {
    tour::Problem problem = tour::makeSample("uniform", 30);
    for (int city = 0; city < 30; ++city) problem.names.push_back(std::to_string(city));
    problem.fixedEdges = {{4, 5}, {5, 6}, {20, 21}};
    problem.route = {true, 0, 29};
    const tour::Problem original = problem;
    std::vector<int> order(30);
    std::iota(order.begin(), order.end(), 0);
    std::vector<Edit> inverses;
    Random random;
    for (int turn = 0; turn < 60; ++turn) {
      const int city = random.below(problem.size());
      const tour::City spot{1.0 * random.below(1000), 1.0 * random.below(1000)};
      const std::array<Edit, 3> edits{InsertCity{problem.size(), spot}, RemoveCity{city},
                                      MoveCity{city, spot}};
      inverses.push_back(applyEdit(problem, order, edits[turn % 3]));
      QVERIFY(test::isPermutation(order, problem.size()));
      QCOMPARE(problem.route.start.value_or(order.front()), order.front());
      QCOMPARE(problem.route.end.value_or(order.back()), order.back());
      for (const auto [from, to] : problem.fixedEdges)
        QCOMPARE(std::ranges::find(order, to) - std::ranges::find(order, from), 1);
    }
    for (; !inverses.empty(); inverses.pop_back()) applyEdit(problem, order, inverses.back());
    QVERIFY(problem.cities == original.cities && problem.names == original.names);
    QVERIFY(problem.fixedEdges == original.fixedEdges && problem.route == original.route);
  }
};

KS_SUITE(TestMap)
#include "test_map.moc"
