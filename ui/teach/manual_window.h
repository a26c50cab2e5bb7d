#pragma once

#include <QDialog>

class QMenuBar;
class QTextBrowser;

namespace ks::ui {

/// The manual that is built into the program, and the list of keys.
class ManualWindow : public QDialog {
 public:
  explicit ManualWindow(QWidget* window);

  /// `page` is a path from the sources' root, and may name a heading after `#`.
  void showPage(const QString& page);

  /// Those of the menus' entries, for all workbenches.
  void showKeys(const QMenuBar& menus);

 private:
  class Browser;
  Browser* browser_;
};

}  // namespace ks::ui
