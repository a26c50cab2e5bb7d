#include "tests/support/ssh_server.h"

#include <arpa/inet.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <QDir>
#include <QStandardPaths>
#include <csignal>

#include "tests/support/fixtures.h"

namespace ks::test {
namespace {

constexpr const char* kHashedSecret =
    "$6$tests$mk55SVc5qwwR1S85pDrre0bwb3ZakXQKiiP6yCwNpKpLcXjWGqJgilNAxKs97d3017WglewAMARQ9EHjEUedO/";

constexpr const char* kServerOptions = R"(ListenAddress 127.0.0.1:%2
HostKey "%1/host"
AuthorizedKeysFile "%1/plain.pub" "%1/locked.pub"
SetEnv "PATH=%1/home/bin:/usr/bin:/bin"
AcceptEnv OMP_NUM_THREADS XDG_CACHE_HOME
PermitOpen 127.0.0.1:%2
PidFile none
StrictModes no
UsePAM no
KexAlgorithms curve25519-sha256
)";

constexpr const char* kClientOptions = R"(
Host stranger
  HostKeyAlias stranger
Host locked
  IdentityFile "%1/locked"
Host guarded
  PubkeyAuthentication no
Host inner
  ProxyJump outer
Host * !locked
  IdentityFile "%1/plain"
Host * !guarded
  PasswordAuthentication no
Host *
  HostName 127.0.0.1
  Port %2
  User guest
  HostKeyAlias known
  UserKnownHostsFile "%1/known_hosts"
  GlobalKnownHostsFile /dev/null
  IdentityAgent none
  KbdInteractiveAuthentication no
  SendEnv OMP_NUM_THREADS
)";

QString besideProgram(const QString& name) {
  return QFileInfo(programPath()).dir().filePath(name);
}

QString engineScript() {
  return QString("exec '%1' \"$@\"").arg(besideProgram("kernelscope-engine"));
}

int freePort() {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof(address);
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  auto* general = reinterpret_cast<sockaddr*>(&address);
  if (probe < 0) throw Error("no socket can be made");
  const bool found = bind(probe, general, size) == 0 && getsockname(probe, general, &size) == 0;
  close(probe);
  if (!found) throw Error("no port is free on loopback");
  return ntohs(address.sin_port);
}

}  // namespace

QString SshServer::program(const QString& name) {
  return QStandardPaths::findExecutable(name, {besideProgram("ssh-server/bin")});
}

SshServer::SshServer() : port_(freePort()) {
  for (const QString key : {"host", "plain", "locked"}) {
    if (QProcess::execute("ssh-keygen", {"-q", "-t", "ed25519", "-a", "1", "-N",
                                         key == "locked" ? kSecret : "", "-f", path(key)}) != 0)
      throw Error("ssh-keygen failed");
  }
  reset();
  start();
  writeScript(
      "bin/ssh",
      QString("exec '%1' -F '%2' \"$@\"").arg(QStandardPaths::findExecutable("ssh"), path("ssh_config")));
  qputenv("PATH", path("bin").toUtf8() + ':' + oldPath_);
}

SshServer::~SshServer() {
  qputenv("PATH", oldPath_);
  qputenv("KERNELSCOPE_ENGINE", besideProgram("kernelscope-engine").toUtf8());
  sshd_.kill();
  sshd_.waitForFinished();
}

void SshServer::start() {
  QProcessEnvironment environment;
  environment.insert("PATH", oldPath_);
  environment.insert("UID_WRAPPER", "1");
  for (const QString id : {"RUID", "EUID", "SUID", "RGID", "EGID", "SGID"})
    environment.insert("UID_WRAPPER_INITIAL_" + id, "4242");
  environment.insert("NSS_WRAPPER_PASSWD", path("passwd"));
  environment.insert("NSS_WRAPPER_GROUP", writeFile(folder_, "group", "guest:x:4242:\n"));
  const QString options = QString(kServerOptions).arg(folder_.path(), QString::number(port_));
  sshd_.setProcessEnvironment(environment);
  sshd_.setStandardErrorFile(path("log"), QIODevice::Append);
  sshd_.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
  sshd_.start(program("sshd"), {"-D", "-e", "-f", writeFile(folder_, "sshd_config", options.toUtf8())});
  const auto listens = [this] { return readFile(path("log")).contains("Server listening"); };
  if (!QTest::qWaitFor([&] { return listens() || sshd_.state() == QProcess::NotRunning; }, 60'000) ||
      !listens())
    throw Error("sshd did not start: " + readFile(path("log")).toStdString());
}

void SshServer::reset() {
  QDir(path("home")).removeRecursively();
  QDir().mkpath(path("home"));
  setShell("/bin/sh");
  configure("");
  writeFile(folder_, "known_hosts", "known " + readFile(path("host.pub")));
  QFile::resize(path("log"), 0);
  qputenv("KERNELSCOPE_ENGINE", writeScript("engine", engineScript()).toUtf8());
}

QString SshServer::writeScript(const QString& name, const QString& text) const {
  QDir().mkpath(QFileInfo(path(name)).path());
  QString script = writeFile(folder_, name, ("#!/bin/sh\n" + text + '\n').toUtf8());
  QFile::setPermissions(script, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
  return script;
}

void SshServer::installEngine() const {
  putOnPath("kernelscope-engine", engineScript());
}

void SshServer::setShell(const QString& shell) const {
  writeFile(folder_, "passwd",
            QString("guest:%1:4242:4242::%2:%3\n").arg(kHashedSecret, path("home"), shell).toUtf8());
}

void SshServer::configure(const QByteArray& lines) const {
  writeFile(folder_, "ssh_config",
            lines + QString(kClientOptions).arg(folder_.path(), QString::number(port_)).toUtf8());
}

QStringList SshServer::cached() const {
  return QDir(cache()).entryList(QDir::Files | QDir::Hidden);
}

int SshServer::logins() const {
  return static_cast<int>(readFile(path("log")).count("Accepted "));
}

}  // namespace ks::test
