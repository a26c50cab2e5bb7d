#include "app/filter/playback/player.h"

#include <QThread>

#include "app/filter/playback/audio_output.h"

namespace ks::app {

struct Player::Parts {
  QThread thread;
  AudioOutput* output = nullptr;  ///< deletes itself, on its own thread, when that ends
  std::shared_ptr<const filter::Signal> signal;
  filter::Cue cue;
  std::int64_t position = 0;
  QString whyUnavailable;
};

Player::Player(QObject* parent) : QObject(parent), parts_(std::make_unique<Parts>()) {}

Player::~Player() {
  if (parts_->output == nullptr) return;
  QMetaObject::invokeMethod(parts_->output, &AudioOutput::quit, Qt::QueuedConnection);
  parts_->thread.wait();
}

void Player::probe() {
  if (parts_->output != nullptr) return;
  AudioOutput* output = parts_->output = new AudioOutput;
  output->moveToThread(&parts_->thread);
  connect(&parts_->thread, &QThread::finished, output, &QObject::deleteLater);
  connect(output, &AudioOutput::probed, this, [this](const QString& why) {
    if (std::exchange(parts_->whyUnavailable, why) != why) Q_EMIT changed();
  });
  connect(output, &AudioOutput::heard, this, [this](int seeks, qint64 frame) {
    if (seeks != parts_->cue.seeks || !parts_->signal) return;
    // Just after a seek, the fade that leads up to it is heard.
    const bool leadsIn =
        parts_->position == parts_->cue.from && frame < parts_->position && !parts_->cue.loop;
    if (!leadsIn) parts_->position = std::clamp<std::int64_t>(frame, 0, parts_->signal->frames());
    Q_EMIT moved(parts_->position);
  });
  connect(output, &AudioOutput::ended, this, [this](int seeks) {
    if (seeks == parts_->cue.seeks) stop();
  });
  connect(output, &AudioOutput::failed, this, [this](const QString& message) {
    pause();
    Q_EMIT failed(message);
  });
  parts_->thread.setObjectName("audio");
  parts_->thread.start(QThread::TimeCriticalPriority);
  QMetaObject::invokeMethod(output, &AudioOutput::probe, Qt::QueuedConnection);
}

void Player::follow() {
  if (parts_->output == nullptr) return;
  const auto steer = [output = parts_->output, signal = parts_->signal, cue = parts_->cue] {
    output->steer(signal, cue);
  };
  QMetaObject::invokeMethod(parts_->output, steer, Qt::QueuedConnection);
}

void Player::setSignal(std::shared_ptr<const filter::Signal> signal) {
  if (signal == parts_->signal) return;
  parts_->signal = std::move(signal);
  parts_->cue.loop.reset();
  stop();
}

void Player::setMix(const filter::BankSpec& bank, const filter::Gains& gains) {
  parts_->cue.bank = bank;
  parts_->cue.gains = gains;
  follow();
}

void Player::setOriginal(bool original) {
  parts_->cue.original = original;
  follow();
}

void Player::setLoop(std::optional<filter::Range> loop) {
  if (loop) loop = loop->overlap({0, parts_->signal ? parts_->signal->frames() : 0});
  parts_->cue.loop = loop && loop->count > 0 ? loop : std::nullopt;
  follow();
}

void Player::play() {
  if (!parts_->signal || playing() || !whyUnavailable().isEmpty()) return;
  probe();
  parts_->cue.playing = true;
  follow();
  Q_EMIT changed();
}

void Player::pause() {
  if (!std::exchange(parts_->cue.playing, false)) return;
  follow();
  Q_EMIT changed();
}

void Player::stop() {
  pause();
  seek(loop() ? loop()->first : 0);
}

void Player::seek(std::int64_t frame) {
  parts_->position = std::clamp<std::int64_t>(frame, 0, parts_->signal ? parts_->signal->frames() : 0);
  parts_->cue.from = parts_->position;
  ++parts_->cue.seeks;
  follow();
  Q_EMIT moved(parts_->position);
}

QString Player::whyUnavailable() const {
  return parts_->whyUnavailable;
}

bool Player::playing() const {
  return parts_->cue.playing;
}

bool Player::original() const {
  return parts_->cue.original;
}

std::optional<filter::Range> Player::loop() const {
  return parts_->cue.loop;
}

std::int64_t Player::position() const {
  return parts_->position;
}

}  // namespace ks::app
