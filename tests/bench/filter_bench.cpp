#include <fmt/format.h>

#include "gpu/filter/methods.h"
#include "gpu/filter/reference.h"
#include "gpu/runtime/random.h"
#include "tests/bench/bench.h"

namespace ks::bench {
namespace {

constexpr int kRate = 48000;

/// At places spread over the whole channel. NaN is passed on.
double largestDifference(Context& context, const filter::Bank& bank, filter::Engine& engine,
                         std::span<const float> channel) {
  constexpr int kPlaces = 40;
  filter::Reference reference(context, bank);
  std::vector<float> ours(256);
  double largest = 0;
  for (int place = 0; place <= kPlaces; ++place) {
    const std::int64_t first = (std::ssize(channel) - std::ssize(ours)) * place / kPlaces;
    reference.run(channel, {first, std::ssize(ours)});
    for (int band = 0; band < bank.size(); ++band) {
      engine.read(band, first, ours);
      for (std::size_t frame = 0; frame < ours.size(); ++frame) {
        const double difference = std::abs(ours[frame] - reference.output(band)[frame]);
        if (std::isnan(difference) || difference > largest) largest = difference;
      }
    }
  }
  return largest;
}

/// Each channel is one chunk, so the input is on the device beforehand and all ten bands are there
/// afterwards.
void benchFilter(const Device& device, const Method<filter::EngineFactory>& method,
                 const filter::Signal& signal) {
  const filter::Bank bank = filter::designClassicBank(kRate);
  Ledger ledger;
  Context context(device, ledger);
  std::vector<std::unique_ptr<filter::Engine>> engines;
  for (const auto& channel : signal.channels) {
    engines.push_back(method.make(context, bank, {signal.frames(), signal.frames()}));
    engines.back()->load(channel, {0, signal.frames()});
  }
  std::vector<double> times;
  for (const Stopwatch total; times.size() < 4 || (times.size() < 22 && total.seconds() < 2);) {
    context.clearTimings();
    const Stopwatch watch;
    for (const auto& engine : engines) engine->filter();
    times.push_back(1e3 * watch.seconds());
  }
  TimingTable table;
  table.add(context.timings());
  const Spread time({times.begin() + 1, times.end()});  // the first is the warm-up
  fmt::print("{:<7} {:.2f} ms ({:.2f} to {:.2f}, {} runs)  largest difference {:.1e}\n", method.info.name,
             time.median, time.least, time.most, times.size() - 1,
             largestDifference(context, bank, *engines.back(), signal.channels.back()));
  for (const auto& row : table.rows())
    fmt::print("    {:<28} {:9.2f} ms  {:6.0f} GB/s\n", row.name, row.totalMs, row.bytes / row.totalMs / 1e6);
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

void benchFilters(const Device& device, double seconds) {
  const filter::Signal signal = stereoNoise(seconds);
  for (const auto& method : filter::methods()) {
    if (method.info.backend == device.backend && method.info.name != "reference")
      benchFilter(device, method, signal);
  }
}

}  // namespace ks::bench
