#include <fmt/format.h>

#include <QRegularExpression>

#include "app/filter/formats/audio_reader.h"
#include "app/filter/formats/taps_file.h"
#include "app/filter/formats/taps_text.h"
#include "app/io/table_cell.h"
#include "app/io/text.h"
#include "app/io/wording.h"
#include "gpu/filter/imported_taps.h"

namespace ks::app {
namespace {

using Filters = std::vector<TapsText::Filter>;

QRegularExpressionMatch search(std::string_view text, const char* pattern) {
  return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption)
      .match(QString::fromUtf8(QByteArrayView(text)));
}

/// 0 if the file gives none, or only a normalised one such as 1 or 2.
int sampleRateOf(const Reading& reading, const TapsText& text) {
  constexpr double kLowestRate = 100;
  double rate = text.sampleRate;
  const auto stated = search(
      text.remarks,
      R"((?:sampl(?:e|ing)[ _]?(?:rate|freq\w*)(?:_hz)?|(?<![a-z])f_?s)[ "(\[]*(k?)(?:hz)?[ ")\]:=,]*(\d[\d.,]*(?:e\+?\d+)?) ?(k?))");
  const auto interval = search(text.remarks, R"((\d[\d.,]*(?:e-?\d+)?) *// *sample interval)");
  if (stated.hasMatch()) {
    const auto number =
        LocalNumber::parse(stated.captured(2).remove(QRegularExpression("[.,]+$")).toStdString());
    const double unit = stated.captured(1).isEmpty() && stated.captured(3).isEmpty() ? 1 : 1000;
    const double one = unit * number.withPoint.value_or(0);
    const double other = unit * number.withComma.value_or(0);
    rate = one >= kLowestRate && (one <= filter::kMaxSampleRate || other == 0) ? one : other;
  } else if (interval.hasMatch()) {
    rate = 1 / parseNumber(interval.captured(1).replace(',', '.').toStdString()).value_or(1);
  } else {
    // Times are written with few digits.
    for (const double usual :
         {8000, 11025, 16000, 22050, 32000, 44100, 48000, 88200, 96000, 176400, 192000}) {
      if (std::abs(rate / usual - 1) < 2e-3) rate = usual;
    }
  }
  if (rate > filter::kMaxSampleRate)
    reading.fail(
        fmt::format("its sample rate is {:g} Hz, and the limit is {}", rate, filter::kMaxSampleRate));
  return rate < kLowestRate ? 0 : static_cast<int>(std::lround(rate));
}

/// Design programs save b and a, even for an FIR filter, whose a is 1 and then zeros.
void dropDenominator(const Reading& reading, Filters& filters) {
  if (filters.size() < 2) return;
  const auto isOne = [](const TapsText::Filter& filter) {
    return filter.taps.front() == 1 &&
           std::all_of(filter.taps.begin() + 1, filter.taps.end(), std::logical_not());
  };
  const auto isNamedA = [](const TapsText::Filter& filter) {
    return search(filter.name, R"(^(a|den|denom\w*|a_?coef\w*|coef\w*_a)$)").hasMatch();
  };
  const auto isNamedB = [](const TapsText::Filter& filter) {
    return search(filter.name, R"(^(b|num|numer\w*|b_?coef\w*|coef\w*_b)$)").hasMatch();
  };
  const auto named = std::ranges::find_if(filters, isNamedA);
  const bool pair =
      named != filters.end() && named->taps.front() == 1 && std::ranges::any_of(filters, isNamedB);
  const bool unnamed = filters.size() == 2 && filters[1].name.empty() && filters[1].taps.front() == 1 &&
                       filters[0].taps.front() != 1;
  const auto denominator = pair ? named : filters.begin() + 1;
  if (filters.size() == 2 && (pair || unnamed) && isOne(*denominator)) {
    filters.erase(denominator);
    return;
  }
  const bool sections =
      std::ranges::all_of(filters,
                          [](const auto& row) { return row.taps.size() == 6 && row.taps[3] == 1; }) ||
      (filters.size() == 6 && std::ranges::all_of(filters[3].taps, [](double tap) { return tap == 1; }));
  if (pair || unnamed || sections) reading.fail(kNotFir);
}

void scaleWholeNumbers(Reading& reading, TapsText& text) {
  constexpr double kLargestPlainTap = 16;  // as in 1, 4, 6, 4, 1
  const auto format = search(text.remarks, R"((?<![a-z\d])Q(?:\d+\.)?(\d\d?)(?![\d.]))");
  std::optional<int> used;
  for (TapsText::Filter& filter : text.filters) {
    double peak = 0;
    bool whole = true;
    for (const double tap : filter.taps) {
      peak = std::max(peak, std::abs(tap));
      whole = whole && tap == std::trunc(tap);
    }
    if (!whole || (peak <= 1 && filter.typeBits == 0)) continue;
    if (format.hasMatch() || filter.typeBits > 0) {
      used = format.hasMatch() ? format.captured(1).toInt() : filter.typeBits - 1;
      for (double& tap : filter.taps) tap = std::ldexp(tap, -*used);
    } else if (peak > kLargestPlainTap) {
      reading.fail(
          fmt::format("the taps are whole numbers up to {:g}, which is fixed point of an unknown scale; add "
                      "a comment such as '# Q15' to divide them by 2^15, or '# Q0' to keep them",
                      peak));
    }
  }
  if (used > 0) {
    reading.warn(fmt::format(
        "The taps are fixed point, and were divided by 2^{}{}.", *used,
        format.hasMatch() ? "" : " as their type suggests; a comment such as 'Q14' overrides that"));
  }
}

filter::BankSpec makeBank(Reading& reading, Filters filters, int sampleRate, const char* part) {
  std::vector<std::vector<double>> aligned;
  bool moved = false;
  const bool table = filters.size() > 1;
  for (int number = 1; TapsText::Filter & filter : filters) {
    reading.progress(1);
    // The shorter filters of a table are padded to its length.
    std::span<const double> taps = filter.taps;
    while (table && taps.size() > 2 && taps.front() == 0 && taps.back() == 0)
      taps = taps.subspan(1, taps.size() - 2);
    try {
      aligned.push_back(filter::alignTaps({taps.begin(), taps.end()}));
    } catch (const Error& error) {
      reading.fail(table ? fmt::format("{} {}: {}", part, number, error.what()) : error.what());
    }
    moved = moved || !std::equal(aligned.back().begin(), aligned.back().end(), aligned.back().rbegin(),
                                 [](double one, double other) { return std::abs(one - other) <= 1e-6; });
    filter = {};
    ++number;
  }
  if (moved) reading.warn("Taps that are not symmetric about a middle one are aligned at their largest.");
  if (table) {
    reading.warn(fmt::format("Each of its {} {}s is a band, which filters every channel of the audio.",
                             filters.size(), part));
  }
  try {
    return filter::bankOfTaps(reading.fileName(), sampleRate, std::move(aligned));
  } catch (const Error& error) {
    reading.fail(error.what());
  }
}

}  // namespace

filter::BankSpec readTextTaps(Reading& reading, const std::string& text, const TapsOptions& options) {
  if (search(std::string_view(text).substr(0, 4096), R"((^|\n)\s*radix\s*=)").hasMatch())
    reading.fail("this is a COE file, which cannot be read; export the taps as CSV or as a C header");
  std::optional<TapsText> arrays = readTapsArrays(reading, text);
  if (arrays) reading.understood.emplace_back("taps from arrays");
  if (!arrays) arrays = readTapsLines(reading, text);
  TapsText taps = arrays ? std::move(*arrays) : readTapsTable(reading, text, options);
  dropDenominator(reading, taps.filters);
  scaleWholeNumbers(reading, taps);
  return makeBank(reading, std::move(taps.filters), sampleRateOf(reading, taps), "filter");
}

filter::BankSpec readSoundTaps(Reading& reading) {
  const filter::Signal sound = readAudio(reading, {0, 0});  // nothing is decoded before its length is known
  if (sound.frames() > filter::kMaxTaps ||
      static_cast<double>(sound.frames()) * sound.channelCount() > filter::kMaxBankTaps) {
    reading.fail(
        fmt::format("it is {:.0f} s long, which is too long for an impulse response: the limits are {} taps "
                    "in a channel and {:.0f} in all",
                    sound.seconds(), filter::kMaxTaps, filter::kMaxBankTaps));
  }
  filter::SignalReader reader(sound);
  filter::Signal whole = reader.cut({0, sound.frames()});
  addWarnings(reading.warnings, reader.warnings());
  Filters filters;
  for (std::vector<float>& channel : whole.channels) {
    filters.push_back({{}, {channel.begin(), channel.end()}});
    channel = std::vector<float>();
  }
  return makeBank(reading, std::move(filters), sound.sampleRate, "channel");
}

}  // namespace ks::app
