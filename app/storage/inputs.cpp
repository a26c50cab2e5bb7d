#include "app/storage/inputs.h"

#include <fmt/format.h>

#include <QDir>

#include "app/io/paths.h"
#include "app/io/table_preview.h"
#include "app/io/wording.h"
#include "app/session/input_reader.h"
#include "app/session/table_options.h"
#include "app/storage/codec.h"
#include "app/storage/file_digest.h"
#include "app/storage/stored_reading.h"

namespace ks::app {
namespace {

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
    if (!absolute.isEmpty()) absolute = pathFromPortable(folder.path(), absolute);
    relative = escaped.isEmpty() ? relative.replace('\\', '/')
                                 : pathFromBytes(QByteArray::fromPercentEncoding(escaped.toLatin1()));
    const QStringList places{pathFromPortable(folder.path(), relative), absolute,
                             folder.filePath(QFileInfo(relative).fileName())};
    const auto found = std::ranges::find_if(places, pathExists);
    path = found == places.end() ? places.front() : *found;
  });
}

void storeOption(Fields& f, LoadRequest& source, const InputOption& option, const QDir& folder) {
  using Type = InputOption::Type;
  if (!f.present(option.key, source.has(option))) return;
  std::vector<std::string> texts = source.texts(option);
  if (option.type == Type::File) {
    QString path = source.file(option);
    storePath(f, option.key, path, folder);
    texts = {bytesOfPath(path).toStdString()};
  } else if (option.type == Type::Switch) {
    bool given = true;
    f(option.key, given);
    texts.resize(given ? 1 : 0);
  } else if (option.type == Type::Count) {
    int count = source.count(option).value_or(0);
    f(option.key, count, {1, 1.0 * option.most});
    texts = {std::to_string(count)};
  } else if (option.type == Type::Text) {
    texts.resize(1);
    f(option.key, texts.front());
  } else {
    f(option.key, texts);
  }
  for (std::size_t index = 0; f.reading() && index < texts.size(); ++index) source.set(option, texts[index]);
}

void storeSource(Fields& f, LoadRequest& source, const QDir& folder) {
  f("sample", source.sample);
  storePath(f, "file", source.path, folder);
  for (const InputOption* option : source.workbench->reader.allOptions()) {
    if (option->key != nullptr) storeOption(f, source, *option, folder);
  }
  source.workbench->codec.storeSource(f, source);
}

}  // namespace

InputStore::InputStore(Policy policy, const QString& path, Reading* reading)
    : passedRound(policy == Policy::Recording),
      policy_(policy),
      folder_(QFileInfo(absolutePath(path)).path()),
      reading_(reading) {}

void InputStore::store(Fields& f, Fields::Key key, Input& input) {
  if (skipping) return;
  const Workbench& workbench = *workbenchOf(input);
  if (f.onlyChecking()) return f.group(key, [&] { workbench.codec.storeInput(f, input, true); });
  std::shared_ptr<const void> any = input.pointer();
  f.once(key, workbench.codec.pool, any, [&] {
    if (!f.reading()) return write(f, input);
    read(f, input);
    any = input.pointer();
  });
  if (!f.reading()) return;
  if (!any) throw InputLost();
  input = {any, workbench.inputType};
}

void InputStore::write(Fields& f, Input input) {
  const Origin* origin = originOf(origins, input);
  const bool known = origin != nullptr && !origin->source.pastedText;
  LoadRequest source = known ? origin->source : LoadRequest();
  source.workbench = workbenchOf(input);
  const bool recording = policy_ == Policy::Recording;
  const Codec& codec = source.workbench->codec;
  const Codec::Size size = codec.sizeOf(input);
  const bool fits =
      recording ? !size.streamed && size.bytes <= kMostEmbeddedBytes : size.bytes <= kMostWholeBytes;

  bool named = known;
  bool whole = fits;
  std::string digest;
  if (known && source.files().isEmpty()) {
    whole = fits && (policy_ == Policy::Workspace ||
                     (codec.standInRemark == nullptr && policy_ != Policy::WorkspaceNamingAllSamples));
  } else if (known && !(recording && fits)) {
    if (source.path.isEmpty() || modifiedAt(source.path) == origin->modified) digest = digestOf(source);
    whole = fits && digest.empty();
    named = !whole;
  } else {
    named = false;
  }
  const std::string name = source.workbench->reader.nameOf(input);
  if (whole && !(known && origin->isBuiltIn()) && std::ranges::count(embedded, name) == 0)
    embedded.push_back(name);
  f.put("whole", whole && !size.partial);
  if (named) f.group("source", [&] { storeSource(f, source, folder_); });
  f("checksum", digest);
  codec.storeInput(f, input, whole);
}

void InputStore::read(Fields& f, Input& input) {
  const Workbench* workbench = workbenchOf(input);
  const Codec& codec = workbench->codec;
  bool whole = true;
  std::string digest;
  f("whole", whole);
  f("checksum", digest);
  f.check(whole || policy_ != Policy::Recording || codec.standInRemark != nullptr, "whole",
          std::string("a recording holds its ") + workbench->noun);
  codec.storeInput(f, input, whole);

  LoadRequest source{.workbench = workbench};
  const bool named = f.has("source");
  f.group("source", [&] { storeSource(f, source, folder_); });
  const std::string part = codec.remarkOnPart(f, input);
  const bool partial = !part.empty();
  if (partial) {
    reading_->warn(part);
  } else if (!whole && !named) {
    reading_->warn(fmt::format("{} was too large to be kept in it.", workbench->reader.nameOf(input)));
  }
  Reading reading{.stop = reading_->stop};
  const std::optional<Input> found =
      whole || partial ? input : (named ? fetch(source, reading, input, digest) : std::nullopt);
  if (found) {
    input = *found;
    if (named)
      origins.push_back({input, source, modifiedAt(source.path),
                         source.isSample() ? "" : statementOf(reading),
                         reading.attachments.get<TablePreview>() != nullptr});
  } else {
    input = policy_ == Policy::Recording ? codec.standIn(f, input) : Input(nullptr, workbench->inputType);
  }
}

std::optional<Input> InputStore::fetch(LoadRequest& source, Reading& reading, const Input& shape,
                                       const std::string& digest) {
  const bool recording = policy_ == Policy::Recording;
  const Codec& codec = source.workbench->codec;
  const char* cost = recording ? codec.standInRemark : "It is left out, with its results.";
  const std::string name =
      source.path.isEmpty() ? source.workbench->reader.nameOf(shape) : source.path.toStdString();
  try {
    const bool unchanged = source.files().isEmpty() || digestOf(source, reading_->stop) == digest;
    if (unchanged && source.workbench->reader.readsTables) {
      if (Input input = readAsStored(source, shape, reading)) return input;
    }
    reading = {.path = source.path, .stop = reading_->stop, .table = tableOptionsOf(source)};
    Input input = source.workbench->reader.read(source, reading);
    if (unchanged) {
      if (codec.sameShape(input, shape)) return input;
      if (const auto [start, extent] = codec.startOf(input, shape); start && codec.sameShape(start, shape)) {
        warn(fmt::format("the results are of only {} of {}. Open that file to measure all of it.", extent,
                         name),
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
  for (const QString& path : source.files()) text.replace(path, portablePath(folder_, path));
  reading_->warn(withoutFolders(text.toStdString()));
}

}  // namespace ks::app
