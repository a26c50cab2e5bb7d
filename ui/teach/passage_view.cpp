#include "ui/teach/passage_view.h"

#include <QDesktopServices>
#include <QEvent>
#include <QScrollBar>

namespace ks::ui {

PassageView::PassageView(const char* id) {
  setObjectName(id);
  setAccessibleName("The step's text");
  setFrameShape(QFrame::NoFrame);
  setOpenLinks(false);
  connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
    if (link.adjusted(QUrl::RemoveFragment) == QUrl(kAnswerLink)) {
      Q_EMIT answerWanted(link.fragment().toInt());
    } else {
      QDesktopServices::openUrl(link);
    }
  });
}

void PassageView::setPage(const LessonPage& page, bool sheet) {
  const LessonPage before = std::exchange(page_, page);
  sheet_ = sheet;
  if (page.passages != before.passages || page.revealed != before.revealed || page.heading != before.heading)
    fill();
  if (page.step != before.step) verticalScrollBar()->setValue(0);
}

QString PassageView::htmlOfSheet() const {
  const auto pictures = std::ranges::count(page_.passages, Passage::Kind::Picture, &Passage::kind);
  QString html = "<h2>" + page_.heading.toHtmlEscaped() + "</h2>";
  QString cells;
  for (int index = 0; index < std::ssize(page_.passages); ++index) {
    const Passage& passage = page_.passages[index];
    if (passage.kind != Passage::Kind::Picture) continue;
    const QSize room(viewport()->width() / std::max(1, static_cast<int>(pictures)) - 40,
                     viewport()->height() / 2);
    const QSize size =
        passage.picture.size().scaled(room.boundedTo(passage.picture.size()), Qt::KeepAspectRatio);
    cells +=
        QString(R"(<td><img src="picture:%1-%2" width="%3" height="%4"><div class="origin">%5</div></td>)")
            .arg(index)
            .arg(passage.picture.cacheKey())
            .arg(size.width())
            .arg(size.height())
            .arg(htmlOfMarkdown(passage.markdown).join(""));
  }
  if (!cells.isEmpty()) html += "<table><tr>" + cells + "</tr></table>";
  return html + htmlOfPassages(page_.passages, page_.revealed, true);
}

QVariant PassageView::loadResource(int /*type*/, const QUrl& name) {
  const int index = name.path().section('-', 0, 0).toInt();
  if (index < 0 || index >= std::ssize(page_.passages)) return {};
  const QImage& picture = page_.passages[index].picture;
  return picture.scaled(picture.size().boundedTo(viewport()->size() * devicePixelRatio()),
                        Qt::KeepAspectRatio, Qt::SmoothTransformation);
}

void PassageView::fill() {
  constexpr int kPlain = 14;
  constexpr int kLargest = 24;
  const int scrolled = verticalScrollBar()->value();
  const QString html = sheet_ ? htmlOfSheet() : htmlOfPassages(page_.passages, page_.revealed, true);
  for (int pixels = sheet_ ? kLargest : kPlain; pixels >= kPlain; pixels -= 2) {
    setLessonHtml(*document(), html, pixels, themedText());
    if (document()->size().height() <= viewport()->height()) break;
  }
  verticalScrollBar()->setValue(scrolled);
}

void PassageView::resizeEvent(QResizeEvent* event) {
  QTextBrowser::resizeEvent(event);
  if (sheet_) fill();
}

void PassageView::changeEvent(QEvent* event) {
  QTextBrowser::changeEvent(event);
  if (event->type() == QEvent::StyleChange && !page_.passages.empty()) fill();
}

}  // namespace ks::ui
