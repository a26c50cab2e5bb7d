// `kernelscope mark`, and teachers' own exercises.

#include <QCryptographicHash>
#include <QImage>
#include <QScopeGuard>

#include "app/warps/formats/source_files.h"
#include "gpu/warps/marking.h"
#include "tests/support/program.h"
#include "tests/support/system.h"

using namespace ks;
using namespace ks::test;

namespace {

struct Entry {
  QString exercise;
  QString title;
  QString kind;
  QString failedCase;
  QByteArray source;
};

std::vector<Entry> entries() {
  std::vector<Entry> all;
  for (const QString& part : QString(readFile(casePath("submissions.txt"))).split("\n=== ").mid(1)) {
    const QStringList head = part.section('\n', 0, 0).split(" | ");
    all.push_back({head[0], head[1], head[2], head.value(3), part.section('\n', 1).toUtf8()});
  }
  return all;
}

QByteArray sourceOf(const char* title) {
  const std::vector<Entry> all = entries();
  return std::ranges::find(all, QString(title), &Entry::title)->source;
}

QByteArray exampleExercise() {
  return readFile(casePath("../../examples/exercise/column-means.exercise"));
}

const QByteArray kCoalescedMeans =
    "// kernelscope: exercise column-means\n"
    "__global__ void kernel(const float* table, float* out, int rows, int columns) {\n"
    "  const int c = blockIdx.x * blockDim.x + threadIdx.x;\n"
    "  float sum = 0;\n"
    "  for (int r = 0; c < columns && r < rows; ++r) sum += table[r * columns + c];\n"
    "  if (c < columns) out[c] = sum / rows;\n"
    "}\n";

}  // namespace

class TestMarking : public QObject {
  Q_OBJECT

  std::optional<QTemporaryDir> folder_;
  std::map<QString, QJsonObject> marks_;  ///< by the entry's title

  Result run(const QStringList& arguments) { return kernelscope(arguments, folder_->path()); }
  QString put(const QString& name, const QByteArray& bytes) {
    QDir().mkpath(QFileInfo(folder_->filePath(name)).path());
    return writeFile(*folder_, name, bytes);
  }
  QString read(const QString& name) { return readFile(folder_->filePath(name)); }

  Result runWithoutCompiler(const QStringList& arguments) {
    const QByteArray path = qgetenv("PATH");
    const auto restore = qScopeGuard([&] { qputenv("PATH", path); });
    qputenv("PATH", folder_->path().toLocal8Bit());
    return run(arguments);
  }

  void markAllOf(const QString& exercise) {
    QStringList files;
    for (const Entry& entry : entries()) {
      if (entry.exercise == exercise) put(files.emplace_back(entry.title + ".cu"), entry.source);
    }
    const Result result = run(QStringList{"mark", exercise, "--json", "--seed", "1"} + files);
    QCOMPARE(result.status, 1);
    const QJsonArray marks = result.json()["files"].toArray();
    QVERIFY2(marks.size() == files.size(), qPrintable(result.err));
    for (const QJsonValue mark : marks) marks_[mark["file"].toString().chopped(3)] = mark.toObject();
  }

 private Q_SLOTS:
  void init() { folder_.emplace(); }

  void eachSubmissionGetsItsMark_data() {
    QTest::addColumn<int>("index");
    int right = 0;
    int index = 0;
    for (const Entry& entry : entries()) {
      QTest::newRow(qPrintable(entry.title)) << index++;
      right += entry.kind == "passes" ? 1 : 0;
    }
    QVERIFY(right >= 10 && index - right >= 30);
  }

  void eachSubmissionGetsItsMark() {
    QFETCH(int, index);
    const Entry entry = entries().at(index);
    if (!marks_.contains(entry.title)) markAllOf(entry.exercise);
    const QJsonObject mark = marks_[entry.title];
    const QString reason = mark["reason"].toString();
    QVERIFY2(mark["kind"].toString("passes") == entry.kind, qPrintable(reason));
    QVERIFY2(mark["case"].toString() == entry.failedCase, qPrintable(reason));
    QCOMPARE(mark["passed"], QJsonValue(entry.kind == "passes"));
    QVERIFY(mark["ms"].isNull());
    if (entry.kind == "passes") {
      QVERIFY(reason.isEmpty() && mark["counts"]["global_load_sectors"].toInt() > 0);
      return;
    }
    QVERIFY(reason.startsWith(entry.kind));
    if (!entry.source.contains("// here")) return;
    QVERIFY2(entry.source.split('\n').value(mark["line"].toInt() - 1).endsWith("// here"),
             qPrintable(reason));
  }

