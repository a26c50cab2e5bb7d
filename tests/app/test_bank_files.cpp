#include <set>

#include "app/filter/formats/bank_file.h"
#include "app/io/wording.h"
#include "gpu/filter/design.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::app;
using namespace ks::filter;
using namespace ks::test;

namespace {

using Taps = std::vector<double>;

BankSpec read(const QString& path, std::vector<std::string>* warnings = nullptr) {
  Reading reading{path};
  BankSpec spec = readBank(reading);
  if (warnings != nullptr) *warnings = app::inTerminalWords(reading.warnings);
  return spec;
}

}  // namespace

class TestBankFiles : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

 private Q_SLOTS:
  void version1StillOpens() {
    const BankSpec custom = read(casePath("banks/version1_custom.json"));
    QCOMPARE(custom.name(), "version1_custom");
    QCOMPARE(custom.bands,
             (std::vector<BandSpec>{{0, 250, Window::Kaiser, 60},
                                    {250, 4000.5, Window::Hamming, kStandardAttenuationDb, 1001},
                                    {4000.5, INFINITY, Window::BlackmanHarris}}));
    QCOMPARE(read(casePath("banks/version1_fractional.json")), BankSpec{.fraction = 6});
    const Bank taps = designAnalyser(read(casePath("banks/version1_taps.json")), 44100);
    QCOMPARE(taps.bands[0].taps, (Taps{0.25, 0.5, 0.25}));
    QCOMPARE(taps.bands[1].taps, (Taps{0, 0.5, -0.375}));
  }

  void soDoItsExportedTaps() {
    for (const QString suffix : {"csv", "h.txt", "wav"}) {
      const Bank taps = designAnalyser(read(casePath("banks/version1_export." + suffix)), 44100);
      QCOMPARE(taps.bands.at(0).taps, (Taps{0.25, 0.5, 0.25}));
      QCOMPARE(taps.bands.at(1).taps, (Taps{0, 0.5, -0.375}));
    }
  }

  void theUserSaysHowATableHoldsItsTaps() {
    const auto tapsOf = [this](const QByteArray& table, const TapsOptions& options, int rate = 0) {
      Reading reading{writeFile(folder_, "chosen.csv", table)};
      const BankSpec spec = readBank(reading, options);
      std::set<Taps> all;
      for (Band band : spec.taps->bands) {
        std::erase(band.taps, 0);  // which align them
        all.insert(band.taps);
      }
      return spec.taps->sampleRate == rate ? all : std::set<Taps>();
    };
    using All = std::set<Taps>;
    const QByteArray square = "0.1,0.5,0.2\n0.2,0.9,0.1\n0.3,0.5,0.4\n";
    QCOMPARE(tapsOf(square, {}), (All{{0.5, 0.9, 0.5}, {0.2, 0.1, 0.4}}));
    QCOMPARE(tapsOf(square, {"", {"none"}}), (All{{0.1, 0.2, 0.3}, {0.5, 0.9, 0.5}, {0.2, 0.1, 0.4}}));
    QCOMPARE(tapsOf(square, {"rows", {"1"}}), (All{{0.5, 0.2}, {0.9, 0.1}, {0.5, 0.4}}));
    QCOMPARE(tapsOf("0.1,0.2\n0.3,0.5\n0.1,0.2\n0.7\n", {"list"}),
             (All{{0.1, 0.2, 0.3, 0.5, 0.1, 0.2, 0.7}}));
    const QByteArray timed = "h,Time (ms),phase\n0.2,0,0.5\n0.6,0.125,0.1\n0.2,0.25,0.3\n";
    QCOMPARE(tapsOf(timed, {"", {"time (ms)", "3"}}, 8000), (All{{0.2, 0.6, 0.2}}));
    KS_VERIFY_CONTAINS(errorOf([&] { tapsOf(timed, {"", {"4"}}); }), "there is no column '4'");
    KS_VERIFY_CONTAINS(errorOf([&] { tapsOf(timed, {"", {"1", "2", "3"}}); }), "no column is left");
    KS_VERIFY_CONTAINS(errorOf([&] { tapsOf(timed, {"across"}); }), "must be columns|rows|list");
    KS_VERIFY_CONTAINS(errorOf([&] { tapsOf("0.1,0.2,0.3\n0.4,,0.5\n", {"list"}); }),
                       "line 2: a tap is missing");
  }

  void aLabelIsNeitherAFormulaNorCode() {
    const Bank bank{"", 8000, {{100, 200, 400, {0.25, 0.5, 0.25}, "=A1 */ int x;\n"}}};
    writeTaps(folder_.filePath("label.csv"), bank, TapsForm::Analyser);
    KS_VERIFY_CONTAINS(readFile(folder_.filePath("label.csv")), "\n\"'=A1");
    writeTaps(folder_.filePath("label.h"), bank, TapsForm::Analyser);
    const QByteArray header = readFile(folder_.filePath("label.h"));
    QCOMPARE(header.count("*/"), header.count("/*"));
  }

  void banksAreWrittenAsTheyWereRead() {
    const QString path = folder_.filePath("bank.json");
    for (const char* kind : {"custom", "fractional", "taps"}) {
      const QString fixture = casePath(QString("banks/version1_%1.json").arg(kind));
      writeBank(path, read(fixture));
      QCOMPARE(readFile(path), readFile(fixture));
      QVERIFY(isBankFile({path}));
    }
    writeBank(path, *bankNamed("classic"));
    QCOMPARE(read(path).name(), "classic");
    KS_VERIFY_CONTAINS(errorOf([&] { writeBank(folder_.filePath("none/bank.json"), {}); }), "cannot write");
    QVERIFY(!isBankFile({writeFile(folder_, "cities.csv", "x,y\n1,2\n3,4\n")}));
    QVERIFY(!isBankFile({writeFile(folder_, "cities.json", R"({"type": "FeatureCollection"})")}));
    QVERIFY(!isBankFile({casePath("audio/rate_8k.wav")}));
  }

  void tapsComeBackFromEveryFormat() {
    for (const char* name : {"9 lives.h", "taps.csv", "taps.WAV"}) {
      const QString path = folder_.filePath(name);
      const double tolerance = path.endsWith("WAV") ? 3e-8 : 0;
      Bank echo{"echo", 8000, {{.taps = {0, 0, 0, 0.5, 1, -0.25, 0, 0, 0.125}}}};
      for (const Bank& bank : {designAnalyser({}, 8000), designEqualiser({}, 8000).bank, echo}) {
        writeTaps(path, bank, TapsForm::Analyser);
        const BankSpec spec = read(path);
        QCOMPARE(spec.taps->sampleRate, 8000);
        QCOMPARE(spec.taps->size(), bank.size());
        for (int band = 0; band < bank.size(); ++band) {
          const Taps& taps = spec.taps->bands[band].taps;
          QCOMPARE(taps.size(), bank.bands[band].taps.size());
          for (std::size_t tap = 0; tap < taps.size(); ++tap)
            KS_VERIFY_NEAR(taps[tap], bank.bands[band].taps[tap], tolerance);
        }
        QCOMPARE(isBankFile({path}), tolerance == 0);
      }
    }
    KS_VERIFY_CONTAINS(readFile(folder_.filePath("9 lives.h")),
                       "static const double lives_taps_1[LIVES_LENGTH_1]");
    QVERIFY(readFile(folder_.filePath("taps.csv")).endsWith("\n0.5\n1\n-0.25\n0\n0\n0.125\n"));
    KS_VERIFY_CONTAINS(errorOf([&] { writeTaps(folder_.filePath("taps.mat"), {}, TapsForm::Analyser); }),
                       ".csv, .wav or .h");
  }

  void tapsAreReadAsPeopleSaveThem_data() {
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<int>("rate");
    const auto row = [](const char* name, const char* content, int rate = 0) {
      QTest::newRow(name) << QByteArray(content) << rate;
    };
    row("column", "-0.125\n0.25\n0.5\n0.25\n-0.125\n");
    row("row", "-0.125,0.25,0.5,0.25,-0.125");
    row("savetxt", "# h\n-1.25e-01\n2.5e-01\n5.0e-01\n2.5e-01\n-1.25e-01\n");
    row("save -ascii", "  -1.25e-01   2.5e-01   5.0e-01   2.5e-01  -1.25e-01\r\n");
    row("decimal commas", "Koeffizient\r\n-0,125\r\n0,25\r\n0,5\r\n0,25\r\n-0,125\r\n");
    row("semicolons", "n;h\n0;-0,125\n1;0,25\n2;0,5\n3;0,25\n4;-0,125\n");
    row("quoted commas", "\"-0,125\",\"0,25\",\"0,5\",\"0,25\",\"-0,125\"\n");
    row("b and a in columns", "b,a\n-0.125,1\n0.25,0\n0.5,0\n0.25,0\n-0.125,0\n");
    row("b and a in rows", "-0.125,0.25,0.5,0.25,-0.125\n1.0,0.0,0.0,0.0,0.0\n");
    row("named rows", "b,-0.125,0.25,0.5,0.25,-0.125\na,1\n");
    row("pandas", ",0\n0,-0.125\n1,0.25\n2,0.5\n3,0.25\n4,-0.125\n");
    row("times", "Time (ms)\tAmplitude\n0\t-0.125\n0.125\t0.25\n0.25\t0.5\n0.375\t0.25\n0.5\t-0.125\n", 8000);
    row("title", "Low-pass, fs = 44.1 kHz\n\ntap\n-0.125\n0.25\n0.5\n0.25\n-0.125\n", 44100);
    row("notes", "h,note\n-0.125,first\n0.25,ok\n0.5,the middle\n0.25,ok\n-0.125,last\n");
    row("wrapped", "-0.125, 0.25,\n0.5, 0.25,\n-0.125\n");
    row("indexed", "b0 = -0.125,\nb1 = 0.25,\nb2 = 0.5,\nb3 = 0.25,\nb4 = -0.125,\n");
    row("fcf",
        "% Discrete-Time FIR Filter (real)\n% Filter Length : 5\n\nNumerator:\n-0.125\n 0.25\n 0.5\n "
        "0.25\n-0.125\n");
    row("REW",
        "* Impulse Response data saved by REW\n0.5 // Peak value before normalisation\n2 // Peak index\n5 // "
        "Response "
        "length\n2.0833333333333333E-5 // Sample interval (seconds)\n* Data "
        "start\n-0.125\n0.25\n0.5\n0.25\n-0.125\n",
        48000);
    row("Q15 table", "# Q15\n-4096\n8192\n16384\n8192\n-4096\n");
    row("Python", "fs = 16000\nh = np.array([-0.125, 0.25,\n  0.5, 0.25, -0.125])\n", 16000);
    row("printed", "[-0.125  0.25   0.5\n  0.25  -0.125]\n");
    row("MATLAB", "b = [-0.125 0.25 ...\n 0.5 0.25 -0.125]; % taps\na = [1];\n");
    row("C floats",
        "/* {1, 2} */\n#define FIR_FS 32000\nconst int BL = 5;\nconst float B[5] = {-0.125f, .25F, // "
        "x\n5e-1f, 0.25f, -0.125f,};\n",
        32000);
    row("C++",
        "extern \"C\" {\nconstexpr std::array<double, 5> kTaps = {{-0.125, 0.25, 0.5, 0.25, -0.125}};\n}\n");
    row("int16", "const int16_T B[5] = {-4096, 8192, 16384, 8192, -4096};");
    row("hexadecimal", "const q15_t h[] = {0xF000, 0x2000, 0x4000, 0x2000, -0x1000};");
    row("Q14", "// Q1.14\nconst short h[] = {-2048, 4096, 8192, 4096, -2048};");
  }

  void tapsAreReadAsPeopleSaveThem() {
    QFETCH(QByteArray, content);
    QFETCH(int, rate);
    BankSpec spec;
    QCOMPARE(errorOf([&] { spec = read(writeFile(folder_, "taps.txt", content)); }), "");
    QCOMPARE(spec.taps->size(), 1);
    QCOMPARE(spec.taps->bands[0].taps, (Taps{-0.125, 0.25, 0.5, 0.25, -0.125}));
    QCOMPARE(spec.taps->sampleRate, rate);
  }

  void severalFiltersAndLongRowsAreRead() {
    std::vector<std::string> warnings;
    const BankSpec ragged = read(
        writeFile(folder_, "two.csv", "high,low\n-0.1,0.25\n-0.2,0.5\n0.6,0.25\n-0.2,\n-0.1,\n"), &warnings);
    QCOMPARE(ragged.taps->bands.at(0).taps, (Taps{0.25, 0.5, 0.25}));
    QCOMPARE(ragged.taps->bands.at(1).taps.size(), 5UL);
    KS_VERIFY_CONTAINS(warnings.at(0).c_str(), "each of its 2 filters is a band");
    QCOMPARE(read(writeFile(folder_, "row.csv", QByteArray("0.001,").repeated(20001))).taps->totalTaps(),
             20001.0);
    read(writeFile(folder_, "even.csv", "0.1\n0.4\n0.4\n0.1\n"), &warnings);
    KS_VERIFY_CONTAINS(warnings.at(0).c_str(), "aligned at their largest");
    read(writeFile(folder_, "dirty.csv", "h\nabout 0.1\n0.4\n0.1\n"), &warnings);
    KS_VERIFY_CONTAINS(warnings.at(0).c_str(), "line 2 was taken for a caption, and left out: 'about 0.1'");
  }

  void faultsAreNamed_data() {
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QString>("message");
    const auto row = [](const QByteArray& content, const char* message) {
      QTest::newRow(message) << content << QString(message);
    };
    const QByteArray bank = R"({"format": "kernelscope-bank", "version": 1, "kind": )";
    row(R"({"format": "kernelscope-bank", "version": 2})", "format version 2");
    row(bank + "\n\"custom\", \"bands\": [{", "line 2: the JSON is damaged");
    row(R"({"type": "Feature"})", "not a bank");
    row(bank + R"("fractional", "fraction": 24})", "from 1 to 12, not 24");
    row(bank + R"("custom", "bands": []})", "list of 1 to 254");
    row(bank + R"("custom", "bands": [{"high_hz": 9}, {"low_hz": 9, "high_hz": 8}]})",
        "band 2: the lower edge");
    row(bank + R"("custom", "bands": [{"high_hz": "9"}]})", "\"high_hz\" must be a number");
    row(bank + R"("custom", "bands": [{"high_hz": 9, "window": "tukey"}]})", "one of kaiser, hann");
    row(bank + R"("custom", "bands": [{"high_hz": 9, "length": 100}]})", "odd number");
    row(bank + R"("taps", "bands": [{"taps": [1, null]}]})", "band 1: tap 2");
    row("Nothing but words\n", "no taps");
    row("0.1\n0.2\noops\n0.1\n", "line 3: 'oops' in column 1 is not a finite number");
    row("nan\n0.2\n0.1\n", "line 1: 'nan'");
    row("0.1\n#N/A\n0.1\n", "line 2: '#N/A'");
    row("(0.1+0.2j)\n(0.1-0.2j)\n", "complex");
    row("x,y\n0.1,0.3\n,0.2\n0.3,0.2\n", "line 3: a tap is missing in column 1");
    row("0.1,0.2\n0.3,0.5\n0.1,0.2\n0.7\n", "may be one list");
    row("x,y\n,0.3\n0.1,0.2\n0.3,0.2\n", "line 2: a tap is missing");
    row("h\nn/a\n0.2\n0.1\n", "line 2: 'n/a'");
    row("0\n0\n0\n", "all the taps are zero");
    row("1e30\n0.5\n", "a tap is 1e+30");
    row("-4096\n8192\n-4096\n", "# Q15");
    row("h;\n1,024;\n12,288;\n1,024;\n", "thousands separator");
    row("b,a\n0.2,1\n0.4,-0.37\n0.2,0.19\n", "IIR");
    row("0.2,0.4,0.2,1,-0.3,0.1\n1,2,1,1,-0.5,0.4\n", "recursive");
    row("* Freq(Hz) SPL(dB) Phase(degrees)\n20 70.1 3\n25 71.5 4\n31.5 70.2 5\n40 69.9 6\n",
        "frequency response");
    row("[0.1 0.2 ... 0.2 0.1]", "middle left out");
    row("float h[] = {0.1,\n0.2,", "line 2: the file ends");
    row("float h[] = {0.1,\n1.0/3};", "line 2: '1.0/3'");
    row("Radix = 10;\nCoefData = 1,\n2;\n", "COE");
    row(QByteArray("\x93NUMPY\x01\x00", 8), "savetxt");
    row(QByteArray("0.1,").repeated(300).append('\n').repeated(300), "300 filters");
  }

  void faultsAreNamed() {
    QFETCH(QByteArray, content);
    QFETCH(QString, message);
    const QString error = errorOf([&] { read(writeFile(folder_, "bad.txt", content)); });
    KS_VERIFY_CONTAINS(error, "bad.txt: ");
    KS_VERIFY_CONTAINS(error, message);
  }
};

KS_GUILESS_SUITE(TestBankFiles)
#include "test_bank_files.moc"
