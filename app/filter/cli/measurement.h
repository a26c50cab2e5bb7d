#pragma once

#include <QJsonArray>
#include <map>

#include "app/cli/terminal.h"
#include "app/filter/cli/filter_options.h"
#include "app/filter/cli/filter_report.h"
#include "app/filter/formats/levels_file.h"
#include "app/io/file.h"
#include "gpu/filter/mask.h"

namespace ks::app {

/// The work of `kernelscope filter`. Failures throw UsageError or Error.
class Measurement {
 public:
  /// Reads the bank and opens the outputs that all files share, so that a mistake shows before the work.
  Measurement(Terminal& terminal, const Invocation& call, const FilterOptions& options, bool watched);

  /// For the one recording that `load` holds.
  Report runOne(const RunLog& load);

  /// For several files. One that fails does not stop the others.
  Report runAll();

 private:
  Report measure(const QString& path, RunLog load, bool withKernels);
  void calibrate();
  std::vector<std::string> checkGains(int sampleRate) const;
  void saveTaps(int sampleRate);
  const Verdicts& verdictsOn(const filter::Bank& bank);
  void saveLevels(Report& report);

  Terminal& terminal_;
  const Invocation& call_;
  const FilterOptions& options_;
  bool watched_;
  std::vector<std::string> warnings_;  ///< on the bank and the calibrator
  filter::BankSpec bank_;
  std::string bankReading_;
  filter::Gains gains_;
  QJsonArray tones_;  ///< of the calibrator
  std::string tonesText_;
  filter::Calibration calibration_;
  LevelsTable levels_;
  std::optional<OutputFile> levelsFile_;
  std::string history_;  ///< as CSV
  std::optional<OutputFile> historyFile_;
  bool savedTaps_ = false;
  std::map<int, Verdicts> verdicts_;  ///< by sample rate
};

}  // namespace ks::app
