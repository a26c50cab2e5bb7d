#include "ui/warps/kernel_editor.h"

#include <QAbstractTextDocumentLayout>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/warps/count_wording.h"

namespace ks::ui {
namespace {

using MarkTone = KernelEditor::Mark::Tone;

QFont chipFont(const QFont& code) {
  return fontOf(std::max(10, code.pixelSize() - 2), true);
}

QColor inkOfMark(const KernelEditor::Mark& mark) {
  if (mark.tone == MarkTone::Count) return inkOfWaste(mark.waste);
  return mark.tone == MarkTone::Error ? theme().rose : theme().warm;
}

}  // namespace

KernelEditor::KernelEditor() : gutter_(new QWidget(this)) {
  gutter_->setObjectName("gutter");
  gutter_->setCursor(Qt::PointingHandCursor);
  gutter_->installEventFilter(this);
  connect(this, &CodeEditor::sourceChanged, this, &KernelEditor::matchLines);
  connect(verticalScrollBar(), &QScrollBar::valueChanged, gutter_, qOverload<>(&QWidget::update));
  fitGutter();
}

void KernelEditor::setRun(const KernelVersion& run) {
  run_ = run;
  if (!run) stepLine_ = 0;
  matchLines();
}

void KernelEditor::setLatest(const KernelVersion& latest) {
  latest_ = latest;
  matchLines();
}

void KernelEditor::markChanges(const KernelVersion& other, QColor Theme::*tint) {
  other_ = other;
  changeTint_ = tint;
  matchLines();
}

void KernelEditor::matchLines() {
  const auto since = [this](const KernelVersion& version) {
    return version ? LineMatch(text(version.kernel->source), source()) : LineMatch();
  };
  sinceRun_ = since(run_);
  sinceLatest_ = since(latest_);
  sinceOther_ = since(other_);

  QList<ExtraSelection> underlines;
  for (const warps::Diagnostic& problem :
       latest_ ? latest_.result->diagnostics : std::vector<warps::Diagnostic>()) {
    const QTextBlock block = document()->findBlockByNumber(sinceLatest_.after(problem.line) - 1);
    if (!block.isValid() || problem.column < 1) continue;
    ExtraSelection word{QTextCursor(block), {}};
    const auto letters =
        QString::fromUtf8(block.text().toUtf8().left(problem.column - 1)).size();  // clang counts bytes
    word.cursor.setPosition(block.position() +
                            std::clamp(static_cast<int>(letters), 0, std::max(0, block.length() - 2)));
    word.cursor.movePosition(QTextCursor::EndOfWord, QTextCursor::KeepAnchor);
    word.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    word.format.setUnderlineColor(problem.error ? theme().rose : theme().warm);
    underlines << word;
  }
  setExtraSelections(underlines);
  fitGutter();
  viewport()->update();
  gutter_->update();
}

void KernelEditor::setStepLine(int line, bool reveal) {
  stepLine_ = line;
  if (const QRectF box = boxOf(stepLine()); reveal && (box.top() < 0 || box.bottom() > viewport()->height()))
    scrollTo(std::max(1, stepLine() - viewport()->height() / qRound(QFontMetricsF(font()).height() + 2) / 2));
  viewport()->update();
  gutter_->update();
}

void KernelEditor::scrollTo(int line) {
  verticalScrollBar()->setValue(line == 1 ? 0 : verticalScrollBar()->value() + qRound(boxOf(line).top()));
}

void KernelEditor::scrollLike(const KernelEditor& leader) {
  const int top = leader.lineAt(4);
  int kept = top;
  while (kept > 0 && leader.sinceOther_.before(kept) == 0) --kept;
  scrollTo(std::clamp(leader.sinceOther_.before(kept) + top - kept, 1, document()->blockCount()));
}

void KernelEditor::revealChange() {
  constexpr int kLinesAbove = 3;
  int first = 0;
  for (int line = 1; other_ && line <= document()->blockCount(); ++line) {
    if (sinceOther_.before(line) != 0) continue;
    if (const QRectF box = boxOf(line); box.top() >= 0 && box.bottom() <= viewport()->height()) return;
    if (first == 0) first = line;
  }
  if (first > 0) scrollTo(std::max(1, first - kLinesAbove));
}

void KernelEditor::goToProblem(const warps::Diagnostic& problem) {
  placeCaret(sinceLatest_.after(problem.line), problem.column);
  setFocus();
}

KernelEditor::Mark KernelEditor::markAt(int line) const {
  Mark mark;
  QStringList account;
  const auto note = [&](MarkTone tone, const QString& figure, const QString& message) {
    account << message;
    if (tone > mark.tone) mark = {tone, figure, message};
  };
  if (const int then = sinceLatest_.before(line); then > 0) {
    for (const warps::Diagnostic& problem : latest_.result->diagnostics) {
      if (problem.line == then)
        note(problem.error ? MarkTone::Error : MarkTone::Warning, problem.error ? "error" : "warning",
             text(problem.message));
    }
  }
  if (const int then = lineOfRun(line); then > 0) {
    const warps::Report& report = run_.result->report;
    for (const warps::Fault& fault : report.faults) {
      const QString kind = warps::nameOf(fault.kind);
      if (fault.line == then || fault.otherLine == then)
        note(MarkTone::Error, kind.size() > 10 ? "fault" : kind,
             fault.line == then ? text(fault.message)
                                : QString("Part of the fault (%1) on line %2.")
                                      .arg(kind)
                                      .arg(lineInText(fault.line) > 0 ? lineInText(fault.line) : fault.line));
    }
    if (const auto found = std::ranges::find(report.lines, then, &warps::LineCounts::line);
        found != report.lines.end()) {
      account << wasteAccount(found->counts);
      if (mark.tone == MarkTone::None)
        mark = {MarkTone::Count, wasteFigure(found->counts), {}, {}, found->counts.waste()};
    }
    if (!account.isEmpty() && !sinceRun_.same()) account << "The counts are from before your last edit.";
  }
  mark.account = account.join('\n');
  return mark;
}

QRectF KernelEditor::boxOf(int line) const {
  const QTextBlock block = document()->findBlockByNumber(line - 1);
  if (!block.isValid()) return {};
  const QRectF box = document()->documentLayout()->blockBoundingRect(block);
  return {0, std::round(box.top()) - verticalScrollBar()->value() - 1, 1.0 * viewport()->width(),
          std::round(box.height()) + 2};
}

int KernelEditor::lineAt(int y) const {
  const int line = cursorForPosition({0, y}).blockNumber() + 1;
  return y <= boxOf(line).bottom() ? line : 0;
}

void KernelEditor::forVisibleLines(const std::function<void(int, const QRectF&)>& visit) const {
  for (int line = std::max(1, lineAt(0) - 1); line <= document()->blockCount(); ++line) {
    const QRectF box = boxOf(line);
    if (box.top() > viewport()->height()) break;
    visit(line, box);
  }
}

QColor KernelEditor::fillAt(int line, const Mark& mark) const {
  if (mark.tone >= MarkTone::Warning)
    return mark.tone == MarkTone::Error ? theme().errorFill : theme().noteFill;
  if (other_)
    return sinceOther_.before(line) == 0 ? blend(theme().field, theme().*changeTint_, 0.11) : theme().field;
  return line == stepLine() ? blend(theme().field, theme().accent, 0.15) : theme().field;
}

void KernelEditor::paintMessage(QPainter& painter, int line, const Mark& mark) const {
  QTextCursor end(document()->findBlockByNumber(line - 1));
  end.movePosition(QTextCursor::EndOfBlock);
  QRectF box = cursorRect(end).translated(16, 0);
  box.setRight(viewport()->width() - 4);
  constexpr double kLeastWidth = 90;
  painter.setFont(fontOf(font().pixelSize() - 1));
  if (box.width() >= kLeastWidth)
    paintText(painter, box, mark.message.simplified(), blend(inkOfMark(mark), theme().text, 0.2));
}

void KernelEditor::paintEvent(QPaintEvent* event) {
  {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().field);
    forVisibleLines([&](int line, const QRectF& box) {
      const Mark mark = markAt(line);
      painter.fillRect(box, fillAt(line, mark));
      if (!mark.message.isEmpty()) paintMessage(painter, line, mark);
    });
  }
  CodeEditor::paintEvent(event);
}

