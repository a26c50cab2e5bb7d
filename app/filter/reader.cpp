#include <QFileInfo>

#include "app/filter/formats/audio_reader.h"
#include "app/filter/formats/bank_file.h"
#include "app/filter/options.h"
#include "app/io/text.h"
#include "app/session/input_reader.h"
#include "gpu/filter/samples.h"
#include "ui/common/format.h"
#include "ui/teach/thumbnails.h"

namespace ks::app {
namespace {

class FilterReader final : public InputReader {
 public:
  FilterReader() {
    optionsTitle = "Tables";
    options = {&kTapsInOption, &kTapsIgnoreOption};
    columnRoles.assign(kTapsRoles.begin(), kTapsRoles.end());
    fileFilters = {{"Audio",
                    "*.wav *.flac *.ogg *.oga *.opus *.mp3 *.m4a *.aac *.aif *.aiff *.rf64 *.w64 *.caf *.wma "
                    "*.wv *.ac3 *.amr"},
                   {"The sound of videos", "*.mp4 *.mov *.webm *.mkv *.avi *.mts *.mpg *.wmv *.3gp *.ogv"}};
  }

  void takeRoles(LoadRequest& request, TablePreview& wanted,
                 std::optional<std::size_t> changed) const override {
    if (!changed) return;
    request.unset(kTapsIgnoreOption);
    for (std::size_t column = 0; column < wanted.roles.size(); ++column) {
      if (wanted.roles[column] == kTapsRoles[1]) request.set(kTapsIgnoreOption, std::to_string(column + 1));
    }
    if (!request.has(kTapsIgnoreOption)) request.set(kTapsIgnoreOption, "none");
  }

  std::span<const SampleInfo> samples() const override { return filter::samples(); }

  Claim claim(const Reading& reading, const FileHead& head) const override {
    if (head.folder || isGzip(head.start)) return Claim::None;
    if (!looksLikeText(head.start)) return head.text.empty() ? Claim::Likely : Claim::None;
    // Text under an audio name is a failed download, and the audio reader's message is the useful one.
    static const QStringList kSuffixes{"wav",  "flac", "ogg", "opus", "mp3", "aif",
                                       "aiff", "m4a",  "aac", "mp4",  "webm"};
    return kSuffixes.contains(QFileInfo(reading.path).suffix(), Qt::CaseInsensitive) ? Claim::ByName
                                                                                     : Claim::None;
  }

  bool readAttachment(const LoadRequest& request, Reading& reading) const override {
    if (!request.readFor.as<filter::BankSpec>() && !isBankFile(reading)) return false;
    reading.attachments.set(share(readBank(reading, tapsOptionsOf(request))));
    return true;
  }

  Input read(const LoadRequest& request, Reading& reading) const override {
    return share(request.isSample() ? filter::makeSample(sampleOf(request)) : readAudio(reading));
  }

  std::string nameOf(const Input& input) const override { return input.as<filter::Signal>()->name; }

  /// The start of the first channel.
  Numbers numbersOf(const Input& input, int most) const override {
    const auto signal = input.as<filter::Signal>();
    const filter::Range held = signal->held();
    const filter::Range start{held.first, std::min<std::int64_t>(held.count, most / signal->channelCount())};
    return {filter::SignalReader(*signal).cut(start).channels.front()};
  }

  QString describe(const Input& input) const override {
    const auto signal = input.as<filter::Signal>();
    return QString("%1, %2 at %3 kHz")
        .arg(ui::text(signal->name), ui::formatDuration(1e3 * signal->seconds()),
             ui::formatExact(signal->sampleRate / 1e3));
  }

  QImage thumbnail(const std::string& name, const std::stop_token& /*stop*/) const override {
    return ui::thumbnailOf(filter::makeSample(name));
  }
};

}  // namespace

const InputReader& filterReader() {
  static const FilterReader kReader;
  return kReader;
}

}  // namespace ks::app
