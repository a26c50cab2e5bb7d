#include "gpu/filter/samples.h"

#include <array>
#include <bit>
#include <complex>

#include "gpu/runtime/random.h"

namespace ks::filter {
namespace {

using Channels = std::vector<std::vector<float>>;

constexpr int kRate = 48000;
constexpr double kTurn = 2 * std::numbers::pi;

Channels silence(int channels, double seconds) {
  return Channels(channels, std::vector<float>(static_cast<std::size_t>(seconds * kRate)));
}

/// The same time in every octave, from 20 Hz to 20 kHz.
Channels sweep() {
  constexpr double kSeconds = 10;
  constexpr double kFadeSeconds = 0.05;
  const double growth = std::log(1000.0) / kSeconds;
  Channels channels = silence(1, kSeconds);
  for (int frame = 0; float& sample : channels[0]) {
    const double time = frame++ / double{kRate};
    const double fade = std::min(1.0, std::min(time, kSeconds - time) / kFadeSeconds);
    sample = static_cast<float>(0.5 * fade * std::sin(kTurn * 20 * std::expm1(growth * time) / growth));
  }
  return channels;
}

/// The Voss-McCartney method: a sum of held random values, each renewed half as often as the one before.
Channels pinkNoise() {
  constexpr int kOctaves = 16;
  Channels channels = silence(1, 10);
  Random random;
  const auto draw = [&random] { return 2 * random.uniform() - 1; };
  std::array<double, kOctaves> held{};
  double sum = 0;
  for (unsigned frame = 0; float& sample : channels[0]) {
    double& renewed = held[std::min(std::countr_zero(++frame), kOctaves - 1)];
    sum -= renewed;
    renewed = draw();
    sum += renewed;
    sample = static_cast<float>((sum + draw()) / (kOctaves + 1));
  }
  return channels;
}

Channels impulse() {
  Channels channels = silence(1, 2);
  channels[0][kRate] = 1;
  return channels;
}

struct Voice {
  double level;
  double decaySeconds;
  int partials;
  double pan;  ///< 0 is left and 1 right
};

/// Adds `wave()` under an envelope that rises in 2 ms and then decays.
template <class Wave>
void strike(Channels& song, double start, const Voice& voice, Wave wave) {
  constexpr double kAttackFrames = 0.002 * kRate;
  const auto first = static_cast<std::size_t>(start * kRate);
  const std::size_t frames =
      std::min(song[0].size() - first, static_cast<std::size_t>(7 * voice.decaySeconds * kRate));
  const double decay = std::exp(-1 / (voice.decaySeconds * kRate));
  double level = voice.level;
  for (std::size_t frame = 0; frame < frames; ++frame, level *= decay) {
    const double sample = level * std::min(1.0, static_cast<double>(frame) / kAttackFrames) * wave();
    song[0][first + frame] += static_cast<float>(sample * (1 - voice.pan));
    song[1][first + frame] += static_cast<float>(sample * voice.pan);
  }
}

/// A plucked note, whose higher partials are weaker and die sooner.
void pluck(Channels& song, double start, int midiNote, const Voice& voice) {
  const double hertz = 440 * std::exp2((midiNote - 69) / 12.0);
  for (int partial = 1; partial <= voice.partials; ++partial) {
    const double angle = kTurn * hertz * partial / kRate;
    const Voice overtone{voice.level / partial, voice.decaySeconds / std::sqrt(partial), 1, voice.pan};
    strike(song, start, overtone,
           [twiceCosine = 2 * std::cos(angle), now = 0.0, before = -std::sin(angle)]() mutable {
             before = std::exchange(now, twiceCosine * now - before);
             return now;
           });
  }
}

/// Four bars of bass, broken chords, a tune and drums, which between them reach every band.
Channels music() {
  constexpr double kEighth = 0.3;
  constexpr std::array kRoots{33, 29, 36, 31};
  constexpr std::array kChords{std::array{57, 60, 64}, std::array{57, 60, 65}, std::array{55, 60, 64},
                               std::array{55, 59, 62}};
  constexpr std::array kTune{76, 0, 81, 79, 76, 0, 74, 72, 77, 0, 0,  76, 72, 0,  69, 72,
                             79, 0, 76, 79, 84, 0, 83, 79, 74, 0, 79, 0,  83, 86, 81, 0};
  constexpr Voice kBass{0.36, 0.35, 4, 0.5};
  constexpr Voice kChord{0.17, 0.2, 4, 0.3};
  constexpr Voice kLead{0.22, 0.25, 7, 0.65};
  constexpr Voice kKick{0.45, 0.09, 1, 0.5};
  constexpr Voice kCymbal{0.05, 0.04, 1, 0.4};

  Channels song = silence(2, 11);
  Random random;
  for (std::size_t step = 0; step < kTune.size(); ++step) {
    const double start = 0.1 + kEighth * static_cast<double>(step);
    const std::size_t bar = step / 8;
    pluck(song, start, kChords[bar][step % 3], kChord);
    if (kTune[step] != 0) pluck(song, start, kTune[step], kLead);
    if (step % 8 == 0 || step % 8 == 5) pluck(song, start, kRoots[bar], kBass);
    if (step % 4 == 0) {
      strike(song, start, kKick, [phase = 0.0, drop = 70.0]() mutable {
        drop *= 0.9993;
        return std::sin(phase += kTurn * (30 + drop) / kRate);
      });
    }
    if (step % 2 == 1) {
      strike(song, start, kCymbal, [&random, last = 0.0]() mutable {
        const double before = std::exchange(last, random.normal());
        return last - before;
      });
    }
  }
  return song;
}

constexpr std::array kSamples{SampleInfo{"music", "Synthesised music"}, SampleInfo{"sweep", "Sine sweep"},
                              SampleInfo{"pink", "Pink noise"}, SampleInfo{"impulse", "Impulse"}};
constexpr std::array kGenerators{music, sweep, pinkNoise, impulse};

}  // namespace

std::span<const SampleInfo> samples() {
  return kSamples;
}

Signal makeSample(std::string_view name) {
  const std::size_t index = findSample(kSamples, name);
  return {std::string(kSamples[index].title), kRate, kGenerators[index]()};
}

}  // namespace ks::filter
