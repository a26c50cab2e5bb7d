#include "tests/fuzz/targets.h"

#include <QBuffer>
#include <QCborArray>
#include <QDir>
#include <QImage>
#include <QJsonDocument>
#include <QScopeGuard>
#include <QtEndian>

#include "app/cli/invocation.h"
#include "app/filter/cli/filter_options.h"
#include "app/filter/formats/audio_reader.h"
#include "app/filter/formats/bank_file.h"
#include "app/io/spreadsheet.h"
#include "app/io/text.h"
#include "app/io/zip_archive.h"
#include "app/lessons/library.h"
#include "app/lessons/script.h"
#include "app/lvq/formats/model_file.h"
#include "app/lvq/formats/vector_file.h"
#include "app/lvq/opened_model.h"
#include "app/lvq/workbench.h"
#include "app/session/input_reader.h"
#include "app/shell/autosave.h"
#include "app/storage/chunks.h"
#include "app/storage/png_text.h"
#include "app/storage/recording.h"
#include "app/storage/workspace.h"
#include "app/tour/formats/city_file.h"
#include "app/tour/formats/map_file.h"
#include "app/tour/formats/tour_export.h"
#include "app/tour/formats/tour_file.h"
#include "gpu/filter/design.h"
#include "gpu/tour/parameters.h"
#include "gpu/warps/exercise_file.h"
#include "tests/fuzz/invariants.h"
#include "tests/fuzz/kernel_runs.h"
#include "tests/fuzz/link_runs.h"
#include "tests/support/fixtures.h"
#include "tests/support/gzip.h"

