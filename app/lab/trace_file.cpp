#include "app/lab/trace_file.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>

#include "app/io/rows.h"
#include "app/io/text.h"
#include "gpu/runtime/error.h"
#include "gpu/runtime/parameter.h"

namespace ks::app {
namespace {

using lab::Nanos;
using lab::Period;

/// Collects text, and hands it to the file in large pieces.
class Writer {
 public:
  Writer(OutputFile& file, std::stop_token stop) : file_(file), stop_(std::move(stop)) {}

  template <class Format, class... Values>
  void print(const Format& format, const Values&... values) {
    constexpr std::size_t kPieceBytes = 1 << 18;
    fmt::format_to(fmt::appender(text_), format, values...);
    if (text_.size() >= kPieceBytes) flush();
  }

  void flush() {
    throwIfStopped(stop_);
    file_.write(std::string_view(text_.data(), text_.size()));
    text_.clear();
  }

 private:
  OutputFile& file_;
  std::stop_token stop_;
  fmt::memory_buffer text_;
};

double finite(double value) {
  return std::isfinite(value) ? value : 0;
}

/// Viewers drop an event that overlaps another of its thread without lying inside it. This gives each event
/// of a lane a row in which it does not. Ends are kept a nanosecond or two apart, since a reader that scales
/// microseconds in floating point may be off by one.
class Nesting {
 public:
  /// Events must come by their starts. May trim `event`.
  int place(Period& event) {
    for (std::size_t row = 0;; ++row) {
      if (row == rows_.size()) rows_.emplace_back();
      if (fit(rows_[row], event)) return static_cast<int>(row);
    }
  }

 private:
  struct Row {
    std::vector<Nanos> open;  ///< the ends of the events that later ones may lie in, outermost first
    Nanos lastStart = 0;
  };

  static bool fit(Row& row, Period& event) {
    constexpr Nanos kJitter = 1000;  // an overlap this short is the clock's doing
    const Nanos slack = std::min(kJitter, event.length() / 2);
    Period trimmed{std::max(event.from, row.lastStart), event.to};
    std::size_t depth = row.open.size();
    for (; depth > 0 && row.open[depth - 1] <= event.from + slack && row.open[depth - 1] < event.to; --depth)
      trimmed.from = std::max(trimmed.from, row.open[depth - 1] + 1);
    if (depth > 0) trimmed.to = std::min(trimmed.to, row.open[depth - 1] - 2);
    if (trimmed.empty() || event.length() - trimmed.length() > slack + 2) return false;
    row.open.resize(depth);
    row.open.push_back(trimmed.to);
    row.lastStart = trimmed.from;
    event = trimmed;
    return true;
  }

