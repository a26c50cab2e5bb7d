// The asker sends ssh's hint, a line break, the prompt and a zero. The answer is a plus and the secret.

#include "app/session/askpass.h"

#include <QCoreApplication>
#include <QLocalServer>
#include <QLocalSocket>
#include <QRegularExpression>
#include <cstdio>

#include "app/io/paths.h"
#include "gpu/platform/platform.h"
#include "gpu/runtime/error.h"

namespace ks::app {
namespace {

constexpr const char* kAskpassName = "kernelscope-askpass";

std::filesystem::path askpassIn(const ScratchFolder& folder) {
  return nativePath(absolutePath(folder.path())).make_preferred() /
         (kAskpassName + platform::programSuffix());
}

QString socketBeside(const std::filesystem::path& askpass) {
  return pathFromNative(askpass.parent_path() / "socket");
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
  if (self.stem() != kAskpassName) return std::nullopt;
  const std::int64_t ssh = platform::parentProcess();
  const QByteArray hint = qgetenv("SSH_ASKPASS_PROMPT");
  const QByteArray question = hint + '\n' + (argc > 1 ? argv[1] : "") + '\0';

  // Qt's remarks would pass for ssh's, and the prompt for one of Qt's flags.
  qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) {});
  int count = 1;
  const QCoreApplication application(count, argv);
  QLocalSocket socket;
  socket.connectToServer(socketBeside(self));
  if (!socket.waitForConnected(-1)) return 1;
  socket.write(question);
  QByteArray answer;
  while (socket.waitForReadyRead(-1)) answer += socket.readAll();
  answer += socket.readAll();
  if (answer.startsWith('+'))
    return std::puts(answer.constData() + 1) < 0 || std::fflush(stdout) != 0 ? 1 : 0;
  // Nobody waits for this login any more. Left alone, ssh would try empty passwords, which can lock an
  // account.
  if (hint.isEmpty()) platform::endParent(ssh);
  return 1;
}

Askpass::Askpass(std::function<void(const Question&)> asked, std::function<void()> gone)
    : asked_(std::move(asked)), gone_(std::move(gone)), door_(std::make_unique<QLocalServer>()) {
  const std::string problem = "the temporary folder cannot be used for ssh's questions: ";
  if (folder_.path().isEmpty()) throw Error(problem + folder_.whyMissing().toStdString());
  const std::filesystem::path askpass = askpassIn(folder_);
  if (const std::error_code error =
          platform::linkFile(platform::resolvedPath(platform::runningProgram()), askpass))
    throw Error(problem + error.message());
  door_->setSocketOptions(QLocalServer::UserAccessOption);
  if (!door_->listen(socketBeside(askpass))) throw Error(problem + door_->errorString().toStdString());
  QObject::connect(door_.get(), &QLocalServer::newConnection, door_.get(), [this] { admit(); });
}

Askpass::~Askpass() {
  if (asker_ != nullptr) asker_->disconnect(door_.get());
}

std::vector<std::string> Askpass::environment() const {
  return {"SSH_ASKPASS=" + askpassIn(folder_).string(), "SSH_ASKPASS_REQUIRE=force"};
}

void Askpass::admit() {
  if (asker_ != nullptr || !door_->hasPendingConnections()) return;
  asker_ = door_->nextPendingConnection();
  QObject::connect(asker_, &QLocalSocket::readyRead, door_.get(), [this] { listen(); });
  QObject::connect(asker_, &QLocalSocket::disconnected, door_.get(), [this] { listen(); });
  listen();
}

void Askpass::listen() {
  constexpr qsizetype kLongest = 1 << 16;
  received_ += asker_->readAll();
  if (asker_->state() != QLocalSocket::ConnectedState || received_.size() > kLongest) {
    gone_();
    hangUp();
  } else if (!kind_ && received_.endsWith('\0')) {
    const Question question = questionFrom(received_.chopped(1));
    kind_ = question.kind;
    asked_(question);
  }
}

void Askpass::answer(const QString& secret) {
  if (!kind_) return;
  asker_->write('+' + (kind_ == Question::Kind::Confirm ? "yes" : secret.toUtf8()));
  hangUp();
}

void Askpass::hangUp() {
  QLocalSocket* asker = std::exchange(asker_, nullptr);
  asker->disconnect(door_.get());
  QObject::connect(asker, &QLocalSocket::disconnected, asker, &QObject::deleteLater);
  asker->disconnectFromServer();  // once the answer is written
  received_.clear();
  kind_.reset();
  admit();
}

}  // namespace ks::app
