// Qt Multimedia speaks to the same library, but before 6.5.3 it keeps its lock after a write to a failed
// stream, so a server that dies can deadlock the program. Here there is no second thread and no lock, and
// every wait has a deadline.

#include <fmt/format.h>
#include <pulse/pulseaudio.h>

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <bit>
#include <functional>

#include "app/filter/playback/speaker.h"
#include "gpu/filter/speakers.h"
#include "gpu/runtime/error.h"

namespace ks::app {
namespace {

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

/// To the sound server. It makes progress only inside `pump` and `await`.
class Connection {
 public:
  explicit Connection(pa_context_flags_t flags) {
    if (!loop_) return;
    context_.reset(pa_context_new(pa_mainloop_get_api(loop_.get()),
                                  QCoreApplication::applicationName().toUtf8().constData()));
    if (context_ && pa_context_connect(context(), nullptr, flags, nullptr) >= 0)
      await([this] { return ready(); });
  }

  pa_context* context() const { return context_.get(); }
  bool ready() const { return context_ && pa_context_get_state(context()) == PA_CONTEXT_READY; }

  /// Sends and receives what it can without waiting.
  void pump() {
    constexpr int kMostRounds = 64;
    for (int round = 0; round < kMostRounds; ++round) {
      if (pa_mainloop_iterate(loop_.get(), 0, nullptr) <= 0) break;
    }
  }

  /// Gives up when the connection fails, or the server takes too long.
  void await(const std::function<bool()>& done) {
    constexpr int kPatienceMs = 3000;
    constexpr int kNapMicroseconds = 100'000;
    const QDeadlineTimer deadline(kPatienceMs);
    while (!done() && PA_CONTEXT_IS_GOOD(pa_context_get_state(context())) != 0 && !deadline.hasExpired()) {
      if (pa_mainloop_prepare(loop_.get(), kNapMicroseconds) < 0 || pa_mainloop_poll(loop_.get()) < 0 ||
          pa_mainloop_dispatch(loop_.get()) < 0)
        break;
    }
  }

 private:
  Owned<pa_mainloop> loop_{pa_mainloop_new(), pa_mainloop_free};
  Owned<pa_context> context_{nullptr, [](pa_context* context) {
                               pa_context_disconnect(context);
                               pa_context_unref(context);
                             }};
};

/// The server converts any format, so it is always the one that was wanted.
class PulseSpeaker final : public Speaker {
 public:
  explicit PulseSpeaker(const Format& format)
      : spec_{PA_SAMPLE_FLOAT32NE, static_cast<std::uint32_t>(format.rate),
              static_cast<std::uint8_t>(format.channels)},
        layout_(format.layout) {
    if (connection_.ready()) connect();
    if (state() == PA_STREAM_READY) return;
    const int code = pa_context_errno(connection_.context());
    throw Error(fmt::format("the audio output cannot be opened ({})",
                            pa_strerror(code == PA_OK ? PA_ERR_TIMEOUT : code)));
  }

  Format format() const override { return {static_cast<int>(spec_.rate), spec_.channels, layout_}; }

  bool poll() override {
    connection_.pump();
    return state() == PA_STREAM_READY;
  }

  bool hasRoom() override { return state() == PA_STREAM_READY && pa_stream_writable_size(stream_.get()) > 0; }

  void write(std::span<const float> interleaved) override {
    pa_stream_write(stream_.get(), interleaved.data(), interleaved.size_bytes(), nullptr, 0,
                    PA_SEEK_RELATIVE);
    connection_.pump();
  }

  std::int64_t played() override {
    pa_usec_t time = 0;  // as it is until the server's first report
    pa_stream_get_time(stream_.get(), &time);
    return static_cast<std::int64_t>(time * spec_.rate / PA_USEC_PER_SEC);
  }

 private:
  pa_stream_state_t state() const { return stream_ ? pa_stream_get_state(stream_.get()) : PA_STREAM_FAILED; }

  void connect() {
    pa_channel_map order;
    pa_channel_map_init_extend(&order, spec_.channels, PA_CHANNEL_MAP_WAVEEX);
    pa_channel_map byBit;  // WAV's order is that of the bits
    pa_channel_map_init_extend(&byBit, filter::kSpeakerBits, PA_CHANNEL_MAP_WAVEEX);
    for (int channel = 0; layout_ != 0 && channel < spec_.channels; ++channel)
      order.map[channel] = byBit.map[std::countr_zero(filter::speakerOf(layout_, channel))];
    stream_.reset(pa_stream_new(connection_.context(), "Playback", &spec_, &order));
    if (!stream_) return;
    constexpr std::uint32_t kAny = UINT32_MAX;
    const auto bytes = static_cast<std::uint32_t>(pa_usec_to_bytes(kBufferMicroseconds, &spec_));
    const pa_buffer_attr buffer{
        .maxlength = kAny, .tlength = bytes, .prebuf = kAny, .minreq = kAny, .fragsize = kAny};
    const auto flags = static_cast<pa_stream_flags_t>(
        PA_STREAM_ADJUST_LATENCY | PA_STREAM_AUTO_TIMING_UPDATE | PA_STREAM_INTERPOLATE_TIMING);
    if (pa_stream_connect_playback(stream_.get(), nullptr, &buffer, flags, nullptr, nullptr) >= 0)
      connection_.await([this] { return state() != PA_STREAM_CREATING; });
  }

  pa_sample_spec spec_;
  std::uint32_t layout_;
  Connection connection_{PA_CONTEXT_NOAUTOSPAWN};
  Owned<pa_stream> stream_{nullptr, pa_stream_unref};  ///< it ends with the connection
};

}  // namespace

std::optional<Speaker::Format> Speaker::find(bool mayStartServer) {
  std::optional<Format> found;
  Connection connection(mayStartServer ? PA_CONTEXT_NOFLAGS : PA_CONTEXT_NOAUTOSPAWN);
  if (!connection.ready()) return {};
  const auto note = [](pa_context*, const pa_sink_info* sink, int /*last*/, void* into) {
    if (sink == nullptr) return;
    *static_cast<std::optional<Format>*>(into) =
        Format{static_cast<int>(sink->sample_spec.rate), sink->sample_spec.channels};
  };
  const Owned<pa_operation> question(
      pa_context_get_sink_info_by_name(connection.context(), "@DEFAULT_SINK@", note, &found),
      pa_operation_unref);
  if (question)
    connection.await([&] { return pa_operation_get_state(question.get()) != PA_OPERATION_RUNNING; });
  return found;
}

std::unique_ptr<Speaker> Speaker::open(const Format& wanted) {
  return std::make_unique<PulseSpeaker>(wanted);
}

}  // namespace ks::app