  void everyStarterPasses() {
    for (const warps::Starter& starter : warps::starters()) {
      if (starter.exercise == "free") continue;  // these are demonstrations for one size
      warps::Kernel kernel = starter.kernel();
      kernel.exercise = warps::builtInExercise(starter.exercise)->file;
      const warps::Mark mark = warps::markOf(kernel, 2);
      QVERIFY2(mark.passed(), (kernel.name + ": " + mark.message).c_str());
      QVERIFY(mark.passedCases.size() > 5);
    }
  }

  void aBuiltInExercisesPtxIsThatOfItsFile() {
    for (const warps::BuiltInExercise& builtIn : warps::builtInExercises()) {
      const QByteArray digest =
          QCryptographicHash::hash(QByteArrayView(builtIn.file->text), QCryptographicHash::Sha256).toHex();
      QVERIFY2(builtIn.file->ptx.find(digest.toStdString()) != std::string::npos,
               "run gpu/warps/starters/compile");
    }
  }

  void theDataAreFreshUnlessASeedIsGiven() {
    put("a.cu", sourceOf("reverses the taps"));
    const auto marked = [this](const QStringList& more) {
      return run(QStringList{"mark", "fir", "a.cu", "--json"} + more).json();
    };
    const QJsonObject first = marked({});
    QVERIFY(marked({})["files"] != first["files"]);
    QCOMPARE(marked({"--seed", QString::number(first["seed"].toInt())})["files"], first["files"]);
  }

  void withoutASubmissionTheMarksAreKept() {
    put("handed-in/a.cu", sourceOf("a thread for each output"));
    QCOMPARE(run({"mark", "fir", "handed-in/a.cu", "--out", "marks.csv"}).status, 0);
    const QString marks = read("marks.csv");
    for (const char* mistake : {"handed-on/a.cu", "handed-in"}) {
      const Result result = run({"mark", "fir", mistake, "--out", "marks.csv"});
      QCOMPARE(result.status, 1);
      KS_VERIFY_CONTAINS(result.err, QString(mistake) + ": ");
      QCOMPARE(read("marks.csv"), marks);
    }
  }

  void eachGetsARowAndAPage() {
    KS_SKIP_ON_WINDOWS("a name cannot hold < there");
    const QStringList files{"ann/fir.cu", "bob/fir.cu", "=1+1 <b>.cu",
                            "empty.cu",   "missing.cu", "ann/fir.cu"};
    put(files[0], sourceOf("a thread for each output"));
    put(files[1], sourceOf("has a tile too small for very many taps"));
    put(files[2], sourceOf("clips the output") + "// </table><script>alert(1)</script>\n");
    put(files[3], "");
    const Result result = run(QStringList{"mark", "fir", "--out", "marks.csv", "--seed", "1"} + files);
    QCOMPARE(result.status, 1);
    KS_VERIFY_CONTAINS(result.out, "2 of 6 submissions passed");
    KS_VERIFY_CONTAINS(result.out, "FAILED  missing.cu  unreadable");

    const QStringList rows = read("marks.csv").trimmed().split('\n');
    QCOMPARE(rows.size(), 7);
    KS_VERIFY_CONTAINS(rows[1], "ann/fir.cu,true,,,,marks-feedback/ann-fir.html,1,");
    KS_VERIFY_CONTAINS(rows[2], "bob/fir.cu,false,\"out-of-bounds, line 6");
    QVERIFY(!rows[3].startsWith('=') && !rows[3].startsWith("\"="));
    QCOMPARE(QDir(folder_->filePath("marks-feedback")).entryList(QDir::Files).size(), 6);

    KS_VERIFY_CONTAINS(read("marks-feedback/ann-fir.html"), "<b>Passed</b> all 10 cases");
    const QString page = read("marks-feedback/bob-fir.html");
    for (const char* part :
         {"Very many taps: <code>n = 259, tapCount = 1024", "taps[1024]", "alt=\"", "class=\"worst\""})
      QVERIFY2(page.contains(part), part);
    const QImage picture =
        QImage::fromData(QByteArray::fromBase64(page.section("base64,", 1).section('"', 0, 0).toLatin1()));
    QVERIFY(picture.width() > 1000 && picture.convertToFormat(QImage::Format_Indexed8).colorCount() > 20);
    const QString hostile = read("marks-feedback/=1+1 <b>.html");
    QVERIFY(hostile.contains("&lt;script&gt;") && !hostile.contains("<script") && !hostile.contains("1 <b>"));
    QVERIFY(hostile.contains("<th>Expected</th>"));
  }

