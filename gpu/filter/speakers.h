// Which loudspeaker each channel is for. A layout is a set of these bits, as in WAV's channel mask, and the
// channels come in the order of their bits.
#pragma once

#include <array>
#include <cstdint>

namespace ks::filter {

enum SpeakerBit : std::uint32_t {
  kFrontLeft = 1 << 0,
  kFrontRight = 1 << 1,
  kFrontCentre = 1 << 2,
  kLowFrequency = 1 << 3,
  kBackLeft = 1 << 4,
  kBackRight = 1 << 5,
  kFrontLeftOfCentre = 1 << 6,
  kFrontRightOfCentre = 1 << 7,
  kBackCentre = 1 << 8,
  kSideLeft = 1 << 9,
  kSideRight = 1 << 10,
  kTopCentre = 1 << 11,
  kTopFrontLeft = 1 << 12,
  kTopFrontCentre = 1 << 13,
  kTopFrontRight = 1 << 14,
  kTopBackLeft = 1 << 15,
  kTopBackCentre = 1 << 16,
  kTopBackRight = 1 << 17
};
inline constexpr int kSpeakerBits = 18;

/// What so many channels are taken to be if nothing says: mono, stereo, 3.0, quadraphonic, 5.0, 5.1, 6.1 and
/// 7.1, as in Ogg. More have no layout, which is 0.
constexpr std::uint32_t usualLayout(int channels) {
  constexpr std::uint32_t kPair = kFrontLeft | kFrontRight;
  constexpr std::uint32_t kFront = kPair | kFrontCentre;
  constexpr std::uint32_t kBack = kBackLeft | kBackRight;
  constexpr std::uint32_t kSides = kSideLeft | kSideRight;
  constexpr std::array<std::uint32_t, 9> kLayouts{0,
                                                  kFrontCentre,
                                                  kPair,
                                                  kFront,
                                                  kPair | kBack,
                                                  kFront | kBack,
                                                  kFront | kLowFrequency | kBack,
                                                  kFront | kLowFrequency | kBackCentre | kSides,
                                                  kFront | kLowFrequency | kBack | kSides};
  return channels < static_cast<int>(kLayouts.size()) ? kLayouts[channels] : 0;
}

/// The bit of a layout's channel, from 0; 0 if it has no such channel.
constexpr std::uint32_t speakerOf(std::uint32_t layout, int channel) {
  for (; channel > 0; --channel) layout &= layout - 1;
  return layout & ~(layout - 1);
}

}  // namespace ks::filter
