#include "app/storage/workspace.h"

#include <fmt/format.h>

#include <QFileInfo>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QScopeGuard>

#include "app/io/file.h"
#include "app/io/paths.h"
#include "app/io/text.h"
#include "app/storage/codec.h"
#include "app/storage/inputs.h"
#include "app/storage/png_text.h"
#include "app/storage/values.h"

namespace ks::app {
namespace {

constexpr int kWorkspaceVersion = 1;
constexpr const char* kFormatKey = "$format";  // these two come first, since keys are sorted
constexpr const char* kVersionKey = "$version";

void storeJson(Fields& f, Fields::Key key, QJsonObject& object) {
  if (!f.present(key, !object.isEmpty())) return;
  if (!f.reading()) return f.put(key, QCborMap::fromJsonObject(object));
  f.check(f.get(key).isMap(), key, "it must be an object");
  object = f.get(key).toMap().toJsonObject();
}

void checkPlace(const Fields& f, const Request& request, const Workbench* workbench, Slot slot) {
  const Slot wanted = slot == Slot::Pinned ? Slot::Run : slot;
  f.check(workbenchOf(request) == workbench && slotOf(request) == wanted, "request",
          fmt::format("it is not that of a {} in this workbench", nameOf(wanted)));
}

void storeSlot(Fields& f, BenchState& bench, const Workbench* workbench, Slot slot) {
  RunRecordPointer& take = bench[slot];
  if (!f.present(nameOf(slot), take != nullptr)) return;
  try {
    f.group(nameOf(slot), [&] {
      f.held(take, storeTake);
      checkPlace(f, take->request, workbench, slot);
    });
  } catch (const InputLost&) {
    // Ignored on purpose: the input's reader has warned, and the take stays null.
  }
}

void storeLoneSettings(Fields& f, Request& settings, const Workbench* workbench) {
  if (!f.present("settings", static_cast<bool>(settings))) return;
  f.inputs().skipping = true;
  const auto resume = qScopeGuard([&f] { f.inputs().skipping = false; });
  const RunKind& kind = workbench->codec.kinds.front();
  if (f.reading()) settings = kind.blank;
  f.part("settings", settings, kind.storeRequest);
}

void storeBench(Fields& f, BenchState& bench, const Workbench* workbench) {
  storeLoneSettings(f, bench.settings, workbench);
  try {
    if (f.present("request", static_cast<bool>(bench.request)))
      f.part("request", bench.request, storeRequest);
    if (bench.request) checkPlace(f, bench.request, workbench, Slot::Run);
  } catch (const InputLost&) {
    bench.request = {};
  }
  storeSlot(f, bench, workbench, Slot::Run);
  bool runIsPinned = bench[Slot::Run] && bench[Slot::Pinned] == bench[Slot::Run];
  if (f.present("run_is_pinned", runIsPinned)) f("run_is_pinned", runIsPinned);
  if (!runIsPinned) storeSlot(f, bench, workbench, Slot::Pinned);
  if (runIsPinned && f.reading()) bench[Slot::Pinned] = bench[Slot::Run];
  for (const Slot slot : {Slot::Ladder, Slot::Race, Slot::Sweep}) storeSlot(f, bench, workbench, slot);
  workbench->codec.storeAttachments(f, bench);
  storeJson(f, "view", bench.view);
}

void storeWorkspace(Fields& f, Workspace& workspace) {
  std::string format = f.reading() ? "" : kWorkspaceKey;
  f(kFormatKey, format);
  if (format != kWorkspaceKey) f.source().fail("this is not a Kernelscope workspace");
  int version = f.reading() ? 0 : kWorkspaceVersion;
  f(kVersionKey, version, kPositive);
  if (version > kWorkspaceVersion) {
    f.source().fail(fmt::format(
        "this workspace has format version {}, and this Kernelscope reads up to version {}; open it "
        "with a newer release",
        version, kWorkspaceVersion));
  }
  storeWorkbench(f, "shown", workspace.shown);
  storeJson(f, "layout", workspace.layout);
  f.group("benches", [&] {
    for (const Workbench* workbench : workbenches())
      f.group(workbench->name, [&] { storeBench(f, workspace.bench(workbench), workbench); });
  });
}

QByteArray jsonIn(Reading& reading) {
  const std::unique_ptr<QFile> file = openForReading(reading);
  if (!isPng(*file)) return QByteArray::fromStdString(readText(reading));
  const std::optional<PngText> chunk = findPngText(*file, kWorkspaceKey);
  if (!chunk) reading.fail("this picture carries no workspace");
  const std::optional<QByteArray> text = readPngText(*file, *chunk, kMaxTextBytes);
  if (!text) reading.fail("the workspace in this picture is damaged, or past the limit of 512 MiB");
  return QByteArray::fromStdString(decodeText(text->toStdString()));
}

}  // namespace

QByteArray writeWorkspace(const Workspace& workspace, const QString& path, Samples samples) {
  using Policy = InputStore::Policy;
  constexpr std::array kPolicies{Policy::Workspace, Policy::WorkspaceNamingSamples,
                                 Policy::WorkspaceNamingAllSamples};
  InputStore inputs(kPolicies.at(static_cast<int>(samples)), path);
  inputs.origins = workspace.origins;
  inputs.passedRound = workspace.passedRound;
  Fields f(Fields::Form::Json, inputs);
  QByteArray json =
      QJsonDocument(f.write([&] { storeWorkspace(f, toWrite(workspace)); }).toJsonObject()).toJson();
  if (json.size() > kMaxTextBytes)
    throw Error(fmt::format("{}: the workspace is past the limit of {} MiB", path.toStdString(),
                            kMaxTextBytes >> 20));
  return json;
}

bool isWorkspaceFile(const QString& path) {
  QFile file;
  if (!isFile(path) || !openFile(file, path).isEmpty()) return false;
  if (isPng(file)) return findPngText(file, kWorkspaceKey).has_value();
  // By its name too, so that a broken one is reported as what it is.
  if (QFileInfo(path).suffix().compare(kWorkspaceSuffix, Qt::CaseInsensitive) == 0) return true;

  // A formatter may have put any of the keys first, but "benches" and "shared" are the only long ones.
  static const QRegularExpression kMarks(
      R"re(^\s*\{(?s:.*?)("\$format"\s*:\s*"kernelscope-workspace"|"benches"\s*:\s*\{\s*"(tour|filter|lvq)"|)re"
      R"re("shared"\s*:\s*\{\s*"(arrays|devices|problems|signals|datasets|schemas|tours)"\s*:\s*\[))re");
  return kMarks.match(QString::fromStdString(decodeText(file.read(4 * kSniffBytes).toStdString())))
      .hasMatch();
}

Workspace readWorkspace(Reading& reading) {
  const QByteArray json = jsonIn(reading);
  QJsonParseError error;
  const QJsonDocument document = QJsonDocument::fromJson(json, &error);
  if (error.error != QJsonParseError::NoError) {
    reading.fail(json.left(std::max(0, error.offset - 1)).count('\n') + 1,
                 "the workspace is not valid JSON: " + error.errorString().toStdString());
  }
  InputStore inputs(InputStore::Policy::Workspace, reading.path, &reading);
  Fields f(reading, inputs);
  Workspace workspace;
  f.read(QCborMap::fromJsonObject(document.object()), "", [&] { storeWorkspace(f, workspace); });
  workspace.origins = std::move(inputs.origins);
  if (workspace.bench(workspace.shown).settings)
    reading.warn(
        "this figure does not carry its input, only the settings and the view. They apply to the file that "
        "you open.");
  return workspace;
}

}  // namespace ks::app
