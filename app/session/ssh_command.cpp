#include <QRegularExpression>

#include "app/session/connector.h"
#include "app/session/login.h"
#include "gpu/platform/platform.h"

namespace ks::app {
namespace {

struct Destination {
  QString userAndHost;
  QString port;
};

// ssh puts the user and the host into a ProxyCommand or a Match exec, which a shell then reads. So neither
// may have a character that means anything there, or begin with a dash.
Destination destinationOf(const QString& host) {
  static const QRegularExpression kForm(QRegularExpression::anchoredPattern(
      R"((?<user>\w[\w.+@-]*@)?(?|(?<host>(?&address))|(?:(?|(?<host>\w[\w.+-]*)|\[(?<host>(?&address))\]))"
      R"((?::(?<port>\d{1,5}))?))(?(DEFINE)(?<address>(?:[[:xdigit:]]*:){2,}[[:xdigit:].]*(?:%\w[\w.-]*)?)))"));
  constexpr qsizetype kLongest = 320;
  const QRegularExpressionMatch parts =
      host.size() > kLongest ? QRegularExpressionMatch() : kForm.match(host);
  if (!parts.hasMatch()) {
    throw UsageError(
        "a server is written as HOST, USER@HOST or USER@HOST:PORT, with letters, digits, dots, dashes and "
        "underscores, and no dash first");
  }
  const QString port = parts.captured("port");
  if (!port.isEmpty() && (port.toInt() < 1 || port.toInt() > 65'535))
    throw UsageError("a server's port must be from 1 to 65535");
  return {parts.captured("user") + parts.captured("host"), port};
}

}  // namespace

void checkHost(const QString& host) {
  destinationOf(host);
}

std::vector<std::string> sshCommand(const QString& host) {
  if (auto shell = platform::subsystemShell(host.toStdString()); !shell.empty()) return shell;
  const Destination destination = destinationOf(host);
  std::vector<std::string> command{"ssh", "-T", "-a", "-x", "-e", "none"};
  for (const char* option : {"ClearAllForwardings=yes", "RemoteCommand=none", "SessionType=default",
                             "StdinNull=no", "ForkAfterAuthentication=no"})
    command.insert(command.end(), {"-o", option});
  if (!destination.port.isEmpty()) command.insert(command.end(), {"-p", destination.port.toStdString()});
  // Every login shell reads these two words alike.
  command.insert(command.end(), {"--", destination.userAndHost.toStdString(), "exec /bin/sh"});
  return command;
}

}  // namespace ks::app
