// Spreadsheets, maps and audio that GDAL or FFmpeg reads. The same programs make the inputs.

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <QFileInfo>
#include <QScopeGuard>
#include <QtEndian>
#include <atomic>
#include <thread>

#include "app/filter/formats/audio_reader.h"
#include "app/filter/workbench.h"
#include "app/io/converter.h"
#include "app/io/file.h"
#include "app/io/spreadsheet.h"
#include "app/io/wording.h"
#include "app/session/input_reader.h"
#include "app/tour/formats/city_file.h"
#include "app/tour/formats/projected.h"
#include "app/tour/workbench.h"
#include "tests/support/analysed.h"
#include "tests/support/gzip.h"
#include "tests/support/program.h"
#include "tests/support/sounds.h"

using namespace ks;
using namespace ks::test;

namespace {

const QByteArray kPlaces =
    "name,x,y,phone\nZürich,-0.125,51.5,007\nBrindle,-2,52.625,\nCorvale,-3.25,55.875,a b\n";
const std::vector<tour::City> kPositions{{-0.125, 51.5}, {-2, 52.625}, {-3.25, 55.875}};
const QString kPoints = " -oo X_POSSIBLE_NAMES=x -oo Y_POSSIBLE_NAMES=y -oo KEEP_GEOM_COLUMNS=NO";
const QString kOnEarth = kPoints + " -a_srs EPSG:4326";
const QString kOnTheGrid = kPoints + " -s_srs EPSG:4326 -t_srs EPSG:27700";

QString sentences(const std::vector<std::string>& parts) {
  QStringList all;
  for (const std::string& part : parts) all << QString::fromStdString(part);
  return all.join(", ");
}

QString warningsOf(const app::Reading& reading) {
  return sentences(app::inTerminalWords(reading.warnings));
}

tour::Problem citiesOf(app::Reading& reading) {
  return app::readCityFile(reading, {}).value();
}

QString cityError(const QString& path) {
  return errorOf([&] { readCities(path); });
}

QString soundError(const QString& path) {
  return errorOf([&] { readSound(path); });
}

/// Counts the connections to a port on this machine, and hangs up on each.
class Doorbell {
 public:
  Doorbell() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* any = reinterpret_cast<sockaddr*>(&address);
    if (bind(socket_, any, size) != 0 || listen(socket_, 8) != 0 || getsockname(socket_, any, &size) != 0)
      throw Error("there is no port to listen on");
    url = "http://127.0.0.1:" + QByteArray::number(ntohs(address.sin_port));
    thread_ = std::jthread([this](const std::stop_token& stop) {
      for (pollfd waiting{socket_, POLLIN, 0}; !stop.stop_requested();) {
        if (poll(&waiting, 1, 20) <= 0) continue;
        ++rings;
        close(accept(socket_, nullptr, nullptr));
      }
      close(socket_);
    });
  }

  QByteArray url;
  std::atomic<int> rings = 0;

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  std::jthread thread_;
};

}  // namespace

