#include "gpu/wire/link.h"

#include <fmt/format.h>

#include "gpu/jobs/lab_jobs.h"
#include "gpu/runtime/probe.h"
#include "gpu/wire/remote_audio.h"
#include "gpu/wire/remote_export.h"

namespace ks::wire {

namespace {

constexpr const char* kCut = "the other end has gone";

}  // namespace

class Link::State {
 public:
  class Seat;

  State(std::unique_ptr<Pipe> pipe, Options options)
      : pipe_(std::move(pipe)),
        options_(std::move(options)),
        end_(*pipe_, Role::Client, options_.patience, options_.remote),
        receiver_([this] { conclude(listen()); }) {}

  DeviceList awaitDevices(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, stop, [this] { return devices_ || why_; })) throw Cancelled();
    if (!devices_) throw Error(why_->empty() ? "the link was closed" : *why_);
    return *devices_;
  }

  Traffic traffic() const {
    return {end_.channel().sentBytes(), end_.channel().receivedBytes(), end_.delayMs()};
  }
  bool remote() const { return options_.remote; }
  bool open() const { return !ending_.stop_requested(); }

  void close() {
    closed_ = closed_ || open();
    ending_.request_stop();
    pipe_->interrupt();
  }

 private:
  /// It is kept until the engine has ended it, since its results may point to the request's values.
  struct Run {
    Request request;
    std::shared_ptr<Mailbox> mailbox;  ///< null once nobody listens
    std::stop_source stop;
    std::optional<Stopwatch> stopping;  ///< since the cancel, or the engine's last word after it

    // For the receiving thread only.
    bool placed = false;
    bool answered = false;
    std::optional<ExportReceiver> files;
    std::optional<Message> failure;  ///< of the client's own
  };

  struct Client {
    Transport::Listener listener;
    bool gone = false;
    bool wantsDevices = false;
  };

  /// Returns why it has ended.
  std::string listen() {
    try {
      end_.greet();
      while (true) {
        Packet packet = end_.receive();
        std::visit([this](auto& message) { handle(std::move(message)); }, packet);
      }
    } catch (const StreamEnded&) {
      const std::scoped_lock lock(mutex_);
      return !fault_.empty() ? fault_ : (devices_ ? kCut : "the engine did not start");
    } catch (const Broken& error) {
      return error.what();
    } catch (const std::bad_alloc&) {
      return "out of main memory";
    } catch (const std::exception& error) {
      return fmt::format("the engine sent something unusable: {}", error.what());
    }
  }

  // A server's last words may name it, so they stay out of the outcomes, which are stored.
  void conclude(const std::string& cause) {
    ending_.request_stop();
    end_.shutDown();
    supplier_ = {};
    const std::string lastWords = pipe_->close();
    std::string why = lastWords.empty() ? cause : fmt::format("{} ({})", cause, lastWords);
    if (cause == kCut && !lastWords.empty()) why = lastWords;
    if (closed_) why.clear();
    if (options_.ended) options_.ended(why);
    const std::scoped_lock lock(mutex_);
    why_ = why;
    failure_ = closed_ ? "the link to the engine was closed"
                       : fmt::format("the link to the engine was lost: {}", options_.remote ? cause : why);
    while (!runs_.empty()) failWithLink(runs_.begin()->first);
    for (auto& [worker, client] : clients_) answerProbe(client);
    changed_.notify_all();
  }

  // These five need the mutex.

  void finish(RunKey key, Outcome outcome) {
    if (runs_.erase(key) == 0) return;
    outcome.id = key.id;
    if (const Client& client = clients_[key.worker]; !client.gone) client.listener.ended(outcome);
    dismissIfDone(key.worker);
  }

  void failWithLink(RunKey key) {
    finish(key, {.kind = Outcome::Kind::Failed, .message = failure_, .lost = Outcome::Loss::Link});
  }

  void dismissIfDone(int worker) {
    const auto next = runs_.lower_bound({worker, 0});
    if (!clients_[worker].gone || (next != runs_.end() && next->first.worker == worker)) return;
    clients_.erase(worker);
    if (devices_) end_.post(message::Dismiss{worker});
  }

  void cancel(RunKey key) {
    const auto run = runs_.find(key);
    if (run == runs_.end() || !run->second->stop.request_stop() || !devices_) return;
    run->second->stopping.emplace();
    end_.postUrgent(message::Cancel{key});
  }

  void answerProbe(Client& client) {
    if (client.gone || (!devices_ && !why_) || !std::exchange(client.wantsDevices, false)) return;
    client.listener.probed(devices_ ? *devices_ : DeviceList{probeCpu(), {}, failure_});
  }

  /// Null if it has ended.
  std::shared_ptr<Run> find(RunKey key) {
    const std::scoped_lock lock(mutex_);
    const auto run = runs_.find(key);
    return run == runs_.end() ? nullptr : run->second;
  }

  std::shared_ptr<Run> expect(RunKey key) {
    std::shared_ptr<Run> run = find(key);
    if (!run) throw Broken("the engine spoke of a run that is not under way");
    return run;
  }

  void deliver(Run& run, Update update) {
    const std::scoped_lock lock(mutex_);
    if (run.mailbox) run.mailbox->post([&](Update& waiting) { waiting.add(std::move(update)); });
  }

  void sendStart(RunKey key, Run& run, bool paused) {
    const std::stop_callback alsoWithLink(ending_.get_token(), [&run] { run.stop.request_stop(); });
    Outcome outcome{.kind = Outcome::Kind::Cancelled};
    try {
      awaitDevices(run.stop.get_token());
      throwIfStopped(run.stop.get_token());
      const auto progress = [&](double share) {
        deliver(run, {.progress = Progress{"Sending the input", share}});
      };
      return end_.send(message::Start{key, paused, run.request}, run.stop.get_token(), progress);
    } catch (const StreamEnded&) {
      return;
    } catch (const Cancelled&) {
      if (!open()) return;
    } catch (const std::exception& error) {
      outcome = {.kind = Outcome::Kind::Failed,
                 .message = fmt::format("cannot send the input: {}", error.what())};
    }
    const std::scoped_lock lock(mutex_);
    finish(key, outcome);
  }

  void handle(message::Hello hello) {
    if (options_.checkDevices) options_.checkDevices(hello.devices);
    const std::scoped_lock lock(mutex_);
    if (devices_) throw Broken("the engine introduced itself twice");
    devices_ = std::move(hello.devices);
    for (auto& [worker, client] : clients_) answerProbe(client);
    changed_.notify_all();
  }

  void handle(message::News news) {
    end_.postUrgent(message::Acknowledge{});
    const std::shared_ptr<Run> run = expect(news.run);
    Update& update = news.update;
    if (options_.checkUpdate) options_.checkUpdate(run->request, update);
    run->answered = run->answered || update.result;
    const bool measured = !update.timings.empty() || !update.steps.empty() || !update.folded.empty() ||
                          !update.curve.empty() || update.result;
    run->placed = run->placed || update.location || run->request.as<CalibrateRequest>() != nullptr;
    if (measured && !run->placed) throw Broken("the engine sent results before it said where it runs");
    for (lab::MemoryReading& reading : update.memory) {  // onto this machine's clock
      if (!clockOffset_) clockOffset_ = lab::readMemory(Ledger()).seconds - update.memory.back().seconds;
      reading.seconds = std::max(0.0, reading.seconds + *clockOffset_);
    }
    deliver(*run, std::move(update));
  }

  void handle(message::Arrived arrived) {
    expect(arrived.run);
    const std::scoped_lock lock(mutex_);
    if (const Client& client = clients_[arrived.run.worker]; !client.gone)
      client.listener.arrived(arrived.run.id);
  }

  /// A file that cannot be written fails its run, and leaves the link alone.
  template <class Call>
  void withFiles(RunKey key, Run& run, const Call& call) {
    try {
      if (!run.failure) call();
    } catch (const Broken&) {
      throw;
    } catch (const Error& error) {
      run.failure = error.message();
      run.files.reset();
      const std::scoped_lock lock(mutex_);
      cancel(key);
    }
  }

  void handle(const message::OpenTracks& opened) {
    const std::shared_ptr<Run> run = expect(opened.run);
    const auto* request = run->request.as<ExportRequest>();
    if (request == nullptr || run->files) throw Broken("the engine began an export that was not asked for");
    withFiles(opened.run, *run, [&] { run->files.emplace(*request, opened); });
  }

  void handle(const message::Samples& samples) {
    const std::shared_ptr<Run> run = expect(samples.run);
    if (!run->files && !run->failure) throw Broken("the engine sent samples outside an export");
    withFiles(samples.run, *run, [&] { run->files->write(samples); });
  }

  void handle(message::Ended ended) {
    const std::shared_ptr<Run> run = expect(ended.run);
    Outcome& outcome = ended.outcome;
    using Kind = Outcome::Kind;
    if (outcome.kind < Kind::Done || outcome.kind > Kind::Failed ||
        !(outcome.seconds >= 0 && outcome.seconds < 1e12) ||
        (outcome.lost != Outcome::Loss::None && outcome.lost != Outcome::Loss::Card))
      throw Broken("the engine ended a run in an unknown way");
    if (outcome.kind == Kind::Done && run->request.as<ExportRequest>() != nullptr) {
      if (!run->files && !run->failure) throw Broken("the engine ended an export early");
      if (run->stop.stop_requested()) outcome.kind = Kind::Cancelled;
      if (outcome.kind == Kind::Done)
        withFiles(ended.run, *run, [&] { deliver(*run, run->files->finish()); });
    } else if (outcome.kind == Kind::Done && !run->answered) {
      outcome = {.kind = Kind::Failed, .message = "the engine gave no result"};
    }
    run->files.reset();
    if (run->failure)
      outcome = {.kind = Kind::Failed, .message = run->failure->text, .remedies = run->failure->remedies};
    const std::scoped_lock lock(mutex_);
    finish(ended.run, std::move(outcome));
  }

  void handle(message::Pull pull) {
    end_.inOrder([this, pull] {
      try {
        end_.send(supplier_.supply(pull, end_.parts()));
      } catch (const StreamEnded&) {
        throw;
      } catch (const std::exception& error) {
        const std::scoped_lock lock(mutex_);
        fault_ = error.what();
        throw;
      }
    });
  }

  void handle(message::CloseReader close) {
    end_.inOrder([this, close] { supplier_.close(close.reader); });
  }

  // An engine whose job is stuck still has a heartbeat. One that is only slow goes on sending.
  void handle(message::Ping /*ping*/) {
    const bool spoke =
        std::exchange(framesAtPing_, end_.channel().receivedInOrder()) != end_.channel().receivedInOrder();
    const std::scoped_lock lock(mutex_);
    for (const auto& [key, run] : runs_) {
      if (run->stopping && spoke) run->stopping.emplace();
      if (run->stopping && 1e3 * run->stopping->seconds() > 3.0 * options_.patience.count())
        throw Broken("the engine does not stop its run");
    }
  }

  void handle(const message::Forget& /*forget*/) {}

  template <class Other>
  void handle(const Other& /*message*/) {
    throw Broken("the engine sent what only a client sends");
  }

  std::unique_ptr<Pipe> pipe_;
  Options options_;
  Endpoint end_;
  AudioSupplier supplier_;  ///< for the endpoint's ordered tasks only
  std::stop_source ending_;
  std::atomic<bool> closed_ = false;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<DeviceList> devices_;
  std::optional<std::string> why_;  ///< once it has ended
  std::string failure_;             ///< the same, for outcomes
  std::string fault_;
  int lastWorker_ = 0;
  std::map<int, Client> clients_;
  std::map<RunKey, std::shared_ptr<Run>> runs_;

  std::optional<double> clockOffset_;
  std::int64_t framesAtPing_ = 0;
  std::jthread receiver_;
};

