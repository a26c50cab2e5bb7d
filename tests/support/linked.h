#pragma once

#include <QSignalSpy>

#include "app/session/run_log.h"
#include "app/session/runner.h"
#include "gpu/wire/process.h"
#include "tests/support/fixtures.h"

namespace ks::test {

inline std::unique_ptr<wire::Pipe> startEngine() {
  return wire::spawn({{wire::enginePath().string()}});
}

/// A session, and the log of its latest run.
struct Watched {
  Watched() {
    QObject::connect(&session.runner, &app::Runner::started, [this] { log = {.wholeCurve = true}; });
    QObject::connect(&session.runner, &app::Runner::updated,
                     [this](const Update& update) { log.add(update); });
    QObject::connect(&session.runner, &app::Runner::finished,
                     [this](const Outcome& end) { log.outcome = end; });
  }

  /// Its runs then go through that pipe.
  void connect(std::unique_ptr<wire::Pipe> pipe = startEngine()) {
    use(session.engines.link(std::move(pipe)));
  }

  void use(const std::shared_ptr<wire::Link>& made) {
    link = made;
    link->awaitDevices({});
    session.engines.use({"box"}, link);
  }

  static bool await(const std::function<bool()>& reached) { return QTest::qWaitFor(reached, 120'000); }

  bool endsAs(Outcome::Kind kind) {
    if (!await([this] { return log.outcome.has_value(); })) return false;
    if (log.outcome->kind != kind) qWarning("%s", log.outcome->message.c_str());
    return log.outcome->kind == kind;
  }

  bool completes(const Request& request) {
    session.runner.start(request);
    return endsAs(Outcome::Kind::Done);
  }

  app::RunLog log;
  app::Session session;
  std::shared_ptr<wire::Link> link;
};

}  // namespace ks::test
