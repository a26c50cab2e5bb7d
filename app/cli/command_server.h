#pragma once

#include "app/cli/invocation.h"
#include "app/cli/report.h"
#include "app/session/engines.h"

namespace ks::app {

/// A command's use of the server that it names, if it names one. Questions are asked on the terminal.
class CommandServer {
 public:
  CommandServer(Engines& engines, const Invocation& call);

  /// Connects the first time. Throws Cancelled, or Error; also once the link is lost, since the rest of the
  /// work would otherwise be done on this machine.
  void require();

  /// Likewise, if an engine can do it. So a bad input is found before any password or queue.
  void requireFor(const Request& request);

  /// Says where the work was done.
  void addTo(Report& report) const;

 private:
  void connect();

  Engines& engines_;
  const Invocation& call_;
  QObject listener_;
  bool connected_ = false;
  std::optional<Message> failure_;
};

}  // namespace ks::app
