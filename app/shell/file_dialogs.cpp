#include "app/shell/file_dialogs.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QListView>
#include <QMessageBox>
#include <QPushButton>

#include "app/io/frame_files.h"
#include "app/io/paths.h"
#include "app/session/input_reader.h"
#include "app/shell/main_window.h"

namespace ks::app {
namespace {

/// Qt's own dialog selects each folder and file that the typed text passes through. Unless its field has the
/// focus, it never lets them go and copies their names back, and Enter then takes the first of them. Without
/// a window manager, keys do reach a window that has no focus.
void trustTyping(const QFileDialog& dialog) {
  auto* field = dialog.findChild<QLineEdit*>("fileNameEdit");
  auto* list = dialog.findChild<QListView*>("listView");
  if (field == nullptr || list == nullptr) return;  // the desktop's dialog
  QObject::connect(field, &QLineEdit::textEdited, list, [field, list] {
    if (field->hasFocus()) return;
    list->clearSelection();
    list->selectionModel()->blockSignals(true);
  });
  QObject::connect(field, &QLineEdit::textChanged, list,
                   [list] { list->selectionModel()->blockSignals(false); });
}

/// Empty for a sample, or for pasted rows.
QString folderForOutput(QWidget* parent, const FilesInUse::Use& own) {
  const FilesInUse& files = FilesInUse::of(parent);
  QStringList paths = files.paths(own);
  if (auto* window = dynamic_cast<MainWindow*>(files.parent()))
    paths << files.paths(window->stage().workbench()->name) << files.paths(FilesInUse::kWorkspace);
  for (const QString& path : paths) {
    if (path.isEmpty() || path.startsWith(':')) continue;
    const QFileInfo file(QDir::cleanPath(absolutePath(path)));
    if (file.isFile() || file.isDir()) return file.path();
  }
  return {};
}

void present(QFileDialog* dialog, const std::function<void(const QString&)>& chosen) {
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QFileDialog::fileSelected, dialog->parent(), chosen);
  dialog->open();
  trustTyping(*dialog);
}

}  // namespace

QString filterOfEverything() {
  const QString documents = "*.kswork *.ksrec *.lesson";
  QStringList patterns;
  QStringList filters{"Workspaces, recordings and lessons (" + documents + ")"};
  for (const Workbench* workbench : workbenches()) {
    for (const InputReader::FileFilter& filter : workbench->reader.fileFilters) {
      patterns << filter.patterns;
      filters << QString("%1 (%2)").arg(filter.title, filter.patterns);
    }
  }
  return QString("All that Kernelscope reads (%1 %2);;%3")
      .arg(patterns.join(' '), documents, filters.join(";;"));
}

void askForInput(QWidget* parent, const QString& title, const QString& filter,
                 const std::function<void(const QString&)>& chosen) {
  const bool folder = filter.isEmpty();
  auto* dialog = new QFileDialog(parent, title, {}, folder ? QString() : filter + ";;All files (*)");
  dialog->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFile);
  dialog->setOption(QFileDialog::HideNameFilterDetails);
  present(dialog, chosen);
}

void askForOutput(QWidget* parent, const QString& title, Output output, const std::vector<FileKind>& kinds,
                  const QString& stem, const std::function<void(const QString&)>& chosen,
                  const FilesInUse::Use& own, const NextTitles& next) {
  QStringList filters;
  for (const FileKind& kind : kinds) filters << QString("%1 (*%2)").arg(kind.title, kind.suffix);
  auto* dialog = new QFileDialog(parent, title, folderForOutput(parent, own), filters.join(";;"));
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(kinds.front().suffix);
  dialog->selectFile(stem + kinds.front().suffix);
  QObject::connect(dialog, &QFileDialog::filterSelected, dialog,
                   [dialog, filters, kinds](const QString& filter) {
                     if (const auto index = filters.indexOf(filter); index >= 0)
                       dialog->setDefaultSuffix(kinds[index].suffix);
                   });
  present(dialog, [parent, output, own, chosen, next](const QString& path) {
    if (!FilesInUse::of(parent).allows(path, own)) return;
    for (const QString& file :
         output == Output::Film && isFolder(path) ? framesIn(path) : QStringList{path}) {
      const QString why = whyNotReplaced(file, file == path ? output : Output::Figure, next);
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
