#pragma once

#include <QStringList>
#include <set>

#include "app/filter/formats/audio_format.h"
#include "app/filter/formats/bank_file.h"
#include "app/io/reading.h"
#include "gpu/filter/signal.h"
#include "gpu/jobs/messages.h"
#include "gpu/runtime/error.h"

namespace ks::app {

/// The flags of `filter`.
struct FilterOptions {
  QStringList files;  ///< none for a sample
  QString bank = "octave";
  TableOptions bankTable;
  TapsOptions bankTaps;
  bool check = false;
  std::int64_t chunkFrames = 0;
  std::optional<double> fromSeconds;
  std::optional<double> toSeconds;

  std::optional<int> channel;  ///< from 0
  std::optional<double> calibrationDb;
  QString calibratorPath;
  double calibratorDb = 0;
  QString levelsPath;
  QString historyPath;
  std::int64_t intervalMs = 1000;

  filter::Gains gains;
  std::set<std::string> namedBands;  ///< in --gain or --solo
  QString outPath;
  QString outFolder;
  QString suffix;  ///< "wav" or "flac", if it was asked for
  std::optional<AudioFormat::Depth> depth;
  bool dither = true;
  bool eachBand = false;
  double outputGainDb = 0;

  QString saveBankPath;
  QString tapsPath;
  std::optional<TapsForm> tapsForm;
  std::optional<int> tapsRate;

  /// The gain of a band by its number from 1, or of the remainder "below" or "above". Throws UsageError.
  filter::Gain& gainOf(std::string_view band);

  /// The gains. A custom bank that has no remainders is given those that have a gain or are solo.
  filter::Gains gainsFor(filter::BankSpec& spec) const;

  /// Where the audio of an input goes; empty if none is written.
  QString outPathFor(const QString& input) const;

  /// Every file that is read.
  QStringList inputs() const;

  /// Throws UsageError for flags that contradict each other.
  void validate(const QString& screenshotPath) const;

  /// The bank of that name, or from that file.
  filter::BankSpec readBank(Messages& warnings, Reading* done = nullptr) const;

  /// Nothing for all of the signal. Throws Error if none of it is in the range.
  std::optional<filter::Range> rangeOf(const filter::Signal& signal) const;
};

/// Seconds, m:ss or h:mm:ss, each with any fraction. Throws UsageError, naming the flag.
double parseTime(std::string_view flag, std::string_view text);

}  // namespace ks::app
