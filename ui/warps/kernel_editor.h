#pragma once

#include "gpu/warps/kernel_version.h"
#include "ui/common/theme.h"
#include "ui/warps/code_editor.h"
#include "ui/warps/line_match.h"

namespace ks::ui {

/// The editor with the model's findings at their lines. Each finding belongs to the source that it was made
/// of: it follows its line through edits, and goes when that line is changed.
class KernelEditor : public CodeEditor {
  Q_OBJECT

 public:
  /// All that is shown at one line.
  struct Mark {
    enum class Tone { None, Count, Warning, Error };

    Tone tone = Tone::None;
    QString figure;   ///< in the gutter
    QString message;  ///< after the code
    QString account;  ///< the tooltip
    double waste = 0;
  };

  KernelEditor();

  void setRun(const KernelVersion& run);        ///< its counts and faults; it may be null
  void setLatest(const KernelVersion& latest);  ///< its errors and warnings

  /// Tints the lines that `other` lacks; none if it is null.
  void markChanges(const KernelVersion& other, QColor Theme::*tint);
  void scrollLike(const KernelEditor& leader);  ///< which has marked its changes from this source
  void revealChange();                          ///< the first, unless one is in sight

  // These lines are those of the run's source.
  void setStepLine(int line, bool reveal);
  int lineOfRun(int line) const { return sinceRun_.before(line); }
  int lineInText(int lineOfRun) const { return sinceRun_.after(lineOfRun); }

  void goToProblem(const warps::Diagnostic& problem);  ///< one of the latest's

  Mark markAt(int line) const;
  int stepLine() const { return lineInText(stepLine_); }
  QRectF boxOf(int line) const;  ///< in the viewport, and at the same height in the gutter

 Q_SIGNALS:
  void lineChosen(int lineOfRun);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool viewportEvent(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void matchLines();
  void fitGutter();
  void scrollTo(int line);
  void choose(int line);
  int lineAt(int y) const;
  void forVisibleLines(const std::function<void(int line, const QRectF& box)>& visit) const;
  QColor fillAt(int line, const Mark& mark) const;
  void paintMessage(QPainter& painter, int line, const Mark& mark) const;
  void paintGutter();

  QWidget* gutter_;
  KernelVersion run_;
  KernelVersion latest_;
  KernelVersion other_;
  LineMatch sinceRun_;
  LineMatch sinceLatest_;
  LineMatch sinceOther_;
  QColor Theme::*changeTint_ = nullptr;
  int stepLine_ = 0;
  double numberWidth_ = 0;
};

}  // namespace ks::ui
