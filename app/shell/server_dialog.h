#pragma once

#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QTextEdit>

#include "app/session/connector.h"
#include "ui/common/widgets.h"

namespace ks::app {

/// Asks for a server, and then shows how connecting goes and what it asks. It is accepted once the server is
/// in use, and to close it cancels the attempt.
class ServerDialog : public QDialog {
 public:
  ServerDialog(QWidget* window, Engines& engines);

  void offer(const Server& suggestion);

  /// With `mayCopy`, the offer to copy the engine counts as accepted.
  void connectTo(const Server& server, bool mayCopy);

  void done(int result) override;

 private:
  void arrange();
  bool byCommand() const;
  void showRoute();
  void goOn();
  void ask(const Question& question);
  void showState();

  QWidget* form_ = new QWidget;
  QComboBox* route_;
  QLineEdit* target_ = new QLineEdit;
  QLabel* hint_ = ui::makeLabel("", "muted");
  ui::ElidedLabel* stage_ = new ui::ElidedLabel("muted");
  QProgressBar* progress_ = new QProgressBar;
  QTextEdit* message_ = new QTextEdit;
  QLineEdit* secret_ = new QLineEdit;
  QPushButton* cancel_ = new QPushButton("Cancel");
  QPushButton* next_ = new QPushButton;

  Connector connector_;
  Server typed_;  ///< each route keeps its text
  std::optional<Question> question_;
  QString failure_;
  bool mayCopy_ = false;
};

}  // namespace ks::app
