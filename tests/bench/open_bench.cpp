// The time that users feel: from opening a file to having its levels, through the program's own jobs.

#include <fmt/format.h>

#include <QEventLoop>
#include <QTemporaryDir>

#include "app/filter/formats/audio_writer.h"
#include "app/session/load_request.h"
#include "app/session/run_log.h"
#include "app/session/runner.h"
#include "gpu/filter/design.h"
#include "gpu/jobs/filter_jobs.h"
#include "gpu/runtime/stopwatch.h"
#include "tests/bench/bench.h"

namespace ks::bench {
namespace {

void writeAudio(const QString& path, const filter::Signal& signal) {
  app::AudioWriter writer(path, app::AudioFormat::of(path, app::AudioFormat::Depth::Int16),
                          {signal.sampleRate, signal.channelCount(), signal.frames()});
  std::vector<float> interleaved;
  for (std::int64_t frame = 0; frame < signal.frames(); ++frame) {
    for (const auto& channel : signal.channels) interleaved.push_back(channel[frame] / 4);
  }
  writer.write(interleaved);
  writer.commit();
}

app::RunLog await(app::Runner& runner, const Request& request) {
  QEventLoop loop;
  app::RunLog log;
  QObject::connect(&runner, &app::Runner::updated, &loop, [&](const Update& update) { log.add(update); });
  QObject::connect(&runner, &app::Runner::finished, &loop, [&](const Outcome& outcome) {
    log.outcome = outcome;
    loop.quit();
  });
  runner.start(request);
  loop.exec();
  if (log.outcome->kind != Outcome::Kind::Done) throw Error(log.outcome->message);
  return log;
}

}  // namespace

void benchOpening(const DeviceChoice& choice, const filter::Signal& signal) {
  fmt::print("\nFrom opening {:g} s of 16-bit stereo to its levels, with the method on auto\n",
             signal.seconds());
  const QTemporaryDir folder;
  app::Session session;
  for (const char* name : {"noise.wav", "noise.flac"}) {
    writeAudio(folder.filePath(name), signal);
    for (const char* bank : {"classic", "octave", "third-octave"}) {
      std::vector<double> times;
      for (int run = 0; run < 4; ++run) {
        const Stopwatch watch;
        const app::RunLog load = await(session.loader, app::LoadRequest{folder.filePath(name)});
        const auto input = load.result.as<app::Loaded>()->input.as<filter::Signal>();
        await(session.runner, FilterRequest{input, {choice}, filter::bankNamed(bank).value()});
        if (run > 0) times.push_back(1e3 * watch.seconds());
      }
      const Spread time = Spread::of(times);
      fmt::print("{:<11} {:<13} {:7.0f} ms ({:.0f} to {:.0f})\n", name, bank, time.median, time.low,
                 time.high);
    }
  }
}

}  // namespace ks::bench
