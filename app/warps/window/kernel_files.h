#pragma once

#include <QPointer>

#include "app/shell/controller.h"
#include "app/warps/window/source_file.h"

class QMessageBox;

namespace ks::ui {
class KernelEditor;
}

namespace ks::app {

class WarpsController;

/// The source in the editor as a document: its name, its file, and whether it has been saved.
class KernelFiles final : public WorkbenchFiles {
 public:
  KernelFiles(const ControllerContext& context, WarpsController& kernels);

  const QString& name() const { return name_; }

  /// Puts another source into the editor, with no edits and no history. `path` may be empty.
  void open(const QString& name, const QString& source, const QString& path = {});
  void rename(const QString& name);

  /// Takes up what another program has written to the file, if the page is in sight.
  void reload();

  /// The workspace that is being restored was made while there were unsaved edits.
  void expectUnsaved(bool unsaved) { wasUnsaved_ = unsaved; }

  void accept(const Opening& opening) override;
  Shared unsavedEdits(bool inLesson) override;
  bool wouldLoseEdits() const override;
  void protectEdits(const Sequel& then) override;
  void saved(const BenchState& state) override;
  void restored(bool recovered, const Origins& origins) override;

 private:
  ui::KernelEditor& editor() const;
  void markSaved(std::optional<QString> source);
  void showName();
  void save(const Sequel& then);
  void saveAs(const Sequel& then);
  void write(const QString& path, const Sequel& then);
  void askToReload();
  void takeNews(bool intoEditor);

  QWidget* window_;
  WarpsController& kernels_;
  SourceFile file_;
  QString name_;
  std::optional<QString> saved_ = QString();  ///< the source that would be no loss; none after a crash
  bool wasUnsaved_ = false;
  QPointer<QMessageBox> question_;
};

}  // namespace ks::app
