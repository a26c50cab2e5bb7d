#include "ui/teach/lesson_text.h"

#include <QAbstractTextDocumentLayout>
#include <QApplication>
#include <QPainter>
#include <QTextList>
#include <QTextTable>
#include <QUrl>

#include "ui/common/theme.h"

namespace ks::ui {
namespace {

/// Only read, and never laid out. Even so, it fetches nothing.
class SealedDocument : public QTextDocument {
 protected:
  QVariant loadResource(int /*type*/, const QUrl& /*name*/) override { return QByteArray(); }
};

QString tagged(const char* tag, const QString& html) {
  return QString("<%1>%2</%1>").arg(tag, html);
}

QString inlineHtml(const QTextBlock& block, bool bold = false) {
  QString html;
  for (auto each = block.begin(); !each.atEnd(); ++each) {
    const QTextCharFormat format = each.fragment().charFormat();
    if (format.isImageFormat()) continue;
    QString part = each.fragment().text().toHtmlEscaped().replace(QChar::LineSeparator, "<br>");
    if (format.fontFixedPitch() || format.hasProperty(QTextFormat::FontFamilies)) part = tagged("code", part);
    if (format.fontWeight() > QFont::Normal && !bold) part = tagged("b", part);
    if (format.fontItalic() || (format.fontUnderline() && !format.isAnchor())) part = tagged("i", part);
    if (format.fontStrikeOut()) part = tagged("s", part);
    const QUrl link(format.anchorHref());
    if (link.isValid() && !link.host().isEmpty() && (link.scheme() == "http" || link.scheme() == "https"))
      part =
          QString("<a href=\"%1\">%2</a>").arg(QString::fromLatin1(link.toEncoded()).toHtmlEscaped(), part);
    html += part;
  }
  return html;
}

QString tableHtml(const QTextTable& table) {
  QString html;
  for (int row = 0; row < table.rows(); ++row) {
    QString cells;
    for (int column = 0; column < table.columns(); ++column) {
      const QTextBlock block = table.cellAt(row, column).firstCursorPosition().block();
      const Qt::Alignment side =
          table.cellAt(table.rows() - 1, column).firstCursorPosition().blockFormat().alignment();
      const char* align =
          side.testFlag(Qt::AlignRight) ? "right" : (side.testFlag(Qt::AlignHCenter) ? "center" : "left");
      cells +=
          QString("<%1 align=\"%2\">%3</%1>").arg(row == 0 ? "th" : "td", align, inlineHtml(block, row == 0));
    }
    html += tagged("tr", cells);
  }
  return "<table cellspacing=\"0\">" + html + "</table>";
}

/// Gathers the blocks that make one list, or one stretch of code.
class Pieces {
 public:
  void add(const QTextBlock& block) {
    const QTextBlockFormat format = block.blockFormat();
    if (const QTextList* list = block.textList()) return addItem(*list, inlineHtml(block));
    if (format.hasProperty(QTextFormat::BlockCodeLanguage) || format.nonBreakableLines()) {
      if (code_.isEmpty()) close();
      code_ << block.text().toHtmlEscaped();
      return;
    }
    const QString html = inlineHtml(block, format.headingLevel() > 0);
    if (html.trimmed().isEmpty()) return;
    if (format.headingLevel() > 0) return add(tagged("h3", html));
    add(format.intProperty(QTextFormat::BlockQuoteLevel) > 0 ? tagged("blockquote", tagged("p", html))
                                                             : tagged("p", html));
  }

  void add(const QString& html) {
    close();
    pieces_ << html;
  }

  QStringList finish() {
    close();
    return pieces_;
  }

 private:
  void addItem(const QTextList& list, const QString& html) {
    const QString tag = list.format().style() == QTextListFormat::ListDecimal ? "ol" : "ul";
    const int depth = std::max(1, list.format().indent());
    if (open_.isEmpty() || (depth == 1 && open_.front() != tag)) close();
    while (open_.size() > depth) list_ += "</li></" + open_.takeLast() + '>';
    if (open_.size() == depth) {
      list_ += "</li>";
    } else {
      open_ << tag;
      list_ += '<' + tag + '>';
    }
    list_ += "<li>" + html;
  }

  void close() {
    while (!open_.isEmpty()) list_ += "</li></" + open_.takeLast() + '>';
    if (!list_.isEmpty()) pieces_ << std::exchange(list_, {});
    while (!code_.isEmpty() && code_.back().isEmpty()) code_.removeLast();
    if (!code_.isEmpty()) pieces_ << tagged("pre", std::exchange(code_, {}).join('\n'));
  }

  QStringList pieces_;
  QStringList open_;  ///< the tags of the lists in hand
  QString list_;
  QStringList code_;
};

}  // namespace

QStringList htmlOfMarkdown(const QString& markdown) {
  SealedDocument document;
  document.setMarkdown(markdown, QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) |
                                     QTextDocument::MarkdownNoHTML);
  Pieces pieces;
  for (auto each = document.rootFrame()->begin(); !each.atEnd(); ++each) {
    if (const auto* table = qobject_cast<QTextTable*>(each.currentFrame())) {
      pieces.add(tableHtml(*table));
    } else if (each.currentBlock().isValid()) {
      pieces.add(each.currentBlock());
    }
  }
  return pieces.finish();
}

TextColours themedText() {
  return {theme().text.rgb(), theme().muted.rgb(), theme().accent.rgb(), theme().border.rgb(),
          theme().field.rgb()};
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
      "code, pre { font-family: 'DejaVu Sans Mono', 'Noto Sans Mono', 'Liberation Mono', monospace; "
      "font-size: $small; }"
      "pre { background-color: $code; white-space: pre-wrap; } blockquote { margin: 0 $title; }"
      "table { border-collapse: collapse; } th, td { padding: $cell $half; border-bottom: 1px solid $rule; }";
  for (const auto& [name, share] :
       {std::pair("$half", 0.5), {"$title", 2}, {"$heading", 1.3}, {"$small", 0.9}, {"$cell", 0.15}})
    sheet.replace(name, QString("%1px").arg(qRound(share * pixels)));
  for (const auto& [name, colour] : {std::pair("$accent", colours.accent),
                                     {"$muted", colours.muted},
                                     {"$code", colours.code},
                                     {"$rule", colours.rule}})
    sheet.replace(name, QColor(colour).name());

  // Qt gives headings a size of its own, whatever the style sheet says.
  QString plain = html;
  for (const auto& [tag, role] : {std::pair("h1", "title"), {"h2", "heading"}, {"h3", "strong"}})
    plain.replace(QString("<%1>").arg(tag), QString("<p class=\"%1\">").arg(role))
        .replace(QString("</%1>").arg(tag), "</p>");
  document.setDefaultFont(lessonFont(pixels));
  document.setDefaultStyleSheet(sheet + ".strong { font-weight: 600; }");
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
