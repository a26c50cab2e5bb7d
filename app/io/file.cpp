#include "app/io/file.h"

#include <QUuid>
#include <array>

#include "app/io/picture_format.h"
#include "gpu/platform/platform.h"

namespace ks::app {

std::unique_ptr<QFile> openForReading(const Reading& reading) {
  if (!pathExists(reading.path)) reading.fail("there is no such file");
  if (isFolder(reading.path)) reading.fail("this is a folder, not a file");
  if (!isFile(reading.path)) reading.fail("this is a pipe or a device; save its content to a file first");
  auto file = std::make_unique<QFile>();
  if (const QString why = openFile(*file, reading.path); !why.isEmpty()) reading.fail(why.toStdString());
  if (file->size() == 0) reading.fail("the file is empty");
  return file;
}

std::optional<std::string> foreignFormat(const QByteArray& start) {
  struct Signature {
    int offset;
    const char* magic;
    const char* advice;
  };
  static constexpr std::array<Signature, 7> kSignatures{{
      {4, "ftyphei", "this is a HEIC picture, which cannot be decoded; convert it to JPEG or PNG"},
      {4, "ftypavi", "this is an AVIF picture, which cannot be decoded; convert it to JPEG or PNG"},
      {0, "PK\x03\x04", "this ZIP archive is damaged, or is not a spreadsheet or a map; unpack it first"},
      {0, "MThd", "this is a MIDI score, which holds no sound; render it to WAV or FLAC"},
      {0, "\x1F\x8B", "this file is compressed with gzip; unpack it first"},
      {0, "\x89PNG", "this is a picture; open it on its own, to make cities of it"},
      {0, "\xFF\xD8\xFF", "this is a picture; open it on its own, to make cities of it"},
  }};
  for (const Signature& signature : kSignatures) {
    if (start.mid(signature.offset).startsWith(signature.magic)) return signature.advice;
  }
  return std::nullopt;
}

OutputFile::OutputFile(const QString& path) : path_(path), file_(path) {
  if (pathExists(path) && !isFile(path) && !isFolder(path)) fail("this is a pipe or a device, not a file");
  if (const QString target = resolvedPath(path); !path.isValidUtf16() || !target.isValidUtf16()) {
    target_ = target;
    if (isFolder(target)) fail("this is a folder");
    if (isFile(target) && !platform::mayWrite(nativePath(target))) fail(qt_error_string());
    folder_ = platform::unicodeAlias(nativePath(target).parent_path());
    if (!folder_) fail(qt_error_string());
    file_.setFileName(pathFromNative(*folder_) + "/." + QUuid::createUuid().toString(QUuid::Id128));
  }
  if (file_.open(QIODevice::WriteOnly)) return;
  // Qt asks for that where a colon makes the name that of a stream within a file, as on Windows.
  const bool stream = file_.errorString().contains("direct write fallback");
  fail(stream ? "a file's name cannot have a colon" : file_.errorString());
}

void OutputFile::write(QByteArrayView bytes) {
  if (file_.write(bytes.data(), bytes.size()) != bytes.size()) fail(file_.errorString());
}

// QSaveFile overlooks a failure of its last flush, and would replace a good file with a part of the new one.
void OutputFile::commit() {
  if (!file_.flush() || !file_.commit()) fail(file_.errorString());
  if (target_.isEmpty()) return;
  const QString why = replaceFile(target_, file_.fileName());
  if (why.isEmpty()) return;
  removeFile(file_.fileName());
  fail(why);
}

void OutputFile::fail(const QString& cause) const {
  const bool cutShort = cause == QFile().errorString();  // Qt knows no cause if a part was written
  throw Error(QString("%1: cannot write: %2")
                  .arg(path_, cutShort ? "there is no room for all of it" : cause)
                  .toStdString());
}

void saveFile(const QString& path, QByteArrayView bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void refuseOverwrite(const QString& input, const QString& output) {
  if (!pathExists(input) || !pathExists(output)) return;
  const QString target = resolvedPath(output);
  const QString source = resolvedPath(input);
  if (target == source) {
    throw UsageError(output.toStdString() +
                     ": this is the input file, which the output would replace; choose another name");
  }
  if (target.startsWith(source + '/') && isPictureFile(target))
    throw UsageError(output.toStdString() + ": this picture is in the input folder; choose another name");
}

}  // namespace ks::app
