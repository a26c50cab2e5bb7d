#include "app/warps/cli/card_report.h"

#include <fmt/format.h>

namespace ks::app {
namespace {

QJsonObject realSizesJson(const std::vector<warps::Size>& sizes) {
  QJsonObject json;
  for (const warps::Size& size : sizes) json[textOf(size.name)] = size.value;
  return json;
}

QJsonObject cardRunJson(const warps::CardRun& run) {
  QJsonObject json{{"name", textOf(run.device.name)},
                   {"failure", run.timed() ? QJsonValue() : textOf(printable(run.failure))},
                   {"line", run.line > 0 ? run.line : QJsonValue()},
                   {"ms", QJsonValue()}};
  if (!run.timed()) return json;
  json["ms"] = QJsonObject{{"median", run.medianMs()}, {"low", run.ms.front()}, {"high", run.ms.back()}};
  json["repeats"] = qint64{std::ssize(run.ms)};
  json["sizes"] = realSizesJson(run.sizes);
  json["bytes"] = run.bytes;
  json["operations"] = run.operations;
  json["registers"] = run.registers;
  return json;
}

std::string cardRunText(const warps::CardRun& run, bool checked) {
  constexpr double kPerMsToBillions = 1e-6;
  const double ms = run.medianMs();
  return fmt::format(
      "\nOn {}, with {}{}:\n{:.4g} ms, the median of {} launches after a warm-up ({:.4g} to {:.4g}).\n"
      "{:.4g} GB/s of its buffers, {:.4g} GFLOP/s, {} a thread.\n",
      run.device.label(), warps::sizesText(run.sizes), checked ? ", the output agrees too" : "", ms,
      run.ms.size(), run.ms.front(), run.ms.back(), kPerMsToBillions * run.bytes / ms,
      kPerMsToBillions * run.operations / ms, countOf(run.registers, "register"));
}

}  // namespace

void addCardReport(Report& report, const warps::Kernel& kernel, const warps::Result& result,
                   const std::string& file) {
  const std::optional<warps::CardRun>& run = result.card;
  const std::optional<warps::RecordedTime> recorded = run ? std::nullopt : warps::recordedTimeOf(kernel);
  report.json["card"] = run ? cardRunJson(*run) : QJsonValue();
  report.json["recorded"] = QJsonValue();
  if (recorded && !recorded->failure.empty()) {
    report.text += fmt::format("\nAs recorded on {}, {}.\n", recorded->card, recorded->failure);
  } else if (recorded) {
    report.json["recorded"] = QJsonObject{
        {"name", textOf(recorded->card)}, {"ms", recorded->ms}, {"sizes", realSizesJson(recorded->sizes)}};
    report.text += fmt::format("\nRecorded on {}, with {}: {:.4g} ms.\n", recorded->card,
                               warps::sizesText(recorded->sizes), recorded->ms);
  }
  if (!run) return;
  if (run->timed()) {
    report.text += cardRunText(*run, result.comparison.has_value());
    return;
  }
  report.text += fmt::format("\nOn {} it has no time: {}.\n", run->device.label(), run->failure);
  report.failure = fmt::format("{}{}: on the card {}", file,
                               run->line > 0 ? fmt::format(":{}", run->line) : "", run->failure);
}

}  // namespace ks::app
