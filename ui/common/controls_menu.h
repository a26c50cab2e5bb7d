#pragma once

#include <QMenu>

class QComboBox;
class QToolButton;

namespace ks::ui {

/// Lists the pickers now on screen, and the buttons that no other menu has, panel by panel.
class ControlsMenu : public QMenu {
 public:
  explicit ControlsMenu(QWidget* window);

 private:
  void fill();
  void addButton(QToolButton* button);
  void addPicker(QComboBox* picker);

  QWidget* window_;
};

}  // namespace ks::ui
