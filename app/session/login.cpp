#include "app/session/login.h"

#include <fmt/format.h>

#include <QCryptographicHash>
#include <QFile>
#include <QSysInfo>
#include <algorithm>

#include "app/io/paths.h"
#include "gpu/runtime/error.h"
#include "gpu/wire/link.h"
#include "gpu/wire/process.h"

namespace ks::app {
namespace {

constexpr qint64 kCopyBlock = 1 << 16;

/// As `uname` and Qt spell them alike.
QString platformOf(const QString& system, QString processor) {
  processor.replace("aarch64", "arm64").replace("ppc64le", "power64").replace("amd64", "x86_64");
  return system.toLower() + " on " + processor;
}

/// The client's half of resources/ssh/login.sh.
class Login {
 public:
  Login(wire::Pipe& shell, const std::stop_token& stop) : shell_(shell), stop_(stop) {}

  void run(const QString& host, const LoginSteps& steps) {
    sendScript();
    const QString news = hear();
    if (news == "start") return;
    expect(news, "missing");
    folder_ = news.section(' ', 4);
    checkThatItCouldRun(platformOf(news.section(' ', 2, 2), news.section(' ', 3, 3)));
    steps.askToCopy(QString("%1 has %2. This one (%3 MB) can be copied to %4 there.")
                        .arg(host,
                             news.section(' ', 1, 1) == "other" ? "another version of Kernelscope's engine"
                                                                : "no Kernelscope engine",
                             QString::number(static_cast<double>(engine_.size()) / 1e6, 'f', 1), folder_));
    steps.copied(0);
    send("copy\n");
    expect(hear(), "ready");
    copy(steps);
    expect(hear(), "start");
  }

 private:
  /// If the other end has gone, its last words are still to be heard.
  bool send(QByteArrayView bytes) {
    return shell_.write(std::as_bytes(std::span(bytes.data(), bytes.size())));
  }

  void sendScript() {
    const QString path = pathFromNative(wire::serversEnginePath());
    if (const QString why = openFile(engine_, path); !why.isEmpty()) whyNoEngine_ = path + ": " + why;
    QCryptographicHash digest(QCryptographicHash::Sha256);
    while (engine_.isOpen() && !engine_.atEnd()) {
      throwIfStopped(stop_);
      digest.addData(nextBlock());
    }
    QFile script(":/ssh/login.sh");
    if (!script.open(QIODevice::ReadOnly)) throw Error("this program lacks its login script");
    // The shell may read ahead, so this ends with the call.
    send(fmt::format("{}login '{}' engine-{} {}\n", script.readAll().toStdString(), wire::greeting(),
                     digest.result().toHex().left(16).toStdString(), engine_.size()));
  }

  QByteArray nextBlock() {
    QByteArray block = engine_.read(kCopyBlock);
    if (block.isEmpty())
      throw Error("the engine here cannot be read: " + engine_.errorString().toStdString());
    return block;
  }

  void checkThatItCouldRun(const QString& platform) const {
    const QString ours = platformOf("linux", QSysInfo::buildCpuArchitecture());
    if (platform != ours) {
      throw Error(fmt::format(
          "it is {}, and the engine here is for {}; put a kernelscope-engine of this version on its PATH",
          platform.toStdString(), ours.toStdString()));
    }
    if (!whyNoEngine_.isEmpty())
      throw Error("it has no engine of this version, and there is none to copy at " +
                  whyNoEngine_.toStdString());
  }

  void copy(const LoginSteps& steps) {
    const qint64 size = engine_.size();
    engine_.seek(0);
    for (int shown = 0; engine_.pos() < size && send(nextBlock());) {
      const auto percent = static_cast<int>(100 * engine_.pos() / size);
      if (std::exchange(shown, percent) != percent) steps.copied(percent);
    }
  }

  /// The script's next line. It reads byte by byte, since what follows the last is the link's.
  QString hear() {
    constexpr std::string_view kMark = "kernelscope-login ";
    constexpr std::size_t kLongestLine = 4096;
    constexpr std::size_t kMostNoise = 1 << 20;
    for (std::string line; heard_ < kMostNoise;) {
      std::byte byte{};
      const std::optional<std::size_t> count = shell_.read({&byte, 1}, std::chrono::milliseconds(100));
      throwIfStopped(stop_);
      if (!count) {
        const std::string words = shell_.close();
        throw Error(words.empty() ? "ssh ended without a word" : words);
      }
      if (*count == 0) continue;
      ++heard_;
      if (byte != std::byte{'\n'}) {
        if (line.size() < kLongestLine) line += static_cast<char>(byte);
      } else if (line.starts_with(kMark)) {
        return QString::fromStdString(line.substr(kMark.size()));
      } else {
        line.clear();
      }
    }
    throw Error("its login scripts have printed a megabyte, and no shell has answered");
  }

  void expect(const QString& news, const char* wanted) const {
    const QString word = news.section(' ', 0, 0);
    if (word == wanted) return;
    if (word != "failed") throw Error("its shell answered out of turn");
    throw Error(explain(news.section(' ', 1, 1), news.section(' ', 2).trimmed()).toStdString());
  }

  QString explain(const QString& step, const QString& words) const {
    const QString elsewhere = "set XDG_CACHE_HOME there to another folder";
    if (step == "noexec")
      return QString("programs may not run from %1, which is mounted noexec; %2").arg(folder_, elsewhere);
    if (step == "write") {
      return QString("the engine cannot be written to %1 (%2); make room, or %3")
          .arg(folder_, words.section(": ", -1), elsewhere);
    }
    if (const qsizetype at = words.indexOf("GLIBC_"); at >= 0) {
      return QString("its glibc is too old for this engine, which needs %1 or later; build one there")
          .arg(words.mid(at).section('\'', 0, 0).section('_', 1));
    }
    // It is the loader that is not found.
    if (words.contains("not found")) return "it has no glibc, which this engine needs; build one there";
    return "the engine does not run there: " + (words.isEmpty() ? "it ended without a word" : words);
  }

  wire::Pipe& shell_;
  const std::stop_token& stop_;
  QFile engine_;
  QString whyNoEngine_;
  QString folder_;  ///< on the server
  std::size_t heard_ = 0;
};

}  // namespace

void logIn(wire::Pipe& shell, const QString& host, const LoginSteps& steps, const std::stop_token& stop) {
  const std::stop_callback wake(stop, [&shell] { shell.interrupt(); });
  Login(shell, stop).run(host, steps);
}

}  // namespace ks::app
