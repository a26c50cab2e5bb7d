#include "ui/teach/lesson_text.h"

#include <md4c-html.h>

#include <QAbstractTextDocumentLayout>
#include <QApplication>
#include <QPainter>
#include <QRegularExpression>
#include <QTextDocument>
#include <QUrl>

#include "ui/common/theme.h"
#include "ui/profile/source_view.h"

namespace ks::ui {
namespace {

/// Raw HTML comes out escaped, so every "<" in the result begins one of md4c's own tags.
QString renderMarkdown(const QString& markdown) {
  const QByteArray source = markdown.toUtf8();
  QByteArray html;
  const auto append = [](const MD_CHAR* part, MD_SIZE size, void* out) {
    static_cast<QByteArray*>(out)->append(part, size);
  };
  md_html(source.constData(), static_cast<MD_SIZE>(source.size()), append, &html,
          MD_DIALECT_GITHUB | MD_FLAG_NOHTML, 0);
  return QString::fromUtf8(html);
}

/// `escaped` is as md4c writes it.
QString coloured(QString escaped) {
  const QString code =
      escaped.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&");
  QString html;
  int done = 0;
  for (const SyntaxToken& token : tokensOf(code)) {
    html += code.mid(done, token.start - done).toHtmlEscaped() +
            QString("<span class=\"token%1\">").arg(static_cast<int>(token.kind)) +
            code.mid(token.start, token.length).toHtmlEscaped() + "</span>";
    done = token.start + token.length;
  }
  return html + code.mid(done).toHtmlEscaped();
}

/// What a lesson has in place of one of md4c's tags, without the brackets. Empty drops it and keeps its text.
QString allowedTag(const QString& name, const QString& attributes, const QString& parent) {
  static const QHash<QString, QString> kPlain{{"p", "p"},       {"blockquote", "blockquote"},
                                              {"ul", "ul"},     {"ol", "ol"},
                                              {"li", "li"},     {"pre", "pre"},
                                              {"code", "code"}, {"strong", "b"},
                                              {"em", "i"},      {"del", "s"},
                                              {"tr", "tr"},     {"table", "table cellspacing=\"0\""}};
  const QString value = attributes.section('"', 1, 1);  // of the first attribute, which md4c has escaped
  if (name == "a") {
    const QUrl link(value);
    const bool web = !link.host().isEmpty() && (link.scheme() == "http" || link.scheme() == "https");
    return web ? "a href=\"" + value + '"' : QString();
  }
  if (name == "th" || name == "td") return name + " align=\"" + (value.isEmpty() ? "left" : value) + '"';
  if (name.back().isDigit()) return "h3";
  return parent == "pre" || (parent == "li" && name == "p") ? QString() : kPlain.value(name);
}

}  // namespace

QStringList htmlOfMarkdown(const QString& markdown) {
  // A tag or a stretch of text. md4c ends the line after a block's tag.
  static const QRegularExpression kPart(R"(<(/?)(\w+)([^>]*)>(\n?)|[^<]+)");
  static const QStringList kInline{"a", "code", "del", "em", "img", "strong"};
  static const QStringList kLanguages{"cuda", "cu", "cpp", "c++", "c"};
  static const QStringList kUnpaired{"br", "hr", "img", "input"};
  QStringList pieces;
  QString piece;
  QStringList open;     // md4c's names
  QStringList closers;  // ours
  bool inCuda = false;
  int item = 0;  // of a list that goes on after an answer; Qt would count from 1 again
  for (auto parts = kPart.globalMatch(renderMarkdown(markdown)); parts.hasNext();) {
    const QRegularExpressionMatch part = parts.next();
    const QString name = part.captured(2);
    if (name.isEmpty()) {
      piece += inCuda                 ? coloured(part.captured())
               : open.contains("pre") ? part.captured()
                                      : part.captured().replace('\n', ' ');
    } else if (kUnpaired.contains(name)) {
      if (name == "br") piece += "<br>";
    } else if (part.capturedLength(1) == 0) {
      const QString value = part.captured(3).section('"', 1, 1);
      inCuda = name == "code" && kLanguages.contains(value.mid(qstrlen("language-")), Qt::CaseInsensitive);
      if (open.isEmpty()) item = name == "ol" ? value.toInt() : 0;
      QString tag = allowedTag(name, part.captured(3), open.value(open.size() - 1));
      const bool numbered = item > 0 && open.size() == 1;
      if (item > 0 && open.size() <= 1) tag = numbered ? "p" : "";
      if (!tag.isEmpty()) piece += '<' + tag + '>';
      if (numbered) piece += QString("%1. ").arg(item++);
      if (tag.isEmpty() && name == "p" && !piece.endsWith("<li>") && !piece.endsWith(". ")) piece += "<br>";
      open << name;
      closers << (tag.isEmpty() ? tag : "</" + tag.section(' ', 0, 0) + '>');
    } else if (!open.isEmpty()) {
      while (piece.endsWith('\n')) piece.chop(1);
      inCuda = false;
      open.removeLast();
      piece += closers.takeLast();
    }
    if (part.capturedLength(4) > 0 && kInline.contains(name)) piece += open.contains("pre") ? '\n' : ' ';
    if (!open.isEmpty()) continue;
    if (!piece.isEmpty() && piece != "<p></p>") pieces << piece;
    piece.clear();
  }
  return pieces;
}

QString htmlOfAnswer(const QString& markdown) {
  return "<div class=\"answer\">" + htmlOfMarkdown(markdown).join("") + "</div>";
}

QString htmlOfPassages(std::span<const Passage> passages, int revealed, bool links) {
  QString html;
  for (int answers = 0; const Passage& passage : passages) {
    if (passage.kind == Passage::Kind::Text) html += htmlOfMarkdown(passage.markdown).join("");
    if (passage.kind != Passage::Kind::Answer) continue;
    if (answers++ < revealed) {
      html += htmlOfAnswer(passage.markdown);
    } else {
      html += links ? QString("<p><a href=\"%1#%2\">Show the answer</a></p>").arg(kAnswerLink).arg(answers)
                    : "<p class=\"origin\">…</p>";
    }
  }
  return html;
}

TextColours themedText() {
  TextColours colours{theme().text.rgb(),   theme().muted.rgb(),
                      theme().accent.rgb(), theme().border.rgb(),
                      theme().field.rgb(),  blend(theme().green, theme().text, 0.25).rgb()};
  for (int kind = 0; QRgb & ink : colours.syntax)
    ink = syntaxInk(static_cast<SyntaxToken::Kind>(kind++)).rgb();
  return colours;
}

QString syntaxStyle(const TextColours& colours) {
  QString sheet;
  for (int kind = 0; const QRgb ink : colours.syntax)
    sheet += QString(".token%1 { color: %2; }\n").arg(kind++).arg(QColor(ink).name());
  return sheet;
}

QFont lessonFont(int pixels) {
  QFont font = QApplication::font();
  font.setPixelSize(pixels);
  font.setHintingPreference(QFont::PreferNoHinting);
  return font;
}

void setLessonHtml(QTextDocument& document, const QString& html, int pixels, const TextColours& colours) {
  QString sheet =
      "p, ul, ol, pre, table { margin-top: 0; margin-bottom: $half; } p, li { line-height: 116%; }"
      "b, th, .mark { font-weight: 600; } a, .number, .mark { color: $accent; } .summary, .origin, "
      "blockquote { color: $muted; }"
      ".title { font-size: $title; font-weight: 600; } .heading { font-size: $heading; font-weight: 600; }"
      "code, pre { font-family: 'DejaVu Sans Mono', 'Noto Sans Mono', 'Liberation Mono', Consolas, "
      "monospace; "
      "font-size: $small; }"
      "pre { background-color: $code; white-space: pre-wrap; } blockquote { margin: 0 $title; }"
      ".answer { color: $answer; } .answer p { margin-left: $title; }"
      "table { border-collapse: collapse; } th, td { padding: $cell $half; border-bottom: 1px solid $rule; }";
  for (const auto& [name, share] :
       {std::pair("$half", 0.5), {"$title", 2}, {"$heading", 1.3}, {"$small", 0.9}, {"$cell", 0.15}})
    sheet.replace(name, QString("%1px").arg(qRound(share * pixels)));
  for (const auto& [name, colour] : {std::pair("$accent", colours.accent),
                                     {"$muted", colours.muted},
                                     {"$code", colours.code},
                                     {"$answer", colours.answer},
                                     {"$rule", colours.rule}})
    sheet.replace(name, QColor(colour).name());

  // Qt gives headings a size of its own, whatever the style sheet says.
  QString plain = html;
  for (const auto& [tag, role] : {std::pair("h1", "title"), {"h2", "heading"}, {"h3", "strong"}})
    plain.replace(QString("<%1>").arg(tag), QString("<p class=\"%1\">").arg(role))
        .replace(QString("</%1>").arg(tag), "</p>");
  document.setDefaultFont(lessonFont(pixels));
  document.setDefaultStyleSheet(sheet + syntaxStyle(colours) + ".strong { font-weight: 600; }");
  document.setDocumentMargin(0);
  document.setIndentWidth(1.6 * pixels);
  document.setHtml(plain);
}

void drawLessonText(QPainter& painter, const QTextDocument& document, const QRectF& part, QRgb colour) {
  QAbstractTextDocumentLayout::PaintContext context;
  context.clip = part;
  context.palette.setColor(QPalette::Text, colour);
  painter.save();
  painter.setClipRect(part);
  document.documentLayout()->draw(&painter, context);
  painter.restore();
}

}  // namespace ks::ui
