#include <QDataStream>
#include <QDir>
#include <QImage>

#include "app/lvq/formats/lvq_pak.h"
#include "app/lvq/workbench.h"
#include "app/session/input_reader.h"
#include "app/tour/workbench.h"
#include "tests/support/gzip.h"
#include "tests/support/vector_reading.h"

using namespace ks;
using namespace ks::test;

namespace {

template <class Value = quint8>
QByteArray idx(const std::vector<quint32>& sizes, const std::vector<Value>& values, quint8 type = 8) {
  QByteArray bytes;
  QDataStream out(&bytes, QIODevice::WriteOnly);
  if (sizeof(Value) == 4) out.setFloatingPointPrecision(QDataStream::SinglePrecision);
  out << quint16{0} << type << static_cast<quint8>(sizes.size());
  for (const quint32 size : sizes) out << size;
  for (const Value value : values) out << value;
  return bytes;
}

const QByteArray kImages = idx({2, 2, 3}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
const QByteArray kLabels = idx({2}, {10, 9});
constexpr const char* kRows = "1 2 3 4 5 6=10|7 8 9 10 11 12=9";

void savePicture(const QTemporaryDir& folder, const QString& name, QSize size, QRgb colour) {
  QImage picture(size, QImage::Format_ARGB32);
  picture.fill(colour);
  QVERIFY(QDir().mkpath(QFileInfo(folder.filePath(name)).path()));
  QVERIFY(picture.save(folder.filePath(name)));
}

int rightByClassMeans(const lvq::Dataset& set) {
  const int features = set.schema.features;
  lvq::Model means{set.schema, {}, {std::vector<double>(features), std::vector<double>(features, 1)}};
  means.labels.resize(set.schema.classes());
  means.prototypes.resize(means.labels.size() * features);
  for (int row = 0; row < set.rows(); ++row) {
    const auto members = std::ranges::count(set.labels, set.labels[row]);
    for (int at = 0; at < features; ++at)
      means.prototypes[set.labels[row] * features + at] += set.value(row, at) / members;
  }
  int right = 0;
  for (int row = 0; row < set.rows(); ++row) {
    const std::vector<double> distances = means.distances(set.sample(row));
    right += std::ranges::min_element(distances) - distances.begin() == set.labels[row] ? 1 : 0;
  }
  return right;
}

}  // namespace

class TestVectorFiles : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void cases_data() { addCaseRows("vectors"); }
  void cases() {
    QFETCH(const QString, path);
    QFETCH(const QJsonObject, expected);
    const Vectors read(path);
    if (expected.contains("error")) {
      KS_VERIFY_CONTAINS(read.error, expected["error"].toString());
      return;
    }
    QCOMPARE(read.error + read.warnings, "");
    QCOMPARE(read.set.rows(), expected["samples"].toInt());
    QCOMPARE(read.set.schema.features, expected["features"].toInt());
    QCOMPARE(read.set.schema.classes(), expected["classes"].toInt());
    QCOMPARE(rightByClassMeans(read.set), path.contains("identical-across") ? 30 : read.set.rows());
  }

