#include "app/lvq/formats/idx_names.h"

#include <QDir>
#include <QRegularExpression>

#include "app/io/paths.h"

namespace ks::app {
namespace {

/// "train-images" for "Train_Images.idx3-ubyte.gz".
QString keyOf(const QString& name) {
  static const QRegularExpression kTail(R"(([-._]idx\d*([-._][a-z0-9]+)?)?(\.gz)?$)");
  return name.toLower().remove(kTail).replace('.', '-').replace('_', '-');
}

/// Empty if `text` does not have the word.
QString withLast(QString text, const QString& word, const QString& replacement) {
  const qsizetype at = text.lastIndexOf(word, -1, Qt::CaseInsensitive);
  return at < 0 ? QString() : text.replace(at, word.size(), replacement);
}

QString sibling(const QString& path, const QString& word, const QString& replacement) {
  const QFileInfo info(path);
  const QString wanted = withLast(keyOf(info.fileName()), word, replacement);
  if (wanted.isEmpty()) return {};
  QString found;
  for (const QString& name : filesIn(info.path())) {
    const bool packedAlike = name.endsWith(".gz") == path.endsWith(".gz");
    if (keyOf(name) == wanted && (found.isEmpty() || packedAlike)) found = info.dir().filePath(name);
  }
  return found;
}

}  // namespace

QString idxLabelsFor(const QString& imagesPath) {
  return sibling(imagesPath, "images", "labels");
}

QString idxImagesFor(const QString& labelsPath) {
  return sibling(labelsPath, "labels", "images");
}

QString idxTestFor(const QString& trainingImagesPath) {
  const QString mnist = sibling(trainingImagesPath, "train", "t10k");
  return mnist.isEmpty() ? sibling(trainingImagesPath, "train", "test") : mnist;
}

QString idxImagesIn(const QString& folder) {
  const QDir dir(folder);
  const QStringList names = filesIn(folder).filter(QRegularExpression("(?i)train.*images.*idx"));
  const auto sameSet = [&names](const QString& name) { return keyOf(name) == keyOf(names.front()); };
  return !names.isEmpty() && std::ranges::all_of(names, sameSet) ? dir.filePath(names.front()) : QString();
}

QString usualLabelsName(const QString& imagesPath) {
  static const QRegularExpression kDimensions(R"(idx\d)");
  return withLast(QFileInfo(imagesPath).fileName(), "images", "labels").replace(kDimensions, "idx1");
}

}  // namespace ks::app
