// ARFF, LIBSVM and NumPy.

#include "app/lvq/formats/libsvm_file.h"
#include "app/lvq/workbench.h"
#include "app/session/input_reader.h"
#include "tests/support/vector_reading.h"

using namespace ks;
using namespace ks::test;

namespace {

QByteArray npyOf(const QByteArray& type, const QByteArray& shape, const QByteArray& hex) {
  const QByteArray header = "{'descr': " + type + ", 'fortran_order': False, 'shape': (" + shape + "), }\n";
  return QByteArray("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
         QByteArray::fromHex(hex);
}

app::VectorOptions forModelOf(const Vectors& trained) {
  return {.model = std::make_shared<const lvq::Model>(lvq::Model{trained.set.schema})};
}

QString featuresOf(const Vectors& vectors) {
  QStringList names;
  for (const std::string& name : vectors.set.schema.featureNames) names << QString::fromStdString(name);
  return vectors.error + names.join('|');
}

}  // namespace

class TestVectorFormats : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;
  const QByteArray header_ =
      "% remark\n@RELATION r\n@attribute 'leaf width' REAL\n@attribute soil {clay, 'wet, sandy'}\n"
      "@attribute note string\n@attribute kind{oak,elm}\n@data\n";

  QString file(const QByteArray& content, const QString& name = "input") {
    return writeFile(folder_, name, content);
  }
  Vectors read(const QByteArray& content, const app::VectorOptions& options = {}) {
    return Vectors(file(content), options);
  }

 private Q_SLOTS:
  void theCasesGoToTheClassifierAndSayHowTheyWereRead() {
    for (const auto& [name, clause] : {std::pair("saplings.arff", "ARFF, labels in 'class'"),
                                       {"sparse.libsvm", "LIBSVM, 4 features from index 1"}}) {
      app::Reading reading{casePath(QString("more/vectors/") + name)};
      QCOMPARE(app::identify(reading), app::lvqWorkbench());
      const lvq::Dataset set = app::readVectors(reading, {});
      QCOMPARE(std::tuple(set.rows(), set.schema.features, set.schema.classes()), std::tuple(45, 4, 3));
      QCOMPARE(reading.understood, std::vector<std::string>{clause});
    }
    for (const char* name : {"more/vectors/array.npy", "numpy/keras.npz"})
      QCOMPARE(app::identify({casePath(name)}), app::lvqWorkbench());
    KS_VERIFY_CONTAINS(Vectors(casePath("more/vectors/array.npy")).error, "NumPy array has no labels");
  }

  void classesThatDifferOnlyInAFullStopDrawAWarning() {
    KS_VERIFY_CONTAINS(Vectors(casePath("more/vectors/labels-with-full-stop.csv")).warnings,
                       "'larch' and 'larch.' differ only");
    KS_VERIFY_CONTAINS(read("a,label\n1.5,low\n2.5,high\n", {file("a,label\n1.5,low.\n", "test")}).warnings,
                       "differ only");
    QVERIFY(!read("a,label\n1.5,C\n2.5,C++\n").warnings.contains("differ only"));
  }

  void arffIsDenseOrSparse() {
    const Vectors vectors = read(header_ +
                                 "1.5, clay, 'it\\'s 5%', elm % remark\n\n2,\"wet, sandy\",?,oak,{3}\n{0 "
                                 "7}\n{1 'wet, sandy', 3 elm}\n");
    QCOMPARE(vectors.rows(), "1.5 1 0=elm|2 0 1=oak|7 1 0=oak|0 0 1=elm");
    QCOMPARE(featuresOf(vectors), "leaf width|soil=clay|soil=wet, sandy");
    QCOMPARE(vectors.set.lines, (std::vector<std::int64_t>{8, 10, 11, 12}));
    KS_VERIFY_CONTAINS(vectors.warnings, "'note' was left out");
    KS_VERIFY_CONTAINS(vectors.warnings, "line 10: the weights");
  }

  void arffTakesTheUsersColumnsAndFindsATargetsByName() {
    const QByteArray text = header_ + "1,clay,a,elm\n2,'wet, sandy',b,oak\n";
    QCOMPARE(read(text, {.labelColumn = "soil", .ignoredColumns = {"1"}}).rows(), "0 1=clay|1 0=wet, sandy");
    KS_VERIFY_CONTAINS(read(text, {.labelColumn = "bark"}).error, "no column 'bark'");
    const QString other = file(
        "@relation t\n@attribute kind {elm}\n@attribute soil {peat,clay}\n@attribute 'leaf width' "
        "numeric\n@data\nelm,clay,5\nelm,peat,6",
        "other");
    QCOMPARE(read(text, {other}).rows(), "1 1 0=elm|2 0 1=oak|5 1 0=elm|6 0 0=elm");
    const app::VectorOptions model = forModelOf(read(text));
    QCOMPARE(read("@relation t\n@attribute 'leaf width' real\n@attribute soil {clay}\n@data\n3,clay", model)
                 .rows(),
             "3 1 0=");
    QCOMPARE(read(header_ + "3,clay,a,?", model).rows(), "3 1 0=");
    KS_VERIFY_CONTAINS(read("@relation t\n@attribute soil {clay}\n@data\nclay", model).error,
                       "no attribute for 'leaf width'");
  }

