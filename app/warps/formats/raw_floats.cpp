#include "app/warps/formats/raw_floats.h"

#include <QCryptographicHash>

#ifdef Q_OS_LINUX
#include <sys/xattr.h>
#endif

namespace ks::app {
namespace {

[[maybe_unused]] constexpr const char* kChecksumAttribute = "user.kernelscope.sha256";

QByteArray checksumOfFloats(const QByteArray& floats) {
  return QCryptographicHash::hash(floats, QCryptographicHash::Sha256).toHex();
}

QByteArray notedChecksum([[maybe_unused]] const QFile& file) {
  QByteArray noted(64, '\0');
#ifdef Q_OS_LINUX
  fgetxattr(file.handle(), kChecksumAttribute, noted.data(), noted.size());
#endif
  return noted;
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
    if (file.size() == 0 || held == floats || notedChecksum(file) == checksumOfFloats(held)) return;
  }
  throw UsageError(path.toStdString() +
                   ": this file would be lost, since it is not known as a kernel's output; choose another "
                   "name, or give --force");
}

void writeFloats(OutputFile& file, const QByteArray& floats) {
  file.write(floats);
#ifdef Q_OS_LINUX
  // If the file system has no attributes, the file counts as the user's.
  const QByteArray checksum = checksumOfFloats(floats);
  fsetxattr(file.device().handle(), kChecksumAttribute, checksum.data(), checksum.size(), 0);
#endif
  file.commit();
}

}  // namespace ks::app
