#pragma once

#include <QTextBlock>
#include <QTextEdit>
#include <functional>

class QSyntaxHighlighter;

namespace ks::ui {

/// A plain editor for CUDA C, which colours and indents it. Long lines wrap, so that no figure cuts code off.
/// Tab indents, unless it has just brought the focus here. Escape is the keyboard's other way out.
class CodeEditor : public QTextEdit {
  Q_OBJECT

 public:
  CodeEditor();

  const QString& source() const { return source_; }

  void open(const QString& source);     ///< which cannot be undone
  void rewrite(const QString& source);  ///< as one edit, which leaves the caret and the scrolling alone

  int caretLine() const { return textCursor().blockNumber() + 1; }
  void placeCaret(int line, int column);  ///< both from 1

  /// In pixels, beyond the size that suits the width.
  int magnification() const { return magnification_; }
  void magnify(int pixels);
  void letterLike(const CodeEditor& leader);  ///< from now on

 Q_SIGNALS:
  void sourceChanged();
  void letteringChanged();
  void edited();  ///< by anything but `open`

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void focusInEvent(QFocusEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;
  bool canInsertFromMimeData(const QMimeData* mime) const override;
  void insertFromMimeData(const QMimeData* mime) override;

 private:
  void noteChange();
  void fitLettering();
  QString indentStep() const;
  void breakLine();
  void toggleComments();
  void unindent(const QTextBlock& line);
  void forSelectedLines(const std::function<void(const QTextBlock&)>& change);

  QSyntaxHighlighter* highlighter_;
  const CodeEditor* leader_ = nullptr;
  QString source_;
  int pixels_ = 0;
  int magnification_ = 0;
  bool dark_;
  bool opening_ = false;
};

}  // namespace ks::ui
