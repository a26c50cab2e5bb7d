// The views of a classifier, each on its own.

#include <QScrollBar>

#include "gpu/runtime/random.h"
#include "tests/support/training.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/lvq/cell_samples.h"
#include "ui/lvq/confusion_grid.h"
#include "ui/lvq/confusion_view.h"
#include "ui/lvq/digit_pad.h"
#include "ui/lvq/plane_view.h"
#include "ui/lvq/prototype_gallery.h"
#include "ui/lvq/relevance_view.h"

using namespace ks;
using namespace ks::ui;
using SharedSnapshot = std::shared_ptr<const lvq::Snapshot>;

namespace {

std::shared_ptr<const lvq::Model> modelOf(const SharedSnapshot& snapshot) {
  return {snapshot, &snapshot->model};
}

void present(QWidget& view, QSize size = {800, 500}) {
  view.resize(size);
  view.show();
  QCoreApplication::processEvents();
}

/// Random prototypes, whose classes take turns.
lvq::Model randomModel(const lvq::Schema& schema, int prototypes, int rank) {
  Random random(prototypes, rank);
  lvq::Model model{schema};
  const auto features = static_cast<std::size_t>(schema.features);
  const auto fill = [&](auto& values, std::size_t count, double low, double high) {
    values.resize(count);
    for (auto& value : values) value = low + (high - low) * random.uniform();
  };
  fill(model.scaling.offsets, features, -1, 1);
  fill(model.scaling.factors, features, 0.2, 3);
  fill(model.prototypes, features * prototypes, -2, 2);
  fill(model.projection, features * rank, -1, 1);
  model.labels.resize(prototypes);
  for (int index = 0; index < prototypes; ++index) model.labels[index] = index % schema.classes();
  return model;
}

/// Made-up verdicts for random rows, with names that are long and look like markup.
SharedSnapshot awkwardSnapshot(lvq::ImageShape image, int features, int classes, int prototypes) {
  constexpr int kRows = 3000;
  const std::string name = "<b>%1 &amp;\n" + std::string(500, 'w');
  Random random(classes);
  lvq::Dataset dataset{.schema = {features, image, std::vector(features, name), std::vector(classes, name)}};
  dataset.numbers.resize(std::size_t{kRows} * features);
  for (double& number : dataset.numbers) number = random.normal();
  dataset.numbers[0] = lvq::kMaxMagnitude;
  lvq::Snapshot snapshot{.model = randomModel(dataset.schema, prototypes, 2)};
  snapshot.plane.axes = features <= 2 ? lvq::Plane::Axes::Features : lvq::Plane::Axes::Learned;
  for (int row = 0; row < kRows; ++row) {
    dataset.labels.push_back(row % classes);
    snapshot.verdicts.push_back({row, random.below(prototypes), 1, -0.5});
    snapshot.plane.samples.push_back(
        {static_cast<float>(random.normal()), row == 0 ? HUGE_VALF : 1.0F * row});
  }
  snapshot.plane.verdicts = snapshot.verdicts;
  snapshot.plane.prototypes.resize(prototypes);
  snapshot.dataset = std::make_shared<const lvq::Dataset>(std::move(dataset));
  return std::make_shared<const lvq::Snapshot>(std::move(snapshot));
}

/// Every different tooltip, on a fine grid.
QStringList tipsOf(PaintedView& view, int step = 12) {
  QStringList tips;
  for (int y = 0; y < view.height(); y += step) {
    for (int x = 0; x < view.width(); x += step) tips.append(view.tipAt(QPoint(x, y)));
  }
  tips.removeDuplicates();
  tips.removeAll(QString());
  return tips;
}

double areaOf(const QPolygonF& corners) {
  double twice = 0;
  for (qsizetype index = 0; index < corners.size(); ++index) {
    const QPointF& next = corners[(index + 1) % corners.size()];
    twice += corners[index].x() * next.y() - next.x() * corners[index].y();
  }
  return std::abs(twice) / 2;
}

std::vector<int> rowsShown(const ConfusionView& view) {
  const std::vector<lvq::Verdict>& verdicts = view.findChild<CellSamples*>()->verdicts();
  std::vector<int> rows(verdicts.size());
  std::ranges::transform(verdicts, rows.begin(), &lvq::Verdict::row);
  return rows;
}

}  // namespace

