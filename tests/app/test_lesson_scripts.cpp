#include <QJsonArray>
#include <QStringEncoder>

#include "app/filter/workbench.h"
#include "app/lessons/facts.h"
#include "app/lessons/library.h"
#include "app/lessons/script.h"
#include "app/lessons/take_search.h"
#include "app/lvq/workbench.h"
#include "app/storage/recording.h"
#include "app/tour/options.h"
#include "gpu/filter/design.h"
#include "gpu/filter/snapshot.h"
#include "gpu/jobs/tour_jobs.h"
#include "gpu/tour/samples.h"
#include "tests/support/fixtures.h"
#include "tests/support/system.h"
#include "ui/teach/lesson_text.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

using Unit = Fact::Unit;

const QString kHead = "kernelscope lesson 1\ntitle Trial\nstep One\n";  // three lines

Lesson parse(const QString& body) {
  return parseLesson(kHead + body, "/course/trial.lesson");
}

template <class Kind>
const Kind& cueAt(const Lesson& lesson, int index) {
  return std::get<Kind>(lesson.steps.back().cues.at(index).what);
}

QString filled(const QString& text, const Results& results, Phrase::Kind kind = Phrase::Kind::Plain) {
  return Phrase::parse(text, kind).fill(results.lookup()).replace(QChar::Nbsp, ' ');
}

