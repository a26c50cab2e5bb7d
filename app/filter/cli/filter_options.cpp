#include "app/filter/cli/filter_options.h"

#include <fmt/format.h>

#include <QDir>

#include "app/io/paths.h"
#include "app/io/text.h"
#include "gpu/filter/design.h"

namespace ks::app {
namespace {

void refuseIf(bool wrong, const char* message) {
  if (wrong) throw UsageError(message);
}

}  // namespace

double parseTime(std::string_view flag, std::string_view text) {
  constexpr double kLongest = 1e11;
  const QStringList parts = QString::fromStdString(std::string(text)).split(':');
  double seconds = 0;
  for (qsizetype at = 0; at < parts.size(); ++at) {
    const double part = parseNumber(parts[at].toStdString()).value_or(-1);
    if (parts.size() > 3 || std::signbit(part) || part >= (at == 0 ? kLongest / 3600 : 60))
      throw UsageError(fmt::format("{} must be seconds, m:ss or h:mm:ss, not {}", flag, quote(text)));
    seconds = 60 * seconds + part;
  }
  return seconds;
}

filter::Gain& FilterOptions::gainOf(std::string_view band) {
  if (band == "below") return gains.below;
  if (band == "above") return gains.above;
  constexpr int kHighest = 1000;
  const int number = parseCount(band).value_or(0);
  if (number < 1 || number > kHighest)
    throw UsageError(fmt::format("BAND must be a band's number from 1, below or above, not {}", quote(band)));
  if (std::ssize(gains.bands) < number) gains.bands.resize(number);
  return gains.bands[number - 1];
}

filter::Gains FilterOptions::gainsFor(filter::BankSpec& spec) const {
  const bool below = namedBands.contains("below");
  const bool above = namedBands.contains("above");
  if (spec.kind != filter::BankSpec::Kind::Custom || spec.remainders || !(below || above)) return gains;
  spec.remainders = true;
  filter::Gains passing = gains;
  passing.below.mute = gains.below.mute || !below;
  passing.above.mute = gains.above.mute || !above;
  return passing;
}

QString FilterOptions::outPathFor(const QString& input) const {
  if (outFolder.isEmpty()) return outPath;
  const QString stem = input.isEmpty() ? "sample" : QFileInfo(input).completeBaseName();
  return QDir(outFolder).filePath(stem + '.' + (suffix.isEmpty() ? "wav" : suffix));
}

QStringList FilterOptions::inputs() const {
  QStringList all = files;
  if (!filter::bankNamed(bank.toStdString())) all.append(bank);
  if (!calibratorPath.isEmpty()) all.append(calibratorPath);
  return all;
}

void FilterOptions::validate(const QString& screenshotPath) const {
  const bool writes = !outPath.isEmpty() || !outFolder.isEmpty();
  refuseIf(files.size() > 1 && !outPath.isEmpty(), "--out names one file; for several, give --out-dir");
  refuseIf(files.size() > 1 && !screenshotPath.isEmpty(), "--screenshot shows one file, not several");
  refuseIf(!writes && (eachBand || depth || !dither || !suffix.isEmpty() || outputGainDb != 0),
           "--each-band, --format, --depth, --no-dither and --out-gain need --out or --out-dir");
  refuseIf(!writes && gains != filter::Gains() && tapsForm != TapsForm::Mix && screenshotPath.isEmpty(),
           "--gain, --mute and --solo need --out or --out-dir: the levels reported are before gain");
  refuseIf(toSeconds && *toSeconds <= fromSeconds.value_or(0), "--to must be later than --from");
  refuseIf(!outPath.isEmpty() && !suffix.isEmpty() && !outPath.endsWith('.' + suffix, Qt::CaseInsensitive),
           "--format contradicts the suffix of --out");
  refuseIf(
      filter::bankNamed(bank.toStdString()) && !(bankTaps.layout.empty() && bankTaps.ignoredColumns.empty()),
      "--taps-in and --taps-ignore need --bank with a table of taps");
  if (writes) AudioFormat::of(outPathFor(""), depth);
  if (!filter::bankNamed(bank.toStdString()) && !pathExists(bank) && !bank.contains('.')) {
    throw UsageError(fmt::format(
        "unknown bank '{}': use octave, third-octave, 1/N, classic, or a file's name", bank.toStdString()));
  }
}

filter::BankSpec FilterOptions::readBank(Messages& warnings, Reading* done) const {
  if (auto named = filter::bankNamed(bank.toStdString())) return *std::move(named);
  Reading reading{.path = bank, .table = bankTable};
  filter::BankSpec spec = app::readBank(reading, bankTaps);
  warnings.insert(warnings.end(), reading.warnings.begin(), reading.warnings.end());
  if (done != nullptr) *done = reading;
  return spec;
}

std::optional<filter::Range> FilterOptions::rangeOf(const filter::Signal& signal) const {
  if (!fromSeconds && !toSeconds) return std::nullopt;
  const auto frameAt = [&signal](double seconds) {
    return std::min<std::int64_t>(std::llround(seconds * signal.sampleRate), signal.frames());
  };
  const std::int64_t first = frameAt(fromSeconds.value_or(0));
  const std::int64_t end = toSeconds ? frameAt(*toSeconds) : signal.frames();
  if (first >= end) {
    throw Error(fmt::format("{}: there is no audio between --from and --to; the recording lasts {:.3f} s",
                            signal.name, signal.seconds()));
  }
  return filter::Range{first, end - first};
}

}  // namespace ks::app
