#pragma once

#include "app/shell/opener.h"
#include "ui/common/widgets.h"

namespace ks::app {

/// One line above the page that says how the file on show was read, with the way to its preview.
class ReadingLine : public QWidget {
 public:
  ReadingLine(QAction* review, Opener& opener);

  /// Of no workbench, it is hidden.
  void showOf(const Controller* controller);

  /// The preview's button, if it can carry out one of the remedies.
  Buttons buttonsFor(const Remedies& remedies) const;

 private:
  QAction* review_;
  ui::ElidedLabel* line_ = new ui::ElidedLabel("muted");
  QToolButton* button_;
  const Controller* controller_ = nullptr;
};

}  // namespace ks::app