void KernelEditor::paintGutter() {
  QPainter painter(gutter_);
  painter.setRenderHint(QPainter::Antialiasing);
  const double right = gutter_->width();
  const double rowHeight = QFontMetricsF(font()).height() + 2;
  const bool current = sinceRun_.same();
  painter.fillRect(QRectF(right - numberWidth_, 0, numberWidth_, gutter_->height()), theme().field);
  forVisibleLines([&](int line, const QRectF& box) {
    const Mark mark = markAt(line);
    const bool atStep = line == stepLine();
    const QRectF number(right - numberWidth_, box.top(), numberWidth_, box.height());
    painter.setOpacity(1);
    painter.fillRect(number, atStep ? theme().accent : fillAt(line, mark));
    painter.setFont(font());
    paintText(painter, {number.left(), box.top(), numberWidth_ - 4, rowHeight}, QString::number(line),
              atStep ? theme().onAccent : blend(theme().faint, theme().muted, 0.4), Qt::AlignRight);
    if (mark.tone == MarkTone::None) return;

    const bool counted = mark.tone == MarkTone::Count;
    const QColor ink = inkOfMark(mark);
    if (counted && !current) painter.setOpacity(0.4);
    painter.fillRect(QRectF(number.left() - 3, box.top(), 3, box.height()),
                     mark.figure.isEmpty() ? withAlpha(ink, 0.35) : ink);
    if (mark.figure.isEmpty()) return;
    const bool strong = !counted || mark.waste >= 0.5;
    const QRectF chip(0, box.top() + 1, number.left() - 5, rowHeight - 2);
    if (!counted || mark.waste >= kNotableWaste) {
      painter.setPen(Qt::NoPen);
      painter.setBrush(strong ? ink : withAlpha(ink, 0.18));
      painter.drawRoundedRect(chip, 3, 3);
    }
    painter.setFont(chipFont(font()));
    paintText(painter, chip.adjusted(0, 0, -3, 0), mark.figure,
              strong ? theme().onAccent : blend(ink, theme().text, 0.25), Qt::AlignRight);
  });
}

