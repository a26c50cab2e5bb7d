#include <fmt/format.h>

#include <QFileInfo>
#include <QRegularExpression>

#include "app/filter/formats/bank_file.h"
#include "app/filter/formats/sound_io.h"
#include "app/io/file.h"
#include "app/io/output_kind.h"
#include "app/io/rows.h"
#include "app/io/text.h"
#include "gpu/filter/band_title.h"
#include "gpu/runtime/parameter.h"

namespace ks::app {
namespace {

/// Taps `first` to `last`, counted from the middle one.
struct Reach {
  int first = 0;
  int last = 0;

  int count() const { return last - first + 1; }
};

/// Without the zeros that centre asymmetric taps.
Reach reachOf(const filter::Band& band) {
  Reach reach{-band.half(), band.half()};
  if (band.symmetric()) return reach;
  while (reach.first < 0 && band.taps[band.half() + reach.first] == 0) ++reach.first;
  while (reach.last > 0 && band.taps[band.half() + reach.last] == 0) --reach.last;
  return reach;
}

/// The rows of a table in which all the bands line up.
Reach rowsOf(const OutputFile& file, const filter::Bank& bank) {
  Reach all;
  for (const filter::Band& band : bank.bands) {
    const Reach reach = reachOf(band);
    all = {std::min(all.first, reach.first), std::max(all.last, reach.last)};
  }
  if (static_cast<double>(all.count()) * bank.size() > filter::kMaxBankTaps) {
    file.fail(
        QString("%1 bands of %2 taps are too many for one table; export a C header, or one band at a time")
            .arg(bank.size())
            .arg(all.count()));
  }
  return all;
}

double tapAt(const filter::Band& band, int n) {
  return std::abs(n) > band.half() ? 0 : band.taps[band.half() + n];
}

/// A label may come from a workspace, and must not end a comment of C.
std::string titleOf(const filter::Band& band) {
  std::string title = oneLine(filter::withHertz(filter::bandLabel(band)));
  std::ranges::replace(title, '*', ' ');
  return title;
}

/// Collects text, and writes it out in large pieces.
class TextOutput {
 public:
  explicit TextOutput(OutputFile& file) : file_(file) {}

  template <class... Values>
  void print(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(fmt::appender(buffer_), format, std::forward<Values>(values)...);
    if (buffer_.size() > 1 << 20) flush();
  }

  void flush() {
    file_.write(std::string_view(buffer_.data(), buffer_.size()));
    buffer_.clear();
  }

 private:
  OutputFile& file_;
  fmt::memory_buffer buffer_;
};

void writeTable(OutputFile& file, const filter::Bank& bank, const std::string& title) {
  const Reach rows = rowsOf(file, bank);
  TextOutput out(file);
  out.print("# {}: a filter in each column\n# sample rate: {} Hz\n# delay: {} samples\n", title,
            bank.sampleRate, -rows.first);
  const auto after = [&](int band) { return band + 1 < bank.size() ? ',' : '\n'; };
  for (int band = 0; band < bank.size(); ++band)
    out.print("{}{}", csvCell(titleOf(bank.bands[band])), after(band));
  for (int n = rows.first; n <= rows.last; ++n) {
    for (int band = 0; band < bank.size(); ++band) out.print("{}{}", tapAt(bank.bands[band], n), after(band));
  }
  out.flush();
}

void writeHeader(OutputFile& file, const filter::Bank& bank, const std::string& title, const QString& stem) {
  static const QRegularExpression kOthers("[^a-z0-9]+");
  static const QRegularExpression kEnds("^[_0-9]+|_$");
  const QString cleaned = stem.toLower().replace(kOthers, "_").remove(kEnds);
  const QString prefix = cleaned.isEmpty() ? "filter" : cleaned;
  const std::string name = prefix.toStdString();
  const std::string macro = prefix.toUpper().toStdString();

  TextOutput out(file);
  out.print(
      "/* {0} */\n#ifndef {1}_TAPS_H\n#define {1}_TAPS_H\n\n#define {1}_SAMPLE_RATE {2}\n#define {1}_BANDS "
      "{3}\n",
      title, macro, bank.sampleRate, bank.size());
  for (int number = 1; const filter::Band& band : bank.bands) {
    const Reach reach = reachOf(band);
    out.print("\n/* {}, with a delay of {} samples */\n#define {}_LENGTH_{} {}\n", titleOf(band),
              -reach.first, macro, number, reach.count());
    out.print("static const double {}_taps_{}[{}_LENGTH_{}] = {{", name, number, macro, number);
    for (int n = reach.first; n <= reach.last; ++n)
      out.print("{}{:.16e},", (n - reach.first) % 4 == 0 ? "\n    " : " ", tapAt(band, n));
    out.print("\n}};\n");
    ++number;
  }
  out.print("\n#endif\n");
  out.flush();
}

void writeSound(OutputFile& file, const filter::Bank& bank, const std::string& title) {
  constexpr int kBlockFrames = 4096;
  const Reach rows = rowsOf(file, bank);
  SoundIo io{file.device()};
  SF_INFO info{
      .samplerate = bank.sampleRate, .channels = bank.size(), .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
  const SoundIo::Handle sound = io.open(SFM_WRITE, info);
  if (!sound) file.fail(sf_strerror(nullptr));
  std::vector<float> block;
  for (int first = rows.first; first <= rows.last; first += kBlockFrames) {
    block.clear();
    for (int n = first; n <= std::min(rows.last, first + kBlockFrames - 1); ++n) {
      for (const filter::Band& band : bank.bands) block.push_back(static_cast<float>(tapAt(band, n)));
    }
    if (sf_write_float(sound.get(), block.data(), std::ssize(block)) != std::ssize(block))
      file.fail(file.device().errorString());
  }
  sf_set_string(sound.get(), SF_STR_COMMENT, title.c_str());
}

}  // namespace

TapsForm usualTapsForm(const filter::BankSpec& spec) {
  return spec.kind == filter::BankSpec::Kind::Fractional ? TapsForm::Analyser : TapsForm::Equaliser;
}

void writeTaps(const QString& path, const filter::Bank& bank, TapsForm form) {
  constexpr std::array kForms{"analyser", "equaliser", "mix"};
  const std::string title = fmt::format("{}, {} form", kTapsMark, kForms.at(static_cast<int>(form)));
  const QFileInfo info(path);
  const QString suffix = info.suffix().toLower();
  if (!QStringList{"csv", "wav", "h"}.contains(suffix))
    throw UsageError(path.toStdString() + ": taps are written as .csv, .wav or .h");
  OutputFile file(path);
  if (suffix == "csv") writeTable(file, bank, title);
  if (suffix == "wav") writeSound(file, bank, title);
  if (suffix == "h") writeHeader(file, bank, title, info.completeBaseName());
  file.commit();
}

}  // namespace ks::app