  void idxFilesFindEachOther_data() {
    QTest::addColumn<QStringList>("names");
    const auto add = [](const char* names) { QTest::newRow(names) << QString(names).split(' '); };
    add("train-images-idx3-ubyte train-labels-idx1-ubyte.gz t10k-images-idx3-ubyte.gz "
        "t10k-labels-idx1-ubyte");
    add("train-images.idx3-ubyte train-labels-idx1-ubyte t10k-images-idx3-ubyte t10k-labels.idx1-ubyte");
    add("Set_Train_Images.idx Set_Train_Labels.idx set_test_images.idx set_test_labels.idx");
  }
  void idxFilesFindEachOther() {
    QFETCH(const QStringList, names);
    const QTemporaryDir folder;
    const std::array contents{kImages, kLabels, idx({1, 2, 3}, {0, 0, 0, 0, 0, 1}), idx({1}, {9})};
    QStringList paths;
    for (int at = 0; at < 4; ++at)
      paths << writeFile(folder, names[at], names[at].endsWith(".gz") ? gzipped(contents[at]) : contents[at]);
    for (const QString& opened : {paths[0], paths[1], folder.path()}) {
      const Vectors read(opened);
      QCOMPARE(read.rows(), QString(kRows) + "|0 0 0 0 0 1=9");
      QCOMPARE(read.classes(), "9|10");
      QCOMPARE(read.set.testName, names[2].toStdString());
      QCOMPARE(read.set.schema.image, (lvq::ImageShape{2, 3, 1}));
      for (const QString& path : paths) QVERIFY(app::vectorInputs(opened).contains(path));
    }

    writeFile(folder, "test.csv", "1,a");
    QCOMPARE(app::vectorInputs(folder.filePath("train.csv")).size(), 1);

    QVERIFY(QFile::remove(paths[3]));
    const Vectors alone(paths[0]);
    QCOMPARE(alone.rows(), kRows);
    KS_VERIFY_CONTAINS(alone.warnings, "test set is not used");
    const auto model = std::make_shared<const lvq::Model>(app::codebookModel(alone.set));
    QCOMPARE(Vectors(paths[2], {.model = model}).rows(), "0 0 0 0 0 1=");
    QCOMPARE(Vectors(paths[0], {.model = model}).rows(), kRows);
  }

