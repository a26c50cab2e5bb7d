#include "app/storage/inputs.h"

#include <fmt/format.h>

#include <QDir>

#include "app/io/paths.h"
#include "gpu/jobs/job.h"
#include "app/storage/file_digest.h"
#include "app/storage/values.h"
#include "gpu/filter/signal_views.h"

namespace ks::app {
namespace {

constexpr std::array kPools{"problems", "signals", "datasets"};

template <class Value>
const Value* as(const Input& input) {
  const auto* held = std::get_if<std::shared_ptr<const Value>>(&input);
  return held != nullptr ? held->get() : nullptr;
}

bool hasFiles(const LoadRequest& source) {
  return Origin{.source = source}.hasFiles();
}

/// An input that is not whole has just enough to tell whether results still apply to it.
void storeContent(Fields& f, Input& input, bool whole) {
  if (auto* problem = std::get_if<0>(&input)) {
    f.held(*problem, [&](Fields&, tour::Problem& value) {
      if (whole) return storeProblem(f, value);
      int cities = value.size();
      f("name", value.name);
      f("size", cities, {0, tour::kMaxCities});
      if (!f.reading()) return;
      f.charge("size", static_cast<double>(cities) * sizeof(tour::City));
      value.cities.resize(cities);
    });
  } else if (auto* signal = std::get_if<1>(&input)) {
    f.held(*signal, [&](Fields&, filter::Signal& value) { storeSignal(f, value, whole); });
  } else {
    f.held(std::get<2>(input), [&](Fields&, lvq::Dataset& value) { storeDataset(f, value, whole); });
  }
}

bool sameShape(const Input& one, const Input& other) {
  if (const auto* problem = as<tour::Problem>(one))
    return problem->size() == as<tour::Problem>(other)->size();
  if (const auto* signal = as<filter::Signal>(one)) {
    const auto* twin = as<filter::Signal>(other);
    return signal->sampleRate == twin->sampleRate && signal->frames() == twin->frames() &&
           signal->channelCount() == twin->channelCount();
  }
  const auto* dataset = as<lvq::Dataset>(one);
  const auto* twin = as<lvq::Dataset>(other);
  return dataset->schema == twin->schema && dataset->labels == twin->labels &&
         dataset->testRows == twin->testRows;
}

/// On reading, the first that exists of: the path from `folder`, the absolute one if the file has it, and
/// that name in `folder`.
void storePath(Fields& f, Fields::Key key, QString& path, const QDir& folder) {
  if (!f.present(key, !path.isEmpty())) return;
  f.group(key, [&] {
    QString relative = f.reading() ? QString() : portablePath(folder.path(), path);
    // Text in these files is Unicode, so a name that is not also goes as its bytes.
    QString escaped = relative.isValidUtf16() ? "" : bytesOfPath(relative).toPercentEncoding("/");
    relative = QString::fromUtf8(relative.toUtf8());
    f("relative", relative);
    f("relative_bytes", escaped);
    if (!f.reading()) return;
    f.check(!relative.isEmpty(), "relative", "it is missing");
    QString absolute;
    f("absolute", absolute);
    relative = escaped.isEmpty() ? relative.replace('\\', '/')
                                 : pathFromBytes(QByteArray::fromPercentEncoding(escaped.toLatin1()));
    const QStringList places{pathFromPortable(folder.path(), relative), absolute,
                             folder.filePath(QFileInfo(relative).fileName())};
    const auto found = std::ranges::find_if(places, pathExists);
    path = found == places.end() ? places.front() : *found;
  });
}

/// By its heading, or by its position from 0.
void storeColumn(Fields& f, Column& column) {
  if (f.reading() && f.has("heading")) column = std::string();
  if (auto* heading = std::get_if<std::string>(&column)) return f("heading", *heading);
  f("position", std::get<int>(column), {ColumnChoice::kNoColumn, 1 << 24});
}

void storeColumns(Fields& f, ColumnChoice& columns) {
  f.part("x", columns.x, storeColumn);
  f.part("y", columns.y, storeColumn);
  f.maybe("name", columns.name, storeColumn);
  f("geographic", columns.geographic);
  const Column none = ColumnChoice::kNoColumn;
  f.check(columns.x != none && columns.y != none, "", "a coordinate has no column");
}

void storeSource(Fields& f, LoadRequest& source, const QDir& folder) {
  f("sample", source.sample);
  storePath(f, "file", source.path, folder);
  f("cities", source.sampleCities, {1, tour::kMaxCities});
  f.maybe("columns", source.columns, storeColumns);
  if (f.present("open", source.route.open)) f("open", source.route.open);
  f("start", source.route.start);
  f("end", source.route.end);
  VectorOptions& vectors = source.vectors;
  storePath(f, "test_file", vectors.testPath, folder);
  storePath(f, "model_file", source.modelPath, folder);
  f.shared("model", "models", vectors.model, storeModel);
  f("label", vectors.labelColumn);
  f("ignore", vectors.ignoredColumns);
  if (f.present("skip_missing", vectors.skipMissing)) f("skip_missing", vectors.skipMissing);
}

Input load(const LoadRequest& source, const std::stop_token& stop) {
  Mailbox mailbox([] {});
  Ledger ledger;
  for (const std::unique_ptr<Job> job = makeJob(source, {mailbox, ledger, stop, {}}); job->step();) {
  }
  return std::get<Input>(mailbox.take().value().picture);
}

}  // namespace

std::string nameOf(const Input& input) {
  return std::visit([](const auto& value) { return value->name; }, input);
}

double bytesOf(const Input& input) {
  if (const auto* signal = as<filter::Signal>(input))
    return static_cast<double>(signal->held().count) * signal->channelCount() * sizeof(float);
  const auto* dataset = as<lvq::Dataset>(input);
  return dataset != nullptr
             ? static_cast<double>(dataset->bytes.size() + dataset->numbers.size() * sizeof(double))
             : 0;
}

InputStore::InputStore(Policy policy, const QString& path, Reading* reading)
    : policy_(policy), folder_(QFileInfo(absolutePath(path)).path()), reading_(reading) {}

void InputStore::store(Fields& f, Fields::Key key, Input& input) {
  if (skipping) return;
  const auto erased = [&input] {
    return std::visit([](const auto& value) -> std::shared_ptr<const void> { return value; }, input);
  };
  std::shared_ptr<const void> any = erased();
  f.once(key, kPools[input.index()], any, [&] {
    if (!f.reading()) return write(f, input);
    read(f, input);
    any = erased();
  });
  if (!f.reading()) return;
  if (!any) throw InputLost();
  std::visit(
      [&any]<class Value>(std::shared_ptr<Value>& value) { value = std::static_pointer_cast<Value>(any); },
      input);
}

void InputStore::write(Fields& f, Input input) {
  const Origin* origin = originOf(origins, input);
  const bool known = origin != nullptr && !origin->source.pastedText;
  LoadRequest source = known ? origin->source : LoadRequest();
  source.workbench = workbenchOf(input);
  const bool recording = policy_ == Policy::Recording;
  const auto* signal = as<filter::Signal>(input);
  const bool partial = signal != nullptr && signal->held().count < signal->frames();
  const bool streamed = signal != nullptr && signal->stream && !partial;
  const bool fits =
      recording ? !streamed && bytesOf(input) <= kMostEmbeddedBytes : bytesOf(input) <= kMostWholeBytes;

  bool named = known;
  bool whole = fits;
  std::string digest;
  if (known && !hasFiles(source)) {
    whole = fits && (policy_ == Policy::Workspace ||
                     (source.workbench == Workbench::Tour && policy_ != Policy::WorkspaceNamingAllSamples));
  } else if (known && !(recording && fits)) {
    if (source.path.isEmpty() || modifiedAt(source.path) == origin->modified) digest = digestOf(source);
    whole = fits && digest.empty();
    named = !whole;
  } else {
    named = false;
  }
  if (whole && !(known && origin->isBuiltIn()) && std::ranges::count(embedded, nameOf(input)) == 0)
    embedded.push_back(nameOf(input));
  f.put("whole", whole && !partial);
  if (named) f.group("source", [&] { storeSource(f, source, folder_); });
  f("checksum", digest);
  storeContent(f, input, whole);
}

void InputStore::read(Fields& f, Input& input) {
  bool whole = true;
  std::string digest;
  f("whole", whole);
  f("checksum", digest);
  f.check(whole || policy_ != Policy::Recording || workbenchOf(input) != Workbench::Tour, "whole",
          "a recording holds its cities");
  storeContent(f, input, whole);

  LoadRequest source{.workbench = workbenchOf(input)};
  const bool named = f.has("source");
  f.group("source", [&] { storeSource(f, source, folder_); });
  const bool partial = workbenchOf(input) == Workbench::Filter && f.has("part");
  if (partial) {
    const filter::Signal& signal = *as<filter::Signal>(input);
    reading_->warn(fmt::format("it holds only {:.2f} s to {:.2f} s of {}. Silence stands in for the rest.",
                               static_cast<double>(signal.held().first) / signal.sampleRate,
                               static_cast<double>(signal.held().end()) / signal.sampleRate, signal.name));
  } else if (!whole && !named) {
    reading_->warn(fmt::format("{} was too large to be kept in it.", nameOf(input)));
  }
  const std::optional<Input> found =
      whole || partial ? input : (named ? fetch(source, input, digest) : std::nullopt);
  if (found) {
    input = *found;
    if (named) origins.push_back({input, source, modifiedAt(source.path)});
  } else if (policy_ != Policy::Recording) {
    std::visit([](auto& value) { value.reset(); }, input);
  } else if (const auto* shape = as<lvq::Dataset>(input)) {
    auto blank = std::make_shared<lvq::Dataset>(*shape);
    const std::size_t values = blank->labels.size() * blank->schema.features;
    f.charge("labels", static_cast<double>(values));
    blank->bytes.resize(values);
    input = std::move(blank);
  }
}

std::optional<Input> InputStore::fetch(const LoadRequest& source, const Input& shape,
                                       const std::string& digest) {
  const bool recording = policy_ == Policy::Recording;
  const char* cost = "It is left out, with its results.";
  if (recording)
    cost = source.workbench == Workbench::Filter ? "Silence stands in for it."
                                                 : "Blank samples stand in for it.";
  const std::string name = source.path.isEmpty() ? nameOf(shape) : source.path.toStdString();
  try {
    Input input = load(source, reading_->stop);
    const bool unchanged = !hasFiles(source) || digestOf(source, reading_->stop) == digest;
    if (unchanged && sameShape(input, shape)) return input;
    // The results of a joined or damaged recording may be of fewer frames than it has.
    if (const auto* stored = as<filter::Signal>(shape);
        unchanged && stored != nullptr && stored->frames() < as<filter::Signal>(input)->frames()) {
      Input start = std::make_shared<const filter::Signal>(
          filter::startOf(std::get<std::shared_ptr<const filter::Signal>>(input), stored->frames()));
      if (sameShape(start, shape)) {
        warn(fmt::format("the results are of only {:.2f} s of {}. Open that file to measure all of it.",
                         stored->seconds(), name),
             source);
        return start;
      }
    }
    warn(fmt::format("{} has changed since. {}", name,
                     recording ? cost : "It is opened as it is now, without the saved results."),
         source);
    if (recording) return std::nullopt;
    changed_.push_back(input);
    return input;
  } catch (const Error& error) {
    warn(fmt::format("its input cannot be read ({}). {}", error.what(), cost), source);
    return std::nullopt;
  }
}

// Warnings are shown in the window, and so in its figures.
void InputStore::warn(const std::string& message, const LoadRequest& source) {
  QString text = QString::fromStdString(message);
  for (const QString& path : {source.path, source.vectors.testPath, source.modelPath}) {
    if (!path.isEmpty()) text.replace(path, portablePath(folder_, path));
  }
  reading_->warn(withoutFolders(text.toStdString()));
}

}  // namespace ks::app
