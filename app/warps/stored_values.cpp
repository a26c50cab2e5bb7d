#include "app/warps/stored_values.h"

#include "app/storage/inputs.h"
#include "app/storage/values.h"
#include "app/warps/pieces.h"

namespace ks::app {
namespace {

constexpr std::array kElementTypes{"float", "int"};
constexpr std::array kMemorySpaces{"global", "shared", "constant", "local"};
constexpr Limits kModelCount{0, 1e15};
constexpr Limits kSourceLine{0, 1e9};

void storeDiagnostic(Fields& f, warps::Diagnostic& diagnostic) {
  f("line", diagnostic.line, kNotNegative);
  f("column", diagnostic.column, kNotNegative);
  f("error", diagnostic.error);
  f("message", diagnostic.message);
}

void storeBuffer(Fields& f, warps::Buffer& buffer) {
  f("name", buffer.name);
  f.choice("type", buffer.type, kElementTypes);
  f("words", buffer.words);
  f.check(std::ssize(buffer.words) <= warps::kMaxElements, "words", "there are too many");
  f("columns", buffer.columns, {0, warps::kMaxElements});
}

void storeSize(Fields& f, warps::Size& size) {
  f("name", size.name);
  f("value", size.value, {0, warps::kMaxElements});
}

void storePiece(Fields& f, warps::Piece& piece) {
  f("exercise", piece.exercise);
  f("origin", piece.origin);
  f.list("buffers", piece.buffers, storeBuffer);
  f.list("sizes", piece.sizes, storeSize);
  if (!f.reading()) f.inputs().embedded.push_back(piece.origin);
}

void storeExerciseFile(Fields& f, warps::ExerciseFile& file) {
  f("text", file.text);
  f("ptx", file.ptx);
  f.check(std::ssize(file.ptx) <= warps::kMaxPtxBytes, "ptx", "it is too long");
}

void storeExtent(Fields& f, Fields::Key key, warps::Dim3& extent, std::int64_t most) {
  const Limits side{1, static_cast<double>(most)};
  f.group(key, [&] {
    f("x", extent.x, side);
    f("y", extent.y, side);
    f("z", extent.z, side);
  });
  f.check(1.0 * extent.x * extent.y * extent.z <= side.most, key, "it is past the model's limit");
}

void storeLaunch(Fields& f, warps::Launch& launch) {
  storeExtent(f, "block", launch.block, warps::kMaxBlockThreads);
  storeExtent(f, "grid", launch.grid, warps::kMaxThreads / launch.block.count());
  f("shared_bytes", launch.sharedBytes, {0, warps::kMaxSharedBytes});
  f.list("buffers", launch.buffers, storeBuffer);
  f.list("sizes", launch.sizes, storeSize);
  f.list("constants", launch.constants, storeBuffer);
}

void storeCounts(Fields& f, warps::Counts& counts) {
  for (const warps::Counter& counter : warps::kCounters) {
    if (f.present(counter.key, counts.*counter.member != 0))
      f(counter.key, counts.*counter.member, kModelCount);
  }
}

void storeArray(Fields& f, warps::Array& array) {
  f("name", array.name);
  f.choice("space", array.space, kMemorySpaces);
  f("bytes", array.bytes, {0, 1 << 30});
  f("element_bytes", array.elementBytes, {1, 1 << 10});
  f("start", array.start, {0, 1 << 30});
}

void storeFault(Fields& f, warps::Fault& fault, const warps::Launch& launch, std::int64_t arrays) {
  f.choice("kind", fault.kind, warps::kFaultNames);
  f("line", fault.line, kSourceLine);
  f("other_line", fault.otherLine, kSourceLine);
  f("message", fault.message);
  f("block", fault.moment.block, below(launch.grid.count()));
  f("thread", fault.moment.thread, below(std::int64_t{warps::kLanes} * launch.warpsInBlock()));
  f("step", fault.moment.step, kModelCount);
  f("array", fault.array, {-1, static_cast<double>(arrays - 1)});
  // A wild pointer's index may have more digits than a stored number keeps.
  double index = std::clamp(static_cast<double>(fault.index), -kModelCount.most, kModelCount.most);
  f("index", index, {-kModelCount.most, kModelCount.most});
  if (f.reading()) fault.index = static_cast<std::int64_t>(index);
  f("times", fault.times, kModelCount);
}

void storeReport(Fields& f, warps::Report& report, const warps::Launch& launch) {
  f.part("counts", report.counts, storeCounts);
  f.list("lines", report.lines, [](Fields& fields, warps::LineCounts& line) {
    fields("line", line.line, kSourceLine);
    storeCounts(fields, line.counts);
  });
  f("finished", report.finished);
  f("shared_bytes", report.sharedBytes, {0, warps::kMaxSharedBytes});
  f("printed", report.printed);
  f.list("arrays", report.arrays, storeArray);
  f.list("faults", report.faults,
         [&](Fields&, warps::Fault& fault) { storeFault(f, fault, launch, std::ssize(report.arrays)); });
  f.list("buffers", report.buffers, storeBuffer);
  const auto length = [](const warps::Buffer& buffer) { return buffer.words.size(); };
  f.check(std::ranges::equal(report.buffers, launch.buffers, {}, length, length), "buffers",
          "they are not those of the launch");
  f.check(report.arrays.size() >= report.buffers.size(), "arrays", "each buffer has one");
}

void storeComparison(Fields& f, warps::Comparison& comparison, std::int64_t elements) {
  f("reference", comparison.reference, kAnyNumber);
  f.checkSize("reference", comparison.reference.size(), elements);
  f("wrong", comparison.wrong, below(elements));
  f.check(std::ranges::is_sorted(comparison.wrong), "wrong", "they must rise");
  f("worst_error", comparison.worstError, kAnyNumber);
}

void storeKernelResponse(Fields& f, warps::Response& response) {
  f("wanted", response.wanted, kAnyNumber);
  f("measured", response.measured, kAnyNumber);
  f.checkSize("measured", response.measured.size(), std::ssize(response.wanted));
  f.check(response.wanted.size() > 1, "wanted", "it is missing");
}

void storeCardRun(Fields& f, warps::CardRun& run) {
  storeDevice(f, "device", run.device);
  f("failure", run.failure);
  f("line", run.line, kSourceLine);
  f.list("sizes", run.sizes, [](Fields& fields, warps::Size& size) {
    fields("name", size.name);
    fields("value", size.value, kNotNegative);
  });
  f("bytes", run.bytes, kNotNegative);
  f("operations", run.operations, kNotNegative);
  f("registers", run.registers, kNotNegative);
  f("ms", run.ms, kTime);
  f.check(std::ranges::is_sorted(run.ms), "ms", "they must rise");
  f.check(run.timed() == run.failure.empty(), "ms", "there are either times or a failure");
}

}  // namespace

void storeKernel(Fields& f, warps::Kernel& kernel) {
  f("name", kernel.name);
  f("text", kernel.source);
  f("ptx", kernel.ptx);
  f.check(std::ssize(kernel.ptx) <= warps::kMaxPtxBytes, "ptx", "it is too long");
  f("compiler", kernel.compiler);
  f.list("diagnostics", kernel.diagnostics, storeDiagnostic);
  if (f.reading() || usesItsPiece(kernel)) f.shared("piece", "pieces", kernel.piece, storePiece);
  f.shared("exercise", "exercises", kernel.exercise, storeExerciseFile);
}

void storeKernelResult(Fields& f, warps::Result& result) {
  f("exercise", result.exercise);
  f.list("diagnostics", result.diagnostics, storeDiagnostic);
  if (!result.ran()) return;
  f.part("launch", result.launch, storeLaunch);
  f("output", result.output, below(std::ssize(result.launch.buffers)));
  f.group("report", [&] { storeReport(f, result.report, result.launch); });
  f.maybe("comparison", result.comparison, [&](Fields&, warps::Comparison& comparison) {
    storeComparison(f, comparison, std::ssize(result.launch.buffers[result.output].words));
  });
  f.maybe("response", result.response, storeKernelResponse);
  f.maybe("card", result.card, storeCardRun);
}

}  // namespace ks::app
