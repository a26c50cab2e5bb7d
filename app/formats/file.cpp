#include "app/formats/file.h"

#include <fmt/format.h>

#include <QFileInfo>
#include <array>
#include <filesystem>

#include "app/formats/picture_folder.h"

namespace ks::app {

std::unique_ptr<QFile> openForReading(const Reading& reading) {
  const QFileInfo info(reading.path);
  if (!info.exists()) reading.fail("there is no such file");
  if (info.isDir()) reading.fail("this is a folder, not a file");
  if (!info.isFile()) reading.fail("this is a pipe or a device; save its content to a file first");
  auto file = std::make_unique<QFile>(reading.path);
  if (!file->open(QIODevice::ReadOnly)) reading.fail(file->errorString().toStdString());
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
      {0, "PK\x03\x04",
       "this is a spreadsheet or a ZIP archive; save the sheet as CSV, or unpack the archive"},
      {0, "\xD0\xCF\x11\xE0", "this is an Office document; save the sheet as CSV"},
      {0, "\x1F\x8B", "this file is compressed with gzip; unpack it first"},
      {0, "\x89PNG", "this is a picture; open it on its own, to make cities of it"},
      {0, "\xFF\xD8\xFF", "this is a picture; open it on its own, to make cities of it"},
  }};
  for (const Signature& signature : kSignatures) {
    if (start.mid(signature.offset).startsWith(signature.magic)) return signature.advice;
  }
  // Here the advice is only the format's name.
  static constexpr std::array<Signature, 18> kSounds{{
      {4, "ftyp", "M4A or MP4"},
      {0, "\xFF\xF1", "AAC"},
      {0, "\xFF\xF9", "AAC"},
      {0, "\x30\x26\xB2\x75", "WMA"},
      {0, "\x1A\x45\xDF\xA3", "WebM or Matroska"},
      {8, "AVI LIST", "an AVI video"},
      {0, "wvpk", "WavPack"},
      {0, "MAC \x96\x0F", "Monkey's Audio"},
      {0, "TTA1", "True Audio"},
      {0, "MPCK", "Musepack"},
      {0, "#!AMR", "AMR"},
      {0, "\x0B\x77", "AC-3"},
      {0, "DSD \x1C", "DSD"},
      {0, "FRM8", "DSD"},
      {0, "MThd", "a MIDI score"},
      {28, "Speex   ", "Speex"},
      {28, "\177FLAC", "FLAC inside Ogg"},
      {28, "\x80theora", "an Ogg video"},
  }};
  for (const Signature& sound : kSounds) {
    if (start.mid(sound.offset).startsWith(sound.magic))
      return fmt::format("this is {}, which cannot be decoded; convert it to WAV or FLAC", sound.advice);
  }
  return std::nullopt;
}

OutputFile::OutputFile(const QString& path) : file_(path) {
  const QFileInfo info(path);
  if (info.exists() && !info.isFile() && !info.isDir()) fail("this is a pipe or a device, not a file");
  if (!file_.open(QIODevice::WriteOnly)) fail(file_.errorString());
}

void OutputFile::write(QByteArrayView bytes) {
  if (file_.write(bytes.data(), bytes.size()) != bytes.size()) fail(file_.errorString());
}

// QSaveFile overlooks a failure of its last flush, and would replace a good file with a part of the new one.
void OutputFile::commit() {
  if (!file_.flush() || !file_.commit()) fail(file_.errorString());
}

void OutputFile::fail(const QString& cause) const {
  const bool cutShort = cause == QFile().errorString();  // Qt knows no cause if a part was written
  throw Error(QString("%1: cannot write: %2")
                  .arg(file_.fileName(), cutShort ? "there is no room for all of it" : cause)
                  .toStdString());
}

void saveFile(const QString& path, QByteArrayView bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

QString resolvedPath(const QString& path) {
  namespace fs = std::filesystem;
  constexpr int kMostLinks = 40;
  std::error_code error;
  fs::path place = fs::absolute(QFileInfo(path).filesystemFilePath(), error);
  // A link to a file that is not there yet is written through, and weakly_canonical does not follow it.
  for (int links = 0; links < kMostLinks && fs::is_symlink(place, error); ++links)
    place = place.parent_path() / fs::read_symlink(place, error);
  const fs::path canonical = fs::weakly_canonical(place, error);
  return QFileInfo(error ? place : canonical).filePath();
}

void refuseOverwrite(const QString& input, const QString& output) {
  if (!QFileInfo::exists(input) || !QFileInfo::exists(output)) return;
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
