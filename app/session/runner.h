#pragma once

#include <QObject>
#include <QTimer>

#include "app/session/engines.h"
#include "gpu/jobs/transport.h"

namespace ks::app {

/// The client's end of a Transport, or of a replay. No call waits for it, except the destructor.
///
/// Each run gives `started`, any number of `updated`, and exactly one `finished`, and all of them before the
/// next run's `started`: whatever the worker still sends for an older run is dropped here.
class Runner : public QObject {
  Q_OBJECT

 public:
  enum class State { Idle, Running, Paused, Stopping };

  explicit Runner(Ledger& ledger);    ///< its runs stay on a thread of this process
  explicit Runner(Engines& engines);  ///< its runs happen where those say
  ~Runner() override;

  /// Replaces the current run, which finishes as cancelled.
  RunId start(const Request& request, bool paused = false);
  void setPaused(bool paused);
  void step();                           ///< pauses after one more step
  void command(const Command& command);  ///< for the current run, and never for a later one
  void stop();
  void abandon();  ///< as `stop`, but the run has finished by the time this returns
  void probe();    ///< answered by `probed`

  /// Replaces the current run with one that has happened before. The worker rests, and the caller supplies
  /// the news.
  RunId startReplay(const Request& request, bool paused);
  void replay(const Update& update);
  void endReplay(Outcome outcome);
  bool replaying() const { return replaying_; }  ///< of the current run, or else of the last

  RunId id() const { return id_; }
  State state() const { return state_; }
  bool active() const { return state_ != State::Idle; }

 Q_SIGNALS:
  void started(const ks::Request& request);
  void updated(const ks::Update& update);
  void finished(const ks::Outcome& outcome);
  void stateChanged();
  void arrived(const ks::Until& place);  ///< paused there, and all its updates have come
  void stepWanted();                     ///< of a replay
  void probed(const ks::DeviceList& devices);

 private:
  Transport::Listener listener();
  Transport& transportThrough(const std::shared_ptr<wire::Link>& link);
  template <class Call>
  void later(const Call& call);
  template <class Call>
  void send(const Call& call);
  void end(Outcome outcome);
  void setState(State state);
  void deliver();
  void finish(const Outcome& outcome);

  Engines* engines_ = nullptr;
  QTimer frame_;  ///< spaces the updates out
  RunId id_ = 0;
  State state_ = State::Idle;
  std::shared_ptr<Mailbox> mailbox_;
  std::stop_source stop_;
  Until until_;
  bool replaying_ = false;
  std::unique_ptr<Transport> thread_;
  std::shared_ptr<wire::Link> link_;
  std::unique_ptr<Transport> overLink_;
  Transport* transport_ = nullptr;  ///< of the current run; null for a replay
};

/// The threads behind a window or a command. Files are read on a thread of their own, which has no engines,
/// so that opening a slow or bad file does not disturb the run on screen.
struct Session {
  Ledger ledger;
  Engines engines{ledger};
  Runner loader{ledger};
  Runner runner{engines};
};

}  // namespace ks::app
