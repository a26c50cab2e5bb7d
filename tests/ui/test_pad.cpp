// Digits drawn with the mouse, as classifiers trained on several kinds of images read them.

#include <QToolButton>

#include "app/lvq/formats/vector_file.h"
#include "tests/support/training.h"
#include "ui/common/theme.h"
#include "ui/lvq/digit_pad.h"

using namespace ks;
using namespace ks::ui;

namespace {

using Strokes = std::vector<std::vector<QPoint>>;

// clang-format off
/// On a grid of 100 by 100.
const std::array<Strokes, 10> kDigits{{
    {{{50, 0}, {28, 12}, {17, 50}, {26, 88}, {48, 100}, {72, 86}, {82, 48}, {72, 10}, {50, 0}}},
    {{{53, 0}, {50, 50}, {47, 100}}},
    {{{20, 22}, {33, 4}, {55, 0}, {72, 14}, {72, 38}, {48, 68}, {16, 96}, {50, 94}, {88, 96}}},
    {{{22, 10}, {48, 0}, {72, 12}, {68, 34}, {42, 47}, {72, 57}, {78, 80}, {54, 100}, {18, 90}}},
    {{{42, 0}, {24, 34}, {8, 64}, {94, 62}}, {{70, 6}, {67, 50}, {64, 100}}},
    {{{80, 2}, {30, 2}, {24, 44}, {52, 38}, {76, 54}, {76, 82}, {50, 100}, {18, 90}}},
    {{{66, 0}, {38, 24}, {22, 62}, {30, 92}, {54, 100}, {76, 82}, {72, 58}, {48, 52}, {24, 68}}},
    {{{14, 4}, {84, 2}, {62, 48}, {42, 100}}},
    {{{52, 0}, {28, 10}, {28, 32}, {72, 62}, {74, 88}, {48, 100}, {24, 88}, {28, 62}, {72, 32}, {74, 10}, {52, 0}}},
    {{{74, 16}, {52, 0}, {26, 12}, {22, 36}, {42, 50}, {66, 42}, {76, 16}, {68, 58}, {56, 100}}},
}};
// clang-format on

/// `place` is a part of the paper, whose side is 1.
void draw(DigitPad& pad, const Strokes& strokes, const QRectF& place) {
  const QRectF paper = pad.paper();
  const auto onPad = [&](const QPoint& point) {
    return (paper.topLeft() + paper.width() * (place.topLeft() + QPointF(point) * place.width() / 100))
        .toPoint();
  };
  for (const std::vector<QPoint>& stroke : strokes) {
    QTest::mousePress(&pad, Qt::LeftButton, {}, onPad(stroke.front()));
    for (const QPoint& point : stroke) QTest::mouseMove(&pad, onPad(point));
    QTest::mouseRelease(&pad, Qt::LeftButton, {}, onPad(stroke.back()));
  }
}

/// As a scanner might give them: dark on light, in colour, and at half the size.
std::shared_ptr<const lvq::Dataset> scanned(const lvq::Dataset& digits) {
  lvq::Dataset scans{.schema = {14 * 14 * 3, {14, 14, 3}, {}, digits.schema.classNames},
                     .labels = digits.labels};
  for (int row = 0; row < digits.rows(); ++row) {
    for (int pixel = 0; pixel < 14 * 14; ++pixel) {
      double ink = 0;
      for (const int offset : {0, 1, 28, 29})
        ink += digits.value(row, pixel / 14 * 56 + pixel % 14 * 2 + offset);
      scans.bytes.insert(scans.bytes.end(), 3, static_cast<std::uint8_t>(240 - 0.22 * ink));
    }
  }
  return std::make_shared<const lvq::Dataset>(std::move(scans));
}

/// From −1 to 1.
std::shared_ptr<const lvq::Dataset> signedCopy(const lvq::Dataset& digits) {
  lvq::Dataset copy{.schema = digits.schema,
                    .numbers = {digits.bytes.begin(), digits.bytes.end()},
                    .labels = digits.labels};
  for (double& value : copy.numbers) value = value / 127.5 - 1;
  return std::make_shared<const lvq::Dataset>(std::move(copy));
}

std::shared_ptr<const lvq::Model> trained(const std::shared_ptr<const lvq::Dataset>& dataset,
                                          const lvq::Recipe& recipe = {}) {
  return std::make_shared<const lvq::Model>(test::watchTraining(dataset, recipe).back()->model);
}

}  // namespace

class TestPad : public QObject {
  Q_OBJECT

  std::shared_ptr<const lvq::Dataset> digits_;

 private Q_SLOTS:
  void initTestCase() {
    setDarkTheme(false);
    digits_ = test::vectorSample("digits");
  }

  void strokesAreReadWhereverTheyAreDrawn_data() {
    QTest::addColumn<QString>("source");
    for (const char* source : {"digits", "gmlvq", "scanned", "signed", "mnist"})
      QTest::newRow(source) << source;
  }

  void strokesAreReadWhereverTheyAreDrawn() {
    QFETCH(QString, source);
    std::shared_ptr<const lvq::Dataset> dataset = digits_;
    if (source == "scanned") dataset = scanned(*digits_);
    if (source == "signed") dataset = signedCopy(*digits_);
    if (source == "mnist") {
      app::Reading reading{test::publicPath("mnist/train-images-idx3-ubyte.gz")};
      if (reading.path.isEmpty()) QSKIP("KERNELSCOPE_DATA has no mnist/");
      dataset = std::make_shared<const lvq::Dataset>(app::readVectors(reading, {}));
    }
    const auto model = trained(dataset, {source == "gmlvq" ? lvq::Algorithm::Gmlvq : lvq::Algorithm::Glvq});
    DigitPad pad;
    pad.setModel(model);
    pad.resize(800, 400);
    pad.show();
    for (const QRectF& place : {QRectF(0.1, 0.1, 0.8, 0.8), QRectF(0.62, 0.05, 0.3, 0.3)}) {
      std::string read;
      for (const Strokes& strokes : kDigits) {
        pad.clear();
        draw(pad, strokes, place);
        read += model->schema.classNames[pad.answer().value()];
      }
      QCOMPARE(QString::fromStdString(read), "0123456789");
    }
  }

  void theDrawingOutlivesTheModelUntilItIsCleared() {
    lvq::Model model = *trained(scanned(*digits_));
    DigitPad pad;
    pad.setModel(std::make_shared<const lvq::Model>(model));
    pad.resize(400, 700);
    pad.show();
    QVERIFY(!pad.answer());
    draw(pad, kDigits[7], {0.1, 0.1, 0.8, 0.8});
    QCOMPARE(pad.answer(), std::optional(7));

    pad.setModel(nullptr);
    QVERIFY(!pad.answer() && pad.paper().isEmpty());
    for (int& label : model.labels) label = 9 - label;
    pad.setModel(std::make_shared<const lvq::Model>(model));
    QCOMPARE(pad.answer(), std::optional(2));
    pad.findChild<QToolButton*>("clearPad")->click();
    QVERIFY(!pad.answer());

    draw(pad, {{{50, 50}}}, {0, 0, 1, 1});
    QVERIFY(pad.answer());
    QTest::keyClick(&pad, Qt::Key_Delete);
    QVERIFY(!pad.answer());
  }
};

KS_SUITE(TestPad)
#include "test_pad.moc"
