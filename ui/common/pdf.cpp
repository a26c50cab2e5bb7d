#include "ui/common/pdf.h"

#include <QBuffer>
#include <QHashFunctions>
#include <QPdfWriter>
#include <QScopeGuard>

namespace ks::ui {
namespace {

/// In place of Qt's own, which has dates and a random identifier.
constexpr const char* kEmptyMetadata =
    "<?xpacket begin='' id='W5M0MpCehiHzreSzNTczkc9d'?><x:xmpmeta xmlns:x='adobe:ns:meta/'>"
    "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'/></x:xmpmeta><?xpacket end='w'?>";

/// Cuts an entry out of the document's information, and mends the table of where its objects are.
void cutEntry(QByteArray& pdf, const QByteArray& name) {
  constexpr int kDigits = 10;
  const qsizetype from = pdf.indexOf(name + " (D:");
  if (from < 0) return;
  const qsizetype length = pdf.indexOf(')', from) + 1 - from;
  pdf.remove(from, length);
  const qsizetype table = pdf.lastIndexOf("\nxref\n") + 1;
  for (qsizetype end = pdf.indexOf(" 00000 n", table); end >= 0; end = pdf.indexOf(" 00000 n", end + 1)) {
    const qsizetype offset = pdf.mid(end - kDigits, kDigits).toLongLong();
    if (offset > from)
      pdf.replace(end - kDigits, kDigits, QByteArray::number(offset - length).rightJustified(kDigits, '0'));
  }
  pdf.truncate(pdf.lastIndexOf("startxref"));
  pdf += "startxref\n" + QByteArray::number(table) + "\n%%EOF\n";
}

/// The trailer comes after every object, so none of them moves.
void cutIdentifier(QByteArray& pdf) {
  const qsizetype from = pdf.indexOf("/ID [", pdf.lastIndexOf("trailer"));
  if (from >= 0) pdf.remove(from, pdf.indexOf(']', from) + 1 - from);
}

}  // namespace

QByteArray writePdf(const std::function<void(QPdfWriter&)>& paint) {
  QBuffer file;
  file.open(QIODevice::WriteOnly);
  {
    // The fonts are written in the order of a hash table.
    const auto restore = qScopeGuard([random = QHashSeed::globalSeed() != 0] {
      if (random) QHashSeed::resetRandomGlobalSeed();
    });
    QHashSeed::setDeterministicGlobalSeed();
    QPdfWriter writer(&file);
    writer.setCreator("Kernelscope");
    writer.setDocumentXmpMetadata(kEmptyMetadata);
    paint(writer);
  }
  QByteArray pdf = file.data();
  for (const char* name : {"/CreationDate", "/ModDate"}) cutEntry(pdf, name);
  cutIdentifier(pdf);
  return pdf;
}

}  // namespace ks::ui
