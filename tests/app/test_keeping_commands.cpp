// Figures, animations, workspaces and recordings from the command line.

#include <QImage>
#include <QStandardPaths>

#include "tests/support/program.h"

using namespace ks;
using namespace ks::test;

class TestKeepingCommands : public QObject {
  Q_OBJECT

  static Result tour(const QStringList& more) {
    return kernelscope(
        QStringList{"tour", "--cities", "80", "--steps", "40", "--bound", "0", "--device", "cpu"} + more);
  }
  QString path(const QString& name) const { return folder_.filePath(name); }

  QTemporaryDir folder_;

 private Q_SLOTS:
  void aFigureIsMadeAgainToTheByte() {
    for (const QString suffix : {"png", "svg", "pdf"}) {
      for (const QString name : {"one.", "two."})
        QCOMPARE(tour({"--figure", path(name + suffix), "--panel", "map", "--preset", "slide", "--caption"})
                     .status,
                 0);
      QVERIFY(readFile(path("one." + suffix)) == readFile(path("two." + suffix)));
    }
    QCOMPARE(QImage(path("one.png")).size(), QSize(1920, 1080));
    KS_VERIFY_CONTAINS(readFile(path("one.svg")), "steps 40, seed 1");

    // The picture is all that is needed to make it again.
    QCOMPARE(kernelscope({path("one.png"), "--figure", path("three.svg"), "--panel", "map", "--preset",
                          "slide", "--caption"})
                 .status,
             0);
    QVERIFY(readFile(path("three.svg")) == readFile(path("one.svg")));

    QCOMPARE(tour({"--figure", path("bare.png"), "--bare", "--figure-size", "640x480"}).status, 0);
    QCOMPARE(QImage(path("bare.png")).size(), QSize(640, 480));
    QVERIFY(QImage(path("bare.png")).textKeys().isEmpty());
  }

  void soAreOtherRunsAndSweepsThatRepeat() {
    const QStringList run{"tour",         "--cities", "40",      "--method", "textbook",
                          "--iterations", "2000",     "--panel", "map"};
    const QStringList sweep{"sweep",        "tour",     "--cities", "40",      "--vary",
                            "cooling-rate", "--values", "0.9,0.99", "--panel", "lab"};
    const QStringList training{"lvq", "--epochs", "3", "--panel", "accuracy"};
    for (const QStringList& command : {run, sweep, training}) {
      for (const char* name : {"one.png", "two.png"}) {
        const Result result = kernelscope(command + QStringList{"--figure", path(name)});
        QVERIFY2(result.status == 0, qPrintable(result.err));
      }
      QVERIFY(readFile(path("one.png")) == readFile(path("two.png")));
      QCOMPARE(
          kernelscope({path("one.png"), "--panel", command.last(), "--figure", path("three.png")}).status, 0);
      QCOMPARE(QImage(path("three.png")), QImage(path("one.png")));
    }
  }

  void aRecordingGivesTheSameWindowEachTime() {
    QCOMPARE(tour({"--record", path("run.ksrec")}).status, 0);
    const QJsonArray takes = kernelscope({path("run.ksrec"), "--json"}).json()["takes"].toArray();
    QCOMPARE(takes.size(), 1);
    QVERIFY(takes[0]["complete"].toBool());
    for (const char* name : {"first.png", "second.png"})
      QCOMPARE(kernelscope({path("run.ksrec"), "--lab", "roofline", "--figure", path(name)}).status, 0);
    QVERIFY(readFile(path("first.png")) == readFile(path("second.png")));

    const QByteArray whole = readFile(path("run.ksrec"));
    const Result cut = kernelscope({writeFile(folder_, "cut.ksrec", whole.left(whole.size() * 2 / 3)),
                                    "--json", "--screenshot", path("cut.png")});
    QCOMPARE(cut.status, 0);
    QVERIFY(!cut.json()["warnings"].toArray().isEmpty());
    QCOMPARE(kernelscope({path("run.ksrec"), "--take", "2"}).status, 2);
    QCOMPARE(kernelscope({"tour", path("run.ksrec")}).status, 2);
  }

  void aWorkspaceKeepsACommandsResult() {
    QCOMPARE(kernelscope({"lvq", "--sample", "moons", "--epochs", "2", "--workspace", path("moons.kswork")})
                 .status,
             0);
    const Result opened =
        kernelscope({path("moons.kswork"), "--view", "plane", "--figure", path("plane.svg"), "--caption"});
    QCOMPARE(opened.status, 0);
    KS_VERIFY_CONTAINS(opened.out, "epochs 2");
    KS_VERIFY_CONTAINS(readFile(path("plane.svg")), "epochs 2");
  }

