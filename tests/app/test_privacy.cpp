// What figures, handouts, workspaces and recordings pass on of the user's data, and of who the user is.

#include <zlib.h>

#include <QDirIterator>
#include <QImage>
#include <QtEndian>

#include "app/io/paths.h"
#include "app/lvq/opened_model.h"
#include "app/storage/recording.h"
#include "app/storage/workspace.h"
#include "gpu/jobs/filter_jobs.h"
#include "tests/support/program.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

constexpr const char* kUser = "zquser";
constexpr int kRate = 8000;

QByteArray unpackedChunks(const QByteArray& recording) {
  QByteArray stream;
  for (qsizetype at = 12; at + 8 < recording.size();) {
    const qsizetype length = qFromLittleEndian<quint32>(recording.constData() + at);
    stream += recording.mid(at + 8, length);
    at += 8 + length;
  }
  QByteArray unpacked(1 << 24, '\0');
  uLongf size = unpacked.size();
  uncompress(reinterpret_cast<Bytef*>(unpacked.data()), &size,
             reinterpret_cast<const Bytef*>(stream.constData()), stream.size());
  return unpacked.left(static_cast<qsizetype>(size));
}

/// All that can be read in a file, also where it is packed.
QByteArray readable(const QString& path) {
  const QByteArray bytes = readFile(path);
  if (path.endsWith(".ksrec")) return unpackedChunks(bytes);
  return path.endsWith(".png") ? bytes + QImage(path).text().toUtf8() : bytes;
}

Workspace cargoOf(const QString& path) {
  Reading reading{path};
  return readWorkspace(reading);
}

}  // namespace

class TestPrivacy : public QObject {
  Q_OBJECT

  QString path(const QString& name) const { return home_ + '/' + name; }
  Result run(const QString& line) const {
    Result result = kernelscope(line.split(' ') + QStringList{"--device", "cpu"}, home_);
    if (result.status != 0) throw Error(result.err.toStdString());
    return result;
  }

  QTemporaryDir folder_;
  QString home_ = folder_.filePath(kUser);
  filter::Signal sound_ = noise(kRate, 1, std::int64_t{20} * kRate);

 private Q_SLOTS:
  void initTestCase() {
    QVERIFY(QDir().mkpath(home_) && QDir().mkpath(folder_.filePath("shared")));
    qputenv("HOME", home_.toUtf8());
    qputenv("USER", kUser);
    const QString own = kUser + QString("/");
    writeWav(folder_, own + "talk.wav", sound_);
    writeFile(folder_, own + "clients.csv", "name,x,y\nZqAda,0,0\nZqBen,4,0\nZqCy,4,3\nZqDi,0,3\nZqEd,2,5\n");
    writeFile(folder_, own + "patients.csv",
              "id,u,v,class\nZqA,0,0,ill\nZqB,0,1,ill\nZqC,9,9,well\nZqD,9,8,well\n");
    writeFile(folder_, own + "my.lesson",
              "kernelscope lesson 1\ntitle T\nstep One\nload cities clients.csv\nset steps 2\nrun\n"
              "figure curve of length\nstep Two\nload audio talk.wav\nrun\nfigure bars of spectrum\n");
  }

  void aFigureCarriesTheInputOnlyWhenAsked_data() {
    QTest::addColumn<QString>("line");
    QTest::newRow("audio") << "filter talk.wav --weighting A --panel band-levels-and-gains";
    QTest::newRow("cities") << "tour clients.csv --steps 2 --panel length";
    QTest::newRow("vectors") << "lvq patients.csv --epochs 2 --panel accuracy";
  }

  void aFigureCarriesTheInputOnlyWhenAsked() {
    QFETCH(const QString, line);
    const QString input = line.section(' ', 1, 1);
    const QString panel = " --panel " + line.section(' ', -1);
    run(line + " --record run.ksrec --figure live.png");
    run("run.ksrec --figure replayed.png" + panel);
    for (const char* name : {"live.png", "replayed.png"}) {
      const Workspace cargo = cargoOf(path(name));
      const BenchState& bench = cargo.bench(cargo.shown);
      QVERIFY(bench.settings && !bench.request && !bench[Slot::Run] &&
              !bench.attachments.get<OpenedModel>() && cargo.origins.empty());
      const QString text = QImage(path(name)).text();
      QVERIFY2(text.size() < 4000 && !text.contains("Zq") && !text.contains(input.chopped(4)),
               qPrintable(text));
    }

    run(line + " --figure ../shared/whole.png --with-data");
    QVERIFY(QFile::rename(path(input), path("away")));
    const Workspace whole = cargoOf(path("../shared/whole.png"));
    QVERIFY(QFile::rename(path("away"), path(input)));
    QVERIFY(whole.bench(whole.shown).request && whole.bench(whole.shown)[Slot::Run]);
  }

