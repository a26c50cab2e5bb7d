#include "gpu/filter/level_warnings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gpu/runtime/plural.h"

namespace ks::filter {
namespace {

/// An input with nothing plugged in still has its own noise.
bool isSilent(double levelDb, double loudestDb) {
  constexpr double kNoiseFloorDb = -90;
  return levelDb <= kSilenceDb || levelDb < loudestDb - (levelDb < kNoiseFloorDb ? 20 : 60);
}

/// Normalising a recording puts a few samples at full scale.
constexpr std::int64_t kFewestClipped = 10;

}  // namespace

std::vector<std::string> levelWarnings(const Snapshot& snapshot) {
  const std::vector<ChannelLevels>& channels = snapshot.channels;
  std::vector<std::string> warnings;
  // One clause for all the channels that `has` holds for, with the figure of the worst.
  const auto flag = [&](const auto& has, const auto& describe) {
    std::vector<int> numbers;
    const ChannelLevels* worst = nullptr;
    for (int number = 1; const ChannelLevels& channel : channels) {
      if (has(channel) > 0) numbers.push_back(number);
      if (has(channel) > (worst != nullptr ? has(*worst) : 0)) worst = &channel;
      ++number;
    }
    if (worst == nullptr) return;
    const std::string names =
        fmt::format("{} {}", nounFor(std::ssize(numbers), "channel"), fmt::join(numbers, ", "));
    warnings.push_back(describe(names, numbers.size() > 1, *worst));
  };

  double loudestDb = kSilenceDb;
  for (const ChannelLevels& channel : channels) loudestDb = std::max(loudestDb, channel.flat.leqDb);
  flag([&](const ChannelLevels& channel) { return isSilent(channel.flat.leqDb, loudestDb) ? 1 : 0; },
       [](const std::string& names, bool several, const ChannelLevels&) {
         return fmt::format("{} {} silent.", names, several ? "are" : "is");
       });
  flag([](const ChannelLevels& channel) { return std::abs(channel.offset); },
       [](const std::string& names, bool several, const ChannelLevels& worst) {
         return fmt::format("{} {} a DC offset of {}{:.2g} ({:.1f} dBFS), which the levels leave out.", names,
                            several ? "have" : "has", several ? "up to " : "", worst.offset,
                            powerToDb(worst.offset * worst.offset));
       });
  flag(
      [](const ChannelLevels& channel) {
        return channel.atFullScale >= kFewestClipped ? channel.atFullScale : 0;
      },
      [&](const std::string& names, bool several, const ChannelLevels& worst) {
        return fmt::format(
            "{} {} clipped: {}{} samples ({:.3g}%) are at full scale, so the true levels are higher.", names,
            several ? "are" : "is", several ? "up to " : "", worst.atFullScale,
            100 * static_cast<double>(worst.atFullScale) / static_cast<double>(snapshot.overview->frames));
      });
  return warnings;
}

}  // namespace ks::filter
