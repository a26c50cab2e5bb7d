// Figures of widgets, and the colours that they are drawn in.

#include <QBuffer>
#include <QImageReader>
#include <QLineEdit>
#include <QMainWindow>
#include <QPainter>
#include <QScrollArea>
#include <QScrollBar>
#include <QSignalSpy>
#include <QSvgRenderer>
#include <QWindow>
#include <QXmlStreamReader>
#include <numeric>

#include "gpu/tour/samples.h"
#include "tests/support/colour_vision.h"
#include "tests/support/training.h"
#include "ui/common/figure.h"
#include "ui/common/theme.h"
#include "ui/filter/wave_views.h"
#include "ui/lvq/class_style.h"
#include "ui/lvq/plane_view.h"
#include "ui/profile/timeline_panel.h"
#include "ui/tour/run_curves.h"
#include "ui/tour/tour_page.h"

using namespace ks;
using namespace ks::ui;
using namespace ks::test;

namespace {

const FigureStyle kSlide{{1280, 720}, 2};
const QString kMarkup = R"(<b>é & "x"</b>)";

void present(QWidget& widget, QSize size = {1100, 640}) {
  widget.resize(size);
  widget.show();
  widget.activateWindow();
  QVERIFY(QTest::qWaitForWindowActive(&widget));
}

void showTour(TourPage& page, const tour::Problem& problem) {
  tour::Snapshot snapshot{.order = std::vector<int>(problem.size())};
  std::iota(snapshot.order.begin(), snapshot.order.end(), 0);
  snapshot.length = problem.length(snapshot.order);
  page.setProblem(std::make_shared<const tour::Problem>(problem), false);
  page.beginRun(nullptr);
  for (const double second : {1, 2, 3}) {
    const tour::CurvePoint point{second, 900 / second, 990 / second, 4 - second, 0.3 / second, 1e6 * second};
    page.advanceRun({&point, 1}, std::make_shared<const tour::Snapshot>(snapshot));
  }
}

tour::Problem namedCities() {
  tour::Problem problem = tour::makeSample("uniform", 12);
  problem.names.assign(12, "Ely");
  problem.names[3] = kMarkup.toStdString() + "\x01";
  return problem;
}

Traces fadingTone(int frames) {
  filter::Snapshot snapshot{std::make_shared<const filter::Overview>(filter::Overview{.frames = frames})};
  snapshot.input.peakDb = 0;
  for (int frame = 0; frame < frames; ++frame) {
    const auto sample = static_cast<float>(std::sin(frame) * std::exp(-2.0 * frame / frames));
    snapshot.input.waveform.push_back({sample, sample});
    snapshot.input.power.push_back(sample * sample);
  }
  return {std::make_shared<const filter::Snapshot>(std::move(snapshot))};
}

/// Empty unless the whole file is well formed.
QStringList wordsOf(const QByteArray& svg) {
  QStringList words;
  QXmlStreamReader reader(svg);
  while (!reader.atEnd())
    if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
      words << reader.readElementText();
  return reader.hasError() ? QStringList() : words;
}

/// The share of the one picture's inked patches that look different in the other.
double unlikeness(const QImage& one, const QImage& other) {
  const auto coarse = [](const QImage& image) {
    return image.scaled(image.size() / 16, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  };
  const QImage first = coarse(one);
  const QImage second = coarse(other);
  int inked = 0;
  int unlike = 0;
  for (int y = 0; y < first.height(); ++y) {
    for (int x = 0; x < first.width(); ++x) {
      inked += qGray(first.pixel(x, y)) < 225 ? 1 : 0;
      unlike += std::abs(qGray(first.pixel(x, y)) - qGray(second.pixel(x, y))) > 25 ? 1 : 0;
    }
  }
  return inked > 20 ? 1.0 * unlike / inked : 1;
}

void checkVectors(QWidget& view, const QString& word) {
  const QByteArray svg = writeFigure(view, kSlide, FigureFormat::Svg);
  QVERIFY2(wordsOf(svg).contains(word), qPrintable(wordsOf(svg).join('|')));
  QVERIFY(!svg.contains("<image"));
  QImage drawn(kSlide.size, QImage::Format_RGB32);
  QPainter painter(&drawn);
  QSvgRenderer(svg).render(&painter);
  const double unlike = unlikeness(drawFigure(view, kSlide), drawn);
  // Qt sets the text of an SVG file a little differently.
  QVERIFY2(unlike < 0.15, qPrintable(word + ' ' + QString::number(unlike)));
  const QByteArray pdf = writeFigure(view, kSlide, FigureFormat::Pdf);
  QVERIFY(pdf.contains("/FontFile2") && !pdf.contains("/Subtype /Image"));
}

QList<QRect> boxesIn(const QWidget& widget) {
  QList<QRect> boxes{widget.geometry()};
  for (const QWidget* part : widget.findChildren<QWidget*>())
    if (part->isVisible()) boxes << part->geometry();
  return boxes;
}

}  // namespace

class TestFigures : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void init() { setDarkTheme(false); }

