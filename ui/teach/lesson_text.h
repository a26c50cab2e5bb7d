#pragma once

#include <QColor>
#include <QFont>
#include <QStringList>

class QPainter;
class QTextDocument;

// A lesson's Markdown. It is other people's text, so all that shows it goes through `htmlOfMarkdown`.

namespace ks::ui {

/// One piece for each paragraph, list, table or block of code. They hold a few plain tags and no picture, and
/// link only to http and https.
QStringList htmlOfMarkdown(const QString& markdown);

struct TextColours {
  QRgb text, muted, accent, rule, code;
};

TextColours themedText();
QFont lessonFont(int pixels);

/// Also styles the classes "summary", "origin", "number" and "mark".
void setLessonHtml(QTextDocument& document, const QString& html, int pixels, const TextColours& colours);

void drawLessonText(QPainter& painter, const QTextDocument& document, const QRectF& part, QRgb colour);

}  // namespace ks::ui
