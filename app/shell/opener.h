#pragma once

#include "app/shell/controller.h"

class QMimeData;

namespace ks::app {

/// Takes a file, a sample or pasted rows through the loader, and hands what comes of it to its workbench.
class Opener : public QObject {
  Q_OBJECT

 public:
  Opener(QWidget* window, Session& session, const Controllers& controllers);

  /// Without `settings`, the input is to be run as the controls are set.
  void open(LoadRequest source, const std::optional<Settings>& settings = {});

  /// Shows how the table of `source` is read, and opens it as the user then says.
  void review(const LoadRequest& source, const std::optional<Settings>& settings = {});

  /// A file, or the text of a table, from the clipboard or a drag.
  static std::optional<LoadRequest> sourceIn(const QMimeData* data);

  double progress() const { return load_.progress.share; }

 Q_SIGNALS:
  void progressed();
  void failed(const QString& why, const ks::ui::Banner::Buttons& buttons);
  void loaded(const ks::app::Opening& opening);  ///< an input, once no edits would be lost to it
  void attached(const ks::app::Opening& opening);

 private:
  void finish(const Outcome& outcome);

  QWidget* window_;
  Runner& loader_;
  Ledger& ledger_;
  const Controllers& controllers_;
  Opening opening_;  ///< what was asked for last, here or by a command
  RunLog load_;
};

}  // namespace ks::app