  void onlyItsOwnOutputsAreReplaced() {
    put("a.cu", QByteArray::fromStdString(warps::starters().back().kernel().source));
    const QStringList command{"mark", "sum", "a.cu", "--out", "marks.csv"};
    for (int again = 0; again < 2; ++again) QCOMPARE(runWithoutCompiler(command).status, 0);
    put("marks.csv", read("marks.csv").replace("operations", "operations,grade").toUtf8());
    KS_VERIFY_CONTAINS(run(command).err, "grade");
    put("notes/a.html", "<p>Mine</p>");
    KS_VERIFY_CONTAINS(run({"mark", "sum", "a.cu", "--feedback", "notes"}).err, "would be lost");
    KS_VERIFY_CONTAINS(run({"mark", "sum", "a.cu", "--out", "a.cu", "--force"}).err, "the same file");
    QCOMPARE(read("notes/a.html"), "<p>Mine</p>");
  }

  void whatIsNoStudentsFaultFailsNoStudent() {
    put("a.cu", sourceOf("a thread for each output"));
    const Result missing = runWithoutCompiler({"mark", "fir", "a.cu", "--out", "marks.csv"});
    KS_VERIFY_CONTAINS(missing.err, "needs clang");
    QVERIFY(missing.status == 1 && missing.out.isEmpty() && !QFile::exists(folder_->filePath("marks.csv")));
    for (const QStringList& arguments :
         {QStringList{"fir"}, {"a.cu", "a.cu"}, {"fft", "a.cu"}, {"fir", "a.cu", "--device", "cpu"}})
      QCOMPARE(run(QStringList{"mark"} + arguments).status, 2);
  }

  void allAreTimedOnTheSameWork() {
    const warps::Kernel kernel{.source = "// kernelscope: tapCount 1 + 2, grid n, n 5\n",
                               .exercise = warps::builtInExercise("fir")->file};
    QCOMPARE(warps::atUsualSizes(kernel).source, "// kernelscope: tapCount 33, grid n, n 2000\n");
  }

  void thoseThatPassAreTimedOnACard() {
    put("right.cu", sourceOf("sizes of its own, and a little printing").replace("i == 0", "n < 0"));
    put("race.cu", sourceOf("has no barrier"));
    put("small.cu", sourceOf("a thread for each output").replace("(n + 127) / 128", "200"));
    const Result result =
        run({"mark", "fir", "right.cu", "race.cu", "small.cu", "--device", "cuda", "--json"});
    QCOMPARE(result.status, 1);
    if (devices().cards.empty()) {
      QVERIFY2(result.out.isEmpty() && result.err.contains("CUDA"), qPrintable(result.err));
      return;
    }
    const QJsonValue files = result.json().value("files");
    QVERIFY(files[0]["ms"].toDouble() > 0 && files[1]["ms"].isNull());
    QCOMPARE(files[1]["kind"], QJsonValue("race"));
    QCOMPARE(files[2]["kind"], QJsonValue("card"));
  }

  void aTeachersExerciseIsMarkedWithItsLimit() {
    put("week3.exercise", exampleExercise());
    put("starter.cu", exampleExercise().mid(exampleExercise().indexOf("// A warp")));
    put("good.cu", kCoalescedMeans);
    put("sum.cu", QByteArray(kCoalescedMeans).replace("sum / rows", "sum / 40"));
    const QJsonValue files =
        run({"mark", "week3.exercise", "starter.cu", "good.cu", "sum.cu", "--json", "--feedback", "pages"})
            .json()
            .value("files");
    KS_VERIFY_CONTAINS(files[0]["reason"].toString(), "limit, line 10: This line takes 20 sectors a request");
    QCOMPARE(files[1]["passed"], QJsonValue(true));
    QCOMPARE(files[2]["case"], QJsonValue("Sizes that fill no block"));
    QVERIFY(read("pages/starter.html").contains("At most 4 sectors") &&
            !read("pages/starter.html").contains("double"));
  }

  void aKernelFindsItsExercise() {
    put("class/column-means.exercise", exampleExercise());
    put("class/mine.cu", kCoalescedMeans);
    put("away.cu", kCoalescedMeans);
    QCOMPARE(run({"kernel", "class/mine.cu", "--json"}).json()["verdict"], QJsonValue("correct"));
    KS_VERIFY_CONTAINS(run({"kernel", "away.cu"}).err, "`column-means.exercise`");
    const QStringList named{"--exercise", "class/column-means.exercise"};
    const QJsonObject away =
        run(QStringList{"kernel", "away.cu", "--knob", "block=64", "--json"} + named).json();
    QVERIFY(away["correct"].toBool() && away["launch"]["grid"][0] == 4);
    KS_VERIFY_CONTAINS(run(QStringList{"kernel", "--sample", "sum-atomic"} + named).err, "names another");
  }

