#include "app/cli/command_server.h"

#include <fmt/format.h>

#include <QEventLoop>
#include <QTimer>
#include <cstdio>
#include <iostream>

#include "app/cli/interrupt.h"
#include "app/session/connector.h"
#include "gpu/platform/platform.h"

namespace ks::app {
namespace {

using platform::isTerminal;

void showProgress(const Connector& connector, QString& shown) {
  if (!isTerminal(stderr) || std::exchange(shown, connector.progress()) == connector.progress()) return;
  // ssh may ask at any time but during the copy, and needs a line of its own for that.
  const bool copying = connector.stage() == Connector::Stage::Copying;
  fmt::print(stderr, "\r{:70}{}", printable(connector.progress().toStdString()), copying ? "" : "\n");
}

bool readsYes() {
  std::string line;
  std::getline(std::cin, line);
  const QString answer = textOf(line).trimmed().toLower();
  return answer == "y" || answer == "yes";
}

}  // namespace

CommandServer::CommandServer(Engines& engines, const Invocation& call) : engines_(engines), call_(call) {
  QObject::connect(&engines, &Engines::lost, &listener_, [this](const Server& server, const QString& why) {
    failure_ = {fmt::format("the link to {} was lost: {}",
                            server.host.isEmpty() ? "the engine" : server.host.toStdString(),
                            why.toStdString())};
  });
}

void CommandServer::require() {
  if (call_.server && !connected_ && !failure_) connect();
  if (failure_) throw Error(failure_->text, failure_->remedies);
}

void CommandServer::requireFor(const Request& request) {
  if (wire::travels(request)) require();
}

void CommandServer::connect() {
  // An ssh that is ended while it asks for a password leaves the terminal without an echo.
  const auto echo = platform::keepEcho();
  Connector connector(engines_, Connector::Prompts::OnTerminal);
  QEventLoop loop;
  const auto refuse = [&](Message why) {
    failure_ = std::move(why);
    connector.refuse();
  };
  QObject::connect(&connector, &Connector::asked, &loop, [&](const Question& offer) {
    if (!call_.copyEngine && !(isTerminal(stdin) && isTerminal(stderr)))
      return refuse({offer.text.chopped(1).toStdString(), {{"agree to that", "copy-engine", ""}}});
    tell(offer.text.toStdString());
    if (call_.copyEngine) return connector.accept();
    fmt::print(stderr, "Copy it? [y/N] ");
    auto* poll = new QTimer(&loop);
    poll->start(std::chrono::milliseconds(50));
    poll->callOnTimeout(&loop, [&connector, refuse, poll] {
      if (!platform::hasTypedInput()) return;
      poll->stop();
      if (readsYes()) return connector.accept();
      refuse({"the engine was not copied, so nothing has run"});
    });
  });
  QObject::connect(&connector, &Connector::progressed, &loop,
                   [&connector, shown = QString()]() mutable { showProgress(connector, shown); });
  QObject::connect(&connector, &Connector::cancelled, &loop, &QEventLoop::quit);
  QObject::connect(&connector, &Connector::failed, &loop, [&](const QString& why) {
    failure_ = {why.toStdString()};
    loop.quit();
  });
  QObject::connect(&connector, &Connector::connected, &loop, [&] {
    connected_ = true;
    loop.quit();
  });
  onInterrupt(&loop, [&connector] { connector.cancel(); });
  connector.start(call_.server.value());
  loop.exec();
  if (interrupted()) throw Cancelled();
}

void CommandServer::addTo(Report& report) const {
  if (!call_.server) return;
  if (!connected_) return tell("warning: nothing of this runs on a server, so none was used");
  report.json["server"] = call_.server->name();
  report.text += fmt::format("\nServer: {}\n", call_.server->name().toStdString());
  if (failure_ && report.failure.find(failure_->text) == std::string::npos) report.addFailure(failure_->text);
}

}  // namespace ks::app