Results filteredBy(const filter::BankSpec& spec) {
  const auto signal = std::make_shared<const filter::Signal>(noise(48'000, 1, 100));
  const auto overview =
      std::make_shared<const filter::Overview>(filter::Overview{filter::designAnalyser(spec, 48'000)});
  Results results{{.workbench = filterWorkbench(), .ran = true}, {}, signal};
  results.run.result = std::make_shared<const filter::Snapshot>(
      filter::Snapshot{overview, std::vector<filter::BandResult>(overview->bank.size())});
  return results;
}

}  // namespace

class TestLessonScripts : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void settingsAddUpAndALoadClearsThem() {
    const Lesson lesson = parse(
        "load cities \"my \"\"own\"\" towns.csv\" columns x=1,y=2 start Paris  # a comment\n"
        "set device cpu\nset method anneal\nset start-heat 2\nset seconds 3\nset steps 40\nset method "
        "textbook\n"
        "run until temperature 0.5\nrace methods textbook, anneal seconds 0.2\nload sample moons");
    const Setup& setup = cueAt<cue::Load>(lesson, 0).setup;
    QCOMPARE(setup.source.path, QString(kOnWindows ? "Z:" : "") + "/course/my \"own\" towns.csv");
    QCOMPARE(setup.source.text(kStartOption), "Paris");
    QCOMPARE(setup.values, (Values{{"bound", 0}, {"steps", 40}}));
    QCOMPARE(cueAt<cue::Run>(lesson, 1).until, (Until{Until::Kind::Temperature, 0.5}));
    QCOMPARE(cueAt<cue::Race>(lesson, 2).methods, (std::vector<std::string>{"textbook", "anneal"}));
    QCOMPARE(cueAt<cue::Race>(lesson, 2).values, (Values{{"seconds", 0.2}}));
    const Setup& next = cueAt<cue::Load>(lesson, 3).setup;
    QVERIFY(next.workbench() == lvqWorkbench() && next.values.empty() && next.device == LessonDevice::Cpu);
  }

  void viewsAndFiguresAreRead() {
    const Lesson lesson = parse(
        "load sample grid\nzoom 4 at 0.25 0.75\nshow kernel anneal expanded\n"
        "figure a of map scale 2 paper pdf captioned \"{cities} cities\"");
    QCOMPARE(cueAt<cue::View>(lesson, 1).changes["map"].toArray(), (QJsonArray{4, 0.25, 0.75}));
    QCOMPARE(cueAt<cue::View>(lesson, 2).changes,
             (QJsonObject{{"lab", "kernel"}, {"kernel", "anneal"}, {"expanded", true}}));
    const auto& figure = cueAt<cue::Figure>(lesson, 3);
    QVERIFY(figure.panel == "map" && figure.captioned && figure.style.scale == 2);
    QCOMPARE(figure.style.size, QSize(2100, 1400));
    QCOMPARE(figure.formats, (std::vector{ui::FigureFormat::Png, ui::FigureFormat::Pdf}));
  }

  void aMistakeIsReportedWithItsLine_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("cause");  // of the last line
    const QString tour = "load sample grid\n";
    const QString audio = "load sample pink\n";
    const std::vector<std::pair<QString, const char*>> rows{
        {"lod sample grid", "did you mean 'load'"},
        {"exec rm", "unknown command 'exec'"},
        {"load sample unifrom", "did you mean 'uniform'"},
        {"load sample grid cities 0", "from 1 to"},
        {"load cities \"open.csv", "quote is not closed"},
        {"load audio my song.wav", "double quotes"},
        {"run", "needs a 'load'"},
        {"title Again", "before the first step"},
        {tour + "set step 10", "did you mean 'steps'"},
        {tour + "set start-heat 0,5", "not '0,5'"},
        {tour + "set threads nan", "whole number"},
        {tour + "set seed", "missing"},
        {tour + "set method anneal\nset blocks 4\nrun", "applies only with method textbook"},
        {tour + "set device cpu\nset method warp\nrun", "needs 'set device gpu'"},
        {tour + "run until epoch 1", "only until: step, heat, temperature"},
        {tour + "show levels", "unknown view"},
        {tour + "sweep threads threads 8", "what this sweep varies"},
        {tour + "sweep threads values 8,4096", "from 1 to 1024"},
        {tour + "gain 1 -6", "is for the workbench 'Filter bank'"},
        {tour + "> {length}", "needs a 'run'"},
        {tour + "run\n> {lenght}", "did you mean 'length'"},
        {tour + "run\n> {taps}", "unknown fact"},
        {tour + "run\n> {length /}", "fact is missing"},
        {tour + "run\n> {length", "no partner"},
        {tour + "run\n> {race gpu warp time}", "no 'race'"},
        {tour + "race\n> {race cpu warp time}", "unknown method of the CPU"},
        {tour + "run\nkeep length = length", "has a meaning already"},
        {tour + "figure ../up", "no folder"},
        {tour + "figure /tmp/a", "no folder"},
        {tour + "figure Handout pdf", "name of the handout"},
        {tour + "figure a\nfigure A", "line 5 has a figure"},
        {tour + "figure a size 99999x9", "from 64 to 5000"},
        {audio + "set bank custom", "must be followed by 'add band"},
        {audio + "set bank custom\nadd band 500 100", "must be below"},
        {audio + "set bank custom\nadd band 0 100 taps 100", "odd"},
        {audio + "zoom 2 to 1", "end after it begins"},
        {"> " + QString(kLongestLessonLine, 'a'), "4,000 characters"},
        {QString("\nstep More").repeated(kMostLessonSteps), "200 steps"},
    };
    for (const auto& [body, cause] : rows)
      QTest::newRow(qPrintable(body.right(40).simplified())) << body << QString(cause);
  }

  void aMistakeIsReportedWithItsLine() {
    QFETCH(QString, body);
    QFETCH(QString, cause);
    const QString error = errorOf([&] { parse(body); });
    KS_VERIFY_CONTAINS(error, QString("trial.lesson: line %1: ").arg(4 + body.count('\n')));
    KS_VERIFY_CONTAINS(error, cause);
  }

  void allMistakesAreReportedAtOnceAndEachOnlyOnce() {
    const QString script =
        kHead +
        "load sample grid\nset steeps 5\nrun\nkeep a = lenght\n> {a} {cities}\nshow levels\n"
        "step Two\nload sample nothing\nrun\n> {length}\nfigure x\n"
        "step Three\nload sample pink\nsweep tapps\n> {sweep cpu device}\nzoom 2 to 1\n";
    std::vector<int> lines;
    for (const Mistake& mistake : examineLesson(script, "t.lesson").mistakes) lines.push_back(mistake.line);
    QCOMPARE(lines, (std::vector{5, 7, 9, 11, 17, 19}));
    const QStringList said = errorOf([&] { parseLesson(script, "t.lesson"); }).split('\n');
    QCOMPARE(said.size(), 6);
    QVERIFY2(said.back().startsWith("t.lesson: line 19: "), qPrintable(said.back()));
    const QString lacking = kHead + "picture gone.png\nload cities gone.csv\n";
    QVERIFY(examineLesson(lacking, "t").mistakes.empty());
    QCOMPARE(examineLesson(lacking + "no\n", "t").mistakes.size(), 3U);
    QCOMPARE(std::ssize(examineLesson(kHead + QString("no\n").repeated(999), "t").mistakes),
             kMostLessonMistakes);
  }

  void aClaimIsHeldAgainstTheFacts() {
    Results results;
    results.scope.kept = {{"slow", {Unit::Milliseconds, 30}},
                          {"fast", {Unit::Milliseconds, 10}},
                          {"none", {Unit::Number, NAN}},
                          {"word", {.before = "a < b"}}};
    const auto against = [&](const QString& claim) {
      return Claim::parse(claim).refutation(results.lookup()).replace(QChar::Nbsp, ' ');
    };
    for (const char* truth :
         {"fast < slow", "2 < slow / fast < 4", "slow>fast", "3 * fast = slow", "word = \"a < b\""})
      QCOMPARE(against(truth), "");
    QCOMPARE(against("1 < slow / fast < 2"), "1 < 3.0× < 2");
    for (const char* untruth : {"slow < slow", "none < 1", "none > 1", "word = \"b\"", "word < 1"})
      QVERIFY2(!against(untruth).isEmpty(), untruth);
    for (const char* garbled : {"", "slow", "slow <", "< slow", "slow <= fast", "\"a = b"})
      KS_VERIFY_CONTAINS(errorOf([&] { Claim::parse(garbled); }), "write 'expect");
  }

  void codeIsColouredAndAListGoesOnCounting() {
    QCOMPARE(ui::htmlOfMarkdown("```cuda\nif (a < b) // <i>&amp;\n```"),
             QStringList{"<pre><span class=\"token4\">if</span> (a &lt; b) <span class=\"token0\">// "
                         "&lt;i&gt;&amp;amp;</span></pre>"});
    QCOMPARE(ui::htmlOfMarkdown("2. a\n3. b"), QStringList{"<p>2. a</p><p>3. b</p>"});
  }

  void aFileThatIsNoLessonIsRefused() {
    const QTemporaryDir folder;
    const auto errorFor = [&](const QByteArray& content) {
      return errorOf([&] { readLesson(writeFile(folder, "a.txt", content)); });
    };
    KS_VERIFY_CONTAINS(errorFor("x,y\n1,2\n"), "line 1: a lesson must begin with");
    QVERIFY(!isLessonFile(folder.filePath("a.txt")) && !isLessonFile(folder.path()));
    KS_VERIFY_CONTAINS(errorFor("kernelscope lesson 2\n"), "newer Kernelscope");
    KS_VERIFY_CONTAINS(errorFor("kernelscope lesson 1\ntitle A\n"), "no step");
    KS_VERIFY_CONTAINS(errorFor({"\0\1\2", 3}), "not text");
    KS_VERIFY_CONTAINS(errorFor(kHead.toUtf8() + QByteArray(kMostLessonBytes, '\n')), "1 MB");
    KS_VERIFY_CONTAINS(errorOf([] { readLesson("anealing"); }), "did you mean 'annealing'");
  }

  void filesAsPeopleSaveThemReadAlike() {
    const QString clean =
        "# Größe\n" + kHead + "load cities \"Städte 1.csv\"\nset steps 5\n> Größe: {cities}\n";
    const auto changed = [&clean](const char* from, const char* to) {
      return QString(clean).replace(from, to).toUtf8();
    };
    const QTemporaryDir folder;
    const std::vector<QByteArray> variants{
        clean.toUtf8(),
        "\xEF\xBB\xBF" + changed("\n", "\r\n"),
        changed("\n", "\r"),
        changed("\n", " \t\n  "),
        changed("set steps", "Set\u00A0Steps"),
        changed("\"Städte 1.csv\"", "“Städte 1.csv”"),
        clean.toUtf8().trimmed(),
        clean.toLatin1(),
        QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(clean)};
    for (const QByteArray& content : variants) {
      const QString path = writeFile(folder, "saved.txt", content);
      QVERIFY2(isLessonFile(path), content);
      const Lesson lesson = readLesson(path);
      QVERIFY(lesson.title == "Trial" && lesson.steps.front().heading == "One");
      QCOMPARE(cueAt<cue::Load>(lesson, 0).setup.source.path, folder.filePath("Städte 1.csv"));
      QCOMPARE(cueAt<cue::Load>(lesson, 0).setup.values.at("steps"), 5);
      QCOMPARE(lesson.steps.front().cues.back().line, 7);
      QCOMPARE(cueAt<cue::Say>(lesson, 1).markdown.fill([](const QStringList&) {
        return Fact{Unit::Count, 3};
      }),
               "Größe: 3");
    }
  }

  void factsAreComparedInTheirUnits() {
    Results results;
    results.scope.kept = {{"slow", {Unit::Milliseconds, 2500, {}, {}, true}},
                          {"fast", {Unit::Milliseconds, 0.5}},
                          {"late", {Unit::Milliseconds, 10, "over "}},
                          {"long", {Unit::Count, 1'250'000}},
                          {"best", {Unit::Count, 1'000'000}},
                          {"name", {.before = "*a* <b>.csv"}}};
    QCOMPARE(filled("{slow / fast}", results), "5,000× (extrapolated)");
    QCOMPARE(filled("{long above best}, {best below long}, {best of long}", results), "25.0%, 20.0%, 80.0%");
    QCOMPARE(filled("{best - long}; {long as words}; {fast * 3}; {fast / 1000}", results),
             "−250,000; 1.25 million; 1.50 ms; 500 ns");
    QCOMPARE(filled("{best / fast}; {late / fast}; {fast / late}; {best / 0}", results),
             "2 billion; over 20.0×; under 0.05×; none");
    QCOMPARE(filled("{{a}} `f() { b }`", results, Phrase::Kind::Markdown), "{a} `f() { b }`");
    KS_VERIFY_CONTAINS(errorOf([&] { filled("{name * 2}", results); }), "not a number");
    QCOMPARE(ui::htmlOfMarkdown(filled("{name}", results, Phrase::Kind::Markdown)),
             QStringList{"<p>*a* &lt;b&gt;.csv</p>"});
  }

  /// The textbook's values: Gibbs's 21 dB, and 44 dB for Hann's window, whose edge is about twice as wide.
  void aBandsShapeIsMeasuredOnItsTaps() {
    const auto measure = [](filter::Window window, int taps, const char* fact) {
      const Results results =
          filteredBy({.kind = filter::BankSpec::Kind::Custom, .bands = {{0, 6000, window, 90, taps}}});
      return results.lookup()({"band", "1", fact}).value;
    };
    using enum filter::Window;
    KS_VERIFY_NEAR(measure(Rectangular, 201, "side-lobe"), -21.7, 1);
    KS_VERIFY_NEAR(measure(Hann, 201, "side-lobe"), -44, 0.5);
    KS_VERIFY_NEAR(measure(Hann, 201, "transition") / measure(Hann, 801, "transition"), 4, 0.05);
    KS_VERIFY_NEAR(measure(Hann, 201, "transition") / measure(Rectangular, 201, "transition"), 2.2, 0.4);
    KS_VERIFY_CONTAINS(errorOf([] { filled("{band 99 taps}", filteredBy({})); }), "no band 99");
  }

  void markdownCanLoadNothingAndLinksOnlyToTheWeb() {
    const QString html =
        ui::htmlOfMarkdown(
            "<script>x()</script> <img src=a.png> ![b](b.png) [c](file:b.png) [d](javascript:x()) "
            "[e](https://example.org/e) **f** _g_\n\n1. one\n   - inner\n2. two\n\n```\nif (a < b) "
            "{\n}\n```\n\n"
            "| h | i |\n|---|--:|\n| j | k |\n")
            .join('\n');
    for (const char* absent : {"<script", "<img", "b.png", "javascript"})
      QVERIFY2(!html.contains(absent), qPrintable(html));
    for (const char* part : {"&lt;script&gt;", "<a href=\"https://example.org/e\">e</a>", "<b>f</b>",
                             "<i>g</i>", "<ol><li>one<ul><li>inner</li></ul></li><li>two</li></ol>",
                             "<pre>if (a &lt; b) {\n}</pre>", "<td align=\"right\">k</td>"})
      KS_VERIFY_CONTAINS(html, part);
  }

  void markdownComesInOnePieceForEachBlock() {
    QCOMPARE(
        ui::htmlOfMarkdown(
            "# a\n\n*b*\n`c`\nd\n\n![e](e.png)\n\n---\n\n- f\n\n- [g](mailto:g@example.org)\n\n  h\n\n> i"),
        (QStringList{"<h3>a</h3>", "<p><i>b</i> <code>c</code> d</p>", "<ul><li>f</li><li>g<br>h</li></ul>",
                     "<blockquote><p>i</p></blockquote>"}));
  }

  void aTakeIsFoundByItsSettingsAndHowFarItGot() {
    const auto cities = [] { return std::make_shared<const tour::Problem>(tour::makeSample("grid", 16)); };
    const Until early{Until::Kind::Step, 5};
    const auto takeOf = [&](Backend backend, double steps, bool done) {
      RunRecord take{TourRequest{cities(), {{}, "textbook", {{"steps", steps}, {"seed", 1}}}}};
      take.moments.push_back({.update = {.location = RunLocation{{backend}, "textbook"}}, .reached = early});
      if (done) take.outcome = Outcome();
      return std::make_shared<const RunRecord>(take);
    };
    const Recording recording{.takes = {takeOf(Backend::Cpu, 10, true), takeOf(Backend::Cuda, 10, false),
                                        takeOf(Backend::Cuda, 20, true)}};
    const auto find = [&](double steps, const std::optional<Until>& until, const Input& input) {
      return findTake(recording,
                      TourRequest{input.as<tour::Problem>(),
                                  {.method = "textbook", .values = {{"steps", steps}, {"bound", 0}}}},
                      until);
    };
    QCOMPARE(find(10, early, cities()), recording.takes[1]);
    QCOMPARE(find(10, {}, cities()), recording.takes[0]);
    QCOMPARE(find(20, {}, cities()), recording.takes[2]);
    QVERIFY(!find(30, {}, cities()));
    QVERIFY(!find(20, {}, std::make_shared<const tour::Problem>(tour::makeSample("grid", 25))));
  }

  void theManualsExampleIsALesson() {
    const QString manual = QString::fromUtf8(readFile(casePath("../../docs/reference/lessons.md")));
    QCOMPARE(parseLesson(manual.section("```", 1, 1), "example").steps.size(), 2U);
  }
};

KS_SUITE(TestLessonScripts)
#include "test_lesson_scripts.moc"
