#include <QJsonArray>

#include "app/cli/collisions.h"
#include "app/cli/workbench_command.h"
#include "app/filter/cli/filter_flags.h"
#include "app/filter/cli/filter_options.h"
#include "app/filter/cli/measurement.h"
#include "app/filter/options.h"
#include "app/filter/window/filter_controller.h"
#include "app/filter/workbench.h"
#include "app/io/table_preview.h"
#include "app/io/wording.h"
#include "app/session/input_reader.h"
#include "app/session/table_options.h"
#include "app/shell/controller.h"
#include "app/shell/files_in_use.h"
#include "gpu/filter/methods.h"

namespace ks::app {
namespace {

/// The one that a report of levels states.
filter::Calibration calibrationIn(const QJsonObject& report) {
  const QJsonValue fullScale = report["calibration_db"];
  filter::Calibration calibration{fullScale.toDouble()};
  for (int channel = 0; const auto levels : report["channel_levels"].toArray()) {
    if (const QJsonValue own = levels.toObject()["calibration_db"]; own != fullScale)
      calibration.channelDb[channel] = own.toDouble();
    ++channel;
  }
  return calibration;
}

class FilterCommand final : public WorkbenchCommand {
 public:
  const char* summary() const override {
    return "Split recordings into bands, report their levels, and write them with gains.";
  }
  bool takesManyFiles() const override { return true; }

  void addFlags(CLI::App& command, Invocation& call) override {
    addFilterFlags(command, options_, call.settings.values);
    addInputOptions(command, *filterWorkbench(), call.source);
  }
  void addFlagsOfWindow(CLI::App& command, Invocation& call) override {
    addBankFlag(command, options_);
    addInputOptions(command, *filterWorkbench(), call.source);
  }

  void addFlagsOfRace(CLI::App& command, Invocation& call, bool /*sweep*/) override {
    addBankFlag(command, options_);
    addInputOptions(command, *filterWorkbench(), call.source, true);
    addParameters(command, filterWorkbench()->raceParameters, mainGroup(), call.settings.values);
  }

  void check(const CLI::App* own, Invocation& call) override {
    if (own != nullptr) filter::validateSettings(call.settings);
    options_.files = call.files;
    options_.bankTable = tableOptionsOf(call.source);
    options_.bankTaps = tapsOptionsOf(call.source);
    bankSource_ = {.path = options_.bank,
                   .workbench = filterWorkbench(),
                   .readFor = share(filter::BankSpec()),
                   .takesAttachments = true};
    for (const InputOption* option : withTableOptions(filterWorkbench()->reader.options)) {
      for (const std::string& text : call.source.texts(*option)) bankSource_.set(*option, text);
    }
    options_.validate(call.screenshotPath);
  }

  QStringList inputs() const override { return options_.inputs(); }

  void claimOutputs(FileClaims& claims, const Invocation& call) const override {
    claims.write(options_.levelsPath, "the table of levels", Output::Levels);
    claims.write(options_.historyPath, "the time history", Output::History);
    claims.write(options_.saveBankPath, "the saved bank", Output::Bank);
    claims.write(options_.tapsPath, "the saved taps", Output::Taps);
    for (const QString& input : call.files.isEmpty() ? QStringList{""} : call.files) {
      const QString path = options_.outPathFor(input);
      const QString owner = input.isEmpty() ? "the output" : "the output of " + input;
      const Output kind = input.isEmpty() ? Output::SampleAudio : Output::Audio;
      // Which bands there are depends on the sample rate, so any name of their kind is claimed.
      options_.eachBand ? claims.writeSet(path, bandPath(path, 1, "..."), owner, kind, isBandPath)
                        : claims.write(path, owner, kind);
    }
  }

  Report run(Terminal& terminal, const Invocation& call, const RunLog& load, bool watched) override {
    return Measurement(terminal, call, options_, watched).runOne(load);
  }

  Report runAll(Terminal& terminal, const Invocation& call, bool watched) override {
    return Measurement(terminal, call, options_, watched).runAll();
  }

  Messages equip(lab::Subject& subject) const override {
    Messages warnings;
    subject.bank = options_.readBank(warnings);
    return warnings;
  }

  Messages prepare(Controller& controller) const override {
    auto& filters = dynamic_cast<FilterController&>(controller);
    Messages warnings;
    Reading reading;
    filters.designer().showBank(options_.readBank(warnings, &reading));
    filters.reading = {QString::fromStdString(statementOf(reading)), std::nullopt, true};
    if (reading.attachments.get<TablePreview>()) filters.reading.table = bankSource_;
    FilesInUse::of(filters.page()).hold(kBankUse, {options_.bank});
    return warnings;
  }

  void showAsAsked(Controller& controller, const Invocation& call, const Report& report) const override {
    auto& filters = dynamic_cast<FilterController&>(controller);
    if (call.runs(filterWorkbench())) {
      Messages toldAlready;
      filter::BankSpec bank =
          options_.namedBands.empty() ? filter::BankSpec() : options_.readBank(toldAlready);
      filters.setGains(options_.gainsFor(bank));
      filters.page()->setChannel(options_.channel);
    }
    if (report.json["calibration_db"].isDouble()) filters.page()->setCalibration(calibrationIn(report.json));
  }

  Request soakRequest(Terminal& terminal, Settings settings, bool stopped) const override {
    constexpr filter::Range kBrief{48'000, 2048};  // the music begins with silence
    return FilterRequest{.signal = inputIn<filter::Signal>(terminal.load({.workbench = filterWorkbench()})),
                         .settings = settings,
                         .watched = true,
                         .scope = stopped ? filter::Scope() : filter::Scope{kBrief}};
  }

 private:
  FilterOptions options_;
  LoadRequest bankSource_;  ///< for the window's preview
};

}  // namespace

std::unique_ptr<WorkbenchCommand> makeFilterCommand() {
  return std::make_unique<FilterCommand>();
}

}  // namespace ks::app
