#include <zlib.h>

#include <QtEndian>

#include "app/lvq/formats/answers_file.h"
#include "app/lvq/formats/model_file.h"
#include "app/lvq/workbench.h"
#include "app/session/input_reader.h"
#include "tests/support/vector_reading.h"

using namespace ks;
using namespace ks::test;

namespace {

/// These two are what tests/data/models holds.
lvq::Model treesModel() {
  return {{3, {}, {"girth, cm", "höjd", ""}, {"red oak", "=elm\"", "träd"}},
          lvq::Algorithm::Gmlvq,
          {{0.1, -1e90, 3}, {1.0 / 3, 1e-88, 7e5}},
          {0, 1, 1},
          {0.1F, -2, 3, 4, 5e-30F, 6, 7, 8, 1.0F / 3},
          {0.6F, 0, 0, 0, -0.48F, 0.64F}};
}

lvq::Model barsModel() {
  return {{4, {2, 2, 1}, {}, {"left bar", "right"}},
          lvq::Algorithm::Lvq21,
          {{8, 8, 8, 8}, {0.25, 0.25, 0.25, 0.25}},
          {0, 1},
          {10, -2, 10.5, -2, -2, 10, -2, 9.125}};
}

QByteArray bytesOf(const lvq::Model& model) {
  std::vector<std::string> warnings;
  return app::writeModel(model, "any.ksmodel", warnings);
}

QByteArray resealed(QByteArray bytes) {
  const qsizetype body = bytes.size() - 4;
  qToLittleEndian<quint32>(crc32(0, reinterpret_cast<const Bytef*>(bytes.constData()), body),
                           bytes.data() + body);
  return bytes;
}

lvq::Model modelAt(const QString& path) {
  app::Reading reading{path};
  return app::readModel(reading);
}

}  // namespace

