#include "ui/teach/script_editor.h"

#include <QAction>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QScreen>
#include <QSyntaxHighlighter>

#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/profile/source_view.h"

namespace ks::ui {
namespace {

class ScriptHighlighter : public QSyntaxHighlighter {
 public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

 protected:
  void highlightBlock(const QString& line) override {
    static const QRegularExpression kCommand(R"(^\s*(>|#.*|\S+))");
    static const QRegularExpression kFact(R"(\{[^{}]+\})");
    const QRegularExpressionMatch command = kCommand.match(line);
    const auto paint = [this](const QRegularExpressionMatch& match, const QColor& ink) {
      setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()), ink);
    };
    if (command.captured(1).startsWith('#')) return paint(command, theme().muted);
    if (command.captured(1) == "step") {
      QTextCharFormat bold;
      bold.setFontWeight(QFont::Bold);
      return setFormat(0, static_cast<int>(line.size()), bold);
    }
    paint(command, theme().accent);
    for (const QRegularExpressionMatch& fact : kFact.globalMatch(line)) paint(fact, theme().green);
  }
};

}  // namespace

ScriptEditor::ScriptEditor(const LessonActions& actions, QWidget* window)
    : QDialog(window),
      text_(new QPlainTextEdit),
      mistakes_(new QListWidget),
      slide_(new Presenter(actions, this)),
      notes_(new QTextBrowser) {
  using namespace std::chrono_literals;
  setObjectName("scriptEditor");
  setWindowTitle("The Lesson's Script");
  text_->setObjectName("scriptText");
  text_->setAccessibleName("The script");
  text_->setFont(codeFont(13));
  text_->setTabChangesFocus(true);
  new ScriptHighlighter(text_->document());
  mistakes_->setObjectName("scriptMistakes");
  mistakes_->setAccessibleName("Mistakes");
  mistakes_->setWordWrap(true);
  mistakes_->setMaximumHeight(140);
  slide_->setObjectName("slidePreview");
  slide_->setWindowFlags(Qt::Widget);
  slide_->setAttribute(Qt::WA_TransparentForMouseEvents);
  slide_->setFocusPolicy(Qt::NoFocus);
  slide_->setMinimumSize(320, 180);
  notes_->setObjectName("speakerNotes");
  notes_->setAccessibleName("The speaker's notes");
  notes_->setPlaceholderText("Lines that begin with ‘note’ appear here, and on no slide or handout.");
  notes_->setOpenLinks(false);

  auto* save = new QAction("Save…", this);
  save->setObjectName("saveScript");
  save->setShortcut(QKeySequence::Save);
  addAction(save);
  connect(save, &QAction::triggered, actions.save, &QAction::trigger);
  auto* header = new QHBoxLayout;
  header->addWidget(makeLabel("Script", "heading"), 1);
  header->addWidget(makeSmallButton(save));

  auto* grid = new QGridLayout(this);
  grid->addLayout(header, 0, 0);
  grid->addWidget(makeLabel("The step at the caret, with its answers", "heading"), 0, 1);
  auto* left = new QVBoxLayout;
  left->addWidget(text_, 1);
  left->addWidget(mistakes_);
  grid->addLayout(left, 1, 0, 2, 1);
  grid->addWidget(slide_, 1, 1);
  grid->addWidget(notes_, 2, 1);
  grid->setColumnStretch(0, 1);
  grid->setColumnStretch(1, 1);
  grid->setRowStretch(1, 2);
  grid->setRowStretch(2, 1);
  resize(QSize(1240, 620).boundedTo(window->size()));

  rest_.setSingleShot(true);
  rest_.setInterval(400ms);
  rest_.callOnTimeout(this,
                      [this] { Q_EMIT rested(text_->toPlainText(), text_->textCursor().blockNumber() + 1); });
  connect(text_, &QPlainTextEdit::textChanged, &rest_, qOverload<>(&QTimer::start));
  connect(text_, &QPlainTextEdit::cursorPositionChanged, &rest_, qOverload<>(&QTimer::start));
  const auto go = [this](const QListWidgetItem* item) { goToLine(item->data(Qt::UserRole).toInt()); };
  connect(mistakes_, &QListWidget::itemClicked, this, go);
  connect(mistakes_, &QListWidget::itemActivated, this, go);
}

void ScriptEditor::setScript(const QString& script) {
  if (rest_.isActive() || QString(script).replace(QChar::Nbsp, ' ') == text_->toPlainText()) return;
  const int line = text_->textCursor().blockNumber() + 1;
  if (text_->document()->isEmpty()) {
    text_->setPlainText(script);
  } else {
    text_->selectAll();
    text_->insertPlainText(script);
  }
  goToLine(line);
  rest_.stop();
}

void ScriptEditor::goToLine(int line) {
  const QTextBlock block = text_->document()->findBlockByNumber(line - 1);
  if (block.isValid()) text_->setTextCursor(QTextCursor(block));
  text_->setFocus();
}

void ScriptEditor::setMistakes(const std::vector<Mistake>& mistakes) {
  mistakes_->clear();
  QList<QTextEdit::ExtraSelection> marks;
  for (const Mistake& mistake : mistakes) {
    auto* item = new QListWidgetItem(QString("Line %1: %2").arg(mistake.line).arg(mistake.cause), mistakes_);
    item->setData(Qt::UserRole, mistake.line);
    QTextEdit::ExtraSelection& mark = marks.emplace_back();
    mark.cursor = QTextCursor(text_->document()->findBlockByNumber(mistake.line - 1));
    mark.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    mark.format.setBackground(theme().errorFill);
  }
  text_->setExtraSelections(marks);
  mistakes_->setHidden(mistakes.empty());
}

void ScriptEditor::setPage(LessonPage page, std::vector<Presenter::Subject> subjects, bool moving) {
  page.revealed = static_cast<int>(page.passages.size());
  slide_->setPage(page, std::move(subjects), moving);
  setLessonHtml(*notes_->document(), htmlOfMarkdown(page.notes).join(""), 14, themedText());
}

void ScriptEditor::flush() {
  if (!rest_.isActive()) return;
  rest_.stop();
  Q_EMIT rested(text_->toPlainText(), text_->textCursor().blockNumber() + 1);
}

void ScriptEditor::hideEvent(QHideEvent* /*event*/) {
  flush();
}

}  // namespace ks::ui
