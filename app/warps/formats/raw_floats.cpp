#include "app/warps/formats/raw_floats.h"

#include <QCryptographicHash>

#include "gpu/platform/platform.h"

namespace ks::app {
namespace {

std::string checksumOfFloats(const QByteArray& floats) {
  return QCryptographicHash::hash(floats, QCryptographicHash::Sha256).toHex().toStdString();
}

}  // namespace

QByteArray rawFloats(const warps::Buffer& buffer) {
  std::vector<std::uint32_t> words = buffer.words;
  for (std::size_t index = 0; buffer.type == warps::Buffer::Type::Int && index < words.size(); ++index)
    words[index] = std::bit_cast<std::uint32_t>(static_cast<float>(buffer[index]));
  return {reinterpret_cast<const char*>(words.data()), static_cast<qsizetype>(words.size() * sizeof(float))};
}

void protectOtherFloats(const QString& path, const QByteArray& floats) {
  QFile file;
  if (!isFile(path)) return;
  if (openFile(file, path).isEmpty() && file.size() <= warps::kMaxElements * qint64{sizeof(float)}) {
    const QByteArray held = file.readAll();
    if (file.size() == 0 || held == floats ||
        platform::notedChecksum(nativePath(path)) == checksumOfFloats(held))
      return;
  }
  throw UsageError(path.toStdString() +
                   ": this file would be lost, since it is not known as a kernel's output; choose another "
                   "name, or give --force");
}

void writeFloats(OutputFile& file, const QByteArray& floats) {
  file.write(floats);
  file.commit();
  // If the file system cannot note it, the file counts as the user's.
  platform::noteChecksum(nativePath(file.path()), checksumOfFloats(floats));
}

}  // namespace ks::app
