#include "tests/support/clocked_speaker.h"

#include <thread>

#include "tests/support/sounds.h"

namespace ks::test {

Tape& Tape::get() {
  static Tape tape;
  return tape;
}

void Tape::reset(const app::Speaker::Format& output) {
  const std::scoped_lock lock(mutex_);
  output_ = opened_ = output;
  samples_.clear();
  played_ = 0;
  delayMs_ = 0;
}

app::Speaker::Format Tape::output() const {
  const std::scoped_lock lock(mutex_);
  return output_;
}

app::Speaker::Format Tape::opened() const {
  const std::scoped_lock lock(mutex_);
  return opened_;
}

std::int64_t Tape::now() const {
  const std::scoped_lock lock(mutex_);
  return played_;
}

std::vector<float> Tape::channel(int index, std::int64_t first) const {
  const std::scoped_lock lock(mutex_);
  first = std::clamp<std::int64_t>(first, 0, played_);
  return channelOf(
      std::span(samples_).subspan(first * opened_.channels, (played_ - first) * opened_.channels), index,
      opened_.channels);
}

class ClockedSpeaker final : public app::Speaker {
 public:
  explicit ClockedSpeaker(const Format& format) : format_(format), start_(tape_.now()) {
    const std::scoped_lock lock(tape_.mutex_);
    tape_.opened_ = format;
  }
  ClockedSpeaker(const ClockedSpeaker&) = delete;
  ClockedSpeaker& operator=(const ClockedSpeaker&) = delete;

  /// What is still in its buffer is never heard, and silence follows.
  ~ClockedSpeaker() override {
    const std::scoped_lock lock(tape_.mutex_);
    tape_.samples_.resize(tape_.played_ * format_.channels);
    tape_.played_ += format_.rate / 10;
    tape_.samples_.resize(tape_.played_ * format_.channels);
  }

  Format format() const override { return format_; }

  bool poll() override {
    std::this_thread::sleep_for(std::chrono::milliseconds(tape_.delayMs_));
    const std::scoped_lock lock(tape_.mutex_);
    tape_.played_ += std::min<std::int64_t>(buffered(), format_.rate / Tape::kPollsASecond);
    return true;
  }

  bool hasRoom() override {
    const std::scoped_lock lock(tape_.mutex_);
    return buffered() < format_.rate * kBufferMicroseconds / 1'000'000;
  }

  void write(std::span<const float> interleaved) override {
    const std::scoped_lock lock(tape_.mutex_);
    tape_.samples_.insert(tape_.samples_.end(), interleaved.begin(), interleaved.end());
  }

  std::int64_t played() override { return tape_.now() - start_; }

 private:
  std::int64_t buffered() const { return std::ssize(tape_.samples_) / format_.channels - tape_.played_; }

  Tape& tape_ = Tape::get();
  Format format_;
  std::int64_t start_;
};

}  // namespace ks::test

namespace ks::app {

std::optional<Speaker::Format> Speaker::find(bool /*mayStartServer*/) {
  return test::Tape::get().output();
}

std::unique_ptr<Speaker> Speaker::open(const Format& wanted) {
  return std::make_unique<test::ClockedSpeaker>(wanted);
}

}  // namespace ks::app
