#include "ui/warps/code_editor.h"

#include <QKeyEvent>
#include <QMimeData>
#include <QSyntaxHighlighter>
#include <algorithm>

#include "ui/common/theme.h"
#include "ui/profile/source_view.h"

namespace ks::ui {
namespace {

class CudaHighlighter : public QSyntaxHighlighter {
 public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

 protected:
  // The line is wrapped so that a comment which it continues, or leaves open, is whole.
  void highlightBlock(const QString& line) override {
    constexpr int kInComment = 1;
    const QString opening = previousBlockState() == kInComment ? "/* " : "";
    const auto shift = static_cast<int>(opening.size());
    setCurrentBlockState(0);
    for (const SyntaxToken& token : tokensOf(opening + line + "\n*/")) {
      const int start = std::max(0, token.start - shift);
      const int end = token.start - shift + token.length;
      const bool comment = token.kind == SyntaxToken::Kind::Comment;
      const bool annotation = comment && QStringView(line).mid(start).startsWith(u"// kernelscope:");
      if (comment && end > line.size()) setCurrentBlockState(kInComment);
      setFormat(start, end - start, annotation ? theme().green : syntaxInk(token.kind));
    }
  }
};

int indentWidth(const QString& line) {
  return static_cast<int>(std::ranges::find_if(line, [](QChar each) { return !each.isSpace(); }) -
                          line.begin());
}

QTextCursor selectionIn(const QTextBlock& line, int from, int count) {
  QTextCursor cursor(line);
  cursor.setPosition(line.position() + from);
  cursor.setPosition(line.position() + from + count, QTextCursor::KeepAnchor);
  return cursor;
}

}  // namespace

CodeEditor::CodeEditor() : highlighter_(new CudaHighlighter(document())), dark_(theme().dark) {
  setAcceptRichText(false);
  setFrameShape(NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);  // or the lines would wrap anew as it comes and goes
  setStyleSheet("QTextEdit { background: transparent; }");
  setMinimumSize(220, 50);
  connect(this, &QTextEdit::textChanged, this, &CodeEditor::noteChange);
  fitLettering();
  open({});
}

void CodeEditor::open(const QString& source) {
  opening_ = true;
  setUndoRedoEnabled(false);
  setPlainText(source);
  hangLines(*document(), 2);
  setUndoRedoEnabled(true);
  noteChange();
  opening_ = false;
}

void CodeEditor::rewrite(const QString& source) {
  if (source == source_) return;
  const auto common = [](const auto& one, const auto& oneEnd, const auto& other, const auto& otherEnd) {
    return static_cast<int>(std::mismatch(one, oneEnd, other, otherEnd).first - one);
  };
  const int head = common(source.cbegin(), source.cend(), source_.cbegin(), source_.cend());
  const int tail = common(source.crbegin(), source.crend() - head, source_.crbegin(), source_.crend() - head);
  QTextCursor cursor(document());
  cursor.beginEditBlock();
  cursor.setPosition(head);
  cursor.setPosition(static_cast<int>(source_.size()) - tail, QTextCursor::KeepAnchor);
  cursor.insertText(source.mid(head, source.size() - head - tail));
  cursor.endEditBlock();
}

/// Not `toPlainText`, which would change no-break spaces.
void CodeEditor::noteChange() {
  const QString now = document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
  if (std::exchange(source_, now) == now) return;
  Q_EMIT sourceChanged();
  if (!opening_) Q_EMIT edited();
}

void CodeEditor::placeCaret(int line, int column) {
  const QTextBlock block = document()->findBlockByNumber(line - 1);
  if (!block.isValid()) return;
  setTextCursor(
      selectionIn(block, column > 0 ? std::min(column, block.length()) - 1 : indentWidth(block.text()), 0));
}

void CodeEditor::magnify(int pixels) {
  magnification_ = std::clamp(pixels, -2, 16);
  fitLettering();
}

void CodeEditor::letterLike(const CodeEditor& leader) {
  leader_ = &leader;
  connect(leader_, &CodeEditor::letteringChanged, this, &CodeEditor::fitLettering);
  fitLettering();
}

void CodeEditor::fitLettering() {
  constexpr int kBesideCode = 100;
  constexpr int kWidthForEachPixel = 41;  // which shows 68 characters of a line
  const int pixels = leader_ != nullptr
                         ? leader_->pixels_
                         : std::clamp((width() - kBesideCode) / kWidthForEachPixel, 10, 16) + magnification_;
  if (std::exchange(pixels_, pixels) == pixels) return;
  setFont(codeFont(pixels));
  setTabStopDistance(4 * QFontMetricsF(codeFont(pixels)).horizontalAdvance(' '));
  Q_EMIT letteringChanged();
}

QString CodeEditor::indentStep() const {
  return source_.contains("\n\t") ? "\t" : "  ";
}

void CodeEditor::breakLine() {
  QTextCursor cursor = textCursor();
  cursor.beginEditBlock();
  cursor.removeSelectedText();
  const QString before = cursor.block().text().left(cursor.positionInBlock());
  const QString indent = "\n" + before.left(indentWidth(before));
  const bool opens = before.trimmed().endsWith('{');
  cursor.insertText(opens ? indent + indentStep() : indent);
  const int inside = cursor.position();
  if (opens && document()->characterAt(inside) == '}') cursor.insertText(indent);
  cursor.endEditBlock();
  cursor.setPosition(inside);
  setTextCursor(cursor);
}

void CodeEditor::forSelectedLines(const std::function<void(const QTextBlock&)>& change) {
  QTextCursor cursor = textCursor();
  const int last =
      document()->findBlock(cursor.selectionEnd() - (cursor.hasSelection() ? 1 : 0)).blockNumber();
  cursor.beginEditBlock();
  for (QTextBlock line = document()->findBlock(cursor.selectionStart());
       line.isValid() && line.blockNumber() <= last; line = line.next())
    change(line);
  cursor.endEditBlock();
}

void CodeEditor::unindent(const QTextBlock& line) {
  selectionIn(line, 0, std::min(indentWidth(line.text()), static_cast<int>(indentStep().size())))
      .removeSelectedText();
}

void CodeEditor::toggleComments() {
  bool all = true;
  forSelectedLines([&all](const QTextBlock& line) {
    const QString code = line.text().trimmed();
    all = all && (code.isEmpty() || code.startsWith("//"));
  });
  forSelectedLines([all](const QTextBlock& line) {
    const int start = indentWidth(line.text());
    const QString code = line.text().mid(start);
    if (code.isEmpty()) return;
    selectionIn(line, start, all ? (code.startsWith("// ") ? 3 : 2) : 0).insertText(all ? "" : "// ");
  });
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (isReadOnly()) return QTextEdit::keyPressEvent(event);
  if (key != Qt::Key_Shift) setTabChangesFocus(false);
  if (key == Qt::Key_Escape) {
    window()->setFocus();
  } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
    breakLine();
  } else if (key == Qt::Key_Slash && event->modifiers().testFlag(Qt::ControlModifier)) {
    toggleComments();
  } else if (key == Qt::Key_Backtab) {
    forSelectedLines([this](const QTextBlock& line) { unindent(line); });
  } else if (key == Qt::Key_Tab && textCursor().hasSelection()) {
    forSelectedLines([this](const QTextBlock& line) { QTextCursor(line).insertText(indentStep()); });
  } else if (key == Qt::Key_Tab) {
    insertPlainText(indentStep());
  } else if (QTextCursor cursor = textCursor();
             event->text() == "}" && !cursor.hasSelection() && cursor.block().text().trimmed().isEmpty()) {
    cursor.beginEditBlock();
    unindent(cursor.block());
    cursor.insertText("}");
    cursor.endEditBlock();
  } else {
    QTextEdit::keyPressEvent(event);
  }
}

void CodeEditor::focusInEvent(QFocusEvent* event) {
  setTabChangesFocus(event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason);
  QTextEdit::focusInEvent(event);
}

void CodeEditor::mousePressEvent(QMouseEvent* event) {
  setTabChangesFocus(false);
  QTextEdit::mousePressEvent(event);
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
  fitLettering();
  QTextEdit::resizeEvent(event);
}

void CodeEditor::changeEvent(QEvent* event) {
  QTextEdit::changeEvent(event);
  if (event->type() == QEvent::StyleChange && std::exchange(dark_, theme().dark) != theme().dark)
    highlighter_->rehighlight();
}

/// A file that is dropped here is for the window to open.
bool CodeEditor::canInsertFromMimeData(const QMimeData* mime) const {
  return mime->hasText() && !mime->hasUrls();
}

void CodeEditor::insertFromMimeData(const QMimeData* mime) {
  if (isReadOnly()) return;
  insertPlainText(mime->text().replace(QChar::LineSeparator, '\n'));
  ensureCursorVisible();
}

}  // namespace ks::ui
