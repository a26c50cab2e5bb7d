#include <fmt/format.h>
#include <miniaudio.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <deque>
#include <mutex>
#include <vector>

#include "app/filter/playback/speaker.h"
#include "gpu/filter/speakers.h"
#include "gpu/runtime/error.h"

namespace ks::app {
namespace {

/// The device takes a period at a time from a queue. The two share the buffer's time.
constexpr int kPeriodMs = 10;
constexpr int kDevicePeriods = 2;
constexpr std::int64_t kQueueMs =
    Speaker::kBufferMicroseconds / 1000 - std::int64_t{kDevicePeriods} * kPeriodMs;

class MiniaudioSpeaker final : public Speaker {
 public:
  explicit MiniaudioSpeaker(const Format& wanted) : format_(wanted) {
    // miniaudio numbers the loudspeakers in the order of WAV's bits.
    std::vector<ma_channel> order;
    for (int channel = 0; wanted.layout != 0 && channel < wanted.channels; ++channel)
      order.push_back(MA_CHANNEL_FRONT_LEFT + std::countr_zero(filter::speakerOf(wanted.layout, channel)));
    ma_device_config config = ma_device_config_init(ma_device_type_playback);
    config.playback.format = ma_format_f32;
    config.playback.channels = wanted.channels;
    config.playback.pChannelMap = order.empty() ? nullptr : order.data();
    config.sampleRate = wanted.rate;
    config.periodSizeInMilliseconds = kPeriodMs;
    config.periods = kDevicePeriods;
    config.pUserData = this;
    config.dataCallback = [](ma_device* device, void* out, const void*, ma_uint32 frames) {
      static_cast<MiniaudioSpeaker*>(device->pUserData)->take(static_cast<float*>(out), frames);
    };
    ma_result result = ma_device_init(nullptr, &config, &device_);
    if (result == MA_SUCCESS) result = ma_device_start(&device_);
    if (result == MA_SUCCESS) return;
    ma_device_uninit(&device_);
    throw Error(fmt::format("the audio output cannot be opened: {}", ma_result_description(result)));
  }

  ~MiniaudioSpeaker() override { ma_device_uninit(&device_); }

  Format format() const override { return format_; }
  bool poll() override { return ma_device_get_state(&device_) != ma_device_state_stopped; }

  bool hasRoom() override {
    const std::scoped_lock lock(mutex_);
    return std::ssize(queue_) < kQueueMs * format_.rate / 1000 * format_.channels;
  }

  void write(std::span<const float> interleaved) override {
    const std::scoped_lock lock(mutex_);
    queue_.insert(queue_.end(), interleaved.begin(), interleaved.end());
  }

  std::int64_t played() override {
    return std::max<std::int64_t>(0, taken_ - std::int64_t{format_.rate} * kDevicePeriods * kPeriodMs / 1000);
  }

 private:
  /// On the device's thread. What is not filled stays silent.
  void take(float* out, std::int64_t frames) {
    const std::scoped_lock lock(mutex_);
    const std::int64_t count = std::min<std::int64_t>(frames * format_.channels, std::ssize(queue_));
    std::copy_n(queue_.begin(), count, out);
    queue_.erase(queue_.begin(), queue_.begin() + count);
    taken_ += count / format_.channels;
  }

  Format format_;
  std::mutex mutex_;
  std::deque<float> queue_;
  std::atomic<std::int64_t> taken_ = 0;
  ma_device device_{};
};

}  // namespace

std::optional<Speaker::Format> Speaker::find(bool /*mayStartServer*/) {
  ma_context context;
  if (ma_context_init(nullptr, 0, nullptr, &context) != MA_SUCCESS) return {};
  ma_device_info output{};
  const bool found =
      ma_context_get_device_info(&context, ma_device_type_playback, nullptr, &output) == MA_SUCCESS;
  ma_context_uninit(&context);
  if (!found || output.nativeDataFormatCount == 0) return {};
  const auto& mix = output.nativeDataFormats[0];
  return Format{static_cast<int>(mix.sampleRate), static_cast<int>(mix.channels)};
}

std::unique_ptr<Speaker> Speaker::open(const Format& wanted) {
  return std::make_unique<MiniaudioSpeaker>(wanted);
}

}  // namespace ks::app
