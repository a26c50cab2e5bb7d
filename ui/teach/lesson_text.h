#pragma once

#include <QColor>
#include <QFont>
#include <QImage>
#include <QStringList>
#include <array>
#include <span>

class QPainter;
class QTextDocument;

// A lesson's Markdown. It is other people's text, so all that shows it goes through `htmlOfMarkdown`.

namespace ks::ui {

/// One piece for each paragraph, list, table or block of code. They hold a few plain tags and no picture, and
/// link only to http and https. Code that is fenced as cuda, cpp or c is coloured.
QStringList htmlOfMarkdown(const QString& markdown);

/// A stretch of what a step says.
struct Passage {
  enum class Kind { Text, Answer, Picture };

  Kind kind = Kind::Text;
  QString markdown;  ///< for a picture, its caption
  QImage picture;

  bool operator==(const Passage& other) const {
    return kind == other.kind && markdown == other.markdown && picture.cacheKey() == other.picture.cacheKey();
  }
};

/// The target of the link that stands for an answer.
inline constexpr const char* kAnswerLink = "kernelscope:answer";

/// The words, with the first `revealed` answers. Each later one is a link, or without `links` only a mark.
QString htmlOfPassages(std::span<const Passage> passages, int revealed, bool links);

/// An answer's pieces as one, set off from the text.
QString htmlOfAnswer(const QString& markdown);

struct TextColours {
  QRgb text, muted, accent, rule, code, answer;
  std::array<QRgb, 8> syntax;  ///< by SyntaxToken::Kind
};

/// For paper and web pages, whatever the window's theme.
inline constexpr TextColours kPaperText{
    0xFF1A2230,
    0xFF5A677C,
    0xFF1668D6,
    0xFFD6DCE7,
    0xFFF6F8FB,
    0xFF01694F,
    {0xFF5A677C, 0xFF018768, 0xFFAE5719, 0xFFAE5719, 0xFF561987, 0xFF0B60CC, 0xFF9D0B3C, 0xFF0B5F52}};

/// The rules that colour code, as CSS.
QString syntaxStyle(const TextColours& colours);

TextColours themedText();
QFont lessonFont(int pixels);

/// Also styles the classes "summary", "origin", "number" and "mark".
void setLessonHtml(QTextDocument& document, const QString& html, int pixels, const TextColours& colours);

void drawLessonText(QPainter& painter, const QTextDocument& document, const QRectF& part, QRgb colour);

}  // namespace ks::ui
