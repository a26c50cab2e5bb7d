#pragma once

#include <QMenuBar>

#include "app/shell/opener.h"
#include "ui/common/widgets.h"

namespace ks::app {

/// One line that says how the file on show was read, with the way to its preview. It takes the room beside
/// the menus, since a low window has none above the page.
class ReadingLine : public QWidget {
 public:
  ReadingLine(QMenuBar& menus, QAction* review, Opener& opener);

  /// Of no workbench, it is hidden.
  void showOf(const Controller* controller);

  /// The preview's button, if it can carry out one of the remedies.
  Buttons buttonsFor(const Remedies& remedies) const;

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void fitRoom();

  QMenuBar& menus_;
  QAction* review_;
  ui::ElidedLabel* line_ = new ui::ElidedLabel("muted");
  QToolButton* button_;
  const Controller* controller_ = nullptr;
};

}  // namespace ks::app