  std::vector<Row> rows_;
};

int processOf(const lab::Lane& lane) {
  return lane.id().onCpu() ? 1 : 2;
}

void writeName(Writer& out, const char* what, int process, int thread, const std::string& name) {
  out.print(FMT_COMPILE(
                ",\n{{\"ph\":\"M\",\"name\":\"{0}_name\",\"pid\":{1},\"tid\":{2},\"args\":{{\"name\":{3}}}}}"
                ",\n{{\"ph\":\"M\",\"name\":\"{0}_sort_index\",\"pid\":{1},\"tid\":{2},"
                "\"args\":{{\"sort_index\":{2}}}}}"),
            what, process, thread, jsonString(name));
}

void writeJson(const lab::Trace& trace, Writer& out) {
  std::vector<std::string> names;
  for (const lab::TracedKernel& kernel : trace.kernels()) names.push_back(jsonString(kernel.name));
  // The count is an event as well, because viewers hide otherData.
  out.print(
      FMT_COMPILE("{{\"displayTimeUnit\":\"ns\",\"otherData\":{{\"program\":\"Kernelscope\",\"events\":{0},"
                  "\"folded_events\":{1}}},\"traceEvents\":[\n{{\"ph\":\"i\",\"s\":\"g\",\"name\":{2},"
                  "\"pid\":1,\"tid\":1,\"ts\":{3}.{4:03},\"args\":{{\"folded_events\":{1}}}}}"),
      trace.size(), trace.folded(),
      jsonString(trace.folded() > 0 ? fmt::format("{} older events were folded away", trace.folded())
                                    : "start of the run"),
      trace.past().horizon / 1000, trace.past().horizon % 1000);
  writeName(out, "process", 1, 1, trace.cpu().label());
  if (!trace.empty() && !trace.lanes().back().id().onCpu())
    writeName(out, "process", 2, 2, trace.device().label());

  int nextThread = 10;  // a thread with its process's number would be taken for the main one
  for (const lab::Lane& lane : trace.lanes()) {
    Nesting nesting;
    const int firstThread = nextThread;
    for (std::int64_t index = 0; index < lane.size(); ++index) {
      const lab::Event& event = lane.event(index);
      const lab::EventDetail& detail = lane.detail(index);
      const Shape shape = detail.shape();
      Period period = event.period();
      const int row = nesting.place(period);
      if (firstThread + row == nextThread)
        writeName(out, "thread", processOf(lane), nextThread++,
                  lane.id().name() + (row > 0 ? ", overlapping" : ""));
      out.print(
          FMT_COMPILE(",\n{{\"ph\":\"X\",\"name\":{},\"cat\":\"{}\",\"pid\":{},\"tid\":{},\"ts\":{}.{:03},"
                      "\"dur\":{}.{:03},\"args\":{{\"blocks\":{},\"threads\":{},\"shared_bytes\":{},"
                      "\"bytes\":{},\"operations\":{}}}}}"),
          names[event.kernel], trace.kernels()[event.kernel].kindName(), processOf(lane), firstThread + row,
          period.from / 1000, period.from % 1000, period.length() / 1000, period.length() % 1000,
          shape.blocks, shape.threads, shape.sharedBytes, finite(detail.bytes), finite(detail.operations));
    }
  }
  out.print(FMT_COMPILE("{}"), "\n]}\n");
}

void writeCsv(const lab::Trace& trace, Writer& out) {
  struct Cursor {
    const lab::Lane* lane;
    std::string cells;
    std::int64_t next = 0;
  };
  std::vector<Cursor> cursors;
  for (const lab::Lane& lane : trace.lanes()) {
    const Device& device = lane.id().onCpu() ? trace.cpu() : trace.device();
    if (lane.size() > 0) cursors.push_back({&lane, device.id() + "," + lane.id().name()});
  }
  std::vector<std::string> kernels;
  for (const lab::TracedKernel& kernel : trace.kernels())
    kernels.push_back(csvCell(kernel.name) + "," + kernel.kindName());

  out.print(FMT_COMPILE("{}"),
            "name,activity,device,lane,start_ms,duration_ms,blocks,threads,shared_bytes,bytes,operations\n");
  while (!cursors.empty()) {
    const auto first = std::ranges::min_element(
        cursors, {}, [](const Cursor& one) { return one.lane->event(one.next).start; });
    const lab::Event& event = first->lane->event(first->next);
    const lab::EventDetail& detail = first->lane->detail(first->next);
    const Shape shape = detail.shape();
    constexpr Nanos kMs = 1'000'000;
    out.print(FMT_COMPILE("{},{},{}.{:06},{}.{:06},{},{},{},{},{}\n"), kernels[event.kernel], first->cells,
              event.start / kMs, event.start % kMs, event.duration() / kMs, event.duration() % kMs,
              shape.blocks, shape.threads, shape.sharedBytes, finite(detail.bytes),
              finite(detail.operations));
    if (++first->next == first->lane->size()) cursors.erase(first);
  }
}

bool isCsv(const QString& path) {
  return path.endsWith(".csv", Qt::CaseInsensitive);
}

}  // namespace

void checkTracePath(const QString& path) {
  if (!isCsv(path) && !path.endsWith(".json", Qt::CaseInsensitive))
    throw UsageError(fmt::format("a trace is written as .json or .csv, not as '{}'", path.toStdString()));
}

void writeTrace(const lab::Trace& trace, const QString& path, OutputFile& file, const std::stop_token& stop) {
  checkTracePath(path);
  Writer out(file, stop);
  (isCsv(path) ? writeCsv : writeJson)(trace, out);
  out.flush();
}

}  // namespace ks::app
