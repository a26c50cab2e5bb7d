#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QFileInfo>
#include <QRegularExpression>

#include "app/io/text.h"
#include "app/session/input_reader.h"
#include "app/warps/compile_job.h"
#include "app/warps/formats/source_files.h"
#include "app/warps/options.h"
#include "app/warps/pieces.h"
#include "app/warps/workbench.h"
#include "gpu/warps/annotations.h"
#include "gpu/warps/exercise.h"
#include "gpu/warps/exercise_file.h"
#include "gpu/warps/model.h"
#include "ui/common/format.h"
#include "ui/warps/thumbnail.h"

namespace ks::app {
namespace {

warps::Kernel starterKernel(std::string_view name) {
  std::vector<SampleInfo> all;
  for (const warps::Starter& starter : warps::builtInKernels()) all.push_back({starter.name, starter.title});
  return warps::builtInKernels()[findSample(all, name)].kernel();
}

warps::Kernel starterOfExercise(Reading& reading) {
  const auto file = readExercise(reading.path, reading.stop);
  const warps::Exercise exercise = warps::parseExercise(*file);
  reading.understood.emplace_back("an exercise");
  return {.name = exercise.task.exercise, .source = exercise.starter, .exercise = file};
}

/// With the exercise that is asked for, or else with one that lies beside its file.
warps::Kernel kernelAsked(const LoadRequest& request, std::string_view sample, Reading& reading) {
  if (isExercisePath(request.path)) {
    if (request.has(kExerciseOption)) throw UsageError("an exercise's own file takes no other exercise");
    return starterOfExercise(reading);
  }
  warps::Kernel kernel = request.isSample() ? starterKernel(sample) : readKernelSource(reading);
  QString path = request.file(kExerciseOption);
  if (path.isEmpty() && !request.path.isEmpty()) path = exerciseBeside(request.path, kernel.source);
  if (path.isEmpty()) return kernel;
  kernel.exercise = readExercise(path, reading.stop);
  const std::string name = warps::parseExercise(*kernel.exercise).task.exercise;
  if (unlessItFails([&] { return warps::taskOf(kernel).exercise; }) != name)
    Reading{path}.fail(fmt::format("this is the exercise {}, and {} names another", name, kernel.name));
  return kernel;
}

/// `setting` is NAME=N.
void turnKnob(warps::Kernel& kernel, std::string_view setting) {
  const std::string_view name = trim(setting.substr(0, setting.find('=')));
  const std::vector<warps::Knob> knobs = warps::knobsOf(kernel.source, kernel.exercise.get());
  const auto knob = std::ranges::find(knobs, name, &warps::Knob::name);
  if (knob == knobs.end()) {
    const std::string names = ui::namesIn(knobs).join(", ").toStdString();
    throw UsageError(
        fmt::format("this kernel has no knob {}; it has {}", quote(name), knobs.empty() ? "none" : names));
  }
  const std::optional<double> value = parseNumber(trim(setting.substr(setting.find('=') + 1)));
  const auto chosen = std::ranges::find_if(knob->choices, [&](int choice) { return value == choice; });
  if (chosen == knob->choices.end()) {
    throw UsageError(fmt::format("{} will not do: write {}=N, with one of {}", quote(setting), name,
                                 fmt::join(knob->choices, ", ")));
  }
  kernel.source = warps::withKnob(kernel.source, name, *chosen, kernel.exercise.get());
}

/// Null if the source names no exercise that exists, which its run will say.
std::shared_ptr<const warps::Piece> pieceInFile(const QString& path, const warps::Kernel& kernel,
                                                Reading& reading) {
  const auto exercise = unlessItFails([&] { return warps::taskOf(kernel).exercise; });
  if (!exercise) return nullptr;
  const PieceSource& from = pieceSourceFor(*exercise);
  Reading other{path, reading.stop, reading.onProgress};
  Loaded loaded;
  // The remedies are left out, since they name options of the other workbench.
  try {
    load({.path = path, .workbench = from.workbench}, other, loaded);
  } catch (const Error& error) {
    throw Error(error.what());
  }
  for (const Message& warning : loaded.warnings) reading.warnings.push_back({warning.text});
  return share(from.cut(loaded.input));
}

class WarpsReader final : public InputReader {
 public:
  WarpsReader() {
    optionsTitle = "Kernels";
    options = {&kKnobOption, &kPieceOption, &kExerciseOption};
    fileFilters = {{"CUDA kernels and exercises", "*.cu *.exercise"}};
    for (const warps::Task& task : warps::tasks())
      firsts_.push_back(
          {std::ranges::find(warps::starters(), task.exercise, &warps::Starter::exercise)->name, task.title});
  }

  /// Each exercise's first starter. The page offers the others.
  std::span<const SampleInfo> samples() const override { return firsts_; }
  bool knowsSample(std::string_view name) const override {
    return std::ranges::count(warps::builtInKernels(), name, &warps::Starter::name) > 0;
  }

  Claim claim(const Reading& reading, const FileHead& head) const override {
    static const QRegularExpression kEntry(R"((?m)^[^,;\n]{0,80}\b__global__\b[^;{]{0,200}\bkernel\s*\()");
    if (!head.folder && (reading.path.endsWith(".cu", Qt::CaseInsensitive) || isExercisePath(reading.path)))
      return Claim::Certain;
    const bool hasEntry =
        head.text.find("__global__") != std::string::npos && ui::text(head.text).contains(kEntry);
    return hasEntry ? Claim::ByName : Claim::None;
  }

  Input read(const LoadRequest& request, Reading& reading) const override {
    warps::Kernel kernel = kernelAsked(request, sampleOf(request), reading);
    for (const std::string& setting : request.texts(kKnobOption)) turnKnob(kernel, setting);
    if (request.has(kPieceOption)) kernel.piece = pieceInFile(request.file(kPieceOption), kernel, reading);
    return share(compiled(std::move(kernel), reading.stop));
  }

  std::string nameOf(const Input& input) const override { return input.as<warps::Kernel>()->name; }

  QString describe(const Input& input) const override {
    const auto kernel = input.as<warps::Kernel>();
    QStringList parts{ui::text(kernel->name)};
    for (const warps::Knob& knob : warps::knobsOf(kernel->source, kernel->exercise.get()))
      parts << ui::text(knob.name) + ' ' + QString::number(knob.value);
    if (usesItsPiece(*kernel)) parts << "on " + ui::text(kernel->piece->origin);
    return parts.join(", ");
  }

  QImage thumbnail(const std::string& name, const std::stop_token& stop) const override {
    const warps::Kernel kernel = starterKernel(name);
    return ui::thumbnailOf(warps::traceOf(kernel.ptx, warps::launchOf(kernel), {}, stop));
  }

 private:
  std::vector<SampleInfo> firsts_;
};

}  // namespace

const InputReader& warpsReader() {
  static const WarpsReader kReader;
  return kReader;
}

}  // namespace ks::app
