#include "app/warps/marking/submission.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/io/paths.h"
#include "app/io/text.h"
#include "app/warps/compile_job.h"
#include "app/warps/formats/source_files.h"
#include "gpu/runtime/shared.h"
#include "ui/warps/warp_cursor.h"

namespace ks::app {
namespace {

/// The write of the first wrong element, if the kernel has written it.
std::optional<warps::Moment> wrongWriteIn(const warps::Trace& trace, const warps::Result& result) {
  const auto map = std::ranges::find(trace.maps, result.output, &warps::ArrayMap::array);
  if (map == trace.maps.end()) return std::nullopt;
  const std::size_t cell = result.comparison->wrong.front() * sizeof(float) / map->cellBytes;
  if (cell >= map->cells.size() || map->cells[cell].writes == 0) return std::nullopt;
  return map->cells[cell].lastWrite;
}

/// The fault, the wrong write or the line past a limit; or else the line that wastes most.
void findWorstLine(Submission& submission, const std::stop_token& stop) {
  const warps::Kernel& kernel = submission.kernel;
  const warps::Mark& mark = submission.mark;
  const warps::Result& result = mark.result;
  ui::WarpCursor cursor;
  const auto follow = [&] {
    while (const std::optional<warps::Moment> moment = cursor.takeRequest())
      cursor.setTrace(share(warps::traceOf(kernel.ptx, result.launch, *moment, stop, mark.budget)));
  };
  cursor.setResult(share(warps::Result(result)), kernel);
  if (mark.moment) cursor.goTo(*mark.moment);
  follow();
  if (cursor.scene().empty()) return;
  const auto write = mark.kind == "wrong" ? wrongWriteIn(*cursor.scene().trace, result) : std::nullopt;
  if (mark.moment) {
    submission.sceneTitle = "The fault";
  } else if (write) {
    submission.sceneTitle = "The write of the first wrong element";
    cursor.goTo(*write);
  } else if (mark.kind == "limit" && mark.line > 0) {
    submission.sceneTitle = "The line that passes the limit";
    cursor.goToLine(mark.line);
  }
  follow();
  submission.scene = cursor.scene();
}

}  // namespace

std::string Submission::reason() const {
  if (mark.passed()) return {};
  std::string text = mark.kind;
  if (mark.line > 0) text += fmt::format(", line {}", mark.line);
  text += ": ";
  text += mark.message;
  if (mark.failedCase)
    text += fmt::format(" ({}: {})", mark.failedCase->title, warps::sizesText(mark.failedCase->sizes));
  return oneLine(text);
}

Submission markFile(const QString& path, const Homework& homework, const std::stop_token& stop) {
  Submission submission;
  Reading reading{path, stop};
  try {
    submission.kernel = readKernelSource(reading);
  } catch (const Error& error) {
    submission.kernel.name = oneLine(reading.fileName());
    submission.mark.kind = "unreadable";
    submission.mark.message = withoutFolders(error.what());
    return submission;
  }
  submission.kernel.exercise = homework.exercise;
  submission.kernel = compiled(std::move(submission.kernel), stop);
  submission.mark = warps::markOf(submission.kernel, homework.seed, stop);
  if (homework.pictures) findWorstLine(submission, stop);
  return submission;
}

}  // namespace ks::app
