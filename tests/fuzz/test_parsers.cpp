#include <QtEndian>

#include "app/cli/flags.h"
#include "app/io/rows.h"
#include "app/lvq/formats/vector_table.h"
#include "app/storage/chunks.h"
#include "app/tour/formats/city_table.h"
#include "tests/fuzz/mutation.h"
#include "tests/support/fixtures.h"
#include "tests/support/gzip.h"

using namespace ks;
using namespace ks::fuzz;
using namespace ks::test;

namespace {

/// The most memory that the process has held since the last call. Only Linux tells.
std::optional<qint64> takePeakMegabytes() {
  const QByteArray status = readFile("/proc/self/status");
  QFile reset("/proc/self/clear_refs");
  if (!reset.open(QIODevice::WriteOnly | QIODevice::Unbuffered) || reset.write("5") != 1) return std::nullopt;
  return status.mid(status.indexOf("VmHWM:") + 6).simplified().split(' ').front().toLongLong() >> 10;
}

const QByteArray kMegabyte(1 << 20, '1');

/// One chunk, without its checksum.
QByteArray recordingOfMegabytes(int count) {
  app::Deflater deflater;
  QByteArray zipped = deflater.add(kMegabyte, app::Deflater::After::Flush);
  zipped += deflater.add(kMegabyte, app::Deflater::After::Flush).repeated(count - 1);
  QByteArray head(8, 0);
  qToLittleEndian<quint32>(zipped.size(), head.data());
  return app::ChunkWriter::header() + head + zipped;
}

QByteArray workspaceOfCities(const QByteArray& problem, const QByteArray& moment = "{}") {
  return R"({"$format": "kernelscope-workspace", "$version": 1, "shared": {"problems": [)" + problem +
         R"(]}, "benches": {"tour": {"run": {"request": {"kind": "tour", "problem": 0}, "moments": [)" +
         moment + "]}}}}";
}

}  // namespace

