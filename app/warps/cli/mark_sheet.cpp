#include "app/warps/cli/mark_sheet.h"

#include <fmt/format.h>

#include "app/io/rows.h"
#include "app/io/text.h"
#include "app/warps/cli/kernel_report.h"

namespace ks::app {

std::string MarkSheet::titles() {
  std::string line = "file,passed,reason,ms,device,feedback,seed";
  for (const warps::Counter& counter : warps::kCounters) line.append(",").append(counter.key);
  return line;
}

void MarkSheet::add(const QString& file, const Submission& submission, const QString& page) {
  const warps::Mark& mark = submission.mark;
  const std::optional<double>& time = submission.milliseconds;
  const std::string reason = submission.reason();
  if (!mark.passed()) ++failed_;

  files_.append(QJsonObject{{"file", file},
                            {"passed", mark.passed()},
                            {"reason", harmless(reason)},
                            {"kind", mark.passed() ? QJsonValue() : textOf(mark.kind)},
                            {"line", mark.line > 0 ? QJsonValue(mark.line) : QJsonValue()},
                            {"case", mark.failedCase ? harmless(mark.failedCase->title) : QJsonValue()},
                            {"counts", countsJson(mark.counts)},
                            {"ms", time ? QJsonValue(*time) : QJsonValue()},
                            {"device", time ? textOf(submission.device) : QJsonValue()},
                            {"feedback", page.isEmpty() ? QJsonValue() : page}});

  rows_ += fmt::format("{},{},{},{},{},{},{}", csvCell(file.toStdString()), mark.passed(), csvCell(reason),
                       time ? fmt::format("{:.6g}", *time) : "", csvCell(submission.device),
                       csvCell(page.toStdString()), seed_);
  for (const warps::Counter& counter : warps::kCounters)
    rows_ += mark.counts.instructions > 0 ? fmt::format(",{}", mark.counts.*counter.member) : ",";
  rows_ += '\n';

  const std::string remark = time ? fmt::format("{:.4g} ms on {}", *time, submission.device) : reason;
  text_ += fmt::format("{}  {}{}{}\n", mark.passed() ? "passed" : "FAILED", oneLine(file.toStdString()),
                       remark.empty() ? "" : "  ", remark);
}

QByteArray MarkSheet::csv() const {
  return QByteArray::fromStdString(markedForSpreadsheets(fmt::format("{}\n{}", titles(), rows_)));
}

Report MarkSheet::report() const {
  const auto passed = static_cast<int>(files_.size()) - failed_;
  const std::string all = countOf(files_.size(), "submission");
  return {.json = {{"exercise", textOf(exercise_)},
                   {"seed", static_cast<qint64>(seed_)},
                   {"passed", passed},
                   {"failed", failed_},
                   {"files", files_}},
          .text = fmt::format("{}\n{} of {} passed the exercise {}, on data from --seed {}.\n", text_, passed,
                              all, exercise_, seed_),
          .failure = failed_ > 0 ? fmt::format("{} of {} failed", failed_, all) : ""};
}

}  // namespace ks::app
