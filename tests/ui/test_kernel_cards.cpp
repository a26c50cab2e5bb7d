#include <QComboBox>
#include <QDirIterator>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QToolTip>

#include "gpu/filter/analysis.h"
#include "gpu/filter/design.h"
#include "gpu/filter/methods.h"
#include "gpu/filter/overview.h"
#include "gpu/filter/spectrum.h"
#include "gpu/lvq/classifier.h"
#include "gpu/lvq/methods.h"
#include "gpu/lvq/samples.h"
#include "gpu/lvq/trainer.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/samples.h"
#include "gpu/tour/solver.h"
#include "tests/support/fixtures.h"
#include "ui/common/figure.h"
#include "ui/common/format.h"
#include "ui/common/keyboard_guide.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/profile/kernel_card.h"
#include "ui/profile/kernel_notes.h"
#include "ui/profile/lab_tables.h"
#include "ui/profile/occupancy_account.h"
#include "ui/profile/roofline_chart.h"
#include "ui/profile/roofline_view.h"
#include "ui/profile/source_view.h"

using namespace ks;
using namespace ks::test;
using namespace ks::ui;

namespace {

const Device kCpu{.name = "Test processor", .processors = 8};
const Device kCard{.backend = Backend::Cuda,
                   .name = "Test card",
                   .processors = 100,
                   .limits = {2048, 32, 65536, 228 << 10, 1024}};
const lab::Ceilings kCardCeilings{.device = kCard,
                                  .memory = 2e12,
                                  .cache = 5e12,
                                  .firstCache = 30e12,
                                  .toCard = 50e9,
                                  .fromCard = 40e9,
                                  .singlePrecision = 50e12,
                                  .doublePrecision = 25e12,
                                  .tensor = 500e12};

lab::Kernel named(std::string_view name, const Device& device, std::string_view method) {
  TimingTable::Row row;
  row.name = name;
  return {row, device, std::string(method)};
}

/// Ten calls that take `ms` in all. The amounts are for each second.
lab::Kernel launch(const char* name, const char* method, double ms, double bytes, double operations) {
  lab::Kernel kernel = named(name, kCard, method);
  kernel.row.activity = Activity::Kernel;
  kernel.row.shape = {4096, 256};
  kernel.row.footprint.registers = 32;
  kernel.row.calls = 10;
  kernel.row.totalMs = ms;
  kernel.row.bytes = bytes * ms / 1e3;
  kernel.row.operations = operations * ms / 1e3;
  return kernel;
}

lab::Kernel stage(const char* name, double ms, Shape shape) {
  lab::Kernel kernel = launch(name, "fft", ms, 1e9, 1e9);
  kernel.device = kCpu;
  kernel.row.activity = Activity::CpuStage;
  kernel.row.shape = shape;
  return kernel;
}

std::vector<lab::Kernel> filterRun() {
  lab::Kernel upload = launch("upload audio", "fft", 30, 25e9, 0);
  upload.row.activity = Activity::Copy;
  upload.row.transfer = Transfer::ToCard;
  return {stage("cuFFT planning", 500, {1, 1}), upload, launch("multiply spectra", "fft", 10, 1e12, 1e11),
          launch("convolve tiled", "fft", 20, 1e11, 1e13), launch("trim blocks", "fft", 5, 4e12, 0)};
}

QString unexplained(const Context& context, std::string_view method) {
  TimingTable table;
  table.add(context.timings());
  QStringList names;
  for (const lab::Kernel& kernel : lab::kernelsOf(table, context.device(), kCpu, std::string(method))) {
    if (noteFor(kernel) == nullptr) names.append(text(kernel.row.name));
  }
  return table.rows().empty() ? "nothing was recorded" : names.join("; ");
}

void reveal(QWidget& widget, QSize size = {1240, 330}) {
  widget.resize(size);
  widget.show();
  QVERIFY(QTest::qWaitForWindowActive(&widget));
}

template <class Widget>
Widget& part(const QWidget& parent, const char* name) {
  return *static_cast<Widget*>(parent.findChild<QWidget*>(name));
}

QString wordsOf(const KernelCard& card) {
  return part<QWidget>(card, "kernelSheet").accessibleDescription();
}

}  // namespace

