#include "app/workspace/codec/inputs.h"

#include <fmt/format.h>

#include <QDir>

#include "app/jobs/job.h"
#include "app/workspace/codec/file_digest.h"
#include "app/workspace/codec/values.h"

namespace ks::app {
namespace {

constexpr std::array kPools{"problems", "signals", "datasets"};

template <class Value>
const Value* as(const Input& input) {
  const auto* held = std::get_if<std::shared_ptr<const Value>>(&input);
  return held != nullptr ? held->get() : nullptr;
}

std::string nameOf(const Input& input) {
  return std::visit([](const auto& value) { return value->name; }, input);
}

bool hasFiles(const LoadRequest& source) {
  return !source.path.isEmpty() || !source.vectors.testPath.isEmpty() || !source.modelPath.isEmpty();
}

/// In memory. Cities count as nothing, since no result means anything without them.
double bytesOf(const Input& input) {
  if (const auto* signal = as<filter::Signal>(input))
    return signal->stream ? INFINITY
                          : static_cast<double>(signal->frames()) * signal->channelCount() * sizeof(float);
  const auto* dataset = as<lvq::Dataset>(input);
  return dataset != nullptr
             ? static_cast<double>(dataset->bytes.size() + dataset->numbers.size() * sizeof(double))
             : 0;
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

/// On reading, the first that exists of: the path from `folder`, the absolute one, and that name in `folder`.
void storePath(Fields& f, Fields::Key key, QString& path, const QDir& folder) {
  if (!f.present(key, !path.isEmpty())) return;
  f.group(key, [&] {
    QString absolute = f.reading() ? QString() : QDir::cleanPath(QFileInfo(path).absoluteFilePath());
    QString relative = f.reading() ? QString() : folder.relativeFilePath(absolute);
    if (!f.reading() && relative.isEmpty()) relative = ".";
    f("relative", relative);
    f("absolute", absolute);
    if (!f.reading()) return;
    f.check(!relative.isEmpty(), "relative", "it is missing");
    relative.replace('\\', '/');
    const QStringList places{QDir::cleanPath(folder.filePath(relative)), absolute,
                             folder.filePath(QFileInfo(relative).fileName())};
    const auto found =
        std::ranges::find_if(places, [](const QString& place) { return QFileInfo::exists(place); });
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

InputStore::InputStore(Policy policy, const QString& path, Reading* reading)
    : policy_(policy), folder_(QFileInfo(path).absolutePath()), reading_(reading) {}

void InputStore::store(Fields& f, Fields::Key key, Input& input) {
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
  const bool fits = bytesOf(input) <= (recording ? kMostEmbeddedBytes : kMostWholeBytes);

  bool named = known;
  bool whole = fits;
  std::string digest;
  if (known && !hasFiles(source)) {
    whole = fits && (policy_ == Policy::Workspace || source.workbench == Workbench::Tour);
  } else if (known && !(recording && fits)) {
    if (source.path.isEmpty() || QFileInfo(source.path).lastModified() == origin->modified)
      digest = digestOf(source);
    whole = fits && digest.empty();
    named = !whole;
  } else {
    named = false;
  }
  f("whole", whole);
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
  if (!whole && !named) reading_->warn(fmt::format("{} was too large to be kept in it.", nameOf(input)));
  const std::optional<Input> found = whole ? input : (named ? fetch(source, input, digest) : std::nullopt);
  if (found) {
    input = *found;
    if (named) origins.push_back({input, source, QFileInfo(source.path).lastModified()});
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
    if (sameShape(input, shape) && (!hasFiles(source) || digestOf(source, reading_->stop) == digest))
      return input;
    reading_->warn(fmt::format("{} has changed since. {}", name,
                               recording ? cost : "It is opened as it is now, without the saved results."));
    if (recording) return std::nullopt;
    changed_.push_back(input);
    return input;
  } catch (const Error& error) {
    reading_->warn(fmt::format("its input cannot be read ({}). {}", error.what(), cost));
    return std::nullopt;
  }
}

}  // namespace ks::app
