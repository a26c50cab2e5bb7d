#include <QFile>

#include "app/lessons/handout.h"
#include "ui/teach/lesson_text.h"

namespace ks::app {
namespace {

QByteArray bytesOfResource(const QString& path) {
  QFile file(":/" + path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString dataUrl(const char* type, const QByteArray& bytes) {
  return QString("data:%1;base64,%2").arg(type, bytes.toBase64());
}

QString fontFace(const QString& name, int weight) {
  return QString("@font-face { font-family: Inter; font-weight: %1; src: url(%2); }\n")
      .arg(QString::number(weight), dataUrl("font/otf", bytesOfResource("fonts/Inter-" + name)));
}

QString htmlOfFigure(const Handout::Part& figure) {
  QString html = QString(R"(<figure><img src="%1" alt="%2">)")
                     .arg(dataUrl("image/png", figure.png), figure.title.toHtmlEscaped());
  if (!figure.frames.isEmpty()) {
    html += QString(R"(<template data-shows="%1">)").arg(figure.film.toHtmlEscaped());
    for (const QByteArray& frame : figure.frames)
      html += QString(R"(<img src="%1" alt="">)").arg(dataUrl("image/jpeg", frame));
    html += "</template>";
  }
  return html + "\n<figcaption>" + figure.html + "</figcaption></figure>";
}

}  // namespace

QByteArray handoutHtml(const Handout& handout) {
  using Kind = Handout::Part::Kind;
  const QString title = handout.title.toHtmlEscaped();
  QString html = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Kernelscope">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
)";
  html += "<title>" + title + "</title>\n<style>\n" + bytesOfResource("handout/handout.css") +
          ui::syntaxStyle(ui::kPaperText) + fontFace("Regular", 400) + fontFace("SemiBold", 600) +
          "</style>\n</head>\n<body>\n<header>\n<h1>" + title + "</h1>\n";
  if (!handout.summary.isEmpty())
    html += "<p class=\"summary\">" + handout.summary.toHtmlEscaped() + "</p>\n";
  html += "</header>\n";
  for (const Handout::Part& part : handout.parts) {
    if (part.kind == Kind::Heading)
      html += &part == handout.parts.data() ? "<section>\n" : "</section>\n<section>\n";
    if (part.kind == Kind::Answer) {
      html += "<details><summary>Answer</summary>" + part.html + "</details>\n";
    } else {
      html += (part.kind == Kind::Figure ? htmlOfFigure(part) : part.html) + '\n';
    }
  }
  return (html + "</section>\n<script>\n" + bytesOfResource("handout/handout.js") +
          "</script>\n</body>\n</html>\n")
      .toUtf8();
}

}  // namespace ks::app