class Link::State::Seat final : public Transport {
 public:
  Seat(State& link, Listener listener) : link_(link) {
    const std::scoped_lock lock(link.mutex_);
    worker_ = ++link.lastWorker_;
    link.clients_[worker_].listener = std::move(listener);
  }

  ~Seat() override {
    const std::scoped_lock lock(link_.mutex_);
    giveUpRun();
    link_.clients_[worker_].gone = true;
    link_.dismissIfDone(worker_);
  }

  void start(Order order) override {
    const std::scoped_lock lock(link_.mutex_);
    giveUpRun();
    const RunKey key{worker_, id_ = order.id};
    const auto run = link_.runs_[key] = std::make_shared<Run>();
    run->request = std::move(order.request);
    run->mailbox = std::move(order.mailbox);
    if (link_.why_) return link_.failWithLink(key);
    link_.end_.inOrder(
        [&link = link_, key, run, paused = order.paused] { link.sendStart(key, *run, paused); });
  }

  void setPaused(RunId id, bool paused) override { tell(id, message::Pause{{worker_, id}, paused}); }
  void stepOnce(RunId id) override { tell(id, message::Step{{worker_, id}}); }
  void command(RunId id, Command command) override {
    tell(id, message::Steer{{worker_, id}, std::move(command)});
  }

