#pragma once

#include <QProcess>
#include <QTemporaryDir>

namespace ks::test {

/// An sshd on loopback, with a made-up user whose home is a temporary folder. While it lives, the `ssh` on
/// the PATH reads only its configuration, in which every name leads to it. These names are special:
///
///   stranger   its host key is unknown
///   locked     the user's key needs kSecret as its passphrase
///   guarded    it takes only a password, which is kSecret
///   inner      it is reached through a jump host
class SshServer {
 public:
  static constexpr const char* kSecret = "open sesame";

  static QString program(const QString& name);  ///< sshd or tcsh, as unpacked; empty if it is not there

  SshServer();  ///< throws Error
  SshServer(const SshServer&) = delete;
  SshServer& operator=(const SshServer&) = delete;
  ~SshServer();

  /// Back to an empty home, /bin/sh and the first known hosts. KERNELSCOPE_ENGINE becomes a short script that
  /// starts the real engine, and is quicker to copy.
  void reset();

  /// These write an executable shell script, and return its path. The user's `bin` leads the server's PATH.
  QString writeScript(const QString& name, const QString& text) const;
  QString putOnPath(const QString& name, const QString& text) const {
    return writeScript("home/bin/" + name, text);
  }

  void installEngine() const;  ///< on the server's PATH, so that no copy is offered
  void setShell(const QString& shell) const;
  void configure(const QByteArray& lines) const;  ///< for ssh, ahead of the rest

  int port() const { return port_; }
  /// Such as "known_hosts", "log" or "home".
  QString path(const QString& name) const { return folder_.filePath(name); }
  QString cache() const { return path("home/.cache/kernelscope"); }
  QStringList cached() const;  ///< the names in it
  int logins() const;          ///< since the last reset

 private:
  void start();

  QTemporaryDir folder_;
  QByteArray oldPath_ = qgetenv("PATH");
  int port_ = 0;
  QProcess sshd_;
};

}  // namespace ks::test

#define KS_SKIP_WITHOUT_SSHD()                        \
  if (ks::test::SshServer::program("sshd").isEmpty()) \
  QSKIP("there is no sshd for the tests; installer/quickstart test unpacks it")
