#include <fmt/format.h>

#include "app/cli/flags.h"
#include "app/lvq/formats/model_file.h"
#include "gpu/lvq/methods.h"

namespace ks::app {
namespace {

constexpr const char* kTraining = "Training";

template <class Enumeration>
void addRecipeChoice(CLI::App& command, const char* what, std::span<const lvq::Choice> choices,
                     const char* help, Enumeration& chosen) {
  std::vector<std::string_view> names(choices.size());
  std::ranges::transform(choices, names.begin(), &lvq::Choice::name);
  addOption(command, fmt::format("--{}", what), fmt::format("{}", fmt::join(names, "|")).c_str(),
            fmt::format("{} [{}]", help, names.front()),
            [=, &chosen](const std::string& text) {
              chosen = static_cast<Enumeration>(lvq::findChoice(choices, text, what));
            })
      ->group(kTraining);
}

}  // namespace

void addVectorFlags(CLI::App& command, LoadRequest& source) {
  command.option_defaults()->group("Labelled vectors");
  VectorOptions& options = source.vectors;
  CLI::Option* test = addPath(
      command, "--test", "FILE",
      "Test on these samples. [an IDX file's pair, a folder's test/, or a held-out share]", options.testPath);
  addOption(command, "--label", "COLUMN",
            "A table's labels: a title, a position from 1, first, last or none. [auto]",
            [&options](const std::string& text) { options.labelColumn = text; });
  addRepeated(command, "--ignore", "COLUMN", "Leave a table's column out, by title or position from 1.",
              [&options](std::string_view column) { options.ignoredColumns.emplace_back(column); });
  command.add_flag("--skip-missing", options.skipMissing,
                   "Leave out samples that lack a value, in place of refusing the file.");
  addPath(command, "--model", "FILE",
          "Classify the input with this saved model or .cod file, in place of training.", source.modelPath)
      ->excludes(test);
  command.option_defaults()->group("Options");
}

void addTrainingFlags(CLI::App& command, Invocation& call) {
  addRecipeChoice(command, "algorithm", lvq::algorithms(), "The learning rule.", call.recipe.algorithm);
  addRecipeChoice(command, "start", lvq::starts(), "Where the prototypes start.", call.recipe.start);
  addRecipeChoice(command, "scale", lvq::scales(), "A scale for each column, or one for all as suits pixels.",
                  call.recipe.scale);
  for (const Parameter* parameter : lvq::allParameters()) {
    addParameter(command, *parameter, kTraining, [&call, parameter](double value) {
      call.settings.values[std::string(parameter->name)] = value;
    });
  }
}

void addLvqFlags(CLI::App& command, Invocation& call) {
  addPath(command, "--out", "FILE",
          fmt::format("Save the model as .{} or LVQ_PAK's .cod. With --model, write the answers as CSV.",
                      kModelSuffix),
          call.outPath);
  command.add_flag("--ladder", call.ladder, "Afterwards, time each way of finding the nearest prototypes.");
  addVectorFlags(command, call.source);
  addTrainingFlags(command, call);
}

void checkLvqFlags(const CLI::App& command, Invocation& call) {
  const auto hasSuffix = [&call](const QString& suffix) {
    return call.outPath.endsWith('.' + suffix, Qt::CaseInsensitive);
  };
  if (call.source.modelPath.isEmpty()) {
    if (hasSuffix("csv")) {
      throw UsageError(fmt::format(
          "--out saves the model, as .{} or .cod; for answers as CSV, run again with --model", kModelSuffix));
    }
    call.recipe = recipeForFile(call.outPath, call.recipe);
  } else {
    for (const CLI::Option* option : command.get_options()) {
      if (option->count() > 0 && option->get_group() == kTraining)
        throw UsageError(fmt::format("{} is for training, and --model only classifies", option->get_name()));
    }
    if (hasSuffix(kModelSuffix) || hasSuffix("cod"))
      throw UsageError("with --model, --out writes the answers as CSV, not a model");
  }
  lvq::validateSettings(call.settings, call.recipe);
}

}  // namespace ks::app