  void cancel(RunId id) override {
    const std::scoped_lock lock(link_.mutex_);
    link_.cancel({worker_, id});
  }

  void probe() override {
    const std::scoped_lock lock(link_.mutex_);
    link_.clients_[worker_].wantsDevices = true;
    link_.answerProbe(link_.clients_[worker_]);
  }

 private:
  void giveUpRun() {
    link_.cancel({worker_, id_});
    if (const auto run = link_.runs_.find({worker_, id_}); run != link_.runs_.end())
      run->second->mailbox.reset();
  }

  void tell(RunId id, Packet packet) {
    link_.end_.inOrder([&link = link_, key = RunKey{worker_, id}, waiting = std::move(packet)] {
      if (link.find(key)) link.end_.send(waiting);
    });
  }

  State& link_;
  int worker_ = 0;
  RunId id_ = 0;
};

Link::Link(std::unique_ptr<Pipe> pipe, Options options)
    : state_(std::make_unique<State>(std::move(pipe), std::move(options))) {}

Link::~Link() {
  close();
}

DeviceList Link::awaitDevices(const std::stop_token& stop) const {
  return state_->awaitDevices(stop);
}

std::unique_ptr<Transport> Link::transport(Transport::Listener listener) {
  return std::make_unique<State::Seat>(*state_, std::move(listener));
}

Link::Traffic Link::traffic() const {
  return state_->traffic();
}

bool Link::remote() const {
  return state_->remote();
}

bool Link::open() const {
  return state_->open();
}

void Link::close() {
  state_->close();
}

}  // namespace ks::wire
