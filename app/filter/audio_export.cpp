#include "app/filter/audio_export.h"

#include <deque>

#include "app/filter/formats/audio_writer.h"

namespace ks::app {
namespace {

class FileSink final : public SampleSink {
 public:
  FileSink(const QStringList& paths, const AudioTarget& target, const AudioWriter::Shape& shape) {
    for (const QString& path : paths) {
      for (const QString& input : target.inputPaths) refuseOverwrite(input, path);
    }
    for (const QString& path : paths)
      writers_.emplace_back(path, target.format, shape, static_cast<int>(writers_.size()));
  }

  void write(int track, std::span<const float> frames) override { writers_[track].write(frames); }

  Shared finish(std::vector<std::string>& warnings) override {
    for (AudioWriter& writer : writers_) writer.finish();
    std::vector<WrittenAudio> written;
    for (AudioWriter& writer : writers_) {
      written.push_back(writer.commit());
      if (written.back().clipping.samples > 0) warnings.push_back(written.back().clippingText());
    }
    return share(std::move(written));
  }

 private:
  std::deque<AudioWriter> writers_;
};

}  // namespace

ExportRequest intoFiles(ExportRequest mix, const AudioTarget& target) {
  mix.open = [target, signal = mix.signal, eachBand = mix.eachBand](std::span<const SampleSink::Track> tracks,
                                                                    std::int64_t frames) {
    QStringList paths;
    for (const SampleSink::Track& track : tracks) {
      paths << (eachBand ? bandPath(target.path, track.number, track.label) : target.path);
      // An engine names the bands, and only names of this form have been checked for being free.
      if (eachBand && !isBandPath(target.path, paths.back()))
        throw Error("a band has a name that no bank gives: " + paths.back().toStdString());
    }
    return std::make_unique<FileSink>(paths, target,
                                      AudioWriter::Shape{signal->sampleRate, signal->channelCount(), frames,
                                                         signal->layout, target.ofSample});
  };
  return mix;
}

std::vector<WrittenAudio> writtenBy(const RunLog& log) {
  const auto written = log.snapshot<std::vector<WrittenAudio>>();
  return written ? *written : std::vector<WrittenAudio>();
}

}  // namespace ks::app