namespace ks::fuzz {
namespace {

using namespace app;
using Seeds = std::function<QByteArrayList(Sandbox&)>;

/// Parts an input that stands for several files or flags.
const QByteArray kBreak = "\n====\n";

QByteArray partOf(const QByteArray& input, int index) {
  const qsizetype end = input.indexOf(kBreak);
  if (index == 0) return end < 0 ? input : input.left(end);
  return end < 0 ? QByteArray() : partOf(input.mid(end + kBreak.size()), index - 1);
}

/// For a step that must not refuse what the one before it made.
void mustPass(const std::function<void()>& work) {
  const QString error = test::errorOf(work);
  require(error.isEmpty(), qPrintable(error));
}

// The targets.

void cities(Sandbox& box, const QByteArray& input) {
  Reading reading{box.put("cities", partOf(input, 0))};
  CityOptions options{.takesOverlays = true};
  if (const QByteArray columns = partOf(input, 1); !columns.isEmpty())
    options.columns = ColumnChoice::parse(columns.toStdString());
  const std::optional<tour::Problem> problem = readCityFile(reading, options);
  KS_REQUIRE(problem ? problem->size() >= 1 : reading.attachments.get<Outline>() != nullptr);
  if (problem) verify(*problem);
}

void archive(Sandbox& box, const QByteArray& input) {
  const Reading reading{box.put("archive", input)};
  const bool known = isSpreadsheet(reading) || isMapFile(reading);
  checkZip(reading, 1 << 20);
  if (namesInZip(reading).isEmpty()) throw Error("it is no archive");
  KS_REQUIRE(!known || input.startsWith("PK"));
}

void tourOfFive(Sandbox& /*box*/, const QByteArray& input) {
  const tour::Problem problem{.rule = tour::Rule::Manhattan,
                              .cities = {{0, 0}, {1, 5}, {4, 4}, {9, 1}, {3, 0}},
                              .names = {"2", "1", "3", "5", "4"},
                              .fixedEdges = {{0, 1}},
                              .route = {true, 0}};
  Reading reading{"tour"};
  const KnownTour known = readTourFile(reading, decodeText(input.toStdString()), problem);
  KS_REQUIRE(test::isPermutation(known.order, 5) && known.length == problem.length(known.order));
  mustPass([&] {
    KS_REQUIRE(readTourFile(reading, tourFile(problem, known.order), problem).order == known.order);
  });
}

void audioNamed(const QString& path) {
  constexpr int kStreamAbove = 1 << 14;  // some seeds are on either side
  Reading reading{path};
  verify(readAudio(reading, {kStreamAbove, kStreamAbove}));
}

void bank(Sandbox& box, const QByteArray& input) {
  Reading reading{box.put("bank", input)};
  verify(readBank(reading));
}

void verifyForTraining(const lvq::Dataset& dataset) {
  verify(dataset);
  const std::vector<std::string>& names = dataset.schema.classNames;
  KS_REQUIRE(dataset.mainClasses() >= 2 && std::ranges::min(dataset.labels) >= 0);
  KS_REQUIRE(std::set(names.begin(), names.end()).size() == names.size());
}

void idx(Sandbox& box, const QByteArray& input) {
  box.put("emnist-labels-idx1-ubyte", partOf(input, 1));
  Reading reading{box.put("emnist-images-idx3-ubyte", partOf(input, 0))};
  verifyForTraining(readVectors(reading, {.skipMissing = true}));
}

/// The samples and their labels.
void npy(Sandbox& box, const QByteArray& input) {
  box.put("y.npy", partOf(input, 1));
  Reading reading{box.put("x.npy", partOf(input, 0))};
  verifyForTraining(readVectors(reading, {.skipMissing = true}));
}

/// The samples, a test file, --label and --ignore.
void vectors(Sandbox& box, const QByteArray& input) {
  VectorOptions options{.labelColumn = partOf(input, 2).toStdString(), .skipMissing = input.size() % 2 == 0};
  if (const QByteArray test = partOf(input, 1); !test.isEmpty()) options.testPath = box.put("test", test);
  if (const QByteArray name = partOf(input, 3); !name.isEmpty())
    options.ignoredColumns = {name.toStdString()};
  Reading reading{box.put("vectors", partOf(input, 0))};
  verifyForTraining(readVectors(reading, options));
}

void vectorsForModel(Sandbox& box, const QByteArray& input) {
  static const auto kModel = std::make_shared<const lvq::Model>(
      lvq::Model{{.features = 2, .featureNames = {"a", "7"}, .classNames = {"1", "an oak"}}});
  Reading reading{box.put("vectors", input)};
  const lvq::Dataset dataset = readVectors(reading, {.skipMissing = true, .model = kModel});
  verify(dataset);
  KS_REQUIRE(dataset.schema.features == 2 && dataset.schema.classNames[1] == "an oak");
}

QByteArray word(quint32 value) {
  QByteArray bytes(sizeof value, 0);
  qToLittleEndian(value, bytes.data());
  return bytes;
}

/// A model comes without its checksum, which no mutant would get right.
void model(Sandbox& box, const QByteArray& input) {
  Reading reading{box.put("model", input.startsWith(kModelMark) ? input + word(crcOf(input)) : input)};
  const lvq::Model read = readModel(reading);
  verify(read);
  mustPass([&] {
    std::vector<std::string> warnings;
    box.put("model", writeModel(read, "model", warnings));
    KS_REQUIRE(readModel(reading) == read);
  });
}

void gzipText(Sandbox& box, const QByteArray& input) {
  const auto textOf = [&box](const QByteArray& content) {
    Reading reading{box.put("text", content)};
    return readText(reading);
  };
  const std::string text = textOf(input);
  KS_REQUIRE(areUtf8({text}) && text.find('\r') == std::string::npos);
  if (!isGzip(input)) mustPass([&] { KS_REQUIRE(textOf(test::gzipped(input)) == text); });
}

void anyFile(Sandbox& box, const QByteArray& input) {
  const Reading reading{box.put("file", input)};
  const bool recording = isRecordingFile(reading.path);
  const bool text = isWorkspaceFile(reading.path) || isLessonFile(reading.path) || isBankFile(reading);
  KS_REQUIRE(!(recording && text));
  const Workbench* workbench = identify(reading);
  KS_REQUIRE(!input.startsWith(kModelMark) || (isModelFile(reading) && workbench == lvqWorkbench()));
}

/// Whether a stored input could be looked for outside the sandbox.
bool namesOtherFolders(const QCborValue& node) {
  const QCborMap map = node.toMap();
  for (const auto& [key, value] : map) {
    const QString path = key == "relative" || key == "absolute" ? value.toString() : QString();
    if (path.contains('/') || path.contains('\\') || path.contains("..") || namesOtherFolders(value))
      return true;
  }
  const QCborArray array = node.toArray();
  return std::any_of(array.begin(), array.end(), namesOtherFolders);
}

void workspace(Sandbox& box, const QByteArray& input) {
  const QJsonDocument json = QJsonDocument::fromJson(input);
  if (!json.isObject() || namesOtherFolders(QCborMap::fromJsonObject(json.object())))
    throw Error("not tried");
  Reading reading{box.put("workspace", input)};
  const Workspace read = readWorkspace(reading);
  for (const BenchState& bench : read.benches) {
    if (bench.request) verify(bench.request.input());
    if (bench[Slot::Run]) verify(bench[Slot::Run]->request.input());
    if (const auto opened = bench.attachments.get<OpenedModel>()) verify(*opened->model);
    if (const auto bank = bench.attachments.get<filter::BankSpec>()) verify(*bank);
  }
  mustPass([&] {
    box.put("workspace", writeWorkspace(read, reading.path, Samples::ByName));
    readWorkspace(reading);
  });
}

/// The input is the list of the chunks, before they are packed and summed.
void recording(Sandbox& box, const QByteArray& input) {
  const QCborArray chunks = cborIn(input).toArray();
  if (namesOtherFolders(chunks)) throw Error("not tried");
  ChunkWriter writer;
  QByteArray bytes = ChunkWriter::header();
  for (const auto& chunk : chunks) bytes += writer.frame(chunk.toMap());
  Reading reading{box.put("recording", bytes)};
  const Recording read = readRecording(reading);
  KS_REQUIRE(!read.takes.empty());
  for (const RunRecordPointer& take : read.takes) {
    KS_REQUIRE(take->location() && std::ranges::is_sorted(take->moments, {}, &TimedUpdate::seconds));
    verify(take->request.input());
    KS_REQUIRE(abridged(*take, take->seconds(), 2, 10).seconds() == take->seconds());
  }
}

/// With the checksums put right, so that what they guard is reached.
void chunks(Sandbox& box, const QByteArray& input) {
  QByteArray bytes = input;
  qsizetype count = 0;
  for (qsizetype at = ChunkWriter::header().size(); at + 8 <= bytes.size(); ++count) {
    const auto length = qFromLittleEndian<quint32>(bytes.constData() + at);
    bytes.replace(at + 4, 4, word(crcOf(bytes.mid(at + 8, length), crcOf(word(length)))));
    at += qsizetype{8} + length;
  }
  Reading reading{box.put("chunks", bytes)};
  ChunkReader reader(reading);
  while (reader.next()) KS_REQUIRE(--count >= 0);
  if (reader.fault()) reading.fail("it " + *reader.fault());
}

void pngText(Sandbox& /*box*/, const QByteArray& input) {
  constexpr qsizetype kMost = 1 << 12;
  QByteArray bytes = input;
  QBuffer file(&bytes);
  file.open(QIODevice::ReadOnly | QIODevice::Unbuffered);
  const std::optional<PngText> chunk = isPng(file) ? findPngText(file, "key") : std::nullopt;
  if (chunk && chunk->position + chunk->length + 4 <= bytes.size()) {
    qToBigEndian(crcOf(bytes.mid(chunk->position - 4, chunk->length + 4)),
                 bytes.data() + chunk->position + chunk->length);
  }
  const std::optional<QByteArray> text = chunk ? readPngText(file, *chunk, kMost) : std::nullopt;
  if (!text) throw Error("there is no text");
  KS_REQUIRE(text->size() <= kMost);
}

void lesson(Sandbox& box, const QByteArray& input) {
  const Lesson read = readLesson(box.put("my.lesson", input));
  KS_REQUIRE(!read.title.isEmpty() && !read.steps.empty() && read.steps.size() <= kMostLessonSteps);
  const QStringList lines = read.script.split('\n');
  for (const FileMention& file : read.files)
    KS_REQUIRE(file.length > 0 && file.column + file.length <= lines.value(file.line - 1).size());
  for (const LessonStep& step : read.steps) {
    for (const Cue& cue : step.cues) {
      KS_REQUIRE(cue.line >= 1 && cue.line <= lines.size());
      if (const auto* figure = std::get_if<cue::Figure>(&cue.what))
        KS_REQUIRE(!figure->name.contains('/') && !figure->name.contains('\\') &&
                   !figure->name.startsWith('.'));
    }
  }
}

/// A fact has the unit that the length of its first word counts to, and the value of its last.
void formula(Sandbox& /*box*/, const QByteArray& input) {
  const auto lookup = [](const QStringList& words) {
    constexpr int kUnits = static_cast<int>(Fact::Unit::Decibels) + 1;
    return Fact{static_cast<Fact::Unit>(words.front().size() % kUnits), words.back().toDouble(), "over "};
  };
  const QString text = QString::fromUtf8(input);
  for (const Phrase::Kind kind : {Phrase::Kind::Markdown, Phrase::Kind::Plain}) {
    const QString filled = Phrase::parse(text, kind).fill(lookup);
    KS_REQUIRE(text.contains('{') || text.contains('}') || filled == text);
  }
}

void flagValues(Sandbox& /*box*/, const QByteArray& input) {
  const std::string text = input.toStdString();
  const std::array<std::function<void()>, 6> parsers{
      [&] {
        const std::string said = ColumnChoice::parse(text).text();
        KS_REQUIRE(said.starts_with("x") || said.starts_with("l") || said == "matrix");
      },
      [&] { KS_REQUIRE(allWithin(std::array{parseTime("--from", text)}, 0, 2e11)); },
      [&] { KS_REQUIRE(DeviceChoice::parse(text).index >= -1); },
      [&] {
        KS_REQUIRE(allWithin(std::array{tour::kChains.parse(text)}, tour::kChains.min, tour::kChains.max));
      },
      [&] { KS_REQUIRE(FilterOptions().gainOf(text) == filter::Gain()); },
      [&] {
        const std::optional<filter::BankSpec> named = filter::bankNamed(text);
        if (!named) throw Error("there is no such bank");
        verify(*named);
      }};
  if (std::ranges::count_if(parsers, [](const auto& parse) { return test::errorOf(parse).isEmpty(); }) == 0)
    throw Error("no flag takes it");
}

void commandLine(Sandbox& /*box*/, const QByteArray& input) {
  QByteArrayList words = ("kernelscope " + input).split(' ');
  std::vector<const char*> arguments;
  for (QByteArray& each : words) {
    if (!each.contains("1/") || each.startsWith('/')) each.replace('/', '_');  // files stay in the sandbox
    arguments.push_back(each.replace("..", "_").replace("=/", "=").constData());
  }
  const std::optional<Invocation> call =
      parseCommandLine(static_cast<int>(arguments.size()), arguments.data());
  if (!call) return;
  for (const auto& [name, value] : call->settings.values) KS_REQUIRE(std::isfinite(value));

  KS_REQUIRE(allFinite(call->knobValues) && !call->size.isEmpty());
}

void settings(Sandbox& box, const QByteArray& input) {
  box.put("settings.json", input);
  const Autosave autosave(box.window(), box.path(), false, true);
  const QJsonObject kept = box.window().settings();
  box.window().setSettings(kept);
  KS_REQUIRE(box.window().settings() == kept && !box.window().size().isEmpty());
}

// Their seeds.

QByteArrayList filesIn(const QString& folder, const QStringList& patterns, qsizetype most = -1) {
  QByteArrayList all;
  for (const QFileInfo& file : QDir(folder).entryInfoList(patterns, QDir::Files, QDir::Name)) {
    const QByteArray bytes = test::readFile(file.filePath());
    all << (most < 0 ? bytes : bytes.left(most));
  }
  return all;
}

Seeds given(const QByteArrayList& seeds) {
  return [seeds](Sandbox&) { return seeds; };
}

/// The files of a folder in tests/data, each cut to what holds its headers, and some more.
Seeds cases(const char* folder, const QStringList& patterns, const QByteArrayList& more = {}) {
  return [=](Sandbox&) { return filesIn(test::casePath(folder), patterns, 5000) + more; };
}

QByteArrayList idxSeeds(Sandbox& /*box*/) {
  QByteArrayList seeds;
  for (const QFileInfo& file :
       QDir(test::casePath("vectors")).entryInfoList({"*images*"}, QDir::Files, QDir::Name)) {
    const QString labels =
        file.dir().filePath(file.fileName().replace("images", "labels").replace("idx3", "idx1"));
    seeds << test::readFile(file.filePath()) + kBreak + test::readFile(labels);
  }
  return seeds << QByteArray::fromHex("00000d02 00000002 00000001 3f800000 c0000000") + kBreak +
                      QByteArray::fromHex("00000b01 00000002 0001 ffff");
}

QByteArrayList npySeeds(Sandbox& /*box*/) {
  const auto array = [](const QByteArray& type, const QByteArray& shape, const char* hex) {
    const QByteArray header = "{'descr':'" + type + "','fortran_order':True,'shape':(" + shape + ")}";
    return QByteArray("\x93NUMPY\2\0", 8) + word(header.size()) + header + QByteArray::fromHex(hex);
  };
  return {array(">f4", "2,1", "3f800000 c0000000") + kBreak + array("<U1", "2,", "61000000 62000000"),
          array("|u1", "2,1,2,2", "00010203 04050607") + kBreak + array("|b1", "2,2", "0001 0100")};
}

QByteArrayList modelSeeds(Sandbox& /*box*/) {
  QByteArrayList seeds = filesIn(test::casePath("models"), {"*.ksmodel"});
  for (QByteArray& seed : seeds) seed.chop(4);
  return seeds + filesIn(test::casePath("vectors"), {"*.cod"});
}

QByteArrayList gzipSeeds(Sandbox& /*box*/) {
  QByteArrayList seeds = filesIn(test::casePath("cities"), {"utf16*", "windows*", "bom*"});
  return seeds << test::gzipped(seeds.front()) << test::gzipped("x,y\r") + test::gzipped("\n1,2");
}

QByteArrayList anySeeds(Sandbox& /*box*/) {
  QByteArrayList seeds = filesIn(":/lessons", {"fft*"}, 300);
  for (const char* folder : {"cities", "vectors", "models", "banks", "runs", "audio"})
    seeds += filesIn(test::casePath(folder), {"[blst]*"}, 600);
  return seeds;
}

/// One for each place in the stored workspace, since small inputs are read more often.
QByteArrayList workspaceSeeds(Sandbox& box) {
  Reading reading{test::casePath("runs/small-v1.kswork")};
  const Workspace whole = readWorkspace(reading);
  QByteArrayList seeds;
  for (std::size_t index = 0; index < whole.benches.size(); ++index) {
    const auto add = [&](const BenchState& bench) {
      Workspace part{.layout = whole.layout};
      part.benches[index] = bench;
      seeds << QJsonDocument::fromJson(writeWorkspace(part, box.path() + "/workspace", Samples::Whole))
                   .toJson(QJsonDocument::Compact);
    };
    BenchState rest = whole.benches[index];
    for (std::size_t slot = 0; slot < rest.takes.size(); ++slot) {
      BenchState one;
      one.takes[slot] = std::exchange(rest.takes[slot], nullptr);
      if (one.takes[slot]) add(one);
    }
    add(rest);
  }
  box.put("towns.csv", "a,b\n1,2\n3,4\n5,7\n");
  return seeds << R"({"$format": "kernelscope-workspace", "$version": 1,
      "benches": {"tour": {"request": {"kind": "tour", "problem": 0}, "run": {"request": {"kind": "tour", "problem": 1}}}},
      "shared": {"problems": [
        {"whole": false, "size": 3, "source": {"file": {"relative": "towns.csv"}, "open": true, "start": "2",
          "columns": {"x": {"heading": "a"}, "y": {"position": 1}, "geographic": true}}},
        {"rule": "matrix", "cities": {"rows": 3, "x": [0, 1, 2], "y": 5}, "names": ["a", "b", "c"],
          "matrix": [0, 1, 2, 3, 0, 4, 5, 6, 0], "fixed_edges": {"rows": 1, "from": 0, "to": 1},
          "route": {"open": true, "start": 0, "end": 2}}]}})";
}