  void idxOfEveryTypeAndEveryFault_data() {
    QTest::addColumn<QByteArray>("images");
    QTest::addColumn<QString>("result");
    const auto add = [](const char* result, const QByteArray& images) {
      QTest::newRow(result) << images << result;
    };
    add("-128=10|7=9", idx<qint8>({2, 1}, {-128, 7}, 9));
    add("-300=10|7=9", idx<qint16>({2, 1}, {-300, 7}, 11));
    add("70000=10|-7=9", idx<qint32>({2, 1}, {70'000, -7}, 12));
    add("0.25=10|7=9", idx<float>({2, 1}, {0.25, 7}, 13));
    add("7=10|1e+50=9", idx<double>({2, 1}, {7, 1e50}, 14));
    add("sample 2: a value is NaN", idx<float>({2, 1}, {1, NAN}, 13));
    add("sample 1: a value is past the limit", idx<float>({2, 1}, {INFINITY, 1}, 13));
    add("ends inside its header", kImages.left(9));
    add("promises 2 items, and it holds no more than 1", gzipped(kImages.chopped(1)));
    add("gzip file is damaged", gzipped(kImages).chopped(8) + "checksum");
    add("too short: its header promises 2000000", gzipped(idx({2'000'000, 28, 28}, {1})));
    add("more samples than the limit", idx({4'000'000'000, 1}, {1}));
    add("more features than the limit", idx({1, 4'000'000'000, 4'000'000'000, 4'000'000'000}, {1}));
    add("limit of 2048 MB",
        gzipped(idx({3'000'000, 28, 28}, {})) + gzipped(QByteArray(1 << 20, 0)).repeated(2300));
    add("a size of 0", idx({2, 0}, {}));
    add("file of labels", kLabels);
  }
  void idxOfEveryTypeAndEveryFault() {
    QFETCH(const QByteArray, images);
    QFETCH(const QString, result);
    const QTemporaryDir folder;
    writeFile(folder, "a-labels-idx1-ubyte", kLabels);
    KS_VERIFY_CONTAINS(Vectors(writeFile(folder, "a-images-idx3-ubyte", images)).rows(), result);
  }

  void emnistIsTurnedUpright() {
    const QTemporaryDir folder;
    writeFile(folder, "emnist-letters-train-labels-idx1-ubyte", kLabels);
    const Vectors read(writeFile(folder, "emnist-letters-train-images-idx3-ubyte", kImages));
    QCOMPARE(read.rows(), "1 4 2 5 3 6=10|7 10 8 11 9 12=9");
    QCOMPARE(read.set.schema.image, (lvq::ImageShape{3, 2, 1}));
  }

  void mnistComesWithItsTestPair() {
    const QString path = publicPath("mnist/train-images-idx3-ubyte.gz");
    if (path.isEmpty()) QSKIP("MNIST is not in KERNELSCOPE_DATA");
    const Vectors read(path);
    QCOMPARE(read.classes(), "0|1|2|3|4|5|6|7|8|9");
    QCOMPARE(read.set.mainRows(), 60'000);
    QCOMPARE(read.set.bytes.size(), std::size_t{70'000} * 784);
    QCOMPARE(read.set.labels.front(), 5);
    QCOMPARE(read.set.labels[60'000], 7);
  }

  void lvqPakRows() {
    const QTemporaryDir folder;
    const auto read = [&folder](const QByteArray& content, bool skip = false) {
      return Vectors(writeFile(folder, "set.dat", content), {.skipMissing = skip});
    };
    QCOMPARE(read("2 hexa 4 4 bubble\r\n1 2 x weight=2\r\n\r\n3\t4 ? other\r\n").rows(), "1 2=x|3 4=?");
    const QByteArray gap = "2\n1 2 a\n# note\nx 4 b\n5 6 b\n";
    KS_VERIFY_CONTAINS(read(gap).error, "line 4: value 1 is missing");
    QCOMPARE(read(gap, true).rows(), "1 2=a|5 6=b");
    KS_VERIFY_CONTAINS(read("2\n1 2 a\n1 2 3 b\n").error, "line 3: found more values");
    KS_VERIFY_CONTAINS(read("2\n1 2 a\n1 2\n").error, "line 3: there is no label");
    KS_VERIFY_CONTAINS(read("2000000000\n1 2 a\n").error, "more features than the limit");
  }

  void aFolderOfPictures() {
    const QTemporaryDir folder;
    savePicture(folder, "Train/dark/10.png", {2, 1}, qRgb(10, 10, 10));
    savePicture(folder, "Train/dark/deeper/9.bmp", {8, 8}, qRgb(20, 20, 20));
    savePicture(folder, "Train/pale/veil.png", {2, 1}, qRgba(0, 0, 0, 55));
    savePicture(folder, "test/pale/red.png", {2, 1}, qRgb(255, 0, 0));
    for (const char* stray : {"Train/dark/notes.txt", "Train/dark/.DS_Store", "Train/pale/Thumbs.db"})
      writeFile(folder, stray, "x");
    const Vectors grey(folder.path() + '/');
    QCOMPARE(grey.rows(), "10 10=dark|20 20=dark|200 200=pale|87 87=pale");
    QCOMPARE(grey.set.testRows, 1);
    QCOMPARE(grey.set.name, QDir(folder.path()).dirName().toStdString());
    QCOMPARE(grey.set.rowNames.at(1), "dark/deeper/9.bmp");
    KS_VERIFY_CONTAINS(grey.warnings, "1 in all, such as 'dark/notes.txt'");
    KS_VERIFY_CONTAINS(grey.warnings, "1 of 3 pictures were scaled to 2 × 1");

    const auto model = std::make_shared<const lvq::Model>(app::codebookModel(grey.set));
    QCOMPARE(Vectors(folder.filePath("test/pale"), {.model = model}).rows(), "87 87=");
    QCOMPARE(Vectors(folder.filePath("Train/dark/deeper/9.bmp"), {.model = model}).rows(), "20 20=");
    KS_VERIFY_CONTAINS(Vectors(folder.filePath("test/pale")).error, "a subfolder of pictures for each class");

    writeFile(folder, "Train/pale/cut.png", readFile(folder.filePath("Train/pale/veil.png")).left(40));
    const Vectors damaged(folder.path());
    KS_VERIFY_CONTAINS(damaged.error, "pale/cut.png: the picture is damaged");
    QVERIFY(damaged.missingValues);
    QCOMPARE(Vectors(folder.path(), {.skipMissing = true}).rows(), grey.rows());
  }

  void photographsAreScaledDownInColour() {
    const QTemporaryDir folder;
    savePicture(folder, "train/a.jpg", {1600, 800}, qRgb(200, 30, 30));
    savePicture(folder, "bus/b.jpg", {1600, 800}, qRgb(30, 30, 200));
    const Vectors read(folder.path());
    QCOMPARE(read.classes(), "bus|train");
    QCOMPARE(read.set.schema.image, (lvq::ImageShape{32, 64, 3}));
    KS_VERIFY_NEAR(read.set.value(0, 2), 200, 3);
    KS_VERIFY_CONTAINS(read.warnings, "scaled to 64 × 32");
  }

  void eachReaderReportsProgressAndStops() {
    const QTemporaryDir folder;
    savePicture(folder, "a/1.png", {2, 2}, qRgb(0, 0, 0));
    for (const QString& path :
         {folder.path(), casePath("vectors/lvqpak.dat"), casePath("vectors/title-row.csv"),
          casePath("vectors/plain-images-idx3-ubyte")}) {
      std::stop_source source;
      app::Reading reading{path, source.get_token(), [&source](double) { source.request_stop(); }};
      const auto readTwice = [&reading] {
        app::readVectors(reading, {});
        app::readVectors(reading, {});
      };
      QVERIFY_THROWS_EXCEPTION(Cancelled, readTwice());
    }
  }

  void contentPicksTheWorkbench() {
    for (const QFileInfo& file :
         QDir(casePath("vectors")).entryInfoList({"*-*", "*.dat", "*.csv"}, QDir::Files)) {
      // These could be two coordinates and a name, or have nothing to go by.
      const bool cities =
          QStringList{"identical-across-classes.csv", "titles-only.csv"}.contains(file.fileName());
      QVERIFY2(app::identify({file.filePath()}) == (cities ? app::tourWorkbench() : app::lvqWorkbench()),
               qPrintable(file.fileName()));
    }
    for (const QFileInfo& file : QDir(casePath("cities")).entryInfoList(QDir::Files)) {
      if (file.size() > 0)
        QVERIFY2(app::identify({file.filePath()}) == app::tourWorkbench(), qPrintable(file.fileName()));
    }

    const QTemporaryDir folder;
    QCOMPARE(app::identify({folder.path()}), app::lvqWorkbench());
    const auto isVectors = [&folder](const char* titles, const char* pattern) {
      QString text = titles;
      for (int row = 0; row < 12; ++row)
        text += '\n' + QString(pattern)
                           .replace('N', QString::number(row * 5 % 12))
                           .replace('C', QString::number(row % 2));
      return app::identify({writeFile(folder, "table.csv", text.toUtf8())}) == app::lvqWorkbench();
    };
    QVERIFY(isVectors("sepal,petal,width,species", "N.5,1.N,N.25,iris-C"));
    QVERIFY(!isVectors("x,y,label", "N.5,1.N,C"));
    QVERIFY(!isVectors("u,v,class", "N.5,1.N,kindC"));
    QVERIFY(!isVectors("x,y,label", "N.5,1.N,townN"));
    QVERIFY(!isVectors("name,x,y,class", "townN,N.5,1.N,C"));
    QVERIFY(!isVectors("x,y,class,name", "N.5,1.N,C,townN"));
    QVERIFY(!isVectors("lat,lon,class", "N.5,1.N,C"));
    QVERIFY(!isVectors("x,y,demand", "N.5,1.N,C"));
    QVERIFY(!isVectors("site,u,v,people", "townN,N.5,1.N,1N00"));
    QVERIFY(!isVectors("12", "N N.5 1.N"));
  }
};

KS_GUILESS_SUITE(TestVectorFiles)
#include "test_vector_files.moc"
