#pragma once

#include <QObject>
#include <QThread>
#include <QTimer>

#include "gpu/jobs/mailbox.h"
#include "gpu/jobs/request.h"
#include "gpu/runtime/ledger.h"

namespace ks::app {

class Worker;

/// The client's end of one worker thread. No call waits for the worker, except the destructor.
///
/// Each run gives `started`, any number of `updated`, and exactly one `finished`, and all of them before the
/// next run's `started`: whatever the worker still sends for an older run is dropped here.
class Runner : public QObject {
  Q_OBJECT

 public:
  enum class State { Idle, Running, Paused, Stopping };

  explicit Runner(Ledger& ledger);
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
  template <class Call>
  void send(const Call& call);
  void setState(State state);
  void deliver();
  void finish(const Outcome& outcome);

  QThread thread_;
  Worker* worker_;  ///< deletes itself, on its own thread, when that ends
  QTimer frame_;    ///< spaces the updates out
  RunId id_ = 0;
  State state_ = State::Idle;
  std::shared_ptr<Mailbox> mailbox_;
  std::stop_source stop_;
  Until until_;
  bool replaying_ = false;
};

/// The threads behind a window or a command. Files are read on a thread of their own, which has no engines,
/// so that opening a slow or bad file does not disturb the run on screen.
struct Session {
  Ledger ledger;
  Runner loader{ledger};
  Runner runner{ledger};
};

}  // namespace ks::app