QCborArray chunksIn(const QString& path) {
  const Reading reading{path};
  QCborArray all;
  for (ChunkReader reader(reading); const std::optional<QCborMap> chunk = reader.next();) all.append(*chunk);
  return all;
}

/// Likewise, one for each run of the stored recording.
QByteArrayList recordingSeeds(Sandbox& box) {
  Reading reading{test::casePath("runs/all-v1.ksrec")};
  QByteArrayList seeds;
  for (const RunRecordPointer& take : readRecording(reading).takes) {
    const QString path = box.path() + "/seed";
    RecordingWriter writer(path);
    writer.begin(take->request, nullptr);
    for (const TimedUpdate& moment : abridged(*take, take->seconds(), 1, 5).moments) writer.add(moment);
    writer.end(take->outcome.value_or(Outcome()));
    writer.addCeilings(take->ceilings);
    writer.finish();
    seeds << chunksIn(path).toCborValue().toCbor();
  }
  return seeds;
}

QByteArrayList chunkSeeds(Sandbox& /*box*/) {
  ChunkWriter writer;
  const QByteArray first = writer.frame({{"date", "2020-02-29"}, {"shared", QCborArray{1, 2.5, "three"}}});
  return {ChunkWriter::header() + first + writer.frame({{"finished", true}})};
}