  void theScaleFallsUntilAllFits() {
    QWidget block;
    block.setStyleSheet("background: red");
    block.setMinimumSize(400, 300);
    block.resize(500, 350);
    QCOMPARE(drawFigure(block, {{}, 2}).size(), QSize(1000, 700));
    QVERIFY(block.isHidden());

    QWidget corner(&block);
    corner.setStyleSheet("background: blue");
    corner.setGeometry(390, 290, 10, 10);
    const QImage roomy = drawFigure(block, {{1000, 900}, 2});
    QCOMPARE(roomy.pixelColor(790, 590), QColor(Qt::blue));
    const QImage tight = drawFigure(block, {{1000, 450}, 4});  // so at 1.5
    QCOMPARE(tight.size(), QSize(1000, 450));
    QCOMPARE(tight.pixelColor(592, 442), QColor(Qt::blue));
    QCOMPARE(drawFigure(block, {{1, 1}, 3}).size(), QSize(1, 1));
    QCOMPARE(drawFigure(block, {{100'000, 8}, 0}).width(), kMostFigurePixels);
  }

  void aCaptionIsWrappedInsideAndStaysText() {
    TourPage page;
    showTour(page, namedCities());
    const FigureStyle style{{900, 600}, 2, kMarkup + QString(" word").repeated(60) + " last"};
    const QByteArray svg = writeFigure(page.map(), style, FigureFormat::Svg);
    const QStringList words = wordsOf(svg);
    QVERIFY(words.contains(kMarkup));  // the city
    QVERIFY(words.filter("word word").size() > 2 && words.filter("word word").front().startsWith(kMarkup));
    QVERIFY(words.back().endsWith("last"));
    QCOMPARE(QSvgRenderer(svg).defaultSize(), style.size);
    QVERIFY(svg.contains("sans-serif") && !svg.contains("<b>"));
  }

  void viewsAreVectorsThatLookLikeTheirPixels() {
    TourPage page;
    showTour(page, namedCities());
    checkVectors(page.map().canvas(), "Ely");
    checkVectors(page.curves(), "Temperature");

    Timeline timeline;
    timeline.reset(48'000, 8000);
    InputWave wave(timeline);
    wave.setTraces(fadingTone(48'000));
    checkVectors(wave, "Input");

    PlaneView plane;
    plane.setSnapshot(watchTraining(vectorSample("moons"), {}, {{"epochs", 1}}).back());
    checkVectors(plane, "Mistake");

    lab::Trace trace;
    for (int beat = 0; beat < 3000; ++beat)
      trace.add(std::array{Timing{{"beat"}, Activity::Kernel, {1, 32}, 1.0 * beat, 0.1 + beat / 4000.0}});
    TimelinePanel lanes;
    lanes.setTrace(&trace);
    checkVectors(lanes, "beat");
  }

  void aHugeTourIsABitmap() {
    TourPage page;
    showTour(page, tour::makeSample("uniform", MapPainter::kMostTraced + 1));
    QVERIFY(writeFigure(page.map().canvas(), {{400, 300}}, FigureFormat::Svg).contains("<image"));
  }

  void theSameContentGivesTheSameBytes() {
    const tour::Problem problem = tour::makeSample("uniform", 200);
    TourPage fresh;
    showTour(fresh, problem);
    TourPage used;
    present(used, {1300, 800});
    showTour(used, problem);
    used.map().canvas().setFocus();
    QTest::mouseMove(&used.map().canvas(), used.map().canvas().positionOf(7).toPoint());
    QTRY_VERIFY(!used.map().canvas().hoverText().isEmpty());
    drawFigure(used, {{700, 900}, 1.3});
    for (const auto format : {FigureFormat::Png, FigureFormat::Svg, FigureFormat::Pdf})
      QVERIFY(writeFigure(fresh, kSlide, format) == writeFigure(used, kSlide, format));
  }

  void aPdfHasThePagesSizeAndNoDate() {
    QLabel label("Words");
    const QByteArray pdf = writeFigure(label, kSlide, FigureFormat::Pdf);
    QVERIFY(QString::fromLatin1(pdf).contains(QRegularExpression(R"(/MediaBox \[0 0 1280\.?0* 720\.?0*\])")));
    QVERIFY(!pdf.contains("Date") && !pdf.contains("uuid"));
    const QByteArrayList table =
        pdf.mid(pdf.mid(pdf.lastIndexOf("startxref")).split('\n')[1].toInt()).split('\n');
    QCOMPARE(table[0], "xref");
    const int objects = table[1].split(' ')[1].toInt();
    QVERIFY(objects > 5);
    for (int object = 1; object < objects; ++object)
      QVERIFY(pdf.mid(table[object + 2].left(10).toInt()).startsWith(QByteArray::number(object) + " 0 obj"));
  }

  void aPngCarriesItsTextCompressed() {
    QLabel label("Words");
    for (const QByteArray& name : {QByteArray("Koln"), QByteArray("Köln"), QByteArray("東京 🗼")}) {
      const QByteArray text = (R"({"name":")" + name + R"("},)").repeated(100'000);
      QByteArray png = writeFigure(label, {{200, 100}}, FigureFormat::Png, "workspace", text);
      QVERIFY(png.size() < text.size() / 20);
      QBuffer file(&png);
      QVERIFY(QImageReader(&file).text("workspace").toUtf8() == text);
    }
  }

  void aLiveWindowIsPutBack() {
    QMainWindow window;
    auto* page = new TourPage;
    window.setCentralWidget(page);
    present(window);
    showTour(*page, tour::makeSample("uniform", 200));
    page->endRun();
    page->findChild<QSplitter*>()->setSizes({400, 420});
    page->map().canvas().setFraming({3, {0.25, 0.6}});
    page->map().canvas().setFocus();
    drawFigure(window, {});  // all has caught up
    QCoreApplication::processEvents();
    const QList<QRect> boxes = boxesIn(window);
    const QImage before = window.grab().toImage();
    const QSignalSpy resized(window.windowHandle(), &QWindow::widthChanged);
    for (QWidget* subject : std::initializer_list<QWidget*>{&window, page, &page->map(), &page->curves()}) {
      for (const FigureStyle& style : {FigureStyle{{600, 300}, 3, "Small"}, FigureStyle{{1700, 1100}}}) {
        drawFigure(*subject, style);
        QCOMPARE(boxesIn(window), boxes);
        QCoreApplication::processEvents();
        QCOMPARE(boxesIn(window), boxes);
        QVERIFY(window.grab().toImage() == before);
      }
    }
    QVERIFY(resized.isEmpty() && page->map().canvas().hasFocus());
    QCOMPARE(page->map().canvas().framing().zoom, 3);
    QCOMPARE(page->map().canvas().framing().centre, QPointF(0.25, 0.6));
  }

  void chromeIsLeftOutOfAPanelAndTypingGoesOn() {
    QMainWindow window;
    auto* panel = new QWidget;
    auto* field = new QLineEdit;
    auto* chrome = new QLabel("Scrubber");
    chrome->setProperty("chrome", true);
    auto* area = new QScrollArea;
    area->setWidget(new QLabel(QString("Line\n").repeated(40)));
    auto* layout = new QVBoxLayout(panel);
    for (QWidget* part : std::initializer_list<QWidget*>{field, chrome, area}) layout->addWidget(part);
    window.setCentralWidget(panel);
    present(window, {300, 200});
    field->setFocus();
    QTest::keyClicks(field, "12");
    field->setSelection(2, -1);
    area->verticalScrollBar()->setValue(150);
    const QSignalSpy finished(field, &QLineEdit::editingFinished);

    QVERIFY(wordsOf(writeFigure(window, {{900, 2000}}, FigureFormat::Svg)).contains("Scrubber"));
    const QStringList words = wordsOf(writeFigure(*panel, {{900, 2000}}, FigureFormat::Svg));
    QVERIFY(words.contains("12") && !words.contains("Scrubber"));
    QCoreApplication::processEvents();
    QVERIFY(finished.isEmpty() && field->hasFocus() && !chrome->isHidden());
    QCOMPARE(area->verticalScrollBar()->value(), 150);
    QTest::keyClicks(field, "7");
    QCOMPARE(field->text(), "17");
  }

  void coloursStayApartForEveryEyeAndInGrey() {
    for (const bool dark : {false, true}) {
      setDarkTheme(dark);
      const Theme& now = theme();
      const QList<QColor> strong{now.accent, now.warm, now.green, now.violet, now.rose};
      QVERIFY(leastDifference(strong) >= 15);
      QVERIFY(leastLightnessStep(strong) >= 7);
      for (const QColor& colour : strong)
        QVERIFY(contrast(colour, now.card) >= (colour == now.warm ? 3.3 : 4.4));
      for (const QColor& colour : {now.text, now.muted}) QVERIFY(contrast(colour, now.window) >= 4.5);
      QVERIFY(contrast(now.onAccent, now.accent) >= 4.5);

      QList<QColor> classes;
      for (int label = 0; label < 10; ++label) classes << classColour(label);
      QVERIFY(leastDifference(classes) >= 15);
      QVERIFY(leastLightnessStep(classes.first(4)) >= 7);
      QVERIFY(leastLightnessStep(classes.first(6)) >= 5);

      for (int band = 1; band < 10; ++band)
        QVERIFY(lightness(now.band(band - 1)) - lightness(now.band(band)) >= 4);
      for (int band = 1; band < 31; ++band)
        QVERIFY(lightness(now.band(band - 1, 31)) > lightness(now.band(band, 31)));
      for (int rank = 1; rank < 8; ++rank) {
        const QList<QColor> neighbours{colourOf({.rank = rank - 1}), colourOf({.rank = rank})};
        QVERIFY(leastDifference(neighbours) >= 12 && leastLightnessStep(neighbours) >= 12);
      }
    }
    QVERIFY(leastDifference({QColor(0xC03020), QColor(0x607010)}) <
            15);  // a red and a green that are confused
  }
};

KS_SUITE(TestFigures)
#include "test_figures.moc"
