#include "app/storage/workspace.h"

#include <fmt/format.h>

#include <QFileInfo>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QScopeGuard>

#include "app/io/file.h"
#include "app/io/paths.h"
#include "app/io/text.h"
#include "app/storage/inputs.h"
#include "app/storage/values.h"
#include "app/storage/png_text.h"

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

/// Which of a bench's places a request belongs in.
std::string_view slotNameOf(const Request& request) {
  if (const auto* race = std::get_if<RaceRequest>(&request)) return race->knob != nullptr ? "sweep" : "race";
  return std::holds_alternative<LadderRequest>(request) ? "ladder" : "run";
}

void checkPlace(const Fields& f, const Request& request, Workbench workbench, std::string_view slot) {
  f.check(workbenchOf(inputOf(request).value()) == workbench && slotNameOf(request) == slot, "request",
          fmt::format("it is not that of a {} in this workbench", slot));
}

void storeSlot(Fields& f, Fields::Key key, TakePointer& take, Workbench workbench, std::string_view slot) {
  if (!f.present(key, take != nullptr)) return;
  try {
    f.group(key, [&] {
      f.held(take, storeTake);
      checkPlace(f, take->request, workbench, slot);
    });
  } catch (const InputLost&) {
    // Ignored on purpose: the input's reader has warned, and the take stays null.
  }
}

void storeReference(Fields& f, BenchState& bench) {
  const auto* request = bench.request ? std::get_if<TourRequest>(&*bench.request) : nullptr;
  if (request == nullptr || f.inputs().changed(request->problem)) return;
  if (!f.present("reference", bench.reference != nullptr)) return;
  f.group("reference", [&] {
    f.held(bench.reference, [&](Fields&, KnownTour& tour) {
      f("name", tour.name);
      f("order", tour.order);
      checkOrder(f, "order", tour.order, request->problem->size());
      f("length", tour.length);
    });
  });
}

void storeLoneSettings(Fields& f, std::optional<Request>& settings, Workbench workbench) {
  if (!f.present("settings", settings.has_value())) return;
  f.inputs().skipping = true;
  const auto resume = qScopeGuard([&f] { f.inputs().skipping = false; });
  if (f.reading())
    settings =
        std::array<Request, 3>{TourRequest(), FilterRequest(), TrainRequest()}[static_cast<int>(workbench)];
  f.group("settings", [&] {
    if (auto* tour = std::get_if<TourRequest>(&*settings)) storeFields(f, *tour);
    if (auto* filtering = std::get_if<FilterRequest>(&*settings)) storeFields(f, *filtering);
    if (auto* training = std::get_if<TrainRequest>(&*settings)) storeFields(f, *training);
  });
}

void storeBench(Fields& f, BenchState& bench, Workbench workbench) {
  storeLoneSettings(f, bench.settings, workbench);
  try {
    f.maybe("request", bench.request, storeRequest);
    if (bench.request) checkPlace(f, *bench.request, workbench, "run");
  } catch (const InputLost&) {
    bench.request.reset();
  }
  storeSlot(f, "run", bench.run, workbench, "run");
  bool runIsPinned = bench.run && bench.pinned == bench.run;
  if (f.present("run_is_pinned", runIsPinned)) f("run_is_pinned", runIsPinned);
  if (!runIsPinned) storeSlot(f, "pinned", bench.pinned, workbench, "run");
  if (runIsPinned && f.reading()) bench.pinned = bench.run;
  storeSlot(f, "ladder", bench.ladder, workbench, "ladder");
  storeSlot(f, "race", bench.race, workbench, "race");
  storeSlot(f, "sweep", bench.sweep, workbench, "sweep");

  storeReference(f, bench);
  f.shared("outline", "outlines", bench.outline, storeOutline);
  f.shared("model", "models", bench.model, storeModel);
  f("model_name", bench.modelName);
  f.maybe("bank", bench.bank, storeBankSpec);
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
  f.choice("shown", workspace.shown, kWorkbenchNames);
  storeJson(f, "layout", workspace.layout);
  f.group("benches", [&] {
    for (std::size_t index = 0; index < workspace.benches.size(); ++index)
      f.group(kWorkbenchNames[index],
              [&] { storeBench(f, workspace.benches[index], static_cast<Workbench>(index)); });
  });
}

QByteArray jsonIn(const Reading& reading) {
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
