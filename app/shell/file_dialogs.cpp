#include "app/shell/file_dialogs.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

#include "app/io/frame_files.h"
#include "app/lvq/formats/model_file.h"
#include "app/io/paths.h"

namespace ks::app {
namespace {

void present(QFileDialog* dialog, const std::function<void(const QString&)>& chosen) {
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QFileDialog::fileSelected, dialog->parent(), chosen);
  dialog->open();
}

QString filtersFor(Wanted wanted) {
  const QString cities = "*.tsp *.atsp *.gz *.csv *.tsv *.txt *.geojson *.json *.gpx *.tour *.sol";
  const QString pictures = "*.png *.jpg *.jpeg *.gif *.bmp *.webp *.tif *.tiff";
  const QString audio = "*.wav *.flac *.ogg *.opus *.mp3 *.aif *.aiff *.rf64 *.w64 *.caf";
  const QString vectors = "*.csv *.tsv *.txt *.data *.dat *.cod *.gz *.idx* *ubyte";
  const QString models = QString("*.%1 *.cod").arg(kModelSuffix);
  const QString taps = "*.csv *.tsv *.txt *.fcf *.wav *.flac *.h *.hpp *.c";
  if (wanted == Wanted::Bank) return QString("Banks and taps (*.json %1);;All files (*)").arg(taps);
  if (wanted == Wanted::Taps)
    return QString("Tables, impulse responses and C headers (%1);;All files (*)").arg(taps);
  if (wanted == Wanted::Vectors) return QString("Vectors (%1);;All files (*)").arg(vectors);
  if (wanted == Wanted::Model) return QString("Models (%1);;All files (*)").arg(models);
  if (wanted == Wanted::Lesson) return "Lessons (*.lesson);;All files (*)";
  return QString(
             "All that Kernelscope reads (%1 %2 %3 %4 %5 %6);;Workspaces, recordings and lessons (%6);;"
             "Cities, tours and outlines (%1);;Pictures (%2);;"
             "Audio (%3);;Labelled vectors (%4);;Models (%5);;All files (*)")
      .arg(cities, pictures, audio, vectors, models, "*.kswork *.ksrec *.lesson");
}

}  // namespace

void askForInput(QWidget* parent, const QString& title, Wanted wanted,
                 const std::function<void(const QString&)>& chosen) {
  const bool folder = wanted == Wanted::Folder;
  auto* dialog = new QFileDialog(parent, title, {}, folder ? QString() : filtersFor(wanted));
  dialog->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFile);
  dialog->setOption(QFileDialog::HideNameFilterDetails);
  present(dialog, chosen);
}

void askForOutput(QWidget* parent, const QString& title, Output output, const std::vector<FileKind>& kinds,
                  const QString& stem, const std::function<void(const QString&)>& chosen,
                  std::optional<FilesInUse::Use> own) {
  QStringList filters;
  for (const FileKind& kind : kinds) filters << QString("%1 (*%2)").arg(kind.title, kind.suffix);
  auto* dialog = new QFileDialog(parent, title, {}, filters.join(";;"));
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(kinds.front().suffix);
  dialog->selectFile(stem + kinds.front().suffix);
  QObject::connect(dialog, &QFileDialog::filterSelected, dialog,
                   [dialog, filters, kinds](const QString& filter) {
                     if (const auto index = filters.indexOf(filter); index >= 0)
                       dialog->setDefaultSuffix(kinds[index].suffix);
                   });
  present(dialog, [parent, output, own, chosen](const QString& path) {
    if (!FilesInUse::of(parent).allows(path, own)) return;
    for (const QString& file :
         output == Output::Film && isFolder(path) ? framesIn(path) : QStringList{path}) {
      const QString why = whyNotReplaced(file, file == path ? output : Output::Figure);
      if (why.isEmpty()) continue;
      return askToReplace(
          parent,
          QString("“%1” would be lost, since %2. Replace it anyway?").arg(QFileInfo(file).fileName(), why),
          [chosen, path] { chosen(path); });
    }
    chosen(path);
  });
}

void askToReplace(QWidget* parent, const QString& question, const std::function<void()>& replace) {
  auto* box = new QMessageBox(QMessageBox::NoIcon, "Replace", question,
                              QMessageBox::Yes | QMessageBox::Cancel, parent);
  box->setTextFormat(Qt::PlainText);
  box->button(QMessageBox::Yes)->setText("Replace");
  box->setDefaultButton(QMessageBox::Cancel);
  box->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(box, &QMessageBox::finished, parent, [replace](int answer) {
    if (answer == QMessageBox::Yes) replace();
  });
  box->open();
}

void askToSave(QWidget* parent, const QString& title, const QString& question,
               const std::function<void()>& save, const std::function<void()>& discard) {
  auto* box = new QMessageBox(QMessageBox::NoIcon, title, question,
                              QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, parent);
  box->setTextFormat(Qt::PlainText);
  box->button(QMessageBox::Discard)->setText("Discard");
  box->setDefaultButton(QMessageBox::Save);
  box->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(box, &QMessageBox::finished, parent, [save, discard](int answer) {
    if (answer == QMessageBox::Save) save();
    if (answer == QMessageBox::Discard) discard();
  });
  box->open();
}

}  // namespace ks::app
