#include "app/warps/cli/kernel_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QJsonArray>
#include <QRegularExpression>

#include "app/warps/cli/card_report.h"
#include "app/warps/pieces.h"
#include "app/warps/verdict.h"
#include "gpu/jobs/warps_jobs.h"
#include "gpu/warps/annotations.h"

namespace ks::app {

QString harmless(std::string_view text) {
  static const QRegularExpression kControls("[\\x{7F}-\\x{9F}]");
  return textOf(text).replace(kControls, " ");
}

QJsonObject countsJson(const warps::Counts& counts) {
  QJsonObject json{{"operations_per_byte", counts.operationsPerByte()}};
  for (const warps::Counter& counter : warps::kCounters) json[counter.key] = qint64{counts.*counter.member};
  return json;
}

namespace {

QJsonObject launchJson(const warps::Result& result) {
  const warps::Launch& launch = result.launch;
  QJsonObject sizes;
  for (const warps::Size& size : launch.sizes) sizes[textOf(size.name)] = size.value;
  return {{"grid", QJsonArray{launch.grid.x, launch.grid.y, launch.grid.z}},
          {"block", QJsonArray{launch.block.x, launch.block.y, launch.block.z}},
          {"shared_bytes", result.report.sharedBytes},
          {"sizes", sizes}};
}

QJsonObject faultJson(const warps::Fault& fault, const warps::Report& report) {
  QJsonObject json{{"kind", nameOf(fault.kind)},         {"line", fault.line},
                   {"message", harmless(fault.message)}, {"block", fault.moment.block},
                   {"thread", fault.moment.thread},      {"times", qint64{fault.times}}};
  if (fault.otherLine > 0) json["other_line"] = fault.otherLine;
  if (fault.array < 0) return json;
  json["array"] = textOf(report.arrays[fault.array].name);
  json["index"] = qint64{fault.index};
  return json;
}

QJsonObject kernelJson(const warps::Kernel& kernel, const warps::Result& result) {
  const warps::Report& report = result.report;
  QJsonArray lines;
  for (const warps::LineCounts& line : report.lines)
    lines.append(QJsonObject{{"line", line.line}, {"counts", countsJson(line.counts)}});
  QJsonArray faults;
  for (const warps::Fault& fault : report.faults) faults.append(faultJson(fault, report));
  QJsonArray diagnostics;
  for (const warps::Diagnostic& each : result.diagnostics) {
    diagnostics.append(QJsonObject{{"severity", each.error ? "error" : "warning"},
                                   {"line", each.line},
                                   {"column", each.column},
                                   {"message", harmless(each.message)}});
  }
  QJsonObject knobs;
  for (const warps::Knob& knob : warps::knobsOf(kernel.source, kernel.exercise.get()))
    knobs[textOf(knob.name)] = knob.value;
  const auto& comparison = result.comparison;
  return {{"name", textOf(kernel.name)},
          {"exercise", result.exercise.empty() ? QJsonValue() : textOf(result.exercise)},
          {"piece", usesItsPiece(kernel) ? textOf(kernel.piece->origin) : QJsonValue()},
          {"knobs", knobs},
          {"compiler", textOf(kernel.compiler)},
          {"device", textOf(Device::model().label())},
          {"device_id", textOf(Device::model().id())},
          {"method", textOf(kModelMethod.name)},
          {"diagnostics", diagnostics},
          {"launch", result.ran() ? launchJson(result) : QJsonValue()},
          {"finished", result.ran() && report.finished},
          {"counts", countsJson(report.counts)},
          {"lines", lines},
          {"faults", faults},
          {"correct", comparison ? QJsonValue(comparison->wrong.empty()) : QJsonValue()},
          {"wrong_elements", comparison ? QJsonValue(qint64{std::ssize(comparison->wrong)}) : QJsonValue()},
          {"verdict", verdictOf(result)},
          {"printed", harmless(report.printed)}};
}

std::string extentText(const warps::Dim3& extent) {
  const std::array sides{extent.x, extent.y, extent.z};
  return fmt::format("{}", fmt::join(std::span(sides).first(extent.z > 1 ? 3 : (extent.y > 1 ? 2 : 1)), "x"));
}

std::string launchText(const warps::Kernel& kernel, const warps::Result& result) {
  std::string text = fmt::format("{}: exercise {}, grid {}, block {}", kernel.name, result.exercise,
                                 extentText(result.launch.grid), extentText(result.launch.block));
  for (const warps::Size& size : result.launch.sizes) text += fmt::format(", {} = {}", size.name, size.value);
  if (usesItsPiece(kernel)) text += ", on " + kernel.piece->origin;
  return text + fmt::format("\nCounted on {}, which gives no times.\n\n", Device::model().label());
}

std::string listingText(const warps::Kernel& kernel, const warps::Report& report) {
  constexpr const char* kRow = "{:>9}{:>9}{:>10}{:>11}{:>6}{:>6}  {}";
  const auto figure = [](std::int64_t count) { return count > 0 ? std::to_string(count) : ""; };
  QStringList rows{
      textOf(fmt::format("{:>18}{:>21}", "Global memory", "Shared memory")),
      textOf(fmt::format(kRow, "Requests", "Sectors", "Requests", "Wavefronts", "Lanes", "Line", "Source"))};
  QString source = textOf(kernel.source);
  if (source.endsWith('\n')) source.chop(1);
  for (int number = 0; QString line : source.split('\n')) {
    const auto ran = std::ranges::find(report.lines, ++number, &warps::LineCounts::line);
    const warps::Counts c = ran == report.lines.end() ? warps::Counts() : ran->counts;
    const std::string lanes =
        c.instructions > 0 ? fmt::format("{:.3g}", warps::kLanes * (1 - c.idleLanes())) : "";
    rows << textOf(
        fmt::format(kRow, figure(c.globalLoadRequests + c.globalStoreRequests + c.globalAtomicRequests),
                    figure(c.sectors()), figure(c.sharedLoadRequests + c.sharedStoreRequests),
                    figure(c.wavefronts()), lanes, number, line.replace('\t', "    ").toStdString()));
    while (rows.back().endsWith(' ')) rows.back().chop(1);
  }
  return rows.join('\n').toStdString() + "\n\n";
}

std::string totalsText(const warps::Counts& counts) {
  std::string text;
  for (const warps::Counter& counter : warps::kCounters) {
    if (counts.*counter.member > 0)
      text += fmt::format("{:<30}{:>12}\n", counter.title, counts.*counter.member);
  }
  return text + fmt::format("{:<30}{:>12.3g}\n\n", "Operations for each byte", counts.operationsPerByte());
}

/// Each line is marked, so that none can pass for one of the report's.
std::string printedText(const std::string& printed) {
  if (printed.empty()) return {};
  QString text = textOf(printed);
  if (text.endsWith('\n')) text.chop(1);
  return "The kernel printed:\n| " + text.replace('\n', "\n| ").toStdString() + "\n\n";
}

std::string citation(const std::string& file, int line, int column = 0) {
  return file + (line > 0 ? fmt::format(":{}", line) : "") +
         (line > 0 && column > 0 ? fmt::format(":{}", column) : "");
}

std::string findingsText(const warps::Result& result, const std::string& file) {
  std::string text;
  for (const warps::Diagnostic& each : result.diagnostics)
    text += fmt::format("{}: {}: {}\n", citation(file, each.line, each.column),
                        each.error ? "error" : "warning", each.message);
  for (const warps::Fault& fault : result.report.faults) {
    text += fmt::format("{}: {}: {}{}\n", citation(file, fault.line), nameOf(fault.kind), fault.message,
                        fault.times > 1 ? fmt::format(" ({} times)", fault.times) : "");
  }
  if (!result.ran()) return text;
  if (!result.report.finished) text += "A fault ended the launch, so the counts are of only a part of it.\n";
  if (result.report.faults.empty()) text += "No faults.\n";
  const warps::Buffer& output = result.report.buffers[result.output];
  if (!result.comparison) return text + "This exercise has no reference to compare the output with.\n";
  const std::vector<int>& wrong = result.comparison->wrong;
  if (wrong.empty()) return text + "The output agrees with the reference.\n";
  return text + fmt::format("The output is wrong in {} of {}. {}[{}] is {:.7g}, and should be {:.7g}.\n",
                            wrong.size(), countOf(std::ssize(output.words), "element"), output.name,
                            wrong.front(), output[wrong.front()],
                            result.comparison->reference[wrong.front()]);
}

std::string failureOf(const warps::Result& result, const std::string& file) {
  if (result.ran() && result.report.faults.empty() && result.correct().value_or(true)) return {};
  if (!result.ran()) {
    const auto first = std::ranges::find_if(result.diagnostics, &warps::Diagnostic::error);
    return fmt::format("{}: the kernel cannot run: {}", citation(file, first->line),
                       harmless(first->message).toStdString());
  }
  if (result.report.faults.empty()) return file + ": the output is wrong";
  const warps::Fault& first = result.report.faults.front();
  const auto count = std::ssize(result.report.faults);
  return fmt::format("{}: {} fault{}", citation(file, first.line), nameOf(first.kind),
                     count > 1 ? fmt::format(", and {} more", count - 1) : "");
}

}  // namespace

Report kernelReport(const warps::Kernel& kernel, const warps::Result& result, const std::string& file) {
  Report report{.json = kernelJson(kernel, result), .failure = failureOf(result, file)};
  if (result.ran()) {
    report.text = launchText(kernel, result) + listingText(kernel, result.report) +
                  totalsText(result.report.counts) + printedText(result.report.printed);
  }
  report.text += findingsText(result, file);
  addCardReport(report, kernel, result, file);
  return report;
}

}  // namespace ks::app
