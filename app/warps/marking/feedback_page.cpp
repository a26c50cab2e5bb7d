#include "app/warps/marking/feedback_page.h"

#include <fmt/format.h>

#include <algorithm>

#include "ui/common/figure.h"
#include "ui/common/format.h"
#include "ui/warps/count_wording.h"
#include "ui/warps/lanes_view.h"

namespace ks::app {
namespace {

constexpr const char* kFeedbackHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="Kernelscope mark">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { margin: 0 auto; padding: 2rem 1.25rem 4rem; max-width: 50rem; background: #fff; color: #1a2230;
       font: 1rem/1.55 Inter, system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.8rem; }
h2 { margin: 2rem 0 .5rem; font-size: 1.2rem; }
.quiet { color: #5a677c; }
.passed, .failed { padding: .75rem 1rem; border-radius: 6px; }
.passed { background: #e3f6ee; }
.failed, tr.worst { background: #fde8ec; }
img { box-sizing: border-box; width: 100%; padding: .75rem; border: 1px solid #d6dce7; border-radius: 6px; }
pre, code, .source { font-family: ui-monospace, "DejaVu Sans Mono", monospace; font-size: .85rem; }
pre { padding: .5rem .75rem; background: #f6f8fb; border-radius: 6px; white-space: pre-wrap; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .1rem .75rem; text-align: right; vertical-align: top; white-space: nowrap; }
th[scope=row] { padding-left: 0; text-align: left; font-weight: normal; }
.source { width: 100%; line-height: 1.3; }
.source td:last-child { width: 100%; text-align: left; white-space: pre-wrap; }
</style>
)";

std::string html(std::string_view text) {
  return ui::text(text).toHtmlEscaped().toStdString();
}

/// What stands between backticks is code.
std::string prose(std::string_view text) {
  std::string marked;
  for (bool code = true; const QString& part : ui::text(text).toHtmlEscaped().split('`')) {
    code = !code;
    marked += code ? fmt::format("<code>{}</code>", part.toStdString()) : part.toStdString();
  }
  return marked;
}

std::string lineText(int line) {
  return line > 0 ? fmt::format("Line {}: ", line) : std::string();
}

std::string verdictPart(const Submission& submission) {
  const warps::Mark& mark = submission.mark;
  if (!mark.passed()) {
    return fmt::format("<p class=\"failed\"><b>Not passed: {}.</b> {}{}</p>\n", html(mark.kind),
                       lineText(mark.line), prose(mark.message));
  }
  const std::string time = submission.milliseconds
                               ? fmt::format(" At the real size it took {:.4g} ms on {}.",
                                             *submission.milliseconds, html(submission.device))
                               : std::string();
  return fmt::format("<p class=\"passed\"><b>Passed</b> all {} cases, with no fault.{}</p>\n",
                     mark.passedCases.size(), time);
}

/// A matrix has a line for each row.
std::string valuesPart(const warps::Buffer& buffer) {
  constexpr std::size_t kMostValues = 20'000;
  constexpr std::size_t kFewValues = 40;
  const std::size_t count = buffer.words.size();
  std::string values;
  for (std::size_t i = 0; i < std::min(count, kMostValues); ++i) {
    if (i > 0) values += buffer.columns > 0 && i % buffer.columns == 0 ? ",\n" : ", ";
    values += buffer.type == warps::Buffer::Type::Int ? fmt::format("{:.0f}", buffer[i])
                                                      : fmt::format("{}", static_cast<float>(buffer[i]));
  }
  if (count > kMostValues) values += fmt::format(", and {} more", count - kMostValues);
  return fmt::format("<details{}><summary><code>{}[{}]</code></summary><pre>{}</pre></details>\n",
                     count <= kFewValues ? " open" : "", html(buffer.name), count, values);
}

std::string wrongPart(const warps::Result& result) {
  constexpr int kMostRows = 8;
  if (result.correct().value_or(true) || !result.report.finished) return {};
  const warps::Buffer& output = result.report.buffers[result.output];
  const std::span wrong(result.comparison->wrong);
  std::string part =
      fmt::format("<p>Wrong elements: {} of {}.</p>\n<table>\n", wrong.size(), output.words.size());
  part += "<tr><td></td><th>Yours</th><th>Expected</th></tr>\n";
  for (const int index : wrong.first(std::min<std::size_t>(wrong.size(), kMostRows))) {
    part += fmt::format("<tr><th scope=\"row\"><code>{}[{}]</code></th><td>{:.7g}</td><td>{:.7g}</td></tr>\n",
                        html(output.name), index, output[index], result.comparison->reference[index]);
  }
  return part + "</table>\n";
}

std::string inputPart(const warps::Mark& mark) {
  if (!mark.failedCase) return {};
  const warps::Launch& launch = mark.result.launch;
  std::string part =
      fmt::format("<h2>The failing input</h2>\n<p>{}: <code>{}</code>.", html(mark.failedCase->title),
                  html(warps::sizesText(mark.failedCase->sizes)));
  if (launch.buffers.empty()) return part + "</p>\n";
  part += fmt::format(
      " Your launch comment makes that a grid of {} × {} × {} and a block of {} × {} × {}.</p>\n",
      launch.grid.x, launch.grid.y, launch.grid.z, launch.block.x, launch.block.y, launch.block.z);
  for (const warps::Buffer& input : std::span(launch.buffers).first(launch.buffers.size() - 1))
    part += valuesPart(input);
  return part + wrongPart(mark.result);
}

std::string picturePart(const ui::WarpScene& scene, const char* title) {
  constexpr QSize kSize(760, 320);
  if (scene.empty()) return {};
  ui::LanesView view;
  view.resize(kSize);
  view.setScene(scene, {});
  const QByteArray png = ui::writeFigure(view, {.size = 2 * kSize, .scale = 2}, ui::FigureFormat::Png);
  return fmt::format("<h2>{}</h2>\n<img alt=\"{}\" src=\"data:image/png;base64,{}\">\n", title,
                     html(ui::wordsOf(scene).sentence.toStdString()), png.toBase64().toStdString());
}

std::string problemsPart(const warps::Result& result) {
  constexpr std::size_t kMostPrinted = 2000;
  std::string items;
  for (const warps::Diagnostic& each : result.diagnostics)
    items += fmt::format("<li>{}{}: {}</li>\n", lineText(each.line), each.error ? "error" : "warning",
                         prose(each.message));
  for (const warps::Fault& fault : result.report.faults)
    items +=
        fmt::format("<li>{}{}: {}</li>\n", lineText(fault.line), nameOf(fault.kind), prose(fault.message));
  std::string part = items.empty() ? std::string() : fmt::format("<h2>Problems</h2>\n<ul>\n{}</ul>\n", items);
  const std::string& printed = result.report.printed;
  if (printed.empty()) return part;
  return part + fmt::format("<h2>Printed</h2>\n<pre>{}{}</pre>\n", html(printed.substr(0, kMostPrinted)),
                            printed.size() > kMostPrinted ? "…" : "");
}

std::string sourcePart(const Submission& submission) {
  if (submission.kernel.source.empty()) return {};
  const warps::Mark& mark = submission.mark;
  const std::vector<warps::LineCounts>& lines = mark.result.report.lines;
  QString source = ui::text(submission.kernel.source);
  if (source.endsWith('\n')) source.chop(1);
  std::string part = "<h2>Your kernel</h2>\n<table class=\"source\">\n";
  for (int number = 0; const QString& line : source.split('\n')) {
    const auto ran = std::ranges::find(lines, ++number, &warps::LineCounts::line);
    part += fmt::format("<tr{}><td class=\"quiet\">{}</td><td class=\"quiet\">{}</td><td>{}</td></tr>\n",
                        number == mark.line ? " class=\"worst\"" : "",
                        ran != lines.end() ? ui::wasteFigure(ran->counts).toStdString() : "", number,
                        line.toHtmlEscaped().toStdString());
  }
  return part + "</table>\n";
}

std::string recordPart(const warps::Mark& mark) {
  std::string part;
  if (!mark.passedCases.empty()) {
    part += "<h2>Right on</h2>\n<ul>\n";
    for (const warps::Case& each : mark.passedCases)
      part +=
          fmt::format("<li>{}: <code>{}</code></li>\n", html(each.title), html(warps::sizesText(each.sizes)));
    part += "</ul>\n";
  }
  if (mark.counts.instructions == 0) return part;
  part += "<h2>The model's counts at the usual sizes</h2>\n<table>\n";
  for (const warps::Counter& counter : warps::kCounters) {
    if (mark.counts.*counter.member == 0) continue;
    part += fmt::format("<tr><th scope=\"row\">{}</th><td>{}</td></tr>\n", counter.title,
                        ui::formatTally(mark.counts.*counter.member).toStdString());
  }
  return part + "</table>\n";
}

}  // namespace

QByteArray feedbackPage(const Submission& submission, const warps::Task& task, std::uint64_t seed) {
  std::string page = kFeedbackHead;
  page += fmt::format("<title>{0}</title>\n</head>\n<body>\n<h1>{0}</h1>\n<p class=\"quiet\">{1}. {2}</p>\n",
                      html(submission.kernel.name), html(task.title), html(task.text));
  for (const std::string& part :
       {verdictPart(submission), inputPart(submission.mark),
        picturePart(submission.scene, submission.sceneTitle), problemsPart(submission.mark.result),
        sourcePart(submission), recordPart(submission.mark)})
    page += part;
  page += fmt::format(
      "<p class=\"quiet\">Marked by Kernelscope. The same data come again with <code>kernelscope mark</code> "
      "and <code>--seed {}</code>.</p>\n</body>\n</html>\n",
      seed);
  return QByteArray::fromStdString(page);
}

}  // namespace ks::app
