#include "ui/profile/source_view.h"

#include <QAbstractTextDocumentLayout>
#include <QFile>
#include <QFontDatabase>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <algorithm>

#include "ui/common/lettering.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

/// Empty on a system without one.
QString monospacedFamily() {
  const QStringList installed = QFontDatabase::families();
  for (const QString& family :
       QStringList{"DejaVu Sans Mono", "Noto Sans Mono", "Liberation Mono", "Ubuntu Mono", "Consolas",
                   QFontInfo(QFontDatabase::systemFont(QFontDatabase::FixedFont)).family()}) {
    if (!installed.contains(family)) continue;
    const QFontMetricsF metrics{QFont(family)};
    if (qFuzzyCompare(metrics.horizontalAdvance('i'), metrics.horizontalAdvance('W'))) return family;
  }
  return {};
}

}  // namespace

QFont codeFont(int pixels) {
  static const QString kFamily = monospacedFamily();
  QFont font = fontOf(pixels);
  if (kFamily.isEmpty()) {
    font.setWordSpacing(0.3 * pixels);  // the window's own font then, with spaces wide enough to indent
    font.setStyleStrategy(static_cast<QFont::StyleStrategy>(font.styleStrategy() | QFont::PreferNoShaping));
  } else {
    font.setFamilies({kFamily});
  }
  return font;
}

QColor syntaxInk(SyntaxToken::Kind kind) {
  const Theme& colours = theme();
  const QColor warm = blend(colours.warm, colours.text, 0.25);  // alone, it is too light for small type
  const std::array inks{
      colours.muted,  colours.green,  warm,         warm,
      colours.violet, colours.accent, colours.rose, blend(colours.text, colours.green, 0.6)};
  return inks[static_cast<int>(kind)];
}

void hangLines(QTextDocument& code, double spacing) {
  constexpr double kHangingIndent = 72;
  QTextBlockFormat lines;
  lines.setLeftMargin(kHangingIndent);
  lines.setTextIndent(-kHangingIndent);
  lines.setLineHeight(spacing, QTextBlockFormat::LineDistanceHeight);
  QTextCursor all(&code);
  all.select(QTextCursor::Document);
  all.setBlockFormat(lines);
}

SourceView::SourceView() : gutter_(new QWidget(this)) {
  setObjectName("kernelSource");
  setAccessibleName("Source code");
  setReadOnly(true);
  setUndoRedoEnabled(false);
  setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
  setFrameShape(NoFrame);
  setStyleSheet("QTextEdit { background: transparent; }");
  setMinimumSize(200, 60);
  gutter_->installEventFilter(this);
  connect(verticalScrollBar(), &QScrollBar::valueChanged, gutter_, qOverload<>(&QWidget::update));
  connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] { scrolledByUser_ = true; });
  fitLettering();
}

QString SourceView::sourceOf(const QString& path) {
  QFile file(":/sources/" + path);
  return !path.isEmpty() && file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

void SourceView::showSource(const QString& path, int line) {
  path_ = path;
  showText(sourceOf(path), line);
}

void SourceView::showText(const QString& source, int line) {
  if (source == source_ && line == line_) return;
  if (std::exchange(source_, source) != source) {
    setPlainText(source);
    hangLines(*document(), 0);
    colour();
  }
  line_ = line;
  marked_ = linesFrom(source, line);
  scrollToMarked();
  viewport()->update();
  gutter_->update();
}

void SourceView::scrollToMarked() {
  scrolledByUser_ = false;
  QAbstractTextDocumentLayout& layout = *document()->documentLayout();
  const QTextBlock first = document()->findBlockByNumber(marked_.first);
  verticalScrollBar()->setMaximum(std::max(0, qRound(layout.documentSize().height()) - viewport()->height()));
  verticalScrollBar()->setValue(marked_.first > 0 ? qRound(layout.blockBoundingRect(first).top()) : 0);
}

void SourceView::colour() {
  dark_ = theme().dark;
  QTextCursor cursor(document());
  cursor.beginEditBlock();
  for (const SyntaxToken& token : tokensOf(toPlainText())) {
    QTextCharFormat format;
    format.setForeground(syntaxInk(token.kind));
    cursor.setPosition(token.start);
    cursor.setPosition(token.start + token.length, QTextCursor::KeepAnchor);
    cursor.setCharFormat(format);
  }
  cursor.endEditBlock();
}

void SourceView::fitLettering() {
  constexpr int kWidthForEachPixel = 58;  // which shows about 90 characters of a line
  const int pixels = std::clamp(width() / kWidthForEachPixel, 11, 16);
  if (std::exchange(pixels_, pixels) != pixels) {
    setFont(codeFont(pixels));
    setViewportMargins(static_cast<int>(widthOf("000", codeFont(pixels))) + 14, 0, 0, 0);
  }
  gutter_->setGeometry(0, 0, viewportMargins().left(), viewport()->height());
}

void SourceView::paintLines(QPainter& painter, int room, bool numbered) const {
  painter.fillRect(0, 0, room, height(), theme().field);
  if (document()->isEmpty()) return;
  painter.setFont(font());
  for (QTextBlock block = cursorForPosition({}).block(); block.isValid(); block = block.next()) {
    const QRectF box =
        document()->documentLayout()->blockBoundingRect(block).translated(0, -verticalScrollBar()->value());
    if (box.top() > height()) break;
    const bool marked = marked_.holds(block.blockNumber());
    if (marked)
      painter.fillRect(QRectF(0, box.top(), room, box.height()), blend(theme().field, theme().accent, 0.07));
    if (!numbered) continue;
    if (marked) painter.fillRect(QRectF(0, box.top(), 3, box.height()), theme().accent);
    paintText(painter, {0, box.top(), room - 6.0, QFontMetricsF(font()).height()},
              QString::number(block.blockNumber() + 1), marked ? theme().muted : theme().faint,
              Qt::AlignRight);
  }
}

void SourceView::paintEvent(QPaintEvent* event) {
  {
    QPainter painter(viewport());
    paintLines(painter, viewport()->width(), false);
    if (document()->isEmpty()) {
      return paintNote(
          painter, viewport()->rect(),
          path_.isEmpty() ? "No source is linked to this name." : "This build does not hold " + path_ + ".");
    }
  }
  QTextEdit::paintEvent(event);
}

void SourceView::resizeEvent(QResizeEvent* event) {
  fitLettering();
  QTextEdit::resizeEvent(event);
  if (!scrolledByUser_) scrollToMarked();
}

void SourceView::changeEvent(QEvent* event) {
  QTextEdit::changeEvent(event);
  if (event->type() == QEvent::StyleChange && dark_ != theme().dark) colour();
}

bool SourceView::eventFilter(QObject* watched, QEvent* event) {
  if (watched != gutter_ || event->type() != QEvent::Paint) return QTextEdit::eventFilter(watched, event);
  QPainter painter(gutter_);
  paintLines(painter, gutter_->width(), true);
  return true;
}

}  // namespace ks::ui