  void faultsAreNamedWithTheirPlace_data() {
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QString>("message");
    const auto add = [](const QByteArray& content, const char* message) {
      QTest::newRow(message) << content << message;
    };
    add(header_ + "?,clay,a,oak", "line 8: the value of 'leaf width' is missing");
    add(header_ + "1,loam,a,oak", "line 8: 'loam' in 'soil' is not among");
    add(header_ + "1,clay,'a,oak", "line 8: a quote is not closed");
    add(header_ + "1,clay,a", "line 8: found 3 values where 4");
    add(header_ + "1,clay,a,oak,2", "line 8: found more values");
    add(header_ + "{4 1}", "line 8: found '4' where an index from 0 to 3");
    add("@relation r\n@attribute a real\n@attribute price real\n@data\n1,2.5", "'price', is not nominal");
    add("@relation r\n@attribute bag relational\n", "line 2: an attribute must be");
    add("1 1:2\n2 3:1 2:1", "line 2: index 2 follows 3");
    add("1 1:2\n2 1:x", "line 2: 'x' at index 1");
    add("1 1:2\n2 1:nan", "line 2: the value at index 1 is missing");
    add("0.5 1:2", "line 1: the label '0.5' is a measurement");
    add("1,2 1:2", "line 1: '1,2' is several labels");
    add("1 2000000000:1", "more features than the limit");
    add(QByteArray("1 65536:0.5\n").repeated(5000), "5000 samples of 65536 features pass the limit");
    add(npyOf("'<f8'", "20000000, 60000", ""), "20000000 samples of 60000 features pass the limit");
    add(npyOf("'<c16'", "1, 1", ""), "has the type 'c16'");
    add(npyOf("[('a', '<f8')]", "1,", ""), "named fields");
    add(npyOf("'<f8'", "0, 4", ""), "is empty");
    add(readFile(casePath("numpy/pickled.npz")), "'y' holds pickled Python objects");
    add(readFile(casePath("numpy/keras.npz")).chopped(30), "damaged or cut short");
    add(readFile(casePath("numpy/bunch.npz")).replace(QByteArray::fromHex("3fc00000"), "abcd"),
        "the archive is damaged");
  }
  void faultsAreNamedWithTheirPlace() {
    QFETCH(const QByteArray, content);
    QFETCH(const QString, message);
    KS_VERIFY_CONTAINS(read(content).error, message);
  }

  void libsvmFillsInZerosAndFitsItsTarget() {
    const QByteArray text = "# remark\n+1 qid:4 1:0.5 3:2 # why\n-1\n-1 2:7\n";
    QCOMPARE(read(text).rows(), "0.5 0 2=1|0 0 0=-1|0 7 0=-1");
    QCOMPARE(read(text, {file("1 1:9", "lower")}).rows().section('|', -1), "9 0 0=1");
    const Vectors higher = read("1 0:4 2:5 8:1", forModelOf(read(text)));
    QCOMPARE(higher.rows(), "0 5 0=1");
    KS_VERIFY_CONTAINS(higher.warnings, "outside 1 to 3");
    // A test file need not have index 0 to count from it.
    QCOMPARE(read("1 0:1\n2 1:2", {file("1 1:9", "lower")}).rows(), "1 0=1|0 2=2|0 9=1");
    QVERIFY(!app::isLibsvm("1 10:30 20:15\n2 11:05 21:45.5\n") && app::isLibsvm("1 1:30 2:15"));
  }

  void npzHoldsSamplesLabelsAndATestPart() {
    const Vectors keras(casePath("numpy/keras.npz"));
    QCOMPARE(keras.rows().section('|', 3, 4), "18 19 20 21 22 23=3|100 101 102 103 104 105=3");
    QCOMPARE(keras.set.schema.image, (lvq::ImageShape{2, 3, 1}));
    QCOMPARE(keras.set.testRows, 2);
    QCOMPARE(keras.set.testName, "x_test of keras.npz");
    QCOMPARE(Vectors(casePath("numpy/keras.npz"), forModelOf(keras)).set.rows(), 2);
    QCOMPARE(Vectors(casePath("numpy/bunch.npz")).rows(), "1.5 -2=oak|3 4=rönn|5 6=oak");
    const Vectors channels(casePath("numpy/channels.npz"));
    QCOMPARE(channels.rows().section('|', 0, 0), "0 4 8 1 5 9 2 6 10 3 7 11=1");
    QCOMPARE(channels.set.schema.image, (lvq::ImageShape{2, 2, 3}));
  }

  void npyFindsItsLabelsBesideItOrInAColumn() {
    const QString samples = file(npyOf("'>i2'", "2, 2", "ffff 0002 0003 0004"), "X_train.npy");
    QCOMPARE(Vectors(samples, {.labelColumn = "last"}).rows(), "-1=2|3=4");
    const QString labels = file(npyOf("'|S3'", "2,", "6f616b 656c00"), "y_train.npy");
    QCOMPARE(Vectors(samples).rows(), "-1 2=oak|3 4=el");
    KS_VERIFY_CONTAINS(Vectors(labels).error, "open the samples");
    file(npyOf("'|u1'", "1, 2", "05 06"), "X_test.npy");
    const QString more = file(npyOf("'|S2'", "1,", "656c"), "y_test.npy");
    QCOMPARE(Vectors(samples).rows(), "-1 2=oak|3 4=el|5 6=el");
    QVERIFY(app::vectorInputs(samples).contains(labels) && app::vectorInputs(samples).contains(more));
    file(npyOf("'|u1'", "3,", "000102"), "y_train.npy");
    KS_VERIFY_CONTAINS(Vectors(samples).error, "y_train.npy: the NumPy array has 3 labels, but there are 2");
    file(npyOf("'|u1'", "2,", "00"), "y_train.npy");
    KS_VERIFY_CONTAINS(Vectors(samples).error, "cut short");
  }
};

KS_GUILESS_SUITE(TestVectorFormats)
#include "test_vector_formats.moc"