void KernelEditor::fitGutter() {
  numberWidth_ = widthOf(QString::number(std::max(document()->blockCount(), 10)), font()) + 7;
  const int room = qRound(widthOf("8.8× sectors", chipFont(font())) + numberWidth_) + 9;
  if (room != viewportMargins().left()) setViewportMargins(room, 0, 0, 0);
  gutter_->setGeometry(0, 0, room, height());
}

void KernelEditor::choose(int line) {
  if (lineOfRun(line) > 0) Q_EMIT lineChosen(lineOfRun(line));
}

void KernelEditor::resizeEvent(QResizeEvent* event) {
  const QRectF step = boxOf(stepLine());
  const bool inSight = !step.isNull() && step.top() >= 0 && step.top() < event->oldSize().height();
  CodeEditor::resizeEvent(event);
  fitGutter();
  if (inSight && !hasFocus()) setStepLine(stepLine_, true);
}

void KernelEditor::changeEvent(QEvent* event) {
  CodeEditor::changeEvent(event);
  if (event->type() == QEvent::FontChange || event->type() == QEvent::StyleChange) matchLines();
}

void KernelEditor::keyPressEvent(QKeyEvent* event) {
  const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  enter && event->modifiers().testFlag(Qt::ControlModifier) ? choose(caretLine())
                                                            : CodeEditor::keyPressEvent(event);
}

bool KernelEditor::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return CodeEditor::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const QString message = markAt(lineAt(help->y())).message;
  QToolTip::showText(help->globalPos(), message.isEmpty() ? message : tooltip(message), this);
  return true;
}

bool KernelEditor::eventFilter(QObject* watched, QEvent* event) {
  if (watched != gutter_) return CodeEditor::eventFilter(watched, event);
  if (event->type() == QEvent::Paint) {
    paintGutter();
  } else if (event->type() == QEvent::MouseButtonPress) {
    choose(lineAt(static_cast<QMouseEvent*>(event)->position().toPoint().y()));
  } else if (event->type() == QEvent::Wheel) {
    wheelEvent(static_cast<QWheelEvent*>(event));
  } else if (event->type() == QEvent::ToolTip) {
    const auto* help = static_cast<QHelpEvent*>(event);
    const QString account = markAt(lineAt(help->y())).account;
    QToolTip::showText(help->globalPos(), account.isEmpty() ? account : tooltip(account), gutter_);
  } else {
    return false;
  }
  return true;
}

}  // namespace ks::ui