/// Qt picks one of the three kinds of chunk by the text.
QByteArrayList pngSeeds(Sandbox& /*box*/) {
  QByteArrayList seeds;
  for (const QString& text : {QString("short"), QString("long ").repeated(50), QString("音").repeated(50)}) {
    QImage image(1, 1, QImage::Format_Grayscale8);
    image.fill(0);
    image.setText("key", text);
    QBuffer file(&seeds.emplace_back());
    image.save(&file, "png");
  }
  return seeds;
}

QByteArrayList lessonSeeds(Sandbox& /*box*/) {
  const QByteArray start = "kernelscope lesson 1\ntitle T\nsummary S\nrecording a.ksrec\nstep One\n";
  return filesIn(":/lessons", {})
         << start +
                "load cities \"a b.csv\" columns x=1,y=b start A end B compare t.tour\nset method anneal\n"
                "run until heat 0.5\nkeep best = length\n> {length above best as percent} `{`\n"
                "sweep chains values 1, 2 methods anneal\nfigure one\n"
         << start +
                "load audio a.wav\nset bank custom\nadd band 0 top window hann taps 31\nrun\ngain 1 -6\n"
                "mute 1\nband 1\nzoom 0 1\nselect 0 1\ncalibrate 94\npoint levels \"{{x}}\"\n"
         << start +
                "load vectors a.csv test b.csv label 1 ignore id skip-missing\nset algorithm gmlvq\n"
                "set pace 2\nrun until epoch 1\nladder\npin\nshow timeline\nrace repeats 2\n";
}