  void soDoesAHandout() {
    run("lesson my.lesson --out notes");
    for (const char* name : {"notes/curve.png", "notes/bars.png"}) {
      const Workspace cargo = cargoOf(path(name));
      QVERIFY(!cargo.bench(cargo.shown).request && !cargo.bench(cargo.shown)[Slot::Run]);
    }
    QVERIFY(!readFile(path("notes/handout.html")).contains("ZqAda"));
    run("lesson my.lesson --out notes --with-data");
    QVERIFY(readable(path("notes/curve.png")).contains("ZqAda"));
  }

  void noOutputNamesTheUserOrAFolderAbove() {
    const QString to = " ../shared/out/";
    QVERIFY(QDir().mkpath(folder_.filePath("shared/out")));
    QByteArray printed;
    for (const QString line :
         {"tour clients.csv --steps 2 --out%1t.csv --workspace%1t.kswork --record%1t.ksrec --trace%1t.json "
          "--figure%1t.png --with-data",
          "filter talk.wav --out%1f.wav --levels%1f.csv --save-bank%1f.json --save-taps%1f.h "
          "--workspace%1f.kswork --record%1f.ksrec --figure%1f.svg --caption",
          "lvq patients.csv --test patients.csv --epochs 1 --out%1l.ksmodel --workspace%1l.kswork "
          "--record%1l.ksrec --figure%1l.pdf",
          "lvq patients.csv --model%1l.ksmodel --out%1a.csv --workspace%1a.kswork --record%1a.ksrec",
          "lesson my.lesson --out%1notes"})
      printed += run(line.arg(to) + " --json").out;
    QVERIFY2(!printed.contains(kUser), printed.constData());

    int files = 0;
    for (QDirIterator file(folder_.filePath("shared/out"), QDir::Files, QDirIterator::Subdirectories);
         file.hasNext(); ++files) {
      const QByteArray all = readable(file.next());
      QVERIFY2(
          !all.isEmpty() && !all.contains(kUser) && !all.contains(QDir(folder_.path()).dirName().toUtf8()),
          qPrintable(file.fileName()));
    }
    QCOMPARE(files, 23);
    QVERIFY(readable(folder_.filePath("shared/out/t.ksrec")).contains("ZqAda"));

    const QJsonObject opened = run(to.trimmed() + "f.kswork --json").json();
    QCOMPARE(opened["warnings"].toArray(), QJsonArray());
    QCOMPARE(opened["takes"].toArray().size(), 1);
  }

  void norDoesAPathOutsideTheHomeFolder() {
    const QString file = "/run/share,user=zquser/zquser_2026/zqusers/towns.csv";
    const QString portable = portablePath("/srv/talks", file);
    QCOMPARE(portable, "../../run/share,user=$USER/$USER_2026/zqusers/towns.csv");
    QCOMPARE(pathFromPortable("/srv/talks", portable), file);
  }

  void norDoesAPathOnANetworkShare() {
    const QString portable = portablePath(path("talks"), "//far/homes/zquser/towns.csv");
    QVERIFY2(portable.endsWith("/homes/$USER/towns.csv"), qPrintable(portable));
  }

  void aDocumentCannotNameAnotherMachine() {
    for (const char* name :
         {"//far/share/a.wav", R"(\\far\share\a.wav)", "//?/UNC/far/a.wav", R"(\??\UNC\far\a.wav)"}) {
      const QString found = QDir::toNativeSeparators(pathFromPortable(path("talks"), name));
      QVERIFY2(!found.startsWith("//") && !found.startsWith(R"(\\)") && !found.startsWith(R"(\?)"),
               qPrintable(found));
    }
  }

  void aRecordingOfARangeHoldsOnlyWhatThatNeeds() {
    const Result saved = run("filter talk.wav --from 9 --to 10 --record part.ksrec --json");
    KS_VERIFY_CONTAINS(saved.err, "contains the input (talk.wav)");
    QVERIFY(!run("tour --steps 1 --record sample.ksrec").err.contains("contains the input"));

    Reading reading{path("part.ksrec")};
    const auto held = readRecording(reading).takes.at(0)->request.as<FilterRequest>()->signal;
    const std::vector<float> samples = filter::SignalReader(*held).cut({0, sound_.frames()}).channels[0];
    int reach = 0;
    for (const auto band : saved.json().value("bands").toArray())
      reach = std::max(reach, band.toObject()["taps"].toInt() / 2);
    std::vector<float> needed(samples.size());
    const int first = 9 * kRate - reach;
    std::copy_n(sound_.channels[0].begin() + first, kRate + 2 * reach, needed.begin() + first);
    QVERIFY(reach < kRate && samples == needed);
  }
};

KS_GUILESS_SUITE(TestPrivacy)
#include "test_privacy.moc"
