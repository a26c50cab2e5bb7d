// The built-in sets of labelled vectors. Like a command, this program has no display.

#include <QFileInfo>
#include <map>
#include <set>

#include "app/lvq/formats/digit_glyphs.h"
#include "gpu/filter/samples.h"
#include "gpu/tour/samples.h"
#include "tests/support/training.h"

using namespace ks;
using namespace ks::app;

class TestVectorSamples : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void eachIsWellFormedAndTheSameEveryTime_data() {
    QTest::addColumn<int>("rows");
    QTest::addColumn<int>("features");
    QTest::addColumn<int>("classes");
    QTest::newRow("digits") << 10'000 << 784 << 10;
    QTest::newRow("blobs") << 1500 << 2 << 5;
    QTest::newRow("moons") << 1200 << 2 << 2;
    QTest::newRow("spirals") << 1800 << 2 << 3;
    QTest::newRow("fruit") << 2000 << 9 << 4;
  }

  void eachIsWellFormedAndTheSameEveryTime() {
    QFETCH(int, rows);
    QFETCH(int, features);
    QFETCH(int, classes);
    const auto one = test::vectorSample(QTest::currentDataTag());
    const auto other = test::vectorSample(QTest::currentDataTag());
    QVERIFY(one->bytes == other->bytes && one->numbers == other->numbers && one->labels == other->labels);
    QVERIFY(!one->name.empty());
    QCOMPARE(one->rows(), rows);
    QCOMPARE(one->schema.features, features);
    QCOMPARE(one->schema.classes(), classes);
    QCOMPARE(std::ssize(one->bytes) + std::ssize(one->numbers), std::ptrdiff_t{rows} * features);
    for (int label = 0; label < classes; ++label)
      QCOMPARE(std::ranges::count(one->labels, label), rows / classes);
  }

  void namesBelongToOneWorkbench() {
    QCOMPARE(vectorSamples().front().name, "digits");
    for (const auto others : {tour::samples(), filter::samples()}) {
      for (const SampleInfo& sample : others) QVERIFY(!isVectorSample(sample.name));
    }
    KS_VERIFY_CONTAINS(test::errorOf([] { test::vectorSample("iris"); }),
                       "unknown sample 'iris': use digits, blobs");
  }

  void theFontGivesAlternativeForms() {
    std::map<int, int> forms;
    for (const lvq::Glyph& glyph : digitGlyphs()) ++forms[glyph.digit];
    QCOMPARE(forms.size(), 10U);
    for (const int digit : {1, 3, 4, 6, 7, 9}) QVERIFY(forms[digit] >= 2);
  }

  void digitsAreFramedLikeMnistAndAllDiffer() {
    const auto digits = test::vectorSample("digits");
    std::set<std::vector<double>> distinct;
    for (int row = 0; row < digits->rows(); row += 7) {
      const std::vector<double> pixels = digits->sample(row);
      double mass = 0;
      QPointF moment;
      QRect box;
      for (int pixel = 0; pixel < 784; ++pixel) {
        const QPoint place(pixel % 28, pixel / 28);
        mass += pixels[pixel];
        moment += pixels[pixel] * QPointF(place);
        if (pixels[pixel] > 40) box |= QRect(place, place);
      }
      KS_VERIFY_NEAR(moment.x() / mass, 13.5, 0.6);
      KS_VERIFY_NEAR(moment.y() / mass, 13.5, 0.6);
      KS_VERIFY_NEAR(1.0 * std::max(box.width(), box.height()), 20, 3);
      QVERIFY(mass < 255 * 784 / 3.0);
      QVERIFY(distinct.insert(pixels).second);
    }
  }

  void drawingDigitsCanBeStopped() {
    std::stop_source source;
    source.request_stop();
    Reading reading{.stop = source.get_token()};
    QVERIFY_THROWS_EXCEPTION(Cancelled, makeVectorSample("digits", reading));
  }

  void learningBeatsTheStartOnDigits() {
    const auto run = test::watchTraining(test::vectorSample("digits"));
    const double start = run.front()->point.test->accuracy;
    const double end = run.back()->point.test->accuracy;
    QVERIFY2(end > 0.93 && end > start + 0.04, qPrintable(QString("from %1 to %2").arg(start).arg(end)));
  }

  void gmlvqIgnoresTheFruitsNoise() {
    const auto run = test::watchTraining(test::vectorSample("fruit"), {lvq::Algorithm::Gmlvq});
    const std::vector<double> shares = run.back()->model.relevances();
    QVERIFY(std::ranges::max(std::span(shares).last(3)) < std::ranges::min(std::span(shares).first(6)));
    QVERIFY(run.back()->point.test->accuracy > 0.85);
  }

  void fashionIsListedOnlyWhenInstalled() {
    const bool installed = QFileInfo::exists("/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz");
    QCOMPARE(vectorSamples().back().name == "fashion", installed);
    if (!installed) {
      KS_VERIFY_CONTAINS(test::errorOf([] { test::vectorSample("fashion"); }), "dataset-fashion-mnist");
      return;
    }
    const auto fashion = test::vectorSample("fashion");
    QCOMPARE(fashion->mainRows(), 60'000);
    QCOMPARE(fashion->testRows, 10'000);
    QCOMPARE(fashion->schema.classNames[fashion->labels[0]], "Ankle boot");
    QCOMPARE(fashion->schema.classNames[fashion->labels[1]], "T-shirt/top");
  }
};

KS_GUILESS_SUITE(TestVectorSamples)
#include "test_vector_samples.moc"
