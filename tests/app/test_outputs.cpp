// Which files an output may replace, and that none is lost to a pipe or to its name.

#include <QDirIterator>
#include <QImage>
#include <QStandardPaths>

#include "app/io/paths.h"
#include "tests/support/program.h"

using namespace ks;
using namespace ks::test;

class TestOutputs : public QObject {
  Q_OBJECT

  QString path(const QString& name) const { return folder_->filePath(name); }
  Result run(const QString& line) const {
    return kernelscope(line.split(' ') + QStringList{"--device", "cpu"}, folder_->path());
  }

  /// The program is `$ks` there. Returns the status.
  int shell(const QString& script) const {
    QProcess process;
    process.setWorkingDirectory(folder_->path());
    process.start("sh", {"-ec", "ks=$1; " + script, "sh", KS_PROGRAM});
    return process.waitForFinished(600'000) ? process.exitCode() : -1;
  }

  QMap<QString, QByteArray> contents() const {
    QMap<QString, QByteArray> all;
    for (QDirIterator file(folder_->path(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
         file.hasNext();) {
      const QString name = file.next();
      all[name] = readFile(name);
    }
    return all;
  }

  std::optional<QTemporaryDir> folder_;

 private Q_SLOTS:
  void init() {
    folder_.emplace();
    for (const char* name : {"a.wav", "b.wav", "a-01-31.5.wav"})
      writeFile(*folder_, name, readFile(casePath("audio/rate_8k.wav")));
    writeFile(*folder_, "cities.csv", "name,x,y\nA,0,0\nB,4,0\nC,4,3\nD,0,3\n");
    writeFile(*folder_, "places.csv", "name,lat,lon\nA,0,0\nB,4,0\nC,4,3\nD,0,3\n");
    writeFile(*folder_, "samples.csv", "u,v,class\n0,0,low\n0,1,low\n9,9,high\n9,8,high\n");
    writeFile(*folder_, "notes.json", R"({"notes": "mine"})");
    writeFile(*folder_, "samples.cod", "2\n0 0 low\n9 9 high\n");
    writeFile(*folder_, "logo.svg", "<?xml version='1.0'?>\n<svg/>");
    writeFile(*folder_, "walk.gpx", "<?xml version='1.0'?>\n<gpx version='1.1'/>");
    writeFile(*folder_, "thesis.pdf", "%PDF-1.4\n%%EOF\n");
    writeFile(*folder_, "handout.html", "<!DOCTYPE html><p>Mine");
    writeFile(*folder_, "one.lesson",
              "kernelscope lesson 1\ntitle T\nstep One\nload cities cities.csv\nfigure map\n");
    QImage photo(8, 8, QImage::Format_RGB32);
    photo.fill(Qt::red);
    QVERIFY(photo.save(path("photo.png")) && photo.save(path("photo.bmp")) &&
            photo.save(path("frame-0001.png")));
  }

  void aFileOfAnotherKindIsKept_data() {
    QTest::addColumn<QString>("line");
    for (const char* line : {"filter --levels a.wav b.wav",
                             "filter --record a.wav",
                             "filter b.wav --save-bank a.wav",
                             "filter --out a.wav",
                             "filter --out a.wav b.wav",
                             "filter b.wav --each-band --out a.wav",
                             "filter b.wav --save-taps a.wav",
                             "filter b.wav --save-taps cities.csv",
                             "filter --save-bank notes.json",
                             "filter --levels cities.csv",
                             "tour --out cities.csv",
                             "tour --workspace cities.csv",
                             "tour places.csv --out walk.gpx",
                             "tour --out logo.svg",
                             "tour --figure logo.svg",
                             "tour --figure thesis.pdf",
                             "tour --figure photo.png",
                             "tour --screenshot photo.png",
                             "tour --screenshot photo.bmp",
                             "tour --trace notes.json",
                             "tour --animation .",
                             "race tour --trace cities.csv",
                             "lvq samples.csv --out samples.cod",
                             "lvq samples.csv --model samples.cod --out cities.csv",
                             "lesson one.lesson --out ."})
      QTest::newRow(line) << line;
  }

  void aFileOfAnotherKindIsKept() {
    QFETCH(const QString, line);
    const auto before = contents();
    const Result result = run(line);
    KS_VERIFY_CONTAINS(result.err, "would be lost");
    QCOMPARE(result.status, 2);
    QCOMPARE(result.out, "");
    QVERIFY(contents() == before);
  }

  void forceReplacesItButNeverAnInput() {
    QCOMPARE(run("filter --levels a.wav b.wav --force").status, 0);
    QVERIFY(readFile(path("a.wav")).startsWith("file,from_s,"));
    const QByteArray input = readFile(path("b.wav"));
    QCOMPARE(run("filter b.wav --out b.wav --force").status, 2);
    QVERIFY(readFile(path("b.wav")) == input);
  }

  void aCommandWithoutAnInputKeepsAnExportOfOne() {
    QCOMPARE(run("filter b.wav --out mix.wav").status, 0);
    const QByteArray mix = readFile(path("mix.wav"));
    QCOMPARE(run("filter --out mix.wav").status, 2);
    QVERIFY(readFile(path("mix.wav")) == mix);
  }

  void anEditOfAnExportIsTheUsersOwn() {
    if (QStandardPaths::findExecutable("ffmpeg").isEmpty()) QSKIP("ffmpeg is not installed");
    for (const QString suffix : {"wav", "flac"}) {
      QCOMPARE(
          shell(
              QString("$ks filter b.wav --out mix.%1; ffmpeg -i mix.%1 -af volume=0.5 edit.%1").arg(suffix)),
          0);
      QVERIFY(readFile(path("edit." + suffix)).contains("Kernelscope audio"));
      QCOMPARE(run("filter b.wav --out edit." + suffix).status, 2);
    }
  }

  void aCommandCanBeRunAgain_data() {
    QTest::addColumn<QString>("line");
    for (const char* line :
         {"tour places.csv --steps 2 --out o.csv --trace o.json --record o.ksrec",
          "tour cities.csv --steps 2 --out o.svg --workspace o.kswork --figure o.pdf --screenshot o.jpg",
          "tour cities.csv --steps 2 --out o.tour --trace o.csv --figure o.png --bare --screenshot o.bmp",
          "tour places.csv --steps 2 --out o.gpx --figure o.svg --screenshot o.png",
          "tour places.csv --steps 2 --out o.geojson --screenshot o.ppm",
          "filter b.wav --out o.wav --levels o.csv --save-bank o.json --save-taps o.h",
          "filter b.wav --out o.flac --each-band --calibration 90 --levels o.csv --save-taps taps.wav",
          "filter a.wav b.wav --out-dir o --save-taps o.csv", "filter --sample impulse --out o.wav",
          "filter --sample impulse --out o.flac", "lvq samples.csv --epochs 1 --out o.ksmodel",
          "lvq samples.csv --epochs 1 --out o.cod", "lvq samples.csv --model samples.cod --out o.csv",
          "lesson one.lesson --out o"})
      QTest::newRow(line) << line;
  }

  void aCommandCanBeRunAgain() {
    QFETCH(const QString, line);
    for (int time = 0; time < 2; ++time) {
      const Result result = run(line);
      QVERIFY2(result.status == 0, qPrintable(result.err));
    }
  }

  void aClosedPipeCostsNoFile() {
    // The pipe's only reader has gone before the program starts.
    const QString closed = "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; ";
    QCOMPARE(
        shell(closed + "$ks tour cities.csv --steps 2 --json --workspace o.kswork --figure o.png >&4 2>&4;"
                       "$ks filter a.wav b.wav --levels o.csv >&4"),
        0);
    QCOMPARE(kernelscope({path("o.kswork"), "--json"}).json()["takes"].toArray().size(), 1);
    QVERIFY(!QImage(path("o.png")).isNull());
    KS_VERIFY_CONTAINS(readFile(path("o.csv")), "b.wav");
  }

  void namesThatAreNotUtf8StayAsTheyAre() {
#ifndef Q_OS_LINUX
    QSKIP("only Linux has such names");
#endif
    QCOMPARE(
        shell("n=$(printf 'K\\366ln'); mkdir $n; mv b.wav $n/$n.wav; mv cities.csv $n.csv;"
              "$ks filter $n/$n.wav --out-dir $n-out --levels $n-levels.csv --record $n.ksrec;"
              "$ks tour $n.csv --steps 2 --out $n.tour --workspace $n.kswork;"
              "$ks $n.kswork --json > opened.json;"
              "test -s $n-out/$n.wav; test -s $n-levels.csv; test -s $n.ksrec; test -s $n.tour; rm -r $n*"),
        0);
    const QJsonObject opened = QJsonDocument::fromJson(readFile(path("opened.json"))).object();
    QCOMPARE(opened["takes"].toArray().size(), 1);
    QCOMPARE(opened["warnings"].toArray(), QJsonArray());
    QVERIFY(app::filesIn(folder_->path()).filter(QRegularExpression("^K")).isEmpty());
  }
};

KS_GUILESS_SUITE(TestOutputs)
#include "test_outputs.moc"