void ptx(Sandbox& /*sandbox*/, const QByteArray& input) {
  runPtx(input.toStdString());
}

void annotations(Sandbox& /*sandbox*/, const QByteArray& input) {
  readAnnotations(input.toStdString());
}

void exercise(Sandbox& /*sandbox*/, const QByteArray& input) {
  readExerciseText(input.toStdString());
}

QByteArrayList exerciseSeeds(Sandbox& /*sandbox*/) {
  QByteArrayList seeds;
  for (const warps::BuiltInExercise& builtIn : warps::builtInExercises()) {
    const QByteArray text = QByteArray::fromStdString(builtIn.file->text);
    seeds << text.left(text.indexOf("\n---")) + "\nlimit idle-percent 5\n";
  }
  return seeds;
}

template <auto Read, auto MakeSeeds>
Target ofLink(const char* name) {
  return {name, [](Sandbox&, const QByteArray& input) { Read(input); }, [](Sandbox&) { return MakeSeeds(); }};
}

Seeds fromStarters(std::string_view warps::Starter::*text) {
  return [text](Sandbox& /*sandbox*/) {
    QByteArrayList seeds;
    for (const warps::Starter& starter : warps::starters())
      seeds << QByteArray::fromStdString(std::string(starter.*text));
    return seeds;
  };
}

