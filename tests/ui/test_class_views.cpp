// What the window says of a table whose classes differ in size.

#include "gpu/lvq/tally.h"
#include "gpu/runtime/random.h"
#include "tests/ui/window_driver.h"
#include "ui/lvq/cell_samples.h"
#include "ui/lvq/confusion_grid.h"

using namespace ks;
using namespace ks::test;

class TestClassViews : public QObject, WindowDriver {
  Q_OBJECT

  QTemporaryDir tables_;

  /// One row in 20 is ill, and only the last feature tells of that, by `shift` deviations.
  bool train(int features, double shift, const Values& values) {
    Random random(features);
    QByteArray csv;
    for (int feature = 0; feature < features; ++feature)
      csv += "dose " + QByteArray::number(feature) + " (mg),";
    csv += "label\n";
    for (int row = 0; row < 540; ++row) {
      const bool ill = row % 20 == 0;
      for (int feature = 0; feature < features; ++feature)
        csv +=
            QByteArray::number(10 + random.normal() + (ill && feature + 1 == features ? shift : 0), 'f', 2) +
            ',';
      csv += ill ? "ill\n" : "well\n";
    }
    QTest::keyClick(&find("pace"), Qt::Key_End);
    window->files().open({.path = writeFile(tables_, "patients.csv", csv), .workbench = app::lvqWorkbench()},
                         Settings{.values = values});
    if (!eventually([&] { return classifiers().page()->model() != nullptr; }) || !idleAfter(1)) return false;
    classifiers().page()->setView(ui::LvqView::Confusion);
    return eventually([&] { return find<ui::CellSamples>().isVisible(); });
  }

 private Q_SLOTS:
  void init() { openWindow(); }
  void cleanup() { closeWindow(); }

  void foldsStandBesideTheCommonestClass() {
    QVERIFY(train(4, 0.5, {{"folds", 5}}));
    const auto last = classifiers().log().snapshot<lvq::Snapshot>();
    const lvq::Tally tally(*last->dataset, last->model, last->judged());
    QCOMPARE(label("Test accuracy"), ui::formatAccuracy(last->validation->meanAccuracy()));
    QCOMPARE(label("Commonest class"), "95.00%");
    KS_VERIFY_CONTAINS(line("scoreRemark"),
                       QString("“ill” is missed: %1 of 27 found. 5 folds").arg(tally[0].right));
    auto& grid = find<ui::ConfusionGrid>();
    KS_VERIFY_CONTAINS(grid.tipAt(grid.boxOf({0, 0}).center()),
                       QString("Recall %1%").arg(tally[0].right / 0.27, 0, 'f', 1));
    QCOMPARE(window->size(), QSize(1280, 720));
    photograph("folds");
  }

  void aWideSampleListsTheFeaturesThatTellMost() {
    QVERIFY(train(30, 20, {{"prototypes", 2}}));
    auto& grid = find<ui::ConfusionGrid>();
    QTest::mouseClick(&grid, Qt::LeftButton, {}, grid.boxOf({0, 0}).center().toPoint());
    auto& samples = find<ui::CellSamples>();
    const std::vector<int> features = samples.featuresOf(samples.verdicts().at(0));
    QCOMPARE(features.size(), 6U);
    QCOMPARE(features.front(), 29);
    photograph("telling-features");
  }
};

KS_SUITE(TestClassViews)
#include "test_class_views.moc"