class TestParsers : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void seedsMutantsAndOldFindsAreReadOrRefused_data() {
    QTest::addColumn<int>("row");
    for (int row = 0; const Target& target : targets()) QTest::newRow(target.name) << row++;
  }

  void seedsMutantsAndOldFindsAreReadOrRefused() {
    QFETCH(const int, row);
    const Target& target = targets()[row];
    Sandbox sandbox;
    const QByteArrayList seeds = target.seeds(sandbox);
    QByteArrayList inputs = seeds + target.finds();
    Random random(1);
    for (int count = 0; count < 8; ++count) inputs << mutated(anyOf(seeds, random), target.form, random);

    int soundSeeds = 0;
    for (qsizetype index = 0; index < inputs.size(); ++index) {
      try {
        soundSeeds += target.accepts(sandbox, inputs[index]) && index < seeds.size() ? 1 : 0;
      } catch (const std::exception& fault) {
        QFAIL(qPrintable(QString("input %1: %2").arg(index).arg(fault.what())));
      }
    }
    // Seeds that are refused would leave most of a parser unreached.
    QVERIFY2(soundSeeds > seeds.size() / 2,
             qPrintable(QString("%1 of %2").arg(soundSeeds).arg(seeds.size())));
  }

  void pastALimitOrAPromiseLittleIsAllocated_data() {
    QTest::addColumn<QString>("target");
    QTest::addColumn<QByteArray>("input");
    QTest::addColumn<QString>("message");
    const auto row = [](const char* name, const char* target, const QByteArray& input, const char* message) {
      QTest::newRow(name) << target << input << message;
    };
    const QByteArray packed = gzipped(kMegabyte);
    const QByteArray matrix =
        "EDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n";
    row("cities", "tsplib", gzipped("DIMENSION: 5000001\nNODE_COORD_SECTION\n") + packed.repeated(400),
        "limit of 5000000 cities");
    row("matrix", "tsplib", gzipped("DIMENSION: 5001\n" + matrix) + packed.repeated(400),
        "matrix is 5000 cities");
    row("short matrix", "tsplib", "DIMENSION: 5000\n" + matrix + "1 2 3", "has 3 numbers");
    row("unpacked text", "gzip-text", packed.repeated(513), "512 MB, when unpacked");
    row("short picture", "city-table",
        "GIF89a" +
            QByteArray::fromHex("1027 1027 800000 000000 ffffff 2c 00000000 1027 1027 00 02 02 4401 00 3b"),
        "35 bytes cannot hold 10000 by 10000 pixels");
    row("attributes", "gpx", "<gpx>\n<wpt" + QByteArray(" a='>'").repeated(1025) + "/></gpx>",
        "line 2: an element has more attributes");
    row("entity", "gpx", "<!DOCTYPE gpx [<!ENTITY a '" + QByteArray(300, 'a') + "'>]><gpx>&a;</gpx>",
        "not valid XML");
    row("nested JSON", "geojson", QByteArray(100'000, '['), "too deeply nested");
    row("nested XML", "gpx", R"(<gpx><wpt lat="1" lon="2"><name>)" + QByteArray("<a>").repeated(200'000),
        "deeper than the limit of 1024");
    row("features", "lvq-pak", "2000000000 lvq\n1 2 a", "limit of 65536");
    row("samples", "idx", QByteArray::fromHex("00000802 01312d01 00000001"), "limit of 20000000");
    row("values", "idx", QByteArray::fromHex("00000802 00010000 00010000"), "limit of 2048 MB");
    row("short IDX", "idx", gzipped(QByteArray::fromHex("00000802 00001000 00010000")) + packed.repeated(200),
        "holds no more than 3200");
    row("short model", "model",
        gzipped("kernelscope-model 1\n{\"algorithm\": \"glvq\", \"features\": 65536, \"image\": [0, 0, 0], "
                "\"feature_names\": [], \"class_names\": [\"a\"], \"rank\": 0, \"labels\": [0" +
                QByteArray(",0").repeated(999) + "]}\n") +
            packed.repeated(200),
        "cut short");
    row("filters", "taps-arrays", QByteArray("h = {0.5};\n").repeated(257), "limit is 256 filters");
    row("length of a band", "bank",
        R"({"format": "kernelscope-bank", "version": 1, "kind": "custom", "bands": [{"length": 8388611}]})",
        "from 0 to 8388609");
    row("stored cities", "workspace", workspaceOfCities(R"({"cities": {"rows": 8e7, "x": 1, "y": 2}})"),
        "limit of 5000000");
    row("short column", "workspace", workspaceOfCities("{}", R"({"curve": {"rows": 1e7, "best": [1, 2]}})"),
        "no column has 10000000 entries");
    row("short packed column", "workspace",
        workspaceOfCities("{}", R"({"curve": {"rows": 1e7, "best": {"count": 1e7, "zlib": "AAAA"}}})"),
        "no column has 10000000 entries");
    row("no column", "workspace", workspaceOfCities("{}", R"({"curve": {"rows": 1e7}})"), "no column has");
    row("unpacked chunk", "recording-chunks", recordingOfMegabytes(513),
        "at byte 12 that is past the limit of 512 MiB");
    row("chunk of no map", "recording-chunks", recordingOfMegabytes(1), "damaged at byte 12");
    row("line of a lesson", "lesson", "kernelscope lesson 1\n#" + QByteArray(4000, 'a'),
        "line 2: a line may have");
  }

  void pastALimitOrAPromiseLittleIsAllocated() {
    QFETCH(const QString, target);
    QFETCH(const QByteArray, input);
    QFETCH(const QString, message);
    Sandbox sandbox;
    takePeakMegabytes();
    const std::optional<qint64> before = takePeakMegabytes();
    const auto read = std::ranges::find(targets(), target, &Target::name)->read;
    KS_VERIFY_CONTAINS(errorOf([&] { read(sandbox, input); }), message);
    if (!before) QSKIP("this system does not tell the peak of memory");
    const qint64 growth = takePeakMegabytes().value() - *before;
    QVERIFY2(growth < 150, qPrintable(QString("%1 MB").arg(growth)));
  }

  void aLineOfATableHasALimit() {
    std::string text = "1,2,a\n" + std::string(app::kMaxLineBytes, '1') + "\n3,4,b";
    app::Reading reading{"a.csv"};
    QCOMPARE(errorOf([&] { app::checkLineLengths(reading, text); }), "");
    text.insert(10, "1");
    const char* message = "a.csv: line 2: the limit for a line of a table is 16 MB";
    QCOMPARE(errorOf([&] { app::readCityTable(reading, text, {}); }), message);
    QCOMPARE(errorOf([&] { app::readVectorTable(reading, text, {app::VectorOptions()}); }), message);
  }

  void aNameThatManyPointsShareIsCut() {
    Sandbox sandbox;
    std::vector<std::string> warnings;
    const auto problem = readCities(
        sandbox.put("a.geojson",
                    R"({"type": "Feature", "id": ")" + QByteArray(5000, 'a') +
                        R"(", "geometry": {"type": "MultiPoint", "coordinates": [[1, 2], [3, 4]]}})"),
        &warnings);
    QCOMPARE(problem->names, std::vector(2, std::string(256, 'a')));
    KS_VERIFY_CONTAINS(QString::fromStdString(warnings.at(0)), "cut to 256 characters");
  }
};

KS_SUITE(TestParsers)
#include "test_parsers.moc"