std::vector<Target> makeTargets() {
  using enum Target::Form;
  const QByteArray table = "id,a,7,label\n1,0.5,2,an oak\n2,1.5,?,1\n3,2,1e3,1\n4,7,8,an oak";
  const QByteArray arff =
      "@relation r\n@attribute 'a b' real\n@attribute n {x,'y z'}\n@attribute s string\n@attribute c "
      "{p,q}\n@data\n";
  return {
      {"tsplib", cities, cases("cities", {"*tsp"})},
      {"city-table", cities,
       cases("cities", {"*.csv", "*.t[sx][vt]"},
             {"Ort;Breite;Länge\nA;48°51'24\"N;2,5 E\nB;33.75 S;1.234\nTotal;;" + kBreak +
                  "lat=2,lon=Länge,name=1",
              "```\n| n | a | b |\n1|2,000|3\n4|5,5|6\n```" + kBreak + "x=2,y=3"})},
      {"city-forms", cities,
       cases("more/cities", {"*.csv", "*.txt"},
             {",A,B,C\nA,,,\nC,7,4,\nB,5,,\n", "p\n\"(1.5, 2)\"\nPOINT (3 4)" + kBreak + "lonlat=p",
              "9,1\n3,8" + kBreak + "matrix"})},
      {"geojson", cities,
       cases("cities", {"*.geojson"},
             {R"({"type": "Feature", "id": "a", "crs": {"properties": {"name": "EPSG:4326"}},
                 "properties": {"b": [1, {}], "a": null, "label": 2.5}, "geometry":
                 {"type": "GeometryCollection", "geometries": [{"type": "MultiPoint", "coordinates": [[1, "2"]]},
                 {"type": "MultiPolygon", "coordinates": [[[[0, 0], [1, 90]]]]}]}})"}),
       Json},
      {"gpx", cities,
       given(
           {R"(<?xml version="1.0"?><gpx><wpt lat="1" lon="2"><name>A &amp; <b>B</b></name><ele>3</ele></wpt></gpx>)",
            R"(<gpx xmlns:a="b"><extensions><wpt/></extensions><trk><trkpt lat="1" lon="2"/></trk><rte>)"
            R"(<rtept lat="-5" lon="9"><a:name><![CDATA[x]]></a:name></rtept><rtept lat="-5" lon="9"/></rte></gpx>)"})},
      {"zip", archive,
       given({QByteArray::fromHex(
           "504b03041400000008000000210075186477080000000600000005000000612e6b6d6cb3c9cecdd1"
           "b70300504b0102140314000000080000002100751864770800000006000000050000000000000000"
           "000000800100000000612e6b6d6c504b05060000000001000100330000002b0000000000")})},
      {"tour", tourOfFive,
       given({"NAME : t\nTYPE : TOUR\nDIMENSION : 5\nTOUR_SECTION\n1\n2\n3\n4\n5\n-1\nEOF\n", "5\n0 2 1 4 3",
              "# a\n1 2 3 4 5 1"})},
      {"audio", [](Sandbox& box, const QByteArray& input) { audioNamed(box.put("audio", input)); },
       cases("audio", {"*.wav", "*.aiff", "*.flac", "*.ogg", "*.opus"})},
      {"mpeg", [](Sandbox& box, const QByteArray& input) { audioNamed(box.put("audio.mp3", input)); },
       cases("audio", {"*.mp3"})},
      {"bank", bank, cases("banks", {"*.json"}), Json},
      {"taps-table", bank,
       given({"# Sample rate: 48 kHz\n0.25\n0.5\n0.25\n", "time s;low;high\n0;0,25;-0,1\n1;0,5;1\n2;0,25;\n",
              "% Q15\nb0 = 100,\nb1 = 200,\nb2 = 100\n", "low,1,2,1\nhigh,-1,2,-1\n",
              ",0,1\n0,.5,1\n1,.2,0\n2,.5,0\n",
              "% Coefficient Format: Hexadecimal\n3fd0000000000000\n3f000000\n",
              "* Impulse Response data\n2e-5 // Sample interval\n1 2 3 Hz\n3 2 1 Hz\n1 2 4 Hz\n"})},
      {"taps-arrays", bank,
       given({"/* fs = 8000 */\n#define N 3\nconst int16_t h[2][N] = {{0x10, -0x20, 3u}, {1, 0xFFFF, 1}};\n",
              "b = np.array([0.25, 0.5,\n 0.25])\na = [1.0, 0, 0]\n", "h = [1e-3; ...\n 2f; 3]; % Q1.14\n"})},
      {"taps-audio", bank, cases("audio", {"shorter*"})},
      {"idx", idx, idxSeeds},
      {"npy", npy, npySeeds},
      {"npz", vectors, cases("numpy", {"*.npz"})},
      {"arff", vectors,
       cases(
           "more/vectors", {"*.arff"},
           {QByteArrayList{arff + "1,x,'s\\'',p\n{0 2,1 'y z',3 q},{2}\n3,x,?,p", arff + "{}", "c", "s"}.join(
               kBreak)})},
      {"libsvm", vectors,
       cases("more/vectors", {"*.libsvm"}, {"+1 qid:1 0:1 3:2.5 # a\n-1\n2 1:4" + kBreak + "1 1:2 9:1"})},
      {"lvq-pak", vectors, cases("vectors", {"*.dat", "*.cod"})},
      {"vector-table", vectors,
       cases("vectors", {"*.csv"},
             {QByteArrayList{table, "label;7;a\n1;2,5;3\nelm;4;5", "label", "id"}.join(kBreak),
              QByteArrayList{"pixel0,pixel1,pixel2,pixel3,\n0,1,2,3,a\n4,5,6,7,b", "1 2 3 4 a", "last"}.join(
                  kBreak)})},
      {"vector-forms", vectors,
       cases("more/vectors", {"*.csv"},
             {"s,y_a,y_b\nclay,1,0\nloam,0,1\nclay,0,1\nloam,1,0" + kBreak + "y_b,y_a,s\n1,0,peat"})},
      {"vectors-for-model", vectorsForModel, given({table, "1.5 2\n3 4\n", "2\n1 2 an_oak\n3 x 01\n"})},
      {"model", model, modelSeeds},
      {"gzip-text", gzipText, gzipSeeds},
      {"any-file", anyFile, anySeeds},
      {"workspace", workspace, workspaceSeeds, Json},
      {"recording", recording, recordingSeeds, Cbor},
      {"recording-chunks", chunks, chunkSeeds},
      {"png-text", pngText, pngSeeds},
      {"ptx", ptx, fromStarters(&warps::Starter::ptx)},
      {"exercise", exercise, exerciseSeeds},
      {"launch-comment", annotations, fromStarters(&warps::Starter::source)},
      ofLink<readFrames, frameSeeds>("link-frames"),
      ofLink<readAsEngine, requestSeeds>("link-requests"),
      ofLink<readAsClient, updateSeeds>("link-updates"),
      {"lesson", lesson, lessonSeeds},
      {"formula", formula,
       given({"{a 3 / duration1 0.5 as words} and {{b}} `{1}`",
              "{kilohertz11 2e3 * 2 - 1e9 below 7 of percent 5}",
              "\\` {bytesbytes 1e18 + decibeldecib -3 above 1 as factor}"})},
      {"flag-values", flagValues,
       given({"lat=2,lon=\"East\",name=0", "1:02:03.5", "cuda:1", "1e3", "below", "1/6-octave"})},
      {"command-line", commandLine,
       given(
           {"tour a.csv --columns x=1,y=2 --seconds 1 --start A --out b.svg --device cpu --json",
            "filter a.wav --bank 1/3 --gain 2=-6 --mute above --solo 1 --from 0:01 --to 2 --out b.flac",
            "lvq a.csv --algorithm gmlvq --prototypes 9 --label 1 --ignore id --figure c.png --size 640x480",
            "sweep filter --vary taps --values 5,65 --method fft,vector", "lesson fft --out d"})},
      {"settings", settings,
       given({R"({"version": 1, "recent": ["a.csv"], "lab_share": 0.3, "geometry": "AdnQywADAAA=",
                 "figure": {"preset": "slide", "width": 640, "height": 480, "scale": 2, "format": "svg", "caption": true},
                 "splitters": {"tour": [[0.5, 0.5]], "filter": [[0.2, 0.8], [1]], "lvq": []}})"}),
       Json}};
}

}  // namespace

