// The flags that send the work to a server.

#include "app/cli/flags.h"
#include "app/session/connector.h"

namespace ks::app {

void addServerFlags(CLI::App& command, Invocation& call) {
  const auto takeHost = [&call](const std::string& text) {
    call.server = {.host = QString::fromStdString(text)};
    checkHost(call.server->host);
  };
  const auto takeCommand = [&call](const std::string& text) {
    call.server = {.command = QString::fromStdString(text).trimmed()};
    if (call.server->command.isEmpty()) throw UsageError("--engine needs a command");
  };
  for (CLI::Option* option :
       {addOption(command, "--host", "NAME", "Work on this server, over ssh: [USER@]HOST[:PORT].", takeHost),
        command.add_flag_callback(
            "--copy-engine", [&call] { call.copyEngine = true; },
            "If that server lacks the engine, copy it there without asking."),
        addOption(command, "--engine", "COMMAND", "Work in the engine that this shell command starts.",
                  takeCommand)})
    option->group("Servers");
}

void checkServerFlags(const Invocation& call) {
  const bool host = call.flags.contains("--host");
  if (host && call.flags.contains("--engine")) throw UsageError("--host contradicts --engine");
  if (call.copyEngine && !host) throw UsageError("--copy-engine needs --host");
  if (!call.server) return;
  if (call.command == Invocation::Command::Soak)
    throw UsageError("soak measures this process, so it takes no server");
  if (call.listLessons) throw UsageError("--list runs nothing, so it takes no server");
}

}  // namespace ks::app
