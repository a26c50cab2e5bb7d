#pragma once

#include <QObject>
#include <functional>

// Ctrl-C and SIGTERM, for a command that has results to save before it ends.

namespace ks::app {

/// From now on the first of these signals is only noted. A second one ends the program at once.
void catchInterrupts();

/// The signal that has come, or 0.
int interruptSignal();
inline bool interrupted() {
  return interruptSignal() != 0;
}

/// Calls `stop` once from the event loop, if an interrupt has come or comes while `context` lives.
void onInterrupt(QObject* context, const std::function<void()>& stop);

}  // namespace ks::app
