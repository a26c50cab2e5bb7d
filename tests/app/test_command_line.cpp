// Runs the real program, without a display.

#include "tests/support/program.h"

using namespace ks;
using namespace ks::test;

class TestCommandLine : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

 private Q_SLOTS:
  void tourReportsAndWritesItsTour() {
    const QString path = casePath("cities/huge_coordinates.tsp");
    const Result result =
        kernelscope({"tour", path, "--steps", "5", "--json", "--out", folder_.filePath("best.tour")});
    QCOMPARE(result.status, 0);
    checkCommonKeys(result.json());
    QCOMPARE(result.json()["cities"].toInt(), 7);
    QVERIFY(result.out.contains("\"length\":3248384856,"));
    std::vector<int> order;
    QByteArray lines;
    for (const auto city : result.json()["tour"].toArray()) {
      order.push_back(city.toInt() - 1);
      lines += QByteArray::number(city.toInt()) + "\n";
    }
    QCOMPARE(readCities(path)->length(order), 3248384856.0);
    QVERIFY(readFile(folder_.filePath("best.tour")).endsWith("TOUR_SECTION\n" + lines + "-1\nEOF\n"));
  }

  void aPathRunsBetweenNamedCitiesAndIsComparedAndExported() {
    const QString cities =
        writeFile(folder_, "line.csv", "name,x,y\nÅsvik,1,0\nMill,0,0\nQuay,7,0\nFord,3,0\n");
    const QString rival = writeFile(folder_, "rival.tour", "TOUR_SECTION\n1 3 2 4\n-1\n");
    const QString out = folder_.filePath("path.csv");
    const QStringList arguments{"tour",    cities, "--start",   "asvik", "--end", "4",
                                "--steps", "5",    "--compare", rival,   "--out", out};
    const QJsonObject json = kernelscope(arguments + QStringList{"--json"}).json();
    QCOMPARE(json["length"].toDouble(), 12.0);
    QCOMPARE(json["names"].toArray(), (QJsonArray{"Åsvik", "Mill", "Quay", "Ford"}));
    QCOMPARE(json["route"].toObject(), (QJsonObject{{"open", true}, {"start", 1}, {"end", 4}}));
    QCOMPARE(json["compare"].toObject(),
             (QJsonObject{{"file", "rival.tour"}, {"length", 16}, {"gap_percent", -25}}));
    QVERIFY(readFile(out).endsWith("3,3,Quay,7,0,4,12\n4,4,Ford,3,0,0,12\n"));
    KS_VERIFY_CONTAINS(kernelscope(arguments).out,
                       "this result is 25% shorter\nOpen path from Åsvik to Ford");

    QCOMPARE(kernelscope({"tour", cities, "--open", "--steps", "5", "--json"}).json()["length"].toDouble(),
             7.0);
    const QJsonObject round =
        kernelscope({"tour", cities, "--start", "Quay", "--steps", "5", "--json"}).json();
    QCOMPARE(round["length"].toDouble(), 14.0);
    QCOMPARE(round["tour"][0].toInt(), 3);
  }

  void phasesAreReported() {
    const QJsonObject json = kernelscope({"tour", "--cities", "200", "--steps", "5", "--json"}).json();
    double gain = 0;
    for (const auto phase : json["phases"].toArray()) {
      QVERIFY(phase.toObject()["name"].isString() && phase.toObject()["seconds"].toDouble() > 0);
      gain += phase.toObject()["gain"].toDouble();
    }
    QVERIFY(gain > 0);
  }

  void theLowerBoundIsReported() {
    const QJsonObject json = kernelscope({"tour", "--cities", "40", "--seconds", "1", "--json"}).json();
    const double bound = json["lower_bound"].toDouble();
    QVERIFY(bound > 0 && bound <= json["length"].toDouble());
    KS_VERIFY_NEAR(json["max_gap_percent"].toDouble(), 100 * (json["length"].toDouble() / bound - 1), 1e-6);
    QVERIFY(kernelscope({"tour", "--steps", "5", "--bound", "0", "--json"}).json()["lower_bound"].isNull());
  }

  void ambiguousColumnsNameAFlagThatWorks() {
    const QString path = writeFile(folder_, "three.csv", "9,0.0,0.0\n4,3.0,4.0\n");
    const Result refused = kernelscope({"tour", path});
    QCOMPARE(refused.status, 1);
    KS_VERIFY_CONTAINS(refused.err, "take columns 2 and 3 with --columns x=2,y=3,");
    QCOMPARE(kernelscope({"tour", path, "--columns", "x=2,y=3", "--json"}).json()["length"].toDouble(), 10.0);
    QCOMPARE(kernelscope({"tour", path, "--columns", "x=2,y=4"}).status, 2);
    KS_VERIFY_CONTAINS(kernelscope({"tour", path, "--cities", "5"}).err, "a sample or a picture");
  }

  void textbookTakesItsWholeScheduleFromFlags() {
    const Result result = kernelscope(QString("tour --cities 30 --method textbook --blocks 2 --threads 4 "
                                              "--start-temperature 90 --cooling-rate 0.999 "
                                              "--final-temperature 2 --iterations 500 --rounds 2 --json")
                                          .split(' '));
    QCOMPARE(result.json()["method"].toString(), "textbook");
    QCOMPARE(result.json()["proposals"].toInt(), 2 * 4 * 500 * 2);
  }

  void filterReportsLevels() {
    const Result result =
        kernelscope({"filter", casePath("audio/rate_8k.wav"), "--bank", "classic", "--check", "--json"});
    QCOMPARE(result.status, 0);
    const QJsonObject json = result.json();
    checkCommonKeys(json);
    QCOMPARE(json["sample_rate"].toInt(), 8000);
    QCOMPARE(json["channels"].toInt(), 1);
    QCOMPARE(json["frames"].toInt(), 2000);
    KS_VERIFY_NEAR(json["rms_dbfs"].toDouble(), -9.03, 0.05);
    KS_VERIFY_CONTAINS(json["warnings"][0].toString(), "Nyquist");
    KS_VERIFY_CONTAINS(result.err, "Nyquist");
    const QJsonObject band = json["bands"][5].toObject();
    QCOMPARE(band["low_hz"].toInt(), 640);
    QCOMPARE(band["high_hz"].toInt(), 1280);
    KS_VERIFY_NEAR(band["centre_hz"].toDouble(), 905.1, 0.01);
    QCOMPARE(band["taps"].toInt(), 535);
    KS_VERIFY_NEAR(band["rms_dbfs"].toDouble(), -9.03, 0.1);
    QVERIFY(band["largest_difference"].toDouble(1) < 2e-6);
  }

  void gainsShapeTheWrittenMix() {
    const QString out = folder_.filePath("mix.wav");
    QCOMPARE(kernelscope({"filter", "--gain", "6=-20", "--gain", "1=+3", casePath("audio/pcm16_mono_48k.wav"),
                          "--out", out})
                 .status,
             0);
    const QJsonObject json = kernelscope({"filter", out, "--json"}).json();
    QCOMPARE(json["frames"].toInt(), 12000);
    KS_VERIFY_NEAR(json["bands"][5]["rms_dbfs"].toDouble(), -29.03, 0.5);
  }

  void silenceHasANumberForItsLevel() {
    const QString path = writeWav(folder_, "silence.wav", {"", 48000, {std::vector<float>(100)}});
    QCOMPARE(kernelscope({"filter", path, "--json"}).json()["bands"][0]["rms_dbfs"].toDouble(), -300.0);
  }

  void withoutADisplayTheSameJobRunsInTheTerminal() {
    const Result cities = kernelscope({casePath("cities/att.tsp")});
    QCOMPARE(cities.status, 0);
    KS_VERIFY_CONTAINS(cities.err, "no display");
    QVERIFY(cities.out.contains("Length 6482 "));
    QVERIFY(kernelscope({"--sample", "impulse"}).out.contains("24347"));
    QVERIFY(kernelscope({"--sample", "impulse", "--bank", "classic"}).out.contains("58001"));
  }

  void aScreenshotNeedsNoDisplay() {
    const QString path = folder_.filePath("shot.png");
    const Result result =
        kernelscope({"tour", "--steps", "3", "--size", "1280x720", "--screenshot", path, "--json"});
    QCOMPARE(result.status, 0);
    QCOMPARE(result.json()["steps"].toInt(), 3);
    QCOMPARE(readFile(path).mid(12, 12), QByteArray("IHDR\0\0\x05\0\0\0\x02\xD0", 12));
  }

  void withoutACardOnlyAutoFallsBack() {
    if (!devices().cards.empty()) QSKIP("this machine has a CUDA device");
    const Result automatic = kernelscope({"tour", "--steps", "1", "--json"});
    QCOMPARE(automatic.json()["device_id"].toString(), "cpu");
    QCOMPARE(automatic.err, QString::fromStdString("kernelscope: " + devices().fallbackLine() + "\n"));
    const Result insisting = kernelscope({"tour", "--device", "cuda"});
    QCOMPARE(insisting.status, 1);
    KS_VERIFY_CONTAINS(insisting.err, devices().whyNoCard.c_str());
  }

  void helpVersionAndDevicesAnswer() {
    QVERIFY(kernelscope({"tour", "--help"}).out.contains("--cooling-rate"));
    QCOMPARE(kernelscope({"--version"}).out, "kernelscope " KS_VERSION "\n");
    QCOMPARE(kernelscope({"devices", "--json"}).json()["devices"].toArray().size(),
             1 + std::ssize(devices().cards));
  }

  void failures_data() {
    QTest::addColumn<QString>("arguments");
    QTest::addColumn<int>("status");
    QTest::addColumn<QString>("message");
    const auto add = [](const char* arguments, int status, const char* message) {
      QTest::newRow(arguments) << arguments << status << message;
    };
    add("tour missing.tsp", 1, "missing.tsp");
    add("tour --out no/such/folder/x.tour", 1, "cannot write");
    add("tour --screenshot no/such/folder/x.png", 1, "cannot write");
    add("tour --frobnicate", 2, "--frobnicate");
    add("tour --seconds 1 --steps 1", 2, "not both");
    add("tour --seconds -1", 2, "seconds must be");
    add("tour --rounds 3", 2, "only with method textbook");
    add("tour --method warp --device cpu", 2, "CUDA device only");
    add("tour --device gpu", 2, "unknown device");
    add("tour --sample sweep", 2, "unknown sample");
    add("tour --out x.pdf", 2, ".tour, .csv");
    add("tour --seconds 1000 --out x.gpx", 2, "needs latitudes");
    add("tour --start 1501", 2, "a position from 1 to 1500");
    add("tour --open --start 2 --end 2", 2, "cannot end at its start");
    add("tour --compare missing.tour", 1, "missing.tour: there is no such file");
    add("tour --backdrop coast.geojson", 2, "needs latitudes");
    add("tour --columns x=1,y=2", 2, "needs a file");
    add("--sample impulse --open", 2, "not audio");
    add("filter --method warp", 2, "unknown method");
    add("filter --gain 3 --out x.wav", 2, "BAND=DB");
    add("filter --gain 11=3 --out x.wav", 2, "no band 11");
    add("filter --gain 0=3 --out x.wav", 2, "number from 1");
    add("filter --gain 1=nan --out x.wav", 2, "from -300 to 100, not nan");
    add("filter --gain 1=inf --out x.wav", 2, "from -300 to 100, not inf");
    add("filter --gain 1=1e999 --out x.wav", 2, "from -300 to 100, not '1e999'");
    add("filter --mute 3", 2, "need --out");
    add("filter --depth 16", 2, "need --out");
    add("filter --out x.mp3", 2, ".wav or .flac");
    add("filter --out x.flac --depth float", 2, "FLAC has no float");
    add("filter --out x.wav --format flac", 2, "contradicts");
    add("filter --out no/such/folder/x.wav", 1, "cannot write");
    add("filter --levels no/such/folder/x.csv", 1, "cannot write");
    add("filter --out x.wav --levels ./x.wav", 2, "would replace the table of levels");
    add("filter a.wav b.wav --out x.wav", 2, "--out-dir");
    add("filter --bank quarter", 2, "unknown bank");
    add("filter --bank 1/24", 2, "12");
    add("filter --bank missing.json", 1, "missing.json: there is no such file");
    add("filter --bank classic --solo below --out x.wav", 2, "no such remainder");
    add("filter --weighting B", 2, "unknown weighting 'B': use Z, A, C");
    add("filter --from 1:75", 2, "m:ss");
    add("filter --from 2 --to 1", 2, "later than");
    add("filter --from 1:00:00", 1, "no audio between");
    add("filter --calibrator tone.wav", 2, "FILE=DB");
    add("--size 10x10", 2, "width");
    add("--sample blobs --algorithm lvq3", 2, "--algorithm is a flag of kernelscope lvq");
    add("a.wav --gain=1=3", 2, "--gain is a flag of kernelscope filter");
    add("filter --seed 3", 2, "kernelscope tour and kernelscope lvq");
  }
  void failures() {
    QFETCH(const QString, arguments);
    const Result result = kernelscope(arguments.split(' '));
    QTEST(result.status, "status");
    QFETCH(const QString, message);
    KS_VERIFY_CONTAINS(result.err, message);
    QCOMPARE(result.out, "");
  }

  void anOutputNeverReplacesItsInput() {
    const QString path = writeWav(folder_, "only-copy.wav", noise(8000, 1, 100));
    const QByteArray before = readFile(path);
    QCOMPARE(kernelscope({"filter", path, "--out", folder_.path() + "/./only-copy.wav"}).status, 2);
    QCOMPARE(readFile(path), before);
  }
};

KS_GUILESS_SUITE(TestCommandLine)
#include "test_command_line.moc"
