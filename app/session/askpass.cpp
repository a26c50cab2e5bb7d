// The asker sends ssh's hint, a line break, the prompt and a zero. The answer is a plus and the secret.

#include "app/session/askpass.h"

#include <QCoreApplication>
#include <QRegularExpression>
#include <QSocketNotifier>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>

#include "app/io/paths.h"
#include "gpu/runtime/error.h"

#ifdef Q_OS_LINUX
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#endif

namespace ks::app {

#ifdef Q_OS_LINUX

namespace {

constexpr const char* kAskpassName = "kernelscope-askpass";

/// `call` is bind or connect. Returns -1 if it fails.
int socketIn(const std::filesystem::path& folder, decltype(&::connect) call) {
  sockaddr_un address{.sun_family = AF_UNIX};
  const std::string path = folder / "socket";
  errno = ENAMETOOLONG;
  if (path.size() >= sizeof(address.sun_path)) return -1;
  path.copy(address.sun_path, path.size());
  const int socket = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (socket < 0 || call(socket, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0)
    return socket;
  ::close(socket);
  return -1;
}

/// Empty at the end of the stream.
QByteArray receiveSome(int socket) {
  std::array<char, 4096> bytes{};
  return {bytes.data(), std::max<qsizetype>(0, ::recv(socket, bytes.data(), bytes.size(), 0))};
}

Question questionFrom(const QByteArray& message) {
  const QString both = QString::fromUtf8(message);
  const QString hint = both.section('\n', 0, 0);
  QString text = both.section('\n', 1).remove('\r').trimmed();
  if (hint == "none") return {Question::Kind::Notice, text};
  // ssh gives no hint with the question of an unknown host key.
  static const QRegularExpression kChoices(R"( ?\(yes/no[^)]*\)(?=[?:]?$))");
  const bool confirm = hint == "confirm" || text.contains(kChoices);
  return {confirm ? Question::Kind::Confirm : Question::Kind::Secret, text.remove(kChoices)};
}

}  // namespace

std::optional<int> runAsAskpass(int argc, char** argv) {
  const std::filesystem::path self = argc > 0 ? argv[0] : "";
  if (self.filename() != kAskpassName) return std::nullopt;
  const pid_t ssh = ::getppid();
  const int socket = socketIn(self.parent_path(), ::connect);
  if (socket < 0) return 1;
  const QByteArray hint = qgetenv("SSH_ASKPASS_PROMPT");
  const QByteArray question = hint + '\n' + (argc > 1 ? argv[1] : "") + '\0';
  ::send(socket, question.data(), question.size(), MSG_NOSIGNAL);
  QByteArray answer;
  for (QByteArray more = receiveSome(socket); !more.isEmpty(); more = receiveSome(socket)) answer += more;
  if (answer.startsWith('+'))
    return std::puts(answer.constData() + 1) < 0 || std::fflush(stdout) != 0 ? 1 : 0;
  // Nobody waits for this login any more. Left alone, ssh would try empty passwords, which can lock an
  // account.
  if (hint.isEmpty() && ::getppid() == ssh) ::kill(ssh, SIGTERM);
  return 1;
}

class Askpass::Socket {
 public:
  Socket(int descriptor, const std::function<void()>& readable)
      : descriptor_(descriptor), notifier_(new QSocketNotifier(descriptor, QSocketNotifier::Read)) {
    QObject::connect(notifier_, &QSocketNotifier::activated, notifier_, readable);
  }
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket() {
    notifier_->setEnabled(false);
    notifier_->deleteLater();  // this may be within its signal
    ::close(descriptor_);
  }

  int descriptor() const { return descriptor_; }
  void watch(bool on) { notifier_->setEnabled(on); }

 private:
  int descriptor_;
  QSocketNotifier* notifier_;
};

Askpass::Askpass(std::function<void(const Question&)> asked, std::function<void()> gone)
    : asked_(std::move(asked)), gone_(std::move(gone)) {
  const std::string problem = "the temporary folder cannot be used for ssh's questions: ";
  if (folder_.path().isEmpty()) throw Error(problem + folder_.whyMissing().toStdString());
  const std::filesystem::path folder = nativePath(folder_.path());
  std::error_code error;
  std::filesystem::create_symlink(nativePath(QCoreApplication::applicationFilePath()), folder / kAskpassName,
                                  error);
  if (error) throw Error(problem + error.message());
  const int socket = socketIn(folder, ::bind);
  if (socket < 0) throw Error(problem + std::generic_category().message(errno));
  ::listen(socket, SOMAXCONN);
  door_ = std::make_unique<Socket>(socket, [this] { admit(); });
}

std::vector<std::string> Askpass::environment() const {
  return {"SSH_ASKPASS=" + (nativePath(absolutePath(folder_.path())) / kAskpassName).string(),
          "SSH_ASKPASS_REQUIRE=force"};
}

void Askpass::admit() {
  const int socket = ::accept4(door_->descriptor(), nullptr, nullptr, SOCK_CLOEXEC);
  if (socket < 0) return;
  asker_ = std::make_unique<Socket>(socket, [this] { listen(); });
  door_->watch(false);
}

void Askpass::listen() {
  constexpr qsizetype kLongest = 1 << 16;
  const QByteArray more = receiveSome(asker_->descriptor());
  received_ += more;
  if (more.isEmpty() || kind_ || received_.size() > kLongest) {
    hangUp();
    gone_();
  } else if (received_.endsWith('\0')) {
    const Question question = questionFrom(received_.chopped(1));
    kind_ = question.kind;
    asked_(question);
  }
}

void Askpass::answer(const QString& secret) {
  if (!kind_) return;
  const QByteArray bytes = '+' + (kind_ == Question::Kind::Confirm ? "yes" : secret.toUtf8());
  ::send(asker_->descriptor(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  hangUp();
}

void Askpass::hangUp() {
  asker_.reset();
  received_.clear();
  kind_.reset();
  door_->watch(true);
}

#else  // ssh asks in whatever way it is set up to

std::optional<int> runAsAskpass(int, char**) {
  return std::nullopt;
}

class Askpass::Socket {};

Askpass::Askpass(std::function<void(const Question&)>, std::function<void()>) {}

std::vector<std::string> Askpass::environment() const {
  return {};
}

void Askpass::answer(const QString&) {}

#endif

Askpass::~Askpass() = default;

}  // namespace ks::app
