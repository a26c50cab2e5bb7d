#include "app/session/engines.h"

#include "app/storage/link_check.h"
#include "gpu/runtime/probe.h"
#include "gpu/wire/process.h"

namespace ks::app {
namespace {

bool hasEngine() {
  std::error_code ignored;
  return std::filesystem::exists(wire::enginePath(), ignored);
}

}  // namespace

Engines::Engines(Ledger& ledger)
    : ledger_(ledger), cardInChild_(!builtWithCuda() && platform::hasCardDriver() && hasEngine()) {}

Engines::~Engines() = default;

std::shared_ptr<wire::Link> Engines::link(std::unique_ptr<wire::Pipe> pipe, bool remote) {
  const auto made = std::make_shared<std::weak_ptr<wire::Link>>();
  const auto ended = [this, made](const std::string& why) {
    const auto note = [this, made, text = QString::fromStdString(why)] {
      std::unique_lock lock(making_);
      const std::shared_ptr<wire::Link> gone = made->lock();
      lock.unlock();
      noteEnd(gone, text);
    };
    QMetaObject::invokeMethod(this, note, Qt::QueuedConnection);
  };
  const std::scoped_lock untilKnown(making_);
  auto link = std::make_shared<wire::Link>(
      std::move(pipe),
      wire::Link::Options{
          .remote = remote, .checkDevices = checkDevices, .checkUpdate = checkUpdate, .ended = ended});
  *made = link;
  return link;
}

void Engines::noteEnd(const std::shared_ptr<wire::Link>& ended, const QString& why) {
  std::erase(closing_, ended);
  if (!ended || ended != link_) return;
  link_.reset();
  if (!server_) return;
  const Server server = *std::exchange(server_, std::nullopt);
  Q_EMIT lost(server, why.isEmpty() ? "the link was closed" : why);
  Q_EMIT changed();
}

// Its process may take a moment to end, for which the window is not to wait.
void Engines::drop() {
  if (link_ && link_->open()) closing_.push_back(link_);
  if (link_) std::exchange(link_, nullptr)->close();
}

void Engines::use(const Server& server, std::shared_ptr<wire::Link> link) {
  drop();
  server_ = server;
  link_ = std::move(link);
  Q_EMIT changed();
  if (!link_->open()) noteEnd(std::shared_ptr(link_), "the other end has gone");
}

void Engines::leave() {
  if (!server_) return;
  drop();
  server_.reset();
  Q_EMIT changed();
}

std::optional<double> Engines::delayMs() const {
  return server_ ? link_->traffic().delayMs : std::nullopt;
}

std::shared_ptr<wire::Link> Engines::linkFor(const Request& request) {
  if (!server_ && !cardInChild_) return nullptr;
  const bool here =
      !wire::travels(request) || (!server_ && request.settings().device.kind == DeviceChoice::Kind::Cpu);
  return here ? nullptr : linkForProbe();
}

std::shared_ptr<wire::Link> Engines::linkForProbe() {
  if (server_ || !cardInChild_ || (link_ && link_->open())) return link_;
  try {
    link_ = link(wire::spawn({{wire::enginePath().string()}}), false);
  } catch (const Error&) {
    link_.reset();  // the thread says why it has no card
  }
  return link_;
}

void Engines::learn(Outcome& outcome, const wire::Link* through) {
  if (outcome.lost == Outcome::Loss::None) return;
  const bool current = through != nullptr && through == link_.get();
  if (through == nullptr) {
    cardInChild_ = hasEngine();
  } else if (!through->remote()) {
    if (current) drop();
    outcome.lost = Outcome::Loss::Card;
    outcome.remedies = {kOnTheCpu};
  } else if (std::exchange(outcome.lost, Outcome::Loss::Link) == Outcome::Loss::Card) {
    outcome.remedies.clear();
    if (!current) return;
    const Server server = *std::exchange(server_, std::nullopt);
    drop();
    Q_EMIT lost(server, "its card was lost");
    Q_EMIT changed();
  }
}

}  // namespace ks::app