class TestModelFiles : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

  /// Not writeFile, which would wait for the disk a thousand times.
  lvq::Model read(const QByteArray& bytes) {
    QFile file(folder_.filePath("saved"));
    file.remove();
    if (file.open(QIODevice::WriteOnly)) file.write(bytes);
    file.close();
    return modelAt(file.fileName());
  }

 private Q_SLOTS:
  void aModelComesBackExactly() {
    for (const lvq::Model& model : {treesModel(), barsModel()}) QVERIFY(read(bytesOf(model)) == model);
    QVERIFY(app::isModelFile({folder_.filePath("saved")}));
    QCOMPARE(app::identify({folder_.filePath("saved")}), app::lvqWorkbench());
    KS_VERIFY_CONTAINS(Vectors(folder_.filePath("saved")).error, "--model");
  }

  void filesOfVersion1StillOpen() {
    QVERIFY(modelAt(casePath("models/trees-v1.ksmodel")) == treesModel());
    QVERIFY(modelAt(casePath("models/bars-v1.ksmodel")) == barsModel());
    const lvq::Model codebook = modelAt(casePath("models/means-v1.cod"));
    QCOMPARE(codebook.prototypes, (std::vector<float>{11, 13, 1, 2}));
    QCOMPARE(codebook.schema.classNames.at(codebook.labels.at(0)), "high");
  }

  void noCutOrChangedByteGoesUnnoticed() {
    const QByteArray sound = bytesOf(treesModel());
    for (qsizetype at = 0; at < sound.size(); ++at) {
      QByteArray changed = sound;
      changed[at] = static_cast<char>(changed[at] ^ 1);
      KS_VERIFY_CONTAINS(errorOf([&] { read(changed); }), "saved: ");
      KS_VERIFY_CONTAINS(errorOf([&] { read(sound.left(at)); }), "saved: ");
    }
  }

  void faults_data() {
    QTest::addColumn<QByteArray>("bytes");
    QTest::addColumn<QString>("message");
    const auto add = [](const char* message, const QByteArray& bytes) {
      QTest::newRow(message) << bytes << message;
    };
    const auto edit = [&add](const char* message, const char* from, const char* to) {
      add(message, resealed(bytesOf(barsModel()).replace(from, to)));
    };
    edit("version 2, and this Kernelscope reads up to version 1", "model 1", "model 2");
    edit("line ends", "model 1\n", "model 1\r\n");
    edit("\"labels\" is out of range", "[0,1]", "[0,2]");
    edit("number of prototypes", "[0,1]", "[]");
    edit("\"rank\" is out of range", "\"rank\":0", "\"rank\":1");
    edit("\"features\" is out of range", "\"features\":4", "\"features\":4e9");
    edit("size of its images", "[2,2,1]", "[2,3,1]");
    edit("algorithm is unknown", "lvq2.1", "som");
    edit("no name of its own", "left bar", "right");
    edit("a name for each feature", "\"feature_names\":[]", R"("feature_names":["u"])");
    lvq::Model model = barsModel();
    model.scaling.factors[1] = 0;
    add("not above zero", bytesOf(model));
    model.prototypes[1] = NAN;
    add("a number is out of range", bytesOf(model));
    add("goes on after its end", bytesOf(barsModel()) + "x");
    add("not a model", "1.5,2.5,a\n");
  }
  void faults() {
    QFETCH(const QByteArray, bytes);
    QFETCH(const QString, message);
    KS_VERIFY_CONTAINS(errorOf([&] { read(bytes); }), message);
  }

  void aCodebookIsInTheFilesUnitsAndSaysWhatItLoses() {
    std::vector<std::string> warnings;
    lvq::Model model = barsModel();
    const QByteArray text = app::writeModel(model, "bars.COD", warnings);
    QCOMPARE(text, "4 lvq\n48 0 50 0 left_bar\n0 48 0 44.5 right\n");
    QCOMPARE(warnings.size(), 1);
    KS_VERIFY_CONTAINS(warnings[0].c_str(), "'left bar' became 'left_bar'");

    const auto codebook = std::make_shared<const lvq::Model>(read(text));
    QVERIFY(app::isModelFile({folder_.filePath("saved")}));
    QCOMPARE(codebook->prototype(1), model.prototype(1));
    QCOMPARE(Vectors(writeFile(folder_, "new.csv", "1,2,3,4,left bar\n"), {.model = codebook}).classes(),
             "left_bar|right");

    model.scaling.factors[0] = 1;
    KS_VERIFY_CONTAINS(errorOf([&] { app::writeModel(model, "bars.cod", warnings); }),
                       "cannot hold this model");
    model.schema.classNames[1] = "left_bar";
    KS_VERIFY_CONTAINS(errorOf([&] { app::writeModel(model, "bars.cod", warnings); }), "same name");
    KS_VERIFY_CONTAINS(errorOf([&] { app::writeModel(treesModel(), "trees.cod", warnings); }), "projection");
  }

  void aCodebookOfAnyMagnitudeKeepsItsPrototypesApart() {
    for (const auto& [one, other] : {std::pair{1e-60, 3e-60}, {1e60, 3e60}, {1e12 + 1, 1e12 + 2}}) {
      const lvq::Model model =
          read(QString("1 lvq\n%1 a\n%2 b\n").arg(one, 0, 'g', 17).arg(other, 0, 'g', 17).toUtf8());
      const std::vector<double> distances = model.distances(std::vector{other});
      QVERIFY(distances[0] > 0.1 && distances[0] < 10 && distances[1] == 0);
    }
  }

  void answersAreCsvInWhichNamesStayText() {
    const auto model = std::make_shared<const lvq::Model>(treesModel());
    lvq::Dataset set{
        .schema = model->schema, .labels = {0, lvq::kNoLabel}, .lines = {2, 5}, .rowNames = {"@a,b", "c"}};
    const auto answers = [&] {
      return app::writeAnswers(
          {std::make_shared<const lvq::Dataset>(set), model, {{0, 2, 4, 0.5}, {1, 0, 0.25, 1}}});
    };
    QCOMPARE(answers(),
             "row,line,name,predicted,true,margin,distance,prototype\n"
             "1,2,\"'@a,b\",\"'=elm\"\"\",red oak,0.5,2,3\n2,5,c,red oak,,1,0.5,1\n");
    set = {.schema = model->schema, .labels = {lvq::kNoLabel, lvq::kNoLabel}};
    QVERIFY(answers().startsWith("row,predicted,margin,distance,prototype\n1,"));
  }
};

KS_GUILESS_SUITE(TestModelFiles)
#include "test_model_files.moc"
