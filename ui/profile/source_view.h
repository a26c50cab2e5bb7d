#pragma once

#include <QTextEdit>

#include "ui/profile/syntax.h"

namespace ks::ui {

QFont codeFont(int pixels);
QColor syntaxInk(SyntaxToken::Kind kind);

/// Indents the rest of each line that wraps.
void hangLines(QTextDocument& code, double spacing);

/// A source file, read-only, with line numbers, colours and one part marked. Long lines wrap.
class SourceView : public QTextEdit {
 public:
  SourceView();

  /// `path` is from the repository's root, and the marked part begins at `line`, unless that is -1. Asking
  /// again for what is shown leaves the scrolling alone.
  void showSource(const QString& path, int line);

  void showText(const QString& source, int line);  ///< the same for a text of the user's

  LineSpan marked() const { return marked_; }
  void scrollToMarked();

  /// Empty if that file is not embedded.
  static QString sourceOf(const QString& path);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void colour();
  void fitLettering();
  void paintLines(QPainter& painter, int room, bool numbered) const;

  QWidget* gutter_;
  QString path_;
  QString source_;
  int line_ = -1;
  LineSpan marked_;
  int pixels_ = 0;
  bool dark_ = false;
  bool scrolledByUser_ = false;
};

}  // namespace ks::ui
