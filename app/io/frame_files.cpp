#include "app/io/frame_files.h"

#include <QDir>
#include <QRegularExpression>

#include "app/io/paths.h"

namespace ks::app {

QString framePath(const QString& folder, int number) {
  return QDir(folder).filePath(QString::asprintf(kFramePattern, number));
}

QStringList framesIn(const QString& folder) {
  QStringList paths = filesIn(folder).filter(QRegularExpression(R"(^frame-\d{4,}\.png$)"));
  for (QString& path : paths) path = QDir(folder).filePath(path);
  return paths;
}

}  // namespace ks::app
