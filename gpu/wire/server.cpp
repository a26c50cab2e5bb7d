#include "gpu/wire/server.h"

#include "gpu/jobs/worker.h"
#include "gpu/runtime/probe.h"
#include "gpu/wire/outbox.h"
#include "gpu/wire/remote_audio.h"
#include "gpu/wire/remote_export.h"
#include "gpu/wire/request_check.h"

namespace ks::wire {
namespace {

constexpr std::size_t kMostWorkers = 32;

class Server {
 public:
  Server(Pipe& pipe, const ServerOptions& options) : end_(pipe, Role::Engine, options.patience) {}
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  ~Server() {
    for (auto& [number, seat] : seats_) seat.stop.request_stop();
    end_.shutDown();
  }

  [[noreturn]] void run() {
    end_.greet();
    devices_ = probeDevices();
    end_.post(message::Hello{devices_});
    while (true) {
      Packet packet = end_.receive();
      std::visit([this](auto& message) { handle(std::move(message)); }, packet);
    }
  }

 private:
  struct Seat {
    RunId id = 0;
    RunId cancelled = 0;  ///< up to this one
    std::stop_source stop;
    std::unique_ptr<Worker> worker;
  };

  Seat& seatOf(RunKey run) {
    if (!seats_.contains(run.worker) && seats_.size() == kMostWorkers)
      throw Broken("the client asked for too many workers");
    Seat& seat = seats_[run.worker];
    if (seat.worker) return seat;
    const int number = run.worker;
    Transport::Listener listener{[this, number](RunId id) {
                                   outbox_.arrive({number, id});
                                 },
                                 [this, number](const Outcome& outcome) {
                                   outbox_.finish({number, outcome.id}, outcome);
                                 }};
    seat.worker = std::make_unique<Worker>(ledger_, std::move(listener), devices_);
    return seat;
  }

  /// Gives the request what stands in for the client's files.
  void connect(Request& request, RunKey run, const std::stop_token& stop) {
    if (auto* mix = request.as<ExportRequest>()) {
      mix->signal = audio_.bind(mix->signal, stop);
      mix->open = exportThrough(end_, run, stop);
    } else if (const auto signal = request.input().as<filter::Signal>()) {
      request.setInput(audio_.bind(signal, stop));
    }
  }

  void handle(message::Start start) {
    Seat& seat = seatOf(start.run);
    seat.stop.request_stop();
    seat.stop = {};
    seat.worker->cancel(std::exchange(seat.id, start.run.id));
    if (seat.id <= seat.cancelled) return outbox_.finish(start.run, {seat.id, Outcome::Kind::Cancelled});
    try {
      checkRequest(start.request);
    } catch (const UsageError& error) {
      return outbox_.finish(
          start.run, {seat.id, Outcome::Kind::Failed, error.what(), true, 0, error.message().remedies});
    } catch (const Error& error) {
      return outbox_.finish(start.run, {seat.id, Outcome::Kind::Failed, error.what()});
    }
    connect(start.request, start.run, seat.stop.get_token());
    seat.worker->start(
        {seat.id, std::move(start.request), outbox_.open(start.run), seat.stop.get_token(), start.paused});
  }

  void handle(message::Cancel cancel) {
    Seat& seat = seatOf(cancel.run);
    seat.cancelled = std::max(seat.cancelled, cancel.run.id);
    if (seat.id == cancel.run.id) seat.stop.request_stop();
    seat.worker->cancel(cancel.run.id);
  }

  void handle(message::Steer steer) {
    checkCommand(steer.command);
    seatOf(steer.run).worker->command(steer.run.id, std::move(steer.command));
  }

  void handle(message::Dismiss dismiss) {
    if (seats_.contains(dismiss.worker)) seats_[dismiss.worker].stop.request_stop();
    seats_.erase(dismiss.worker);
  }

  void handle(const message::Forget& forget) {
    for (const PartId id : forget.ids) audio_.forget(id);
  }

  void handle(message::Pause pause) { seatOf(pause.run).worker->setPaused(pause.run.id, pause.paused); }
  void handle(message::Step step) { seatOf(step.run).worker->stepOnce(step.run.id); }
  void handle(message::Acknowledge /*acknowledge*/) { outbox_.acknowledge(); }
  void handle(message::Frames frames) { audio_.take(std::move(frames)); }
  void handle(message::Ping /*ping*/) {}

  template <class Other>
  void handle(const Other& /*message*/) {
    throw Broken("the client sent what only an engine sends");
  }

  Endpoint end_;
  Outbox outbox_{end_};
  AudioPuller audio_{end_};
  Ledger ledger_;
  DeviceList devices_;
  std::map<int, Seat> seats_;
};

}  // namespace

std::string serve(Pipe& pipe, const ServerOptions& options) {
  Server server(pipe, options);
  std::string trouble;
  try {
    server.run();
  } catch (const StreamEnded&) {
    // Ignored on purpose: that is how a client says goodbye.
  } catch (const std::bad_alloc&) {
    trouble = "out of main memory";
  } catch (const std::exception& error) {
    trouble = error.what();
  }
  if (options.leaving) options.leaving();
  return trouble;
}

}  // namespace ks::wire
