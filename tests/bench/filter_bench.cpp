// The classic bank with its input on the device beforehand, and all ten bands there afterwards: our methods
// and then the peers, each checked against the reference.

#include <fmt/format.h>

#include "gpu/filter/methods.h"
#include "gpu/filter/overview.h"
#include "gpu/filter/reference.h"
#include "gpu/runtime/random.h"
#include "tests/bench/python_peers.h"

namespace ks::bench {
namespace {

constexpr int kRate = 48000;
constexpr int kPlaces = 41;
constexpr int kPlaceFrames = 256;
constexpr double kAgreement = 2e-6;
constexpr double kDirectAgreement = 5e-5;

/// The last channel of every band, at places spread over its whole length.
using Excerpts = std::vector<double>;

struct Result {
  std::string title;
  Spread milliseconds;
  Excerpts excerpts;
  std::string details;
};

std::int64_t placeAt(const filter::Signal& signal, int place) {
  return (signal.frames() - kPlaceFrames) * place / (kPlaces - 1);
}

Excerpts exactExcerpts(const Device& cpu, const filter::Bank& bank, const filter::Signal& signal) {
  Ledger ledger;
  Context context(cpu, ledger);
  filter::Reference reference(context, bank);
  Excerpts excerpts(bank.bands.size() * kPlaces * kPlaceFrames);
  for (int place = 0; place < kPlaces; ++place) {
    reference.run(signal.channels.back(), {placeAt(signal, place), kPlaceFrames});
    for (std::size_t band = 0; band < bank.bands.size(); ++band)
      std::ranges::copy(reference.output(static_cast<int>(band)),
                        &excerpts[(band * kPlaces + place) * kPlaceFrames]);
  }
  return excerpts;
}

/// NaN is passed on.
double largestDifference(const Excerpts& some, const Excerpts& others) {
  if (some.size() != others.size()) throw Error("a result has the wrong length");
  double largest = 0;
  for (std::size_t index = 0; index < some.size(); ++index) {
    const double difference = std::abs(some[index] - others[index]);
    if (std::isnan(difference) || difference > largest) largest = difference;
  }
  return largest;
}

/// An engine with one chunk on its device.
struct Loaded {
  std::unique_ptr<filter::Engine> engine;
  filter::Feed feed;
  bool hasLastChannel = false;
};

/// One engine takes all frames, unless it keeps its launches brief. Then each chunk gets an engine of its
/// own.
std::vector<Loaded> load(Context& context, const Method<filter::EngineFactory>& method,
                         const filter::Bank& bank, const filter::Signal& signal, std::int64_t binFrames) {
  std::vector<Loaded> all;
  for (int channel = 0; channel < signal.channelCount(); channel += all.back().feed.channels()) {
    for (std::int64_t first = 0; first < signal.frames(); first = all.back().feed.chunk.end()) {
      Loaded& next = all.emplace_back();
      next.engine =
          method.make(context, bank, {signal.frames(), signal.frames(), signal.channelCount(), binFrames});
      next.feed = {signal.channels[channel],
                   {first, std::min(next.engine->chunkFrames(), signal.frames() - first)}};
      if (next.engine->channelsAtOnce() == 2) next.feed.partner = signal.channels[channel + 1];
      next.hasLastChannel = channel + next.feed.channels() == signal.channelCount();
      next.engine->feed(next.feed);
    }
  }
  return all;
}

/// `withLevels` also reduces the bands to bins, and brings those to the host.
Result runMethod(const Device& device, const Method<filter::EngineFactory>& method, const filter::Bank& bank,
                 const filter::Signal& signal, bool withLevels) {
  Ledger ledger;
  Context context(device, ledger);
  const std::int64_t binFrames = withLevels ? planOverview(signal, bank).binFrames : 0;
  const std::vector<Loaded> engines = load(context, method, bank, signal, binFrames);

  std::vector<double> times;
  for (const Stopwatch total; times.size() < 4 || (times.size() < 22 && total.seconds() < 2);) {
    context.clearTimings();
    const Stopwatch watch;
    for (const Loaded& each : engines) {
      each.engine->filter();
      if (withLevels) each.engine->summarise(binFrames);
    }
    times.push_back(1e3 * watch.seconds());
  }
  Result result{fmt::format("{}{}", method.info.name, withLevels ? ", with levels" : ""),
                Spread::of({times.begin() + 1, times.end()})};  // the first is the warm-up
  TimingTable table;
  table.add(context.timings());
  for (const auto& row : table.rows())
    result.details += fmt::format("    {:<30} {:10.3f} ms {:6.0f} GB/s\n", row.name, row.totalMs,
                                  row.bytes / row.totalMs / 1e6);

  std::vector<float> samples(kPlaceFrames);
  for (int band = 0; band < bank.size(); ++band) {
    for (int place = 0; place < kPlaces; ++place) {
      const filter::Range wanted{placeAt(signal, place), kPlaceFrames};
      for (const auto& [engine, feed, hasLastChannel] : engines) {
        const filter::Range part = wanted.overlap(feed.chunk);
        if (!hasLastChannel || part.count == 0) continue;
        engine->read((feed.channels() - 1) * bank.size() + band, part.first - feed.chunk.first,
                     std::span(samples).subspan(part.first - wanted.first, part.count));
      }
      result.excerpts.insert(result.excerpts.end(), samples.begin(), samples.end());
    }
  }
  return result;
}

std::vector<Result> runPeers(const Device& device, const filter::Bank& bank, const filter::Signal& signal,
                             const QString& python) {
  const QTemporaryDir folder;
  writeRows(folder.filePath("signal.f32"), signal.channels);
  for (int index = 0; const filter::Band& band : bank.bands)
    writeRows<float>(folder.filePath(QString("taps-%1.f32").arg(index++)),
                     {std::vector<float>(band.taps.begin(), band.taps.end())});
  std::vector<std::int64_t> places(std::size_t{kPlaces} * kPlaceFrames);
  for (int index = 0; std::int64_t & frame : places) {
    frame = placeAt(signal, index / kPlaceFrames) + index % kPlaceFrames;
    ++index;
  }
  writeRows<std::int64_t>(folder.filePath("places.i64"), {places});

  const QStringList arguments{device.backend == Backend::Cuda ? "cuda" : "cpu",
                              QString::number(signal.channelCount())};
  const std::vector<PeerRun> runs =
      runPythonPeers(python.toStdString(), "filter_peers.py", folder, arguments);
  std::vector<Result> results;
  results.reserve(runs.size());
  for (const PeerRun& run : runs)
    results.push_back({run.title, run.milliseconds, Excerpts(run.output.begin(), run.output.end())});
  return results;
}

/// Returns whether every output agreed.
bool benchSignal(const DeviceList& devices, const Device& device, const filter::Signal& signal,
                 const QString& python) {
  fmt::print(
      "\n{:g} s, {}: median (range), times the first, largest difference from the reference and from the "
      "first\n",
      signal.seconds(), signal.channelCount() == 1 ? "mono" : "stereo");
  const filter::Bank bank = filter::designClassicBank(kRate);
  const Excerpts exact = exactExcerpts(devices.cpu, bank, signal);
  std::optional<Result> first;
  bool agreed = true;
  const auto report = [&](const Result& result, double allowed) {
    if (!first) first = result;
    const double error = largestDifference(result.excerpts, exact);
    const double apart = largestDifference(result.excerpts, first->excerpts);
    const bool agrees = error <= allowed && apart <= allowed;
    const Spread time = result.milliseconds;
    fmt::print("{:<34} {:10.3f} ms ({:.3f} to {:.3f})  {:.2f}x  {:.1e}  {:.1e}{}\n{}", result.title,
               time.median, time.low, time.high, time.median / first->milliseconds.median, error, apart,
               agrees ? "" : "  DISAGREES", result.details);
    agreed = agreed && agrees;
  };
  for (const auto& method : filter::methods()) {
    // A CPU would take hours over the direct sum. A race extrapolates it.
    const bool direct = method.info.name != "fused" && method.info.name != "fft";
    if (method.info.backend != device.backend || (direct && device.backend == Backend::Cpu)) continue;
    report(runMethod(device, method, bank, signal, false), direct ? kDirectAgreement : kAgreement);
    if (!direct) report(runMethod(device, method, bank, signal, true), kAgreement);
  }
  for (const Result& result : runPeers(device, bank, signal, python)) report(result, kAgreement);
  return agreed;
}

}  // namespace

filter::Signal stereoNoise(double seconds) {
  filter::Signal signal{"noise", kRate,
                        std::vector(2, std::vector<float>(static_cast<std::size_t>(seconds * kRate)))};
  Random random;
  for (auto& channel : signal.channels) {
    for (float& sample : channel) sample = static_cast<float>(2 * random.uniform() - 1);
  }
  return signal;
}

void benchFilters(const DeviceList& devices, const DeviceChoice& choice, double seconds,
                  const std::string& python) {
  const Device& device = choice.resolve(devices);
  filter::Signal brief = stereoNoise(1);
  brief.channels.pop_back();
  const filter::Signal signal = stereoNoise(seconds);
  bool agreed = benchSignal(devices, device, signal, QString::fromStdString(python));
  agreed = benchSignal(devices, device, brief, QString::fromStdString(python)) && agreed;
  benchOpening(choice, signal);
  if (!agreed) throw Error("some outputs disagree");
}

}  // namespace ks::bench
