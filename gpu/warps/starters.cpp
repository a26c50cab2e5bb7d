#include <algorithm>
#include <array>

#include "gpu/warps/exercise_file.h"
#include "gpu/warps/starter_files.h"

namespace ks::warps {
namespace {

Starter starterOf(std::string_view name, std::string_view title, std::string_view summary,
                  std::string_view card = {}) {
  const auto task =
      std::ranges::find_if(tasks(), [&](const Task& each) { return name.starts_with(each.exercise); });
  const EmbeddedFile& file = *std::ranges::find(starterFiles(), name, &EmbeddedFile::name);
  return {name, task->exercise, title, summary, card, file.source, file.ptx, file.compiler};
}

}  // namespace

std::span<const BuiltInExercise> builtInExercises() {
  static const std::vector<BuiltInExercise> all = [] {
    std::vector<BuiltInExercise> each;
    for (const std::string_view name :
         {"free", "fir", "nearest", "tour-lengths", "scale", "transpose", "sum"}) {
      const EmbeddedFile& found = *std::ranges::find(exerciseFiles(), name, &EmbeddedFile::name);
      const auto file = std::make_shared<const ExerciseFile>(
          ExerciseFile{std::string(found.source), std::string(found.ptx)});
      each.push_back({file, std::make_shared<const Exercise>(parseExercise(*file))});
    }
    return each;
  }();
  return all;
}

const BuiltInExercise* builtInExercise(std::string_view name) {
  for (const BuiltInExercise& each : builtInExercises())
    if (each.exercise->task.exercise == name) return &each;
  return nullptr;
}

Kernel Starter::kernel() const {
  return {std::string(name), std::string(source), std::string(ptx), std::string(compiler), {}, nullptr};
}

std::span<const Starter> starters() {
  const std::span<const Starter> all = builtInKernels();
  return {all.begin(), std::ranges::find_if(all, [](const Starter& each) { return each.summary.empty(); })};
}

std::span<const Starter> builtInKernels() {
  static const std::array all{
      starterOf("free-coalescing", "Coalescing", "Lanes that read far apart fetch bytes that nobody uses."),
      starterOf("free-banks", "Bank conflicts", "Lanes that want different words of one bank take turns."),
      starterOf("free-divergence", "Divergence", "Where lanes part, the warp takes both ways in turn."),
      starterOf("free-shuffle", "Shuffles", "A running sum passes from lane to lane, through no memory."),
      starterOf("fir-direct", "Direct", "Each multiply-add loads a tap and a sample from global memory.",
                "convolve direct"),
      starterOf("fir-constant", "Constant taps", "The taps come from constant memory, once for all lanes."),
      starterOf("fir-shared", "Shared samples", "A block loads its samples once, with a halo."),
      starterOf("fir-tiled", "Runs in registers", "Each load from shared memory feeds a run of outputs.",
                "convolve tiled"),
      starterOf("nearest-rows", "A thread for each sample",
                "Neighbouring lanes read rows that lie far apart.", "Measure pairs"),
      starterOf("nearest-warp", "A warp for each sample",
                "The lanes read along one row, and add by shuffles."),
      starterOf("nearest-tiled", "Shared samples", "A block loads its samples once, into padded rows."),
      starterOf("tour-lengths-threads", "A thread for each tour",
                "The lanes of a warp read unrelated addresses.", "anneal threads"),
      starterOf("tour-lengths-warp", "A warp for each tour",
                "The lanes read neighbouring stops of one tour."),
      starterOf("tour-lengths-shared", "Shared cities", "The scattered reads go to shared memory."),
      starterOf("scale-columns", "Down the columns", "Each lane of a warp takes a sector of its own."),
      starterOf("scale-narrow", "Four columns wide", "A warp uses half of each sector that it fetches."),
      starterOf("scale-rows", "Along the rows", "A warp reads and writes 32 floats side by side."),
      starterOf("transpose-naive", "Naive", "The loads coalesce, and the stores cannot."),
      starterOf("transpose-tiled", "Shared tile",
                "Both coalesce, but a column of the tile lies in one bank."),
      starterOf("transpose-padded", "Padded tile", "One more float in each row ends the bank conflicts."),
      starterOf("sum-atomic", "Atomics alone", "Every thread adds to the same float."),
      starterOf("sum-interleaved", "Interleaved tree", "A tree in shared memory, with most lanes idle."),
      starterOf("sum-sequential", "Sequential tree", "The same tree, with the threads at work side by side."),
      starterOf("sum-shuffle", "Shuffles", "Each thread adds many elements, and each warp adds by shuffles."),
      // Those of the folder `lessons`.
      starterOf("scale-greedy", "Unused shared memory", {}), starterOf("sum-lucky", "It passes its test", {}),
      starterOf("sum-unlucky", "Twice the size", {}), starterOf("fir-overrun", "One tap too many", {}),
      starterOf("fir-hasty", "No barrier", {})};
  return all;
}

}  // namespace ks::warps
