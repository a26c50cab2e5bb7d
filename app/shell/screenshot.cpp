#include "app/shell/screenshot.h"

#include <QBuffer>
#include <QCoreApplication>
#include <QFileInfo>
#include <QImageWriter>

#include "app/io/output_kind.h"

namespace ks::app {
namespace {

QByteArray formatOf(const QString& path) {
  QByteArray suffix = QFileInfo(path).suffix().toLower().toUtf8();
  if (!QImageWriter::supportedImageFormats().contains(suffix)) {
    throw UsageError(path.toStdString() +
                     ": a screenshot needs the name of a picture, such as one ending in .png");
  }
  return suffix;
}

}  // namespace

Screenshot::Screenshot(const QString& path) : format_(formatOf(path)), file_(path) {}

void Screenshot::save(QWidget& widget) {
  // Labels that changed a moment ago have yet to be given their room. Each pass settles one level of nesting.
  constexpr int kLayoutDepth = 6;
  for (int pass = 0; pass < kLayoutDepth; ++pass)
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);

  QBuffer picture;
  QImageWriter writer(&picture, format_);
  if (!writer.write(widget.grab().toImage())) file_.fail(writer.errorString());
  file_.write(markedAsOurs(picture.data()));
  file_.commit();
}

}  // namespace ks::app