class TestLvqViews : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase() { setDarkTheme(false); }

  void regionsAgreeWithTheModelsDistances_data() {
    QTest::addColumn<int>("features");
    QTest::addColumn<int>("prototypes");
    QTest::addColumn<int>("rank");
    QTest::newRow("plain") << 2 << 30 << 0;
    QTest::newRow("most") << 2 << lvq::kMaxPrototypes << 0;
    QTest::newRow("projected") << 2 << 40 << 2;
    QTest::newRow("flattened") << 2 << 12 << 1;
    QTest::newRow("one feature") << 1 << 9 << 0;
  }

  void regionsAgreeWithTheModelsDistances() {
    QFETCH(int, features);
    QFETCH(int, prototypes);
    QFETCH(int, rank);
    lvq::Model model = randomModel({features, {}, {}, {"a", "b", "c"}}, prototypes, rank);
    std::copy_n(model.prototypes.begin(), features,
                model.prototypes.end() - features);  // the first wins ties
    const QRectF bounds(-4, -3, 8, 6);
    const std::vector<Region> regions = decisionRegions(model, bounds);
    QVERIFY(regions.back().corners.isEmpty());
    double area = 0;
    for (const Region& region : regions) area += areaOf(region.corners);
    KS_VERIFY_NEAR(area, 48, 1e-6);

    Random random(1);
    const auto distancesAt = [&](const QPointF& point) {
      return model.distances(std::array{point.x(), point.y()});
    };
    for (int trial = 0; trial < 400; ++trial) {
      const QPointF point(8 * random.uniform() - 4, 6 * random.uniform() - 3);
      const std::vector<double> distances = distancesAt(point);
      const auto winner = std::ranges::min_element(distances) - distances.begin();
      const Region& region = regions[winner];
      QVERIFY(region.corners.containsPoint(point, Qt::OddEvenFill));
      const qsizetype edge = trial % region.corners.size();
      if (region.neighbours[edge] < 0) continue;
      const std::vector<double> onEdge =
          distancesAt((region.corners[edge] + region.corners[(edge + 1) % region.corners.size()]) / 2);
      KS_VERIFY_NEAR(onEdge[region.neighbours[edge]], onEdge[winner], 1e-4);
    }
  }

  void thePlaneHoldsStillAndRemembersOneRun() {
    const auto run = test::watchTraining(test::vectorSample("moons"));
    PlaneView view;
    present(view);
    view.setSnapshot(run.front());
    QRectF bounds = view.scene().bounds;
    int changes = 0;
    QCOMPARE(view.scene().axisName(1), "y");
    for (const QPointF& sample : view.scene().samples) QVERIFY(bounds.contains(sample));
    for (const SharedSnapshot& snapshot : run) {
      view.setSnapshot(snapshot);
      QVERIFY(view.scene().bounds.adjusted(-1e-9, -1e-9, 1e-9, 1e-9).contains(bounds));  // they only make way
      changes += std::exchange(bounds, view.scene().bounds) == view.scene().bounds ? 0 : 1;
      QCOMPARE(view.scene().prototypes.size() > 1, snapshot != run.front() && !snapshot->complete);
    }
    QVERIFY(changes <= 4 && run.size() > 20);
    QCOMPARE(std::ssize(view.scene().regions), run.back()->model.size());
    for (const int point : {2, 3, 0}) {
      view.setSnapshot(run[point]);
      QCOMPARE(view.scene().prototypes.size(), point == 3 ? 2U : 1U);
    }

    QTest::mouseMove(view.windowHandle(), view.toScreen(view.scene().prototypes.front()[0]).toPoint());
    KS_VERIFY_CONTAINS(view.readout(), "Class Upper\nprototype 1\nx: ");
    const auto top = std::ranges::max_element(view.scene().samples, {}, &QPointF::y);
    QTest::mouseMove(view.windowHandle(), view.toScreen(*top).toPoint());
    const int row = run.front()->plane.verdicts[top - view.scene().samples.begin()].row;
    KS_VERIFY_CONTAINS(view.readout().remove(','), QString("row %1\n").arg(row + 1));
  }

  void aCellOpensItsSamplesWorstFirst() {
    lvq::Dataset dataset{.schema = {1, {}, {}, {"cat", "dog", "only tested"}},
                         .numbers = std::vector<double>(8),
                         .labels = {0, 0, 0, 0, 1, 1, 1, 2},
                         .lines = {2, 3, 4, 5, 7, 8, 9, 10}};
    lvq::Snapshot snapshot{.model = randomModel({1, {}, {}, {"cat", "dog"}}, 4, 0)};
    snapshot.dataset = std::make_shared<const lvq::Dataset>(std::move(dataset));
    snapshot.verdicts = {{0, 1, 1, -0.1F}, {1, 0, 1, 0.5F}, {2, 3, 1, -0.7F}, {3, 1, 1, -0.3F},
                         {4, 2, 1, -0.2F}, {5, 1, 1, 0.9F}, {6, 3, 1, 0.1F},  {7, 1, 1, -1}};
    ConfusionView view;
    view.setSnapshot(std::make_shared<const lvq::Snapshot>(snapshot));
    present(view);
    auto* grid = view.findChild<ConfusionGrid*>();
    const auto* title = static_cast<ElidedLabel*>(view.findChild<QLabel*>("openCell"));
    QCOMPARE(title->content(), "cat taken for dog");
    QCOMPARE(rowsShown(view), std::vector({2, 3, 0}));
    KS_VERIFY_CONTAINS(view.findChild<CellSamples*>()->tipAt({5, 5}),
                       "line 4, of class cat\nWon by prototype 4");
    KS_VERIFY_CONTAINS(grid->tipAt(grid->boxOf({0, 1}).center()), "3 of 4 (75.0%)");

    QTest::mouseClick(grid, Qt::LeftButton, {}, grid->boxOf({1, 0}).center().toPoint());
    QCOMPARE(rowsShown(view), std::vector{4});
    QTest::keyClick(grid, Qt::Key_Right);
    QCOMPARE(title->content(), "dog recognised");
    view.setSnapshot(std::make_shared<const lvq::Snapshot>(snapshot));
    QCOMPARE(rowsShown(view), std::vector({6, 5}));
    for (const char* expected : {"cat taken for dog", "dog taken for cat", "only tested taken for dog"}) {
      view.findChild<QToolButton*>("nextMistake")->click();
      QCOMPARE(title->content(), expected);
    }

    snapshot.dataset = std::make_shared<const lvq::Dataset>(*snapshot.dataset);
    snapshot.verdicts = {{1, 0, 1, 0.5F}, {6, 3, 1, 0.1F}};
    view.setSnapshot(std::make_shared<const lvq::Snapshot>(snapshot));
    QCOMPARE(rowsShown(view), std::vector{6});  // without mistakes, the closest call
  }

  void theGalleryShowsEveryPrototypeInTheFilesUnits() {
    lvq::Model model = randomModel({4, {2, 2, 1}, {}, {"a", "b", "c"}}, 7, 0);
    model.scaling = {std::vector(4, 0.0), std::vector(4, 1 / 255.0)};
    model.prototypes.assign(28, 0.2F);
    std::ranges::copy(std::array{-0.4F, 1.5F, 1.0F}, model.prototypes.begin());
    const QImage image = imageOf(model, 0, pixelRange(model), 100);
    QCOMPARE(qGray(image.pixel(0, 0)), 0);
    QCOMPARE(qGray(image.pixel(1, 0)), 255);
    QCOMPARE(qGray(image.pixel(1, 1)), 51);

    PrototypeGallery gallery;
    gallery.setModel(std::make_shared<const lvq::Model>(model));
    gallery.setWins({5, 1, 1, 1, 1, 1, 0});
    present(gallery);
    const QStringList tips = tipsOf(gallery);
    QCOMPARE(tips.filter("Prototype").size(), 7 * 4);
    QVERIFY(tips.contains(
        "Prototype 1, of class a\nNearest to 5 of the 10 training samples scored\nRow 1, column 1: −102"));
  }

  void pixelRangesAreFoundWithoutAScaling() {
    for (const ValueRange& range :
         {ValueRange{0, 1}, ValueRange{-1, 1}, ValueRange{0, 16}, ValueRange{0, 255}}) {
      lvq::Model model = randomModel({400, {20, 20, 1}, {}, {"a", "b"}}, 4, 0);
      model.scaling = {std::vector(400, 0.0), std::vector(400, 1.0)};
      for (float& value : model.prototypes) value = std::lerp(range.low, range.high, 0.5 + 0.3 * value);
      QVERIFY(pixelRange(model) == range);
    }
    lvq::Model centred = randomModel({400, {20, 20, 1}, {}, {"a", "b"}}, 4, 0);
    centred.scaling = {std::vector(400, 0.0), std::vector(400, 0.5)};
    KS_VERIFY_NEAR(pixelRange(centred).low, -4, 0.2);
    KS_VERIFY_NEAR(pixelRange(centred).high, 4, 0.2);
  }

  void relevancesAreSortedAndNamed() {
    lvq::Model model = randomModel({3, {}, {"weak", "strong", "none"}, {"a", "b"}}, 2, 1);
    model.projection = {1, -2, 0};
    RelevanceView view;
    view.setModel(std::make_shared<const lvq::Model>(model));
    present(view);
    const QStringList tips = tipsOf(view);
    QCOMPARE(tips.filter("%"), QStringList({"strong: 80.0%", "weak: 20.0%", "none: 0.00%"}));
    QVERIFY(tips.contains("strong with weak: −0.4"));
  }

  void theLimitsCanBeShownAtAnySize_data() {
    QTest::addColumn<int>("side");
    QTest::addColumn<int>("features");
    QTest::addColumn<int>("classes");
    QTest::addColumn<int>("prototypes");
    QTest::newRow("colour images") << 4 << 48 << lvq::kMaxClasses << lvq::kMaxPrototypes;
    QTest::newRow("one pixel") << 1 << 3 << 2 << 2;
    QTest::newRow("wide table") << 0 << 300 << 2 << 500;
    QTest::newRow("one column") << 0 << 1 << lvq::kMaxClasses << lvq::kMaxClasses;
  }

  void theLimitsCanBeShownAtAnySize() {
    QFETCH(int, side);
    QFETCH(int, features);
    QFETCH(int, classes);
    QFETCH(int, prototypes);
    SharedSnapshot snapshot = awkwardSnapshot({side, side, side > 0 ? 3 : 0}, features, classes, prototypes);
    const std::weak_ptr watch = snapshot;
    PrototypeGallery gallery;
    RelevanceView relevances;
    DigitPad pad;
    ConfusionView confusion;
    PlaneView plane;
    const auto feed = [&] {
      const auto model = snapshot ? modelOf(snapshot) : nullptr;
      gallery.setModel(model);
      relevances.setModel(model);
      pad.setModel(model);
      confusion.setSnapshot(snapshot);
      plane.setSnapshot(snapshot);
    };
    const std::array<QWidget*, 5> views{&gallery, &relevances, &pad, &confusion, &plane};
    for (QWidget* view : views) present(*view, {300, 200});
    std::array<QImage, views.size()> empty;
    std::ranges::transform(views, empty.begin(), [](QWidget* view) { return view->grab().toImage(); });
    feed();
    for (std::size_t index = 0; index < views.size(); ++index) {
      for (const QSize size : {QSize(1, 1), QSize(280, 900), QSize(1900, 1000), QSize(300, 200)}) {
        present(*views[index], size);
        QTest::mouseClick(views[index], Qt::LeftButton, {}, {40, 40});
        QVERIFY(views[index]->grab().toImage() != empty[index]);
      }
    }
    QVERIFY(!rowsShown(confusion).empty());
    auto* bar = gallery.findChild<QScrollBar*>();
    bar->setValue(bar->maximum());
    const QStringList tips = tipsOf(gallery, 7).filter("Prototype");
    KS_VERIFY_CONTAINS(tips.last(), "of class <b>%1 &amp; www");
    if (classes == lvq::kMaxClasses) KS_VERIFY_CONTAINS(tips.join(' '), "Prototype 1,024,");

    for (QWidget* view : views) view->hide();
    snapshot.reset();
    feed();
    QVERIFY(watch.expired());
  }
};

KS_SUITE(TestLvqViews)
#include "test_lvq_views.moc"