Sandbox::Sandbox() : outside_(QDir::currentPath()) {
  KS_REQUIRE(folder_.isValid() && QDir::setCurrent(folder_.path()));
}

Sandbox::~Sandbox() {
  QDir::setCurrent(outside_);
}

// Not through OutputFile, which waits for the disk.
QString Sandbox::put(const QString& name, const QByteArray& bytes) const {
  QFile::remove(folder_.filePath(name));
  QFile file(folder_.filePath(name));
  KS_REQUIRE(file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size());
  return file.fileName();
}

app::MainWindow& Sandbox::window() {
  if (!window_) {
    session_ = std::make_unique<Session>();
    window_ = std::make_unique<MainWindow>(*session_);
  }
  return *window_;
}

bool Target::accepts(Sandbox& sandbox, const QByteArray& input) const {
  // GDAL and FFmpeg are not ours to fuzz, and starting one takes far longer than an input.
  const auto restore = qScopeGuard([usual = qgetenv("PATH")] { qputenv("PATH", usual); });
  qputenv("PATH", sandbox.path().toUtf8());
  try {
    read(sandbox, input);
    return true;
  } catch (const Error& error) {
    KS_REQUIRE(*error.what() != '\0');
    return false;
  }
}

QByteArrayList Target::finds() const {
  return filesIn(test::casePath("fuzz"), {QString("%1.*").arg(name)});
}

std::span<const Target> targets() {
  static const std::vector<Target> kTargets = makeTargets();
  return kTargets;
}

}  // namespace ks::fuzz
