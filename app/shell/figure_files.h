#pragma once

#include <QPointer>

#include "app/shell/animation.h"
#include "ui/teach/figure_dialog.h"

namespace ks::app {

/// The format that a path's suffix names. Throws UsageError.
ui::FigureFormat figureFormatOf(const QString& path);

/// The dialogs through which figures and animations leave the window. They return at once.
class FigureFiles : public QObject {
  Q_OBJECT

 public:
  FigureFiles(QWidget* window, WindowStage& stage);

  void ask(ui::FigureDialog::Purpose purpose);

  /// To the clipboard, as the dialog was last set.
  void copy();

  /// The dialog's choices, which persist between starts.
  QJsonObject choices() const;
  void setChoices(const QJsonObject& choices);

 Q_SIGNALS:
  void failed(const QString& why);
  void told(const QString& news);

 private:
  ui::FigureDialog::Choice suggestion();
  QImage draw(const ui::FigureDialog::Choice& choice);
  void copy(const ui::FigureDialog::Choice& choice);
  void save(const QString& path);
  void animate(const QString& path);
  void attempt(const std::function<void()>& work);

  QWidget* window_;
  WindowStage& stage_;
  ui::FigureDialog::Choice last_;
  QPointer<Animation> animation_;
};

}  // namespace ks::app
