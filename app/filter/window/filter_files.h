#pragma once

#include "app/filter/window/filter_controller.h"

namespace ks::app {

class ExportDialog;

/// Writes the filter workbench's audio and levels, after asking how and where.
class FilterFiles {
 public:
  /// `attempt` runs its argument, shows an Error that this throws, and returns whether there was none.
  using Attempt = std::function<bool(const std::function<void()>&)>;

  FilterFiles(QWidget* window, Ledger& ledger, const FilterController& filters, Attempt attempt)
      : window_(window), ledger_(ledger), filters_(filters), attempt_(std::move(attempt)) {}

  /// The recording's file, after which the outputs are named. Empty for a sample.
  void setInputPath(const QString& path) { inputPath_ = path; }

  void exportAudio();
  void exportLevels();

 private:
  /// A name to offer for a file that is made of the recording.
  QString stem(const QString& ending) const;

  QWidget* window_;
  Ledger& ledger_;
  const FilterController& filters_;
  Attempt attempt_;
  QString inputPath_;
  ExportDialog* dialog_ = nullptr;  ///< the window owns it; it keeps its choices from one export to the next
};

}  // namespace ks::app
