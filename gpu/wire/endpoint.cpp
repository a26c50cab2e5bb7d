#include "gpu/wire/endpoint.h"

#include <fmt/format.h>

#include "gpu/wire/link.h"

namespace ks::wire {

Endpoint::Endpoint(Pipe& pipe, Role role, std::chrono::milliseconds patience, bool remote)
    : pipe_(pipe),
      role_(role),
      patience_(patience),
      channel_(pipe, patience, role == Role::Engine ? kMostFromClient : kMostFromEngine),
      parts_(role, remote) {}

void Endpoint::greet() {
  const std::string_view program = std::string_view(greeting()).substr(0, greeting().find(' ') + 1);
  if (role_ == Role::Engine) channel_.sendLine(greeting());
  std::string theirs;
  do {  // a login script or a shell's complaint may name the program too
    theirs = channel_.awaitLine(program, role_ == Role::Engine ? std::optional(patience_) : std::nullopt);
  } while (theirs.find(" protocol ") == std::string::npos);
  if (theirs == greeting() + '\r')
    throw Broken("the engine was started in a terminal, which spoils its bytes");
  if (theirs != greeting()) {
    std::erase_if(theirs, [](char letter) { return letter < ' ' || letter > '~'; });
    throw Broken(fmt::format("the other end is of another version: it has {:.60}, and this one {}",
                             theirs.substr(program.size()), greeting().substr(program.size())));
  }
  if (role_ == Role::Client) channel_.sendLine(greeting());
  urgent_.post([this] { beat(); });
}

// Each end speaks by itself, since a Ping may wait long behind an input.
void Endpoint::beat() {
  postUrgent(message::Ping{1e3 * age_.seconds()});
  inOrder([this] {
    const std::scoped_lock lock(sending_);
    sendExpired();
  });
  urgent_.post([this] { beat(); },
               TaskQueue::Clock::now() + std::min(patience_ / 10, std::chrono::milliseconds(1000)));
}

Packet Endpoint::receive() {
  constexpr std::size_t kDelaysKept = 4;
  constexpr int kMostWaiting = 1 << 16;
  while (true) {
    if (waiting_ > kMostWaiting) throw Broken("the other end asks for more than it reads");
    Packet packet = decode(channel_.receive(), parts_);
    if (auto* part = std::get_if<message::Part>(&packet)) {
      parts_.receive(part->id, std::move(part->bytes));
    } else if (const auto* pong = std::get_if<message::Pong>(&packet)) {
      const double nowMs = 1e3 * age_.seconds();
      const std::scoped_lock lock(mutex_);
      if (pong->sentMs >= 0 && pong->sentMs <= nowMs) delaysMs_.push_back(nowMs - pong->sentMs);
      if (delaysMs_.size() > kDelaysKept) delaysMs_.pop_front();
    } else {
      if (const auto* ping = std::get_if<message::Ping>(&packet)) postUrgent(message::Pong{ping->sentMs});
      if (const auto* forget = std::get_if<message::Forget>(&packet)) {
        for (const PartId id : forget->ids) parts_.forget(id);
      }
      return packet;
    }
  }
}

void Endpoint::sendExpired() {
  if (std::vector<PartId> ids = parts_.takeExpired(); !ids.empty())
    channel_.send(encode(message::Forget{std::move(ids)}, parts_, {}));
}

void Endpoint::send(const Packet& packet, const std::stop_token& stop, const Channel::OnProgress& progress) {
  const std::scoped_lock lock(sending_);
  sendExpired();
  const auto sendPart = [&](PartId id, Bytes bytes) {
    const Bytes part = encode(message::Part{id, std::move(bytes)}, parts_, {});
    channel_.send(part, stop, progress);
  };
  channel_.send(encode(packet, parts_, sendPart), stop, progress);
}

TaskQueue::Task Endpoint::guarded(TaskQueue::Task task) {
  ++waiting_;
  return [this, unguarded = std::move(task)] {
    --waiting_;
    try {
      unguarded();
    } catch (const StreamEnded&) {
      // Ignored on purpose: the receiving thread finds that too, after all that is still to be read.
    } catch (const std::exception&) {
      pipe_.interrupt();
    }
  };
}

void Endpoint::post(Packet packet) {
  inOrder([this, waiting = std::move(packet)] { send(waiting); });
}

void Endpoint::postUrgent(const Packet& packet) {
  urgent_.post(guarded([this, bytes = encode(packet, parts_, {})] { channel_.sendUrgent(bytes); }));
}

void Endpoint::inOrder(TaskQueue::Task task, TaskQueue::Clock::time_point notBefore) {
  ordered_.post(guarded(std::move(task)), notBefore);
}

void Endpoint::shutDown() {
  pipe_.interrupt();
  urgent_.stop();
  ordered_.stop();
}

std::optional<double> Endpoint::delayMs() const {
  const std::scoped_lock lock(mutex_);
  return delaysMs_.empty() ? std::nullopt : std::optional(std::ranges::min(delaysMs_));
}

}  // namespace ks::wire