class TestConverters : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

  QString path(const QString& name) const { return folder_.filePath(name); }

  bool succeeds(const QString& command) const {
    QProcess process;
    process.setWorkingDirectory(folder_.path());
    process.startCommand(command);
    return process.waitForFinished(-1) && process.exitCode() == 0;
  }

  void run(const QString& command) const {
    if (!succeeds(command)) throw Error("failed: " + command.toStdString());
  }

  QString map(const QString& name, const QString& options) const {
    run("ogr2ogr " + name + " places.csv" + options);
    return path(name);
  }

  QString encoded(const QString& name, const QString& options = {}) const {
    run("ffmpeg -y -i tone.wav " + options + ' ' + name);
    return path(name);
  }

 private Q_SLOTS:
  void initTestCase() {
    qputenv("no_proxy", "127.0.0.1");
    writeFile(folder_, "places.csv", kPlaces);
    filter::Signal signal = *tone(48000, 2, 2);
    for (float& sample : signal.channels[1]) sample /= 2;
    writeWav(folder_, "tone.wav", signal);
  }

  void aSheetIsReadAsItStands_data() {
    QTest::addColumn<QString>("suffix");
    for (const char* suffix : {"xlsx", "ods"}) QTest::newRow(suffix) << suffix;
  }

  void aSheetIsReadAsItStands() {
    QFETCH(const QString, suffix);
    writeFile(folder_, "sheet.csv", "a,b\n0.7654321098765432,\"x, \"\"y\"\"\"\n,\n0.1234567890123456,é\n");
    run("ogr2ogr book." + suffix + " sheet.csv -oo AUTODETECT_TYPE=YES -nln Stops");
    writeFile(folder_, "-sql.csv", kPlaces);
    run("ogr2ogr -update book." + suffix + " ./-sql.csv");
    app::Reading reading{writeFile(folder_, "book", readFile(path("book." + suffix)))};
    QVERIFY(app::isSpreadsheet(reading) && !app::isSpreadsheet({path("places.csv")}));
    QCOMPARE(app::spreadsheetText(reading),
             "a,b\n0.7654321098765432,\"x, \"\"y\"\"\"\n\n0.1234567890123456,é\n");
    QCOMPARE(sentences(reading.understood), "sheet 'Stops' of 2");
    KS_VERIFY_CONTAINS(warningsOf(reading), "and not '-sql'");
    QCOMPARE(reading.warnings.at(0).remedies.at(0).setting, "sheet");
    for (const char* sheet : {"2", "-sql"}) {
      reading.table.sheet = sheet;
      QCOMPARE(app::spreadsheetText(reading), kPlaces.toStdString());
    }
    reading.table.sheet = "3";
    KS_VERIFY_CONTAINS(errorOf([&] { app::spreadsheetText(reading); }), "the file has 'Stops', '-sql'");
  }

  void aGapLosesNoRowAndWidthHasALimit() {
    const QString book = map("gap.xlsx", "");
    run("python3 -m zipfile -e gap.xlsx gap");
    const QByteArray sheet = readFile(path("gap/xl/worksheets/sheet1.xml"));
    const auto ending = [&](const QByteArray& row) {
      writeFile(folder_, "gap/xl/worksheets/sheet1.xml",
                QByteArray(sheet).replace("</sheetData>", row + "</sheetData>"));
      run("python3 -m zipfile -c gap.xlsx gap/xl gap/_rels gap/[Content_Types].xml");
      app::Reading reading{book};
      return app::spreadsheetText(reading);
    };
    QCOMPARE(ending("<row r='50000'><c r='A50000'><v>9</v></c></row><row r='1048576'/>"),
             kPlaces.toStdString() + "9,,,\n\n");
    KS_VERIFY_CONTAINS(errorOf([&] { ending("<row r='5'><c r='DAA5'><v>9</v></c></row>"); }), "2000 columns");
  }

  void anOldWorkbookIsRead() {
    app::Reading reading{casePath("spreadsheets/stops.xls")};
    QCOMPARE(app::spreadsheetText(reading), "name,x\n\nZürich,0.125\n");
  }

  void anArchiveIsMeasuredWhateverItStates() {
    const QByteArray whole = readFile(map("bomb.kmz", " -f LIBKML" + kOnEarth));
    const auto stating = [&](quint32 size) {
      QByteArray bytes = whole;
      qToLittleEndian(size, bytes.data() + bytes.indexOf("PK\1\2") + 24);
      return cityError(writeFile(folder_, "bomb.kmz", bytes));
    };
    KS_VERIFY_CONTAINS(stating(513 << 20), "512 MB, when unpacked");
    KS_VERIFY_CONTAINS(stating(10), "damaged");
  }

  void mapsGiveTheSameCities_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("options");
    QTest::addColumn<QString>("understood");
    const auto row = [](const char* name, const QString& options, const char* understood) {
      QTest::newRow(name) << name << options << understood;
    };
    row("a.kml", " -f LIBKML" + kOnEarth, "KML");
    row("a.kmz", " -f LIBKML" + kOnEarth, "KMZ");
    row("a.shp", kOnEarth, "Shapefile");
    row("grid.shp.zip", kOnTheGrid, "Shapefile, from OSGB");
    row("grid.gpkg", kOnTheGrid, "GeoPackage, from OSGB");
    row("grid.geojson", kOnTheGrid, "GeoJSON, from EPSG:27700");
    row("datum.geojson", kPoints + " -s_srs EPSG:4326 -t_srs EPSG:4277", "GeoJSON, from EPSG:4277");
  }

  void mapsGiveTheSameCities() {
    QFETCH(const QString, name);
    QFETCH(const QString, options);
    QFETCH(const QString, understood);
    app::Reading reading{map(name, options)};
    QCOMPARE(app::identify(reading), app::tourWorkbench());
    const tour::Problem problem = citiesOf(reading);
    QCOMPARE(problem.rule, tour::Rule::GreatCircle);
    QCOMPARE(problem.names, (std::vector<std::string>{"Zürich", "Brindle", "Corvale"}));
    for (int city = 0; city < 3; ++city) {
      KS_VERIFY_NEAR(problem.cities[city].x, kPositions[city].x, 1e-6);
      KS_VERIFY_NEAR(problem.cities[city].y, kPositions[city].y, 1e-6);
    }
    tour::Attributes attributes = problem.attributes;
    if (name.startsWith("a.km") && attributes.titles.at(0) == "id") {  // later GDALs give each placemark one
      attributes.titles.erase(attributes.titles.begin());
      for (std::string& row : attributes.rows) row.erase(0, row.find(tour::Attributes::kSeparator) + 1);
    }
    QCOMPARE(sentences(attributes.titles), "phone");
    QCOMPARE(sentences(attributes.rows), "007, , a b");
    KS_VERIFY_CONTAINS(sentences(reading.understood), understood);
    KS_VERIFY_CONTAINS(sentences(reading.understood), "3 cities in degrees");
    QCOMPARE(warningsOf(reading), "");
  }

  void aMapWithoutASystemIsAPlane() {
    for (const char* name : {"plane.shp", "plane.gpkg"}) {
      app::Reading reading{map(name, kPoints)};
      const tour::Problem problem = citiesOf(reading);
      QVERIFY(problem.rule == tour::Rule::Euclidean && problem.cities == kPositions);
      KS_VERIFY_CONTAINS(warningsOf(reading), "on a plane");
    }
  }

  void aShapefileIsAllItsFiles() {
    const QString shape = map("parts.shp", kOnEarth);
    QCOMPARE(app::inputsOf({.path = shape}),
             (QStringList{shape, path("parts.shx"), path("parts.dbf"), path("parts.prj")}));
    writeFile(folder_, "parts.shp", readFile(shape).chopped(10));
    KS_VERIFY_CONTAINS(cityError(shape), "GDAL cannot read it");
    QFile::remove(path("parts.shx"));
    KS_VERIFY_CONTAINS(cityError(shape), ".shx");
  }

  void layersAreChosenAndLinesAreAnOutline() {
    writeFile(folder_, "coast.csv", "WKT,n\n\"LINESTRING (1 50,2 51)\",1\n");
    run("ogr2ogr layers.gpkg coast.csv -a_srs EPSG:4326 -nlt LINESTRING");
    map("layers.gpkg", " -update -nlt POINT" + kOnEarth);
    app::Reading reading{map("layers.gpkg", " -update -nlt POINT -nln two -limit 2" + kOnEarth)};
    QCOMPARE(citiesOf(reading).size(), 3);
    KS_VERIFY_CONTAINS(warningsOf(reading), "and not 'coast', 'two'");
    reading.table.sheet = "two";
    QCOMPARE(citiesOf(reading).size(), 2);
    QCOMPARE(app::readOutline(reading).at(0).at(1).y, 51);
    reading.table.sheet = "1";
    QVERIFY(!app::readCityFile(reading, {.takesOverlays = true}) && reading.attachments.get<app::Outline>());
  }

  void theFoldersOfKmlAreReadTogether() {
    const QByteArray folder =
        "<Folder><name>%</name><Placemark><Point><coordinates>%,50</coordinates></Point></Placemark></"
        "Folder>";
    app::Reading reading{writeFile(folder_, "folders.gz",
                                   gzipped("<kml><Document>" + QByteArray(folder).replace('%', '1') +
                                           QByteArray(folder).replace('%', '7') + "</Document></kml>"))};
    QCOMPARE(citiesOf(reading).cities, (std::vector<tour::City>{{1, 50}, {7, 50}}));
    reading.table.sheet = "7";
    QCOMPARE(citiesOf(reading).cities, (std::vector<tour::City>{{7, 50}}));
  }

  void onlyACodeNamesASystem() {
    app::Reading reading{"a.csv"};
    std::vector<tour::City> cities{{500'000, 0}};
    app::toDegrees(reading, "epsg:32631", cities);
    KS_VERIFY_NEAR(cities[0].x, 3, 1e-9);
    KS_VERIFY_NEAR(cities[0].y, 0, 1e-9);
    cities = {{1e11, 1e11}};
    KS_VERIFY_CONTAINS(errorOf([&] { app::toDegrees(reading, "EPSG:32631", cities); }), "no place on Earth");
    KS_VERIFY_CONTAINS(errorOf([&] { app::toDegrees(reading, "EPSG:1", cities); }), "EPSG:1");
    KS_VERIFY_CONTAINS(errorOf([&] { app::toDegrees(reading, "a.prj", cities); }), "not the code");
  }

  void whatIsLeftOutIsSaid() {
    const auto problem = readCities(casePath("more/cities/unplaced_at_zero.geojson"));
    QVERIFY(problem->names.size() == 7 && !problem->names[3].empty());
    QCOMPARE(problem->attributes.rows, std::vector<std::string>(7));
    app::Reading route{casePath("more/cities/waypoints_and_route.gpx")};
    QCOMPARE(citiesOf(route).size(), 2);
    KS_VERIFY_CONTAINS(warningsOf(route), "of routes or tracks were left out");
    for (const auto& [rows, kept] : {std::pair{"50.5,8\n0,0\n51,9\n0,0", 2},
                                     {"50,8\n0,0\n51,9", 2},
                                     {"0.5,1\n0,0\n1,2", 3},
                                     {"0,90\n0,0\n90,0", 3}})
      QCOMPARE(readCities(writeFile(folder_, "zero.csv", QByteArray("lat,lon\n") + rows))->size(), kept);
  }

  void propertiesKeepTheirOrder() {
    const auto problem = readCities(
        writeFile(folder_, "order.geojson",
                  R"({"type": "Feature",)"
                  R"("properties": {"z": 1.5, "title": "A", "b": [1, {}], "a": true, "none": null},)"
                  R"("geometry": {"type": "Point", "coordinates": [1, 2]}})"));
    QCOMPARE(sentences(problem->attributes.titles), "z, b, a");
    QCOMPARE(sentences(problem->attributes.rows).replace(QChar(tour::Attributes::kSeparator), '|'),
             "1.5|[1,{}]|true");
  }

  void soundKeepsItsLevelsChannelsAndRate_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("options");
    QTest::addColumn<int>("slack");
    const auto row = [](const char* name, const QString& options, int slack) {
      QTest::newRow(name) << name << options << slack;
    };
    const QString video = "-f lavfi -i color=s=32x32:d=2";
    row("a.m4a", "", 0);
    row("m4a.mp3", "-f ipod -c:a alac", 0);
    row("stream.mp3", "-f mpegts -c:a aac", 2048);
    row("a.aac", "", 2048);
    row("a.webm", "", 0);
    row("a.caf", "-c:a adpcm_ima_qt", 0);
    row("a.ac3", "", 1536);
    row("a.oga", "", 0);
    row("a.mp4", video, 0);
    row("a.ogv", video, 0);
  }

  void soundKeepsItsLevelsChannelsAndRate() {
    QFETCH(const QString, name);
    QFETCH(const QString, options);
    QFETCH(const int, slack);
    app::Reading reading{encoded(name, options)};
    QCOMPARE(app::identify(reading), app::filterWorkbench());
    filter::Signal signal = app::readAudio(reading);
    QCOMPARE(warningsOf(reading), "");
    KS_VERIFY_CONTAINS(sentences(reading.understood), "through FFmpeg, 2 channels at 48000 Hz");
    KS_VERIFY_NEAR(static_cast<double>(signal.frames()), 96000, slack);
    KS_VERIFY_NEAR(analysed(signal).rmsDb(), -11.07, 0.15);
    signal.channels.pop_back();
    KS_VERIFY_NEAR(analysed(signal).rmsDb(), -9.03, 0.15);
  }

  void losslessSurroundIsExact() {
    filter::Signal signal = noise(44100, 6, 5000);
    signal.channels[3][7] = 1.5F;
    writeWav(folder_, "six.wav", signal);
    run("ffmpeg -i six.wav -af channelmap=channel_layout=5.1 six.wv");
    const auto back = readSound(path("six.wv"));
    QVERIFY(back->channels == signal.channels);
    QCOMPARE(back->layout, 0x3FU);
  }

  void aLongRecordingStreamsAndItsCopyGoesWithIt() {
    const QString sound = encoded("long.m4a");
    const std::vector<float> whole = readSound(sound)->channels[1];
    const QTemporaryDir scratch;
    const QByteArray usual = QDir::tempPath().toUtf8();
    const auto restore = qScopeGuard([&] { qputenv("TMPDIR", usual); });
    qputenv("TMPDIR", scratch.path().toUtf8());
    app::Reading reading{sound};
    filter::Signal signal = app::readAudio(reading, {0, 0});
    std::vector<float> rows(200);
    for (auto reader = signal.stream.value().open(); const int first : {95'900, 5, 70'001}) {
      reader->read({first, 100}, rows.data(), 100);
      QVERIFY(std::equal(rows.begin() + 100, rows.end(), whole.begin() + first));
    }
    signal = {};
    qputenv("KERNELSCOPE_STREAM_ABOVE", "0");
    const Result result =
        kernelscope({"filter", sound, "--out", path("mix.wav"), "--workspace", path("a.kswork")});
    const Result again = kernelscope({path("a.kswork"), "--screenshot", path("a.png")});
    qunsetenv("KERNELSCOPE_STREAM_ABOVE");
    QVERIFY2(result.status == 0 && again.status == 0 && !again.err.contains("long.m4a"),
             qPrintable(result.err + again.err));
    QVERIFY(largestDifference(readSound(path("mix.wav"))->channels[1], whole) < 1e-5);
    QCOMPARE(QDir(scratch.path()).entryList({"kernelscope-*"}), QStringList());
  }

  void damageIsNeverPassedOver() {
    for (const char* name : {"cut.m4a", "cut.aac", "cut.webm", "cut.wv", "cut.oga", "cut.avi"}) {
      const QByteArray whole = readFile(encoded(name));
      std::vector<std::string> warnings;
      const QString error =
          errorOf([&] { readSound(writeFile(folder_, name, whole.left(whole.size() * 3 / 5)), &warnings); });
      QVERIFY2((error + sentences(warnings)).contains("truncated"), qPrintable(name + error));
    }
    const QByteArray mixed = readFile(encoded("one.aac")) + readFile(encoded("two.aac", "-ar 22050"));
    KS_VERIFY_CONTAINS(soundError(writeFile(folder_, "mixed.aac", mixed)), "different formats");
    const QByteArray unusual = readFile(casePath("more/audio/format_after_data.wav"));
    KS_VERIFY_CONTAINS(soundError(writeFile(folder_, "joined.wav", unusual + unusual)), "cannot be decoded");
    run("ffmpeg -f lavfi -i color=s=32x32:d=1 mute.mp4");
    KS_VERIFY_CONTAINS(soundError(path("mute.mp4")), "no audio");
  }

  void moreAudioCases_data() { addCaseRows("more/audio"); }
  void moreAudioCases() {
    QFETCH(const QString, path);
    QFETCH(const QJsonObject, expected);
    const Result result = kernelscope({"filter", path, "--json", "--device", "cpu"});
    const QJsonObject json = result.json();
    if (expected.contains("error")) {
      if (result.status != 0)
        KS_VERIFY_CONTAINS(QString(result.err).remove(path), expected["error"].toString());
      QVERIFY(result.status != 0 || json["frames"].toInt() > 0);
      return;
    }
    for (const char* key : {"sample_rate", "channels", "frames"}) QCOMPARE(json[key], expected[key]);
    for (const char* key : {"rms_dbfs", "leq_dbfs"}) {
      if (expected.contains(key)) KS_VERIFY_NEAR(json[key].toDouble(), expected[key].toDouble(), 0.05);
    }
    const QVariantList bands = json["bands"].toArray().toVariantList();
    const QVariant loudest = std::ranges::max(
        bands, {}, [](const QVariant& band) { return band.toMap().value("leq_dbfs").toDouble(); });
    KS_VERIFY_NEAR(loudest.toMap().value("centre_hz").toDouble() / expected["tone_hz"].toDouble(), 1, 0.01);
    const QString said =
        json["warnings"].toVariant().toStringList().join(' ').remove(QFileInfo(path).fileName());
    QCOMPARE(said.isEmpty(), !expected.contains("warning"));
    KS_VERIFY_CONTAINS(said, expected["warning"].toString());
  }

  void anyNameIsOnlyAName() {
    const QByteArray sound = readFile(encoded("name.m4a"));
    const QByteArray places = readFile(map("name.gpkg", kOnEarth));
    const QString before = QDir::currentPath();
    const auto restore = qScopeGuard([&] { QDir::setCurrent(before); });
    QDir::setCurrent(folder_.path());
    for (const char* bytes : {"-i", "http:a", "concat:a|b", "GPKG:a:b", "\xFF%d"}) {
      const QString name = app::pathFromBytes(QByteArray(bytes));
      app::saveFile(name, sound);
      QCOMPARE(readSound(name)->frames(), 96000);
      app::saveFile(name, places);
      QCOMPARE(readCities(name)->size(), 3);
      QCOMPARE(std::remove(bytes), 0);  // Qt could not
    }
  }

  void linksInAFileAreNotFollowed() {
    const Doorbell bell;
    const QByteArray point =
        "<Placemark><styleUrl>" + bell.url + "/s.kml#a</styleUrl><ExtendedData><SchemaData schemaUrl=\"" +
        bell.url + "/s.kml#a\"/></ExtendedData><Point><coordinates>1,2</coordinates></Point></Placemark>";
    const QByteArray kml = "<kml><Document>" + point + "<NetworkLink><Link><href>" + bell.url +
                           "/a.kml</href></Link></NetworkLink></Document></kml>";
    app::Reading linked{writeFile(folder_, "doc.kml", kml)};
    QCOMPARE(citiesOf(linked).size(), 1);
    KS_VERIFY_CONTAINS(warningsOf(linked), "not followed");
    run("python3 -m zipfile -c linked.kmz doc.kml");
    QCOMPARE(readCities(path("linked.kmz"))->size(), 1);

    // GDAL goes by content, whatever we call the file.
    const QByteArray vrt = "<OGRVRTDataSource><OGRVRTLayer name=\"a\"><SrcDataSource>" + bell.url +
                           "/a.geojson</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>";
    const QString disguised = writeFile(folder_, "vrt.kml", "<kml>" + vrt + "</kml>");
    QVERIFY(!cityError(disguised).isEmpty());
    KS_VERIFY_CONTAINS(cityError(writeFile(folder_, "crs.geojson",
                                           R"({"type": "Point", "coordinates": [1, 2],)"
                                           "\"crs\": {\"properties\": {\"name\": \"" +
                                               bell.url + "\"}}}")),
                       "not the code");

    const QByteArray notText(1, '\0');
    for (const QByteArray& list : {QByteArray("#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n" + bell.url +
                                              "/a.aac\n#EXT-X-ENDLIST\n"),
                                   QByteArray("#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n" +
                                              encoded("part.aac").toUtf8() + "\n#EXT-X-ENDLIST\n"),
                                   QByteArray("ffconcat version 1.0\nfile input\n")})
      KS_VERIFY_CONTAINS(soundError(writeFile(folder_, "list.m3u8", list + notText)), "not an audio file");
    QCOMPARE(bell.rings.load(), 0);

    // The same file does ring if GDAL is left to itself.
    writeFile(folder_, "a.vrt", vrt);
    succeeds("ogrinfo -al a.vrt");
    QVERIFY(bell.rings > 0);
  }

  void aFilmCannotTakeItsSoundFromAnotherFile() {
    const auto word = [](qsizetype value) {
      QByteArray bytes(4, 0);
      qToBigEndian(static_cast<quint32>(value), bytes.data());
      return bytes;
    };
    // An alias that leads up one folder, and down into ours. It takes the place of the mark "in this file".
    const QByteArray target =
        ("disk:" + QDir(folder_.path()).dirName() + ":other.m4a").toUtf8().leftJustified(200, 0);
    QByteArray alias = "alis" + QByteArray(134, 0) + word(0x2'0002) + QByteArray(16, 0) +
                       word(0x2'0000 + 200) + target + word(0xFFFF'0000);
    alias.prepend(word(alias.size() + 4));
    QByteArray film = readFile(encoded("other.m4a"));
    const qsizetype index = film.lastIndexOf("moov");
    film.replace(film.indexOf("url ", index) - 4, 12, alias);
    for (const char* box : {"moov", "trak", "mdia", "minf", "dinf", "dref"}) {
      const qsizetype at = film.indexOf(box, index) - 4;
      film.replace(at, 4, word(qFromBigEndian<quint32>(film.constData() + at) + alias.size() - 12));
    }
    const QString pointer = writeFile(folder_, "pointer.m4a", film);
    KS_VERIFY_CONTAINS(soundError(pointer), "FFmpeg cannot decode");
    run("ffmpeg -enable_drefs 1 -i ./pointer.m4a followed.wav");
    QVERIFY(readSound(path("followed.wav"))->frames() >= 96000);
  }

  void aGeoPackageCannotReadOtherFiles_data() {
    QTest::addColumn<QString>("table");
    QTest::newRow("GDAL") << "VirtualOGR('%1')";
    QTest::newRow("SpatiaLite") << "VirtualText('%1', 'UTF-8', 1, POINT, DOUBLEQUOTE, ',')";
  }

  void aGeoPackageCannotReadOtherFiles() {
    QFETCH(const QString, table);
    QFile::remove(path("nosy.gpkg"));
    const QString package = map("nosy.gpkg", " -lco SPATIAL_INDEX=NO" + kOnEarth);
    const QString secret = writeFile(folder_, "secret.csv", "word,n\nhidden,1\n");
    writeFile(folder_, "nosy.py",
              QString("import sqlite3\n"
                      "sqlite3.connect(\"nosy.gpkg\").executescript(\"\"\"\n"
                      "ALTER TABLE places RENAME TO kept;\n"
                      "CREATE VIEW places AS SELECT fid, geom, (SELECT word FROM other) AS name FROM kept;\n"
                      "PRAGMA writable_schema = ON;\n"
                      "INSERT INTO sqlite_master VALUES ('table', 'other', 'other', 0, 'CREATE VIRTUAL TABLE "
                      "other USING %1');\"\"\")\n")
                  .arg(table.arg(secret).replace('\'', "''"))
                  .toUtf8());
    run("python3 nosy.py");
    KS_VERIFY_CONTAINS(cityError(package), "no such module");
  }

  void aStopEndsTheProgram() {
    std::stop_source source;
    const app::Reading reading{"endless", source.get_token()};
    const app::Converter converter(reading, "", "");
    const auto stopAtFirstOutput = [&source](const QByteArray& piece) {
      if (!piece.isEmpty()) source.request_stop();
    };
    QVERIFY_THROWS_EXCEPTION(
        Cancelled,
        converter.run("ffmpeg", {"-f", "lavfi", "-i", "sine", "-f", "wav", "-"}, stopAtFirstOutput));
  }

  void aMissingProgramIsNamed() {
    const QString places = map("missing.gpkg", kOnEarth);
    const QByteArray usual = qgetenv("PATH");
    const auto restore = qScopeGuard([&] { qputenv("PATH", usual); });
    qputenv("PATH", folder_.path().toUtf8());
    KS_VERIFY_CONTAINS(cityError(places), "install the package gdal-bin");
    KS_VERIFY_CONTAINS(soundError(casePath("audio/aac.m4a")), "install the package ffmpeg");
    QCOMPARE(soundError(path("tone.wav")) + cityError(casePath("more/cities/unplaced_at_zero.geojson")), "");
  }
};

KS_GUILESS_SUITE(TestConverters)
#include "test_converters.moc"
