#include "app/session/connector.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "app/session/askpass.h"
#include "app/session/login.h"
#include "gpu/wire/process.h"

namespace ks::app {

/// Does the waiting, on a thread of its own. Once it is stopped, nothing of it reaches the Connector.
class Connector::Attempt : public QObject {
 public:
  explicit Attempt(Connector& owner) : owner_(owner), server_(owner.server_) { ear_->attempt = this; }
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;

  ~Attempt() override {
    const std::scoped_lock lock(ear_->mutex);
    ear_->attempt = nullptr;
  }

  void start() {
    platform::Program program{.commandLine = server_.command.toStdString(),
                              .keepsTerminal = owner_.prompts_ == Prompts::OnTerminal};
    try {
      if (!server_.host.isEmpty()) program.arguments = sshCommand(server_.host);
      if (!program.keepsTerminal) {
        askpass_.emplace([this](const Question& question) { post([=, this] { ask(question); }); },
                         [this] { post([this] { withdrawSshsQuestion(); }); });
        program.environment = askpass_->environment();
      }
    } catch (const Error& error) {
      return finish(error.what());
    }
    thread_ = std::jthread([this, program](const std::stop_token& stop) { work(program, stop); });
  }

  void stop() {
    stopped_ = true;
    thread_.request_stop();
    if (done_) forget();
  }

  void accept(Question::Kind kind, const QString& secret) {
    if (kind != Question::Kind::Copy) return askpass_->answer(secret);
    const std::scoped_lock lock(mutex_);
    mayCopy_ = true;
    agreed_.notify_one();
  }

 private:
  /// The pipe outlives the attempt, and may still have something to say.
  struct Ear {
    std::mutex mutex;
    Attempt* attempt = nullptr;
  };

  void hear(const QString& line) {
    post([this, line] {
      owner_.said_ = line;
      Q_EMIT owner_.progressed();
    });
  }

  template <class Call>
  void post(const Call& call) {
    const auto unlessStopped = [this, call] {
      if (!stopped_) call();
    };
    QMetaObject::invokeMethod(this, unlessStopped, Qt::QueuedConnection);
  }

  void ask(const Question& question) {
    owner_.withdraw();
    if (stopped_) return;
    owner_.open_ = question.kind;
    Q_EMIT owner_.asked(question);
  }

  void withdrawSshsQuestion() {
    if (owner_.open_ != Question::Kind::Copy) owner_.withdraw();
  }

  void work(const platform::Program& program, const std::stop_token& stop) {
    const auto askToCopy = [&](const QString& offer) {
      post([=, this] { ask({Question::Kind::Copy, offer}); });
      std::unique_lock lock(mutex_);
      if (!agreed_.wait(lock, stop, [this] { return mayCopy_; })) throw Cancelled();
    };
    const auto copied = [this](int percent) { post([=, this] { owner_.advance(Stage::Copying, percent); }); };
    const auto said = [ear = ear_](const std::string& line) {
      const std::scoped_lock lock(ear->mutex);
      if (ear->attempt != nullptr) ear->attempt->hear(QString::fromStdString(line));
    };
    std::string why;
    try {
      std::unique_ptr<wire::Pipe> pipe = wire::spawn(program, said);
      if (!server_.host.isEmpty()) logIn(*pipe, server_.host, {askToCopy, copied}, stop);
      post([this] { owner_.advance(Stage::Waiting); });
      std::shared_ptr<wire::Link> link = owner_.engines_.link(std::move(pipe));
      link->awaitDevices(stop);
      link_ = std::move(link);
    } catch (const std::exception& error) {
      why = error.what();
    }
    finish(why);
  }

  void finish(const std::string& why) {
    QMetaObject::invokeMethod(
        this, [this, why] { conclude(QString::fromStdString(why)); }, Qt::QueuedConnection);
  }

  void conclude(const QString& why) {
    done_ = true;
    if (stopped_) return forget();
    // A slot may start the next attempt, or destroy the Connector.
    Connector& owner = owner_;
    const Server server = server_;
    std::shared_ptr<wire::Link> link = std::move(link_);
    owner.drop();
    if (link && link->open()) {
      owner.engines_.use(server, std::move(link));
      Q_EMIT owner.connected();
    } else {
      Q_EMIT owner.failed(
          QString("cannot %1: %2")
              .arg(server.host.isEmpty() ? "start an engine with that command" : "connect to " + server.host,
                   link ? "the engine ended at once" : why));
    }
  }

  /// Not at once, since it may be within one of its own calls.
  void forget() {
    QMetaObject::invokeMethod(
        &owner_,
        [&dropped = owner_.dropped_, this] {
          std::erase_if(dropped, [this](const auto& attempt) { return attempt.get() == this; });
        },
        Qt::QueuedConnection);
  }

  Connector& owner_;
  const Server server_;
  std::shared_ptr<Ear> ear_ = std::make_shared<Ear>();
  bool stopped_ = false;
  bool done_ = false;
  std::optional<Askpass> askpass_;  ///< it outlives ssh, which would take its end for an empty password
  std::mutex mutex_;
  std::condition_variable_any agreed_;
  bool mayCopy_ = false;
  std::shared_ptr<wire::Link> link_;  ///< the thread's, until it has finished
  std::jthread thread_;
};

Connector::Connector(Engines& engines, Prompts prompts, QObject* parent)
    : QObject(parent), engines_(engines), prompts_(prompts) {}

Connector::~Connector() = default;

void Connector::start(const Server& server) {
  drop();
  server_ = server;
  said_.clear();
  attempt_ = std::make_unique<Attempt>(*this);
  attempt_->start();
  advance(Stage::Connecting);
}

void Connector::cancel() {
  if (!active()) return;
  drop();
  Q_EMIT cancelled();
}

void Connector::accept(const QString& secret) {
  if (!open_ || open_ == Question::Kind::Notice) return;
  attempt_->accept(*open_, secret);
  open_.reset();
}

QString Connector::progress() const {
  if (stage_ == Stage::Idle) return {};
  if (stage_ == Stage::Copying)
    return QString("Copying the engine to %1: %2%").arg(server_.host, QString::number(percent_));
  QString step = "Waiting for the engine";
  if (!server_.host.isEmpty())
    step = (stage_ == Stage::Connecting ? "Connecting to " : step + " on ") + server_.host;
  return said_.isEmpty() ? step : step + ": " + said_;
}

void Connector::advance(Stage stage, int percent) {
  stage_ = stage;
  percent_ = percent;
  Q_EMIT progressed();
}

void Connector::withdraw() {
  if (std::exchange(open_, std::nullopt)) Q_EMIT withdrawn();
}

void Connector::drop() {
  if (!attempt_) return;
  dropped_.push_back(std::move(attempt_));
  dropped_.back()->stop();
  stage_ = Stage::Idle;
  withdraw();
}

}  // namespace ks::app
