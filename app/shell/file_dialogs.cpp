#include "app/shell/file_dialogs.h"

#include <QFileDialog>

namespace ks::app {
namespace {

void present(QFileDialog* dialog, const std::function<void(const QString&)>& chosen) {
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QFileDialog::fileSelected, dialog->parent(), chosen);
  dialog->open();
}

}  // namespace

void askForInput(QWidget* parent, const std::function<void(const QString&)>& chosen) {
  const QString cities = "*.tsp *.csv *.tsv *.txt";
  const QString audio = "*.wav *.flac *.ogg *.opus *.mp3 *.aif *.aiff *.rf64 *.w64 *.caf";
  auto* dialog = new QFileDialog(
      parent, "Open", {},
      QString("Cities and audio (%1 %2);;Cities (%1);;Audio (%2);;All files (*)").arg(cities, audio));
  dialog->setFileMode(QFileDialog::ExistingFile);
  dialog->setOption(QFileDialog::HideNameFilterDetails);
  present(dialog, chosen);
}

void askForOutput(QWidget* parent, const QString& title, const QString& filter, const QString& suggestion,
                  const std::function<void(const QString&)>& chosen) {
  auto* dialog = new QFileDialog(parent, title, {}, filter);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(QFileInfo(suggestion).suffix());
  dialog->selectFile(suggestion);
  present(dialog, chosen);
}

}  // namespace ks::app
