#pragma once

#include <QString>
#include <functional>
#include <stop_token>
#include <vector>

#include "gpu/wire/pipe.h"

namespace ks::app {

/// The command that starts a shell on the host, for `logIn`. Throws UsageError as `checkHost` does.
std::vector<std::string> sshCommand(const QString& host);

struct LoginSteps {
  std::function<void(const QString& offer)> askToCopy;  ///< returns if the user agrees, and else throws
  std::function<void(int percent)> copied;
};

/// Has the shell at the other end become an engine of this version, which is copied there if need be. Throws
/// Cancelled, or Error with a clause.
void logIn(wire::Pipe& shell, const QString& host, const LoginSteps& steps, const std::stop_token& stop);

}  // namespace ks::app
