#pragma once

#include "app/session/runner.h"
#include "app/shell/controller.h"
#include "gpu/filter/bank_spec.h"

namespace ks::app {

class ExportDialog;
class FilterController;

/// Takes in banks that are opened as files, and writes audio and levels after asking how and where.
class FilterFiles final : public WorkbenchFiles {
 public:
  FilterFiles(const ControllerContext& context, FilterController& filters);

  bool attach(const Opening& opening) override;
  void accept(const Opening& opening) override { inputPath_ = opening.source.path; }
  Shared unsavedEdits(bool inLesson) override;
  void saved(const BenchState& state) override;
  void restored(bool recovered, const Origins& origins) override;

  bool busy() const { return historyRunner_ && historyRunner_->active(); }

 private:
  void exportAudio();
  void exportLevels();
  void askForInterval();
  void exportHistory();

  /// As a table names the recording.
  std::string inputName() const;

  /// A name to offer for a file that is made of the recording.
  QString stem(const QString& ending) const;

  ControllerContext context_;
  FilterController& filters_;
  QString inputPath_;                          ///< empty for a sample
  std::optional<filter::BankSpec> savedBank_;  ///< in a workspace
  std::shared_ptr<const filter::BankSpec> editedBank_;
  double intervalSeconds_ = 1;
  std::optional<Runner> historyRunner_;
  ExportDialog* dialog_ = nullptr;  ///< the window owns it; it keeps its choices from one export to the next
};

}  // namespace ks::app
