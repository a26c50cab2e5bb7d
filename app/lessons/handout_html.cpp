#include <QFile>
#include <QUrl>

#include "app/lessons/handout.h"

namespace ks::app {
namespace {

constexpr const char* kStyle = R"(
body { margin: 0 auto; padding: 3rem 1.25rem 4rem; max-width: 48rem; background: #fff; color: #1a2230;
       font: 1.0625rem/1.6 Inter, system-ui, sans-serif; overflow-wrap: break-word; }
h1, h2, h3, b, th { font-weight: 600; }
h1 { margin: 0 0 .5rem; font-size: 2.1rem; line-height: 1.2; letter-spacing: -.015em; }
h2 { margin: 2.5rem 0 .5rem; font-size: 1.35rem; line-height: 1.3; break-after: avoid; }
h3 { font-size: inherit; break-after: avoid; }
h2 .number, a { color: #1668d6; }
header { padding-bottom: .75rem; border-bottom: 1px solid #d6dce7; }
.summary, .origin, blockquote { color: #5a677c; }
.summary { margin-top: 0; font-size: 1.15rem; }
figure { margin: 1.5rem 0; break-inside: avoid; }
img { display: block; box-sizing: border-box; max-width: 100%; margin: 0 auto; border: 1px solid #d6dce7; border-radius: 6px; }
figcaption { margin-top: .5rem; font-size: .875rem; line-height: 1.45; }
pre, code { font-family: ui-monospace, "DejaVu Sans Mono", monospace; font-size: .9em; }
pre { padding: .75rem 1rem; background: #f6f8fb; border-radius: 6px; overflow-x: auto; }
table { border-collapse: collapse; margin: 1rem 0; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .75rem; border-bottom: 1px solid #d6dce7; }
)";

QString fontFace(const char* name, int weight) {
  QFile font(QString(":/fonts/Inter-%1").arg(name));
  if (!font.open(QIODevice::ReadOnly)) return {};
  return QString("@font-face { font-family: Inter; font-weight: %1; src: url(data:font/otf;base64,%2); }\n")
      .arg(QString::number(weight), QString::fromLatin1(font.readAll().toBase64()));
}

}  // namespace

QByteArray handoutHtml(const Handout& handout) {
  const QString title = handout.title.toHtmlEscaped();
  QString html =
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<meta name=\"generator\" content=\"Kernelscope\">\n<title>" +
      title + "</title>\n<style>" + kStyle + fontFace("Regular", 400) + fontFace("SemiBold", 600) +
      "</style>\n</head>\n<body>\n<header>\n<h1>" + title + "</h1>\n";
  if (!handout.summary.isEmpty())
    html += "<p class=\"summary\">" + handout.summary.toHtmlEscaped() + "</p>\n";
  html += "</header>\n";
  for (const Handout::Part& part : handout.parts) {
    if (part.kind != Handout::Part::Kind::Figure) {
      html += part.html + '\n';
      continue;
    }
    html +=
        QString(
            "<figure><a href=\"%1\"><img src=\"%1\" alt=\"%2\"></a>\n<figcaption>%3</figcaption></figure>\n")
            .arg(QString::fromLatin1(QUrl::toPercentEncoding(part.file)), part.title.toHtmlEscaped(),
                 part.html);
  }
  return (html + "</body>\n</html>\n").toUtf8();
}

}  // namespace ks::app
