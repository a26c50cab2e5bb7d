#include "app/cli/filter_options.h"

#include <fmt/format.h>

#include <QDir>
#include <filesystem>
#include <map>

#include "app/formats/bank_file.h"
#include "app/formats/text.h"
#include "gpu/filter/design.h"

namespace ks::app {
namespace {

/// One name for all the ways to spell a file's, whether or not it exists.
QString resolved(const QString& path) {
  std::error_code error;
  const auto absolute = std::filesystem::absolute(QFile::encodeName(path).toStdString(), error);
  const auto canonical = std::filesystem::weakly_canonical(absolute, error);
  return QFile::decodeName((error ? absolute : canonical).c_str());
}

/// Who reads or writes which file.
class Claims {
 public:
  void read(const QString& path) { owners_[resolved(path)] = "the input file " + path; }

  void write(const QString& path, const QString& owner) {
    if (path.isEmpty()) return;
    const auto [claim, isNew] = owners_.emplace(resolved(path), owner);
    if (!isNew) refuse(owner, path, claim->second);
  }

  /// Which bands there are depends on the sample rate, so any name of their kind is claimed. Call it last.
  void writeBands(const QString& path, const QString& owner) {
    const QFileInfo info(path);
    const QString whole = resolved(info.path()) + '/' + info.fileName();
    const auto [claim, isNew] = bandOwners_.emplace(whole, owner);
    if (!isNew) refuse(owner, bandPath(path, 1, "..."), claim->second);
    const QString stem = whole.left(whole.lastIndexOf('.'));
    for (auto other = owners_.lower_bound(stem); other != owners_.end() && other->first.startsWith(stem);
         ++other) {
      if (isBandPath(whole, other->first)) refuse(owner, other->first, other->second);
    }
  }

 private:
  [[noreturn]] static void refuse(const QString& owner, const QString& path, const QString& other) {
    throw UsageError(QString("%1: %2 would replace %3; choose another name or folder")
                         .arg(path, owner, other)
                         .toStdString());
  }

  std::map<QString, QString> owners_;
  std::map<QString, QString> bandOwners_;
};

void refuseCollisions(const FilterOptions& options, const QString& screenshotPath, const QString& tracePath) {
  Claims claims;
  for (const QString& input : options.inputs()) claims.read(input);
  claims.write(screenshotPath, "the screenshot");
  claims.write(tracePath, "the trace");
  claims.write(options.levelsPath, "the table of levels");
  claims.write(options.saveBankPath, "the saved bank");
  claims.write(options.tapsPath, "the saved taps");
  for (const QString& input : options.files.isEmpty() ? QStringList{""} : options.files) {
    const QString path = options.outPathFor(input);
    const QString owner = input.isEmpty() ? "the output" : "the output of " + input;
    options.eachBand ? claims.writeBands(path, owner) : claims.write(path, owner);
  }
}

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

void FilterOptions::validate(const QString& screenshotPath, const QString& tracePath) const {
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
  if (writes) AudioFormat::of(outPathFor(""), depth);
  if (!filter::bankNamed(bank.toStdString()) && !QFileInfo::exists(bank) && !bank.contains('.')) {
    throw UsageError(fmt::format(
        "unknown bank '{}': use octave, third-octave, 1/N, classic, or a file's name", bank.toStdString()));
  }
  refuseCollisions(*this, screenshotPath, tracePath);
}

filter::BankSpec FilterOptions::readBank(std::vector<std::string>& warnings) const {
  if (auto named = filter::bankNamed(bank.toStdString())) return *std::move(named);
  Reading reading{bank};
  filter::BankSpec spec = app::readBank(reading);
  warnings.insert(warnings.end(), reading.warnings.begin(), reading.warnings.end());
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