  void aRunBecomesFramesOrAFilm() {
    const QStringList small{"--panel", "map",        "--view", "hot",      "--figure-size",
                            "321x241", "--duration", "0.2",    "--method", "anneal"};
    QCOMPARE(tour(QStringList{"--animation", path("frames")} + small).status, 0);
    QCOMPARE(QDir(path("frames")).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot).size(),
             5);
    QVERIFY(QImage(path("frames/frame-0001.png")) != QImage(path("frames/frame-0005.png")));
    QVERIFY(QFile::copy(path("frames/frame-0001.png"), path("frames/frame-0006.png")));  // of a longer one
    QCOMPARE(tour(QStringList{"--animation", path("frames")} + small).status, 0);
    QCOMPARE(QDir(path("frames")).entryList(QDir::Files).size(), 5);

    const bool ffmpeg = !QStandardPaths::findExecutable("ffmpeg").isEmpty();
    for (const auto& [name, mark] : {std::pair("film.gif", "GIF8"), std::pair("film.mp4", "ftyp")}) {
      const Result film = tour(QStringList{"--animation", path(name)} + small);
      QVERIFY2(ffmpeg ? readFile(path(name)).left(8).contains(mark) : film.err.contains("need ffmpeg"),
               qPrintable(film.err));
      if (ffmpeg) QCOMPARE(tour(QStringList{"--animation", path(name)} + small).status, 0);
    }
  }

  void aFilmHasTheColoursOfItsFrames() {
    if (QStandardPaths::findExecutable("ffmpeg").isEmpty()) QSKIP("ffmpeg is not installed");
    for (const char* name : {"bars", "bars.mp4"}) {
      QCOMPARE(kernelscope({"filter", "--sample", "pink", "--panel", "band-levels-and-gains", "--duration",
                            "0.1", "--animation", path(name)})
                   .status,
               0);
    }
    QProcess decoder;
    decoder.start("ffmpeg", {"-i", path("bars.mp4"), "-vf", "reverse,scale=in_color_matrix=bt709", "-frames",
                             "1", path("last.png")});
    QVERIFY(decoder.waitForFinished(120'000));
    KS_VERIFY_CONTAINS(decoder.readAllStandardError(), "yuv420p(tv, bt709");
    const QImage decoded(path("last.png"));
    const QImage drawn(QDir(path("bars")).entryInfoList(QDir::Files).last().filePath());
    double error = 0;
    int coloured = 0;
    for (int y = 0; y < drawn.height(); y += 7) {
      for (int x = 0; x < drawn.width(); x += 7) {
        const QColor colour = drawn.pixelColor(x, y);
        if (colour.saturation() < 100) continue;
        const QColor seen = decoded.pixelColor(x, y);
        error += std::abs(seen.red() - colour.red()) + std::abs(seen.green() - colour.green());
        ++coloured;
      }
    }
    QVERIFY(coloured > 500);
    KS_VERIFY_NEAR(error / coloured, 0, 6);
  }

  void wrongUseIsRefused_data() {
    QTest::addColumn<QStringList>("flags");
    QTest::addColumn<QString>("cause");
    QTest::newRow("format") << QStringList{"--figure", path("a.jpg")} << ".png, .svg or .pdf";
    QTest::newRow("preset") << QStringList{"--figure", path("a.png"), "--preset", "poster"}
                            << "slide, paper, web";
    QTest::newRow("panel") << QStringList{"--figure", path("a.png"), "--panel", "atlas"} << "map";
    QTest::newRow("size") << QStringList{"--figure", path("a.png"), "--figure-size", "99999x300"} << "16384";
    QTest::newRow("data") << QStringList{"--figure", path("a.png"), "--with-data", "--bare"} << "contradicts";
    QTest::newRow("no figure") << QStringList{"--caption"} << "needs --figure";
    QTest::newRow("twice") << QStringList{"--figure", path("a.png"), "--record", path("a.png")}
                           << "the same file";
  }

  void wrongUseIsRefused() {
    QFETCH(const QStringList, flags);
    QFETCH(const QString, cause);
    const Result result = tour(flags);
    QCOMPARE(result.status, 2);
    KS_VERIFY_CONTAINS(result.err, cause);
    QVERIFY(!QFile::exists(path("a.png")));
  }
};

KS_GUILESS_SUITE(TestKeepingCommands)
#include "test_keeping_commands.moc"