  void storedFilesHoldTheExercise() {
    const QString path = put("week3.exercise", exampleExercise());
    const Result made = run({"kernel", "week3.exercise", "--workspace", "a.kswork", "--record", "a.ksrec"});
    KS_VERIFY_CONTAINS(made.out, "column-means:10: warning: This line takes 20 sectors a request");
    QVERIFY(QFile::remove(path));
    for (const char* name : {"a.kswork", "a.ksrec"}) {
      const Result opened = runWithoutCompiler({name, "--workspace", "again.kswork", "--json"});
      QVERIFY2(opened.status == 0 && opened.json()["warnings"] == QJsonValue(QJsonArray()),
               qPrintable(opened.err));
      QVERIFY(read("again.kswork").contains("--- reference"));
    }
  }

  void aBadExerciseIsRefusedAtItsLine_data() {
    QTest::addColumn<QByteArray>("text");
    QTest::addColumn<QString>("complaint");
    const auto row = [](const char* old, const char* replacement, const char* complaint) {
      QTest::newRow(complaint) << exampleExercise().replace(old, replacement) << complaint;
    };
    row("kernelscope exercise", "exercise", "line 1: An exercise begins with");
    row("name   column-means", "name ../x", "line 2: A name is");
    row("name   column-means", "", "has no `name` line");
    row("title ", "tilte", "line 3: `tilte` is no setting");
    row("rows 40,", "rows 0,", "line 6: A number from 1");
    row("size   columns", "size   rows", "line 7: There is a parameter `rows` already");
    row("size   rows", "size block", "line 6: `block` has a meaning");
    row("float table", "double table", "line 8: A buffer is written as");
    row("[rows][columns]", "[rows][cols]", "line 8: The exercise cannot use `cols`");
    row("[rows][columns]", "[rows - 40][columns]", "line 8: In the case \"The usual sizes\"");
    row("uniform -1..3", "gaussian", "line 8: A buffer cannot hold `gaussian`");
    row("uniform -1..3", "uniform 3..-1", "line 8: A number from 3");
    row("float out[columns]", "float out[columns]\ninput float late[1]", "line 10: There is one output");
    row("sectors-per-request", "speed", "line 11: `speed` cannot be limited");
    row("limit  sectors-per-request 4", "block 2000", "line 11: `block` is 2000");
    row("rows 33", "lines 33", "line 13: `lines` is neither");
    row("rows 2000", "rows 2000000", "would have 10000000 elements");
    row("--- starter", "--- answer", "line 27: A section begins");
    row("double sum = 0;", "double sum = 0", "line 22: the reference does not compile");
    row("c >= columns", "c > columns", "line 23: In the case \"Sizes that fill no block\"");
    row("out[c] = sum / rows;\n}\n\n", "if (c > 0) out[c] = sum;\n}\n",
        "leaves out[0] without a finite value");
  }

  void aBadExerciseIsRefusedAtItsLine() {
    QFETCH(QByteArray, text);
    QFETCH(QString, complaint);
    const QString error = errorOf([&] { app::readExercise(put("bad.exercise", text), {}); });
    KS_VERIFY_CONTAINS(error, "bad.exercise");
    KS_VERIFY_CONTAINS(error, complaint);
  }

  void theShortestExerciseHasHardCasesOfItsOwn() {
    const auto file = app::readExercise(
        put("twice.exercise",
            "kernelscope exercise\r\nname twice\r\nsize n 256\r\ninput int in[n]\r\noutput int out[n]\r\n"
            "limit global_store_requests 8\r\n--- reference\r\n"
            "__global__ void kernel(const int* in, int* out, int n) {\r\n"
            "  int i = blockIdx.x * blockDim.x + threadIdx.x;\r\n  if (i < n) out[i] = 2 * in[i];\r\n}\r\n"),
        {});
    const warps::Exercise exercise = warps::parseExercise(*file);
    warps::Kernel kernel{.source = exercise.reference, .ptx = exercise.ptx, .exercise = file};
    const warps::Mark mark = warps::markOf(kernel, 3);
    QVERIFY(mark.passed());
    QStringList sizes;
    for (const warps::Case& each : mark.passedCases) sizes << warps::sizesText(each.sizes).c_str();
    QCOMPARE(sizes.join(", "), "n = 256, n = 257, n = 6, n = 1");
    kernel.source += "// kernelscope: block 16\n";
    QCOMPARE(warps::markOf(kernel, 3).message,
             "The kernel takes 16 global store requests, and the exercise allows at most 8.");
  }
};

KS_GUILESS_SUITE(TestMarking)
#include "test_marking.moc"
