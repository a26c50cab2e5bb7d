#pragma once

#include <QObject>
#include <memory>
#include <mutex>
#include <vector>

#include "gpu/runtime/ledger.h"
#include "gpu/wire/link.h"

namespace ks::app {

/// A server as the user named it. One of the two is set. Only the command line and the settings hold one.
struct Server {
  QString host;     ///< for ssh
  QString command;  ///< for a shell, to start an engine

  const QString& name() const { return host.isEmpty() ? command : host; }
  bool operator==(const Server&) const = default;
};

/// Decides where a session's runs happen: on a server while one is in use, and otherwise on this machine.
/// Here a card is reached through a child engine if this program has no CUDA of its own, or has lost it.
class Engines : public QObject {
  Q_OBJECT

 public:
  explicit Engines(Ledger& ledger);
  ~Engines() override;

  Ledger& ledger() const { return ledger_; }

  /// A link whose updates are checked, and whose end is noticed once it is in `use`. Any thread may call it.
  std::shared_ptr<wire::Link> link(std::unique_ptr<wire::Pipe> pipe, bool remote = true);

  /// These two take effect with the next run. A run on a server that is left fails, so stop it first.
  void use(const Server& server, std::shared_ptr<wire::Link> link);
  void leave();

  const std::optional<Server>& server() const { return server_; }
  std::optional<double> delayMs() const;  ///< to the server and back

  // For Runners. Null stands for a thread of this process.
  std::shared_ptr<wire::Link> linkFor(const Request& request);
  std::shared_ptr<wire::Link> linkForProbe();

  /// Takes note of what a run has lost. A run on a server whose card is lost has then lost its link.
  void learn(Outcome& outcome, const wire::Link* through);

 Q_SIGNALS:
  void changed();  ///< the devices are others now

  /// The session is back on this machine by now. It comes before the failure of a run that was under way.
  void lost(const ks::app::Server& server, const QString& why);

 private:
  void drop();
  void noteEnd(const std::shared_ptr<wire::Link>& ended, const QString& why);

  Ledger& ledger_;
  std::optional<Server> server_;
  bool cardInChild_;
  std::mutex making_;
  std::shared_ptr<wire::Link> link_;
  std::vector<std::shared_ptr<wire::Link>> closing_;
};

}  // namespace ks::app