class TestKernelCards : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase() { setDarkTheme(false); }

  void everyNoteFindsItsSource() {
    for (const KernelNote& note : kernelNotes()) {
      const QString source = SourceView::sourceOf(text(note.file));
      const QByteArray which = (text(note.name) + " in " + text(note.file)).toUtf8();
      QVERIFY2(std::ssize(notesIn(source, text(note.file))) == source.count("@card"), which);
      const LineSpan lines = linesFrom(source, note.line);
      QVERIFY2(lines.first <= lines.last && lines.last - lines.first < 100, which);
      const qsizetype sentences = text(note.text).count(QRegularExpression("\\.( |$)"));
      QVERIFY2(sentences >= 1 && sentences <= 4, which);
      for (const Device& device : {kCpu, kCard}) {
        if (note.runsOn(device.backend))
          QVERIFY2(noteFor(named(note.name, device, note.method)) == &note, which);
      }
    }
    QCOMPARE(noteFor(named("forward FFT", kCpu, "fused, one core"))->method, "fused");
  }

  void notesAreReadFromComments() {
    const std::vector<KernelNote> notes = notesIn(
        "int a;\n  //! @card \"one, two\" cuda method=fft tensor\n  //! First\n  //! line.\n"
        "  //! @card \"typo\" gpu\n  //! Left out.\n"
        "  //! @card \"three\" both\n  //! Second.\n  //! @move 24 operations: two\n  //! distances\n  int "
        "b;\n",
        "gpu/a.cu");
    QCOMPARE(std::ssize(notes), 2);
    QVERIFY(notes[0].name == "one, two" && notes[0].text == "First line." && notes[0].method == "fft");
    QVERIFY(notes[0].side == KernelNote::Side::Cuda &&
            notes[0].counting.ceiling == Counting::Ceiling::Tensor);
    QVERIFY(notes[1].text == "Second." && notes[1].counting.unit == Counting::Unit::Moves);
    QVERIFY(notes[1].counting.each == 24 && notes[1].counting.basis == "two distances");
    for (const KernelNote& note : notes) QVERIFY(note.file == "gpu/a.cu" && note.line == 10);
  }

  void everyNameInTheSourcesHasANote() {
    const QRegularExpression recorded(
        "(?:Work "
        "\\w+\\{|Rung\\{|\\b(?:launch|launchTogether|runWarps|runBlocks|stage|parallelStage|shareStage|"
        "record|timed|upload|uploadAside|uploadToSymbol|download|zero|run|round|project|forEachTile)"
        "(?:<\\w+>)?\\(\\s*(?:[\\w()]+,\\s*)*\\{*)\"([^\"]+)\"");
    QSet<QString> names;
    for (QDirIterator files(":/sources/gpu", QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
      const QString path = files.next();
      if (path.contains("/gpu/lab/")) continue;  // it times its own loops, and shows none as a kernel
      const bool onCard = path.contains("/cuda/");
      for (const auto& match : recorded.globalMatch(QString::fromUtf8(readFile(path)))) {
        const bool launched = onCard && match.captured().contains(QRegularExpression("^(launch|Work)"));
        const bool known = std::ranges::any_of(kernelNotes(), [&](const KernelNote& note) {
          return text(note.name) == match.captured(1) && (!launched || note.runsOn(Backend::Cuda));
        });
        QVERIFY2(known, qPrintable(match.captured(1) + " in " + path));
        names.insert(match.captured(1));
      }
    }
    // This also shows that the search above misses no way of giving a name.
    for (const KernelNote& note : kernelNotes())
      QVERIFY2(names.contains(text(note.name)), qPrintable(text(note.name)));
  }

  void toursRecordOnlyNamesWithNotes_data() { addMethodRows(infosOf(tour::methods())); }
  void toursRecordOnlyNamesWithNotes() {
    QFETCH(const int, row);
    const auto& [info, make] = tour::methods()[row];
    KS_SKIP_WITHOUT(info.backend);
    for (const int cities : {100, 600}) {
      Rig rig(info.backend);
      const tour::Problem problem = tour::makeSample("uniform", cities);
      tour::Solver solver(rig.context, problem, *make, {{"steps", 30}});
      while (!solver.finished()) solver.step();
      QCOMPARE(unexplained(rig.context, info.name), "");
    }
  }

  void filtersRecordOnlyNamesWithNotes_data() { addMethodRows(infosOf(filter::methods())); }
  void filtersRecordOnlyNamesWithNotes() {
    QFETCH(const int, row);
    const auto& [info, make] = filter::methods()[row];
    KS_SKIP_WITHOUT(info.backend);
    const filter::Signal signal = noise(8000, 2, 2000);
    const auto plan = std::make_shared<const filter::Overview>(
        filter::planOverview(signal, filter::designAnalyser({}, signal.sampleRate)));
    Rig rig(info.backend);
    filter::Analysis analysis(rig.context, signal, plan, *make,
                              {.check = true, .weighting = filter::Weighting::A});
    while (!analysis.finished()) analysis.step();
    filter::welchSpectrum(rig.context, signal, plan->range());
    QCOMPARE(unexplained(rig.context, info.name), "");
  }

  void classifiersRecordOnlyNamesWithNotes_data() { addMethodRows(infosOf(lvq::methods())); }
  void classifiersRecordOnlyNamesWithNotes() {
    QFETCH(const int, row);
    const auto& method = lvq::methods()[row];
    KS_SKIP_WITHOUT(method.info.backend);
    const auto dataset = std::make_shared<const lvq::Dataset>(lvq::makeFruit());
    for (const auto algorithm : {lvq::Algorithm::Glvq, lvq::Algorithm::Gmlvq, lvq::Algorithm::Lvq1}) {
      Rig rig(method.info.backend);
      lvq::Recipe recipe;
      recipe.algorithm = algorithm;
      lvq::Trainer trainer(rig.context, dataset, method, recipe, {{"epochs", 1}});
      while (trainer.seen() == 0) trainer.step();
      lvq::Classifier(rig.context, dataset, std::make_shared<const lvq::Model>(trainer.model()), *method.make)
          .step();
      QCOMPARE(unexplained(rig.context, method.info.name), "");
    }
  }

  void marksAFunctionWhateverItsCommentsAndStringsHold() {
    const QString source =
        "int a;\n\n/// Note.\ntemplate <int N>\nvoid f(int b = {}) {\n  g(\"}\", '}', 1'000);  // }\n}\nint "
        "c;";
    QCOMPARE(linesFrom(source, 2), (LineSpan{2, 6}));
    QCOMPARE(linesFrom(source, 5), (LineSpan{5, 5}));
    QCOMPARE(linesFrom(source, -1), LineSpan());
    QCOMPARE(linesFrom(source, 8), LineSpan());
  }

  void saysWhatLimitsOccupancy_data() {
    QTest::addColumn<int>("blocks");
    QTest::addColumn<int>("threads");
    QTest::addColumn<int>("registers");
    QTest::addColumn<int>("shared");
    QTest::addColumn<QString>("share");
    QTest::addColumn<QString>("sentence");
    QTest::newRow("full") << 9000 << 256 << 32 << 0 << "100%"
                          << "Nothing holds it back";
    QTest::newRow("registers") << 9000 << 256 << 128 << 0 << "25%"
                               << "Registers limit it: at 128 a thread";
    QTest::newRow("shared") << 9000 << 256 << 32 << 65536 << "38%"
                            << "Shared memory limits it: at 64 KB";
    QTest::newRow("threads") << 9000 << 768 << 16 << 0 << "75%"
                             << "2,048 threads hold 2 blocks of 768";
    QTest::newRow("slots") << 9000 << 32 << 32 << 0 << "50%"
                           << "at most 32 blocks";
    QTest::newRow("lanes") << 9000 << 8 << 32 << 0 << "50%"
                           << "leaves 24 of its warp's 32 lanes idle";
    QTest::newRow("tiny grid") << 1 << 256 << 32 << 0 << "100%"
                               << "leaves 99 of the 100 multiprocessors idle";
    QTest::newRow("small grid") << 200 << 256 << 32 << 0 << "100%"
                                << "25% of the blocks that would fit";
  }
  void saysWhatLimitsOccupancy() {
    QFETCH(const int, blocks);
    QFETCH(const int, threads);
    QFETCH(const int, registers);
    QFETCH(const int, shared);
    QFETCH(const QString, share);
    QFETCH(const QString, sentence);
    lab::Kernel kernel = launch("any", "", 1, 0, 0);
    kernel.row.shape = {blocks, threads, static_cast<std::size_t>(shared)};
    kernel.row.footprint.registers = registers;
    const OccupancyAccount account = accountOf(kernel);
    KS_VERIFY_CONTAINS(account.heading, "occupancy " + share);
    KS_VERIFY_CONTAINS(account.explanation, sentence);
  }

  void cardShowsTheFiguresOfTheLongestKernel() {
    KernelCard card;
    reveal(card);
    QVERIFY(part<QLabel>(card, "kernelCardEmpty").isVisible());
    card.setKernels(filterRun());
    QCOMPARE(card.current()->row.name, "convolve tiled");
    KS_VERIFY_CONTAINS(part<ElidedLabel>(card, "kernelCaption").content(), "Test card");
    for (const char* words :
         {"4,096 × 256", "Registers: 32", "2.00 ms", "L1 bandwidth: 5.84 TB/s", "10.0 TFLOP/s", "352 taps"})
      KS_VERIFY_CONTAINS(wordsOf(card), words);
    QVERIFY(!wordsOf(card).contains("ceiling"));
    card.setCeilings({kCardCeilings});
    KS_VERIFY_CONTAINS(wordsOf(card), "10.0 TFLOP/s, 20.0% of ceiling");
    QVERIFY(card.minimumSizeHint().width() < 900 && card.minimumSizeHint().height() < 160);

    card.setKernels({launch("anneal warps", "warp", 1, 1e9, 1e10)});
    for (const char* words : {"Moves: 10.0 G/s", "240 GFLOP/s", "counted from the source"})
      KS_VERIFY_CONTAINS(wordsOf(card), words);
    card.setKernels({stage("unheard of", 1, {3, 3})});
    for (const char* words : {"3 of 8 CPU threads", "5 threads with nothing to do", "no note"})
      KS_VERIFY_CONTAINS(wordsOf(card), words);
  }

  void cardKeepsItsChoiceAndItsPlaceInTheSource() {
    KernelCard card;
    QVERIFY(!card.select("multiply spectra"));
    card.setKernels(filterRun());
    QVERIFY(wordsOf(card).isEmpty());
    reveal(card);
    auto& source = part<SourceView>(card, "kernelSource");
    const LineSpan lines = source.marked();
    QVERIFY(lines.holds(source.document()->find("void multiplySpectra").blockNumber()));
    QCOMPARE(source.cursorForPosition({1, 8}).blockNumber(), lines.first);

    source.verticalScrollBar()->setValue(3);
    card.setKernels(filterRun());
    setDarkTheme(true);
    QCOMPARE(source.verticalScrollBar()->value(), 3);
    QCOMPARE(source.document()->find("__global__").charFormat().foreground().color(), theme().rose);
    setDarkTheme(false);

    std::vector<std::string> heard;
    connect(&card, &KernelCard::selected, this,
            [&](const lab::Kernel& kernel) { heard.push_back(kernel.row.name); });
    QVERIFY(card.select("upload audio"));
    QTest::keyClick(&part<QComboBox>(card, "kernel"), Qt::Key_Down);
    QCOMPARE(heard, std::vector<std::string>{"multiply spectra"});

    const std::vector race{launch("forward FFT", "fused", 9, 1, 1), launch("forward FFT", "fft", 1, 1, 1)};
    card.setKernels(race);
    card.select(race[1]);
    KS_VERIFY_CONTAINS(wordsOf(card), "cuFFT");
  }

  void eachKindOfWorkHasItsOwnCeiling() {
    using enum Standing::Bound;
    const std::vector<lab::Kernel> run = filterRun();
    for (const auto& [kernel, bound, share] : {std::tuple{run[1], Bus, 0.5},
                                               {run[2], Memory, 0.5},
                                               {run[3], Arithmetic, 0.2},
                                               {run[4], Cache, 0.8},
                                               {launch("convolve direct", "", 1, 1e9, 6e12), FirstCache, 0.8},
                                               {launch("Measure pairs", "", 1, 1e9, 4.5e12), FirstCache, 0.4},
                                               {launch("Fused search", "", 1, 1e9, 5e12), Arithmetic, 0.01},
                                               {launch("breed children", "", 1, 2e9, 1e15), Memory, 0.001},
                                               {launch("any", "", 0, 1, 1), Unknown, 0.0}}) {
      const Standing standing = standingOf(kernel, kCardCeilings);
      QCOMPARE(standing.bound, bound);
      KS_VERIFY_NEAR(standing.share, share, 1e-9);
    }
  }

  void aRateAboveItsCeilingIsExplained() {
    const auto wordsAt = [](double bytesPerSecond) {
      lab::Kernel copy = launch("download summaries", "fft", 1, bytesPerSecond, 0);
      copy.row.activity = Activity::Copy;
      copy.row.transfer = Transfer::FromCard;
      return RooflineScene::of(kCard, {&copy, 1}, {&kCardCeilings, 1}).entries[0].description();
    };
    KS_VERIFY_CONTAINS(wordsAt(300e9), "before they arrive");
    QVERIFY(!wordsAt(30e9).contains("seems faster"));
  }

  void rooflinePlacesPointsAndKeepsTheirLabelsApart() {
    RooflineView view;
    reveal(view, {1240, 250});
    view.setWaiting("Measuring");
    view.setKernels(filterRun());
    auto& chart = part<RooflineChart>(view, "rooflineChart");
    QCOMPARE(chart.points().size(), 2);
    KS_VERIFY_CONTAINS(part<ElidedLabel>(view, "rooflineCaption").content(), "Measuring");
    view.setCeilings({kCardCeilings});
    KS_VERIFY_CONTAINS(part<ElidedLabel>(view, "rooflineCaption").content(),
                       "measured on CUDA 0 (Test card)");
    QVERIFY(QLineF(chart.points()[0].centre, chart.axes().at(363.0 / 212, 1e13)).length() < 1e-6);
    QCOMPARE(chart.points()[1].centre, chart.axes().at(0.1, 1e11));
    KS_VERIFY_NEAR(std::pow(chart.points()[0].radius / chart.points()[1].radius, 2), 2.0, 1e-9);
    QVERIFY(view.minimumSizeHint().width() < 900 && view.minimumSizeHint().height() < 160);

    std::vector<lab::Kernel> crowd;
    crowd.reserve(40);
    for (int index = 0; index < 40; ++index)
      crowd.push_back(
          launch(("kernel " + std::to_string(index)).c_str(), "", 40 - index, 1e11, 1e12 + 1e10 * index));
    view.setKernels(crowd);
    view.select(crowd.back());
    QVERIFY(chart.points().back().label);
    for (const auto& point : chart.points()) {
      QVERIFY(chart.axes().area().contains(point.centre));
      for (const auto& other : chart.points())
        QVERIFY(&point == &other || !point.label || !other.label || !point.label->intersects(*other.label));
    }
  }

  void aTeamKernelsCardAlsoShowsTheTeam() {
    KernelCard card;
    card.setKernels(
        {launch("anneal cells", "cells", 20, 1e9, 1e9), launch("multiply spectra", "fft", 10, 1e9, 1e9)});
    reveal(card);
    auto& source = part<SourceView>(card, "kernelSource");
    auto& team = part<QToolButton>(card, "showTeamSourceButton");
    const auto marked = [&source] {
      const auto [first, last] = source.marked();
      return source.toPlainText().section('\n', first, last);
    };
    QVERIFY(team.isVisible());
    team.click();
    KS_VERIFY_CONTAINS(marked(), "threadIdx");
    KS_VERIFY_CONTAINS(marked(), "__shfl_sync");
    team.click();
    KS_VERIFY_CONTAINS(marked(), "const Team&");
    team.click();
    card.select("multiply spectra");
    QVERIFY(!team.isVisible() && !marked().contains("WarpTeam"));
  }

  void theRooflinesListScrollsAndAnswersTheKeyboardsPointer() {
    std::vector<lab::Kernel> crowd;
    crowd.reserve(60);
    for (int index = 0; index < 60; ++index)
      crowd.push_back(launch(("kernel " + std::to_string(index)).c_str(), "", 60 - index, 1e11, 1e12));
    RooflineView view;
    new KeyboardGuide(&view);
    view.setKernels(crowd);
    view.setCeilings({kCardCeilings});
    view.select(crowd.back());
    reveal(view);
    QVERIFY(QTest::qWaitForWindowActive(&view));
    auto& list = part<BarTable>(view, "rooflineList");
    QCOMPARE(list.chosenRow(), 59);
    QCOMPARE(list.rowBox(59).bottom(), list.viewport()->rect().bottom());
    QCOMPARE(list.model()->index(59, 0).data().toString(), "kernel 59");

    list.clearFocus();
    list.setFocus();
    QTest::keyClick(&list, Qt::Key_Home);
    QVERIFY(list.chosenRow() == 0 && list.rowBox(0).top() == 0);
    QTest::keyClick(&list, Qt::Key_PageDown);
    QVERIFY(list.chosenRow() == 0 && list.rowBox(0).top() < 0);

    QTest::keyClick(&list, Qt::Key_Left, Qt::ControlModifier);
    const int pointed = list.rowAt(list.rect().center().y() - list.viewport()->y());
    KS_VERIFY_CONTAINS(QToolTip::text(), "kernel " + QString::number(pointed));
    QTest::keyClick(&list, Qt::Key_Return);
    QCOMPARE(list.chosenRow(), pointed);
  }

  void theTablesAreTextInAFigure() {
    const auto drawn = [](QWidget& widget) {
      reveal(widget, {1240, 500});
      return QString::fromUtf8(writeFigure(widget, {}, FigureFormat::Svg));
    };
    RooflineView view;
    view.setKernels(filterRun());
    view.setCeilings({kCardCeilings});
    const QString roofline = drawn(view);
    for (const char* words : {"Share reached", "50.0%", "ceiling is the lower of"})
      KS_VERIFY_CONTAINS(roofline, words);

    const std::string why =
        "this card has too little memory for the whole of the input, and for a part of it too";
    const auto race = std::make_shared<const lab::Race>(
        lab::Race{.rungs = {{.method = "slow", .ms = {50, 50, 50}, .arrived = false},
                            {.method = "absent", .unavailable = why}},
                  .entrants = 3});
    const std::unique_ptr<BarTable> table(makeRaceTable(race));
    const QString times = drawn(*table);
    for (const char* words : {"Above best", "not reached", why.c_str(), "outside kernels"})
      KS_VERIFY_CONTAINS(times, words);
    QVERIFY(!times.contains("<image"));
  }

  void rooflineAnswersClicksAndKeys() {
    RooflineView view;
    view.setKernels(filterRun());
    view.setCeilings({kCardCeilings});
    reveal(view);
    QStringList heard;
    connect(&view, &RooflineView::selected, this,
            [&](const lab::Kernel& kernel) { heard << text(kernel.row.name); });
    connect(&view, &RooflineView::opened, this,
            [&](const lab::Kernel& kernel) { heard << "open " + text(kernel.row.name); });
    connect(&view, &RooflineView::calibrationRequested, this, [&] { heard << "measure"; });
    auto& chart = part<RooflineChart>(view, "rooflineChart");
    auto& list = part<BarTable>(view, "rooflineList");
    const QPoint point = chart.points()[1].centre.toPoint();
    KS_VERIFY_CONTAINS(chart.tipAt(point), "50.0% of the memory ceiling");

    QTest::mouseClick(&chart, Qt::LeftButton, {}, {1, 1});
    QTest::mouseClick(&chart, Qt::LeftButton, {}, point);
    QTest::mouseDClick(&chart, Qt::LeftButton, {}, point);
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.rowBox(0).center());
    list.setFocus();
    QTest::keyClick(&list, Qt::Key_Down);
    QTest::keyClick(&list, Qt::Key_Return);
    part<QToolButton>(view, "measureCeilingsButton").click();
    QCOMPARE(heard, QStringList({"multiply spectra", "open multiply spectra", "upload audio",
                                 "convolve tiled", "open convolve tiled", "measure"}));

    auto& picker = part<QComboBox>(view, "rooflineDevice");
    QTest::keyClick(&picker, Qt::Key_Down);
    KS_VERIFY_CONTAINS(part<ElidedLabel>(view, "rooflineCaption").content(), "Test processor");
    view.setKernels({filterRun().back()});
    QVERIFY(picker.isHidden());
  }
};

KS_SUITE(TestKernelCards)
#include "test_kernel_cards.moc"
