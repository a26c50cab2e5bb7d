// ssh asks its questions by running the program that SSH_ASKPASS names. That is this program, under another
// name, which passes them on through a local socket that only the user can open.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "app/io/scratch_folder.h"
#include "app/session/connector.h"

class QLocalServer;
class QLocalSocket;

namespace ks::app {

/// If ssh has started this process to ask a question, does so and returns the exit status.
std::optional<int> runAsAskpass(int argc, char** argv);

/// The end that shows the questions, one at a time.
class Askpass {
 public:
  /// `gone` is called if the asker leaves without an answer. Throws Error.
  Askpass(std::function<void(const Question&)> asked, std::function<void()> gone);
  Askpass(const Askpass&) = delete;
  Askpass& operator=(const Askpass&) = delete;
  ~Askpass();

  std::vector<std::string> environment() const;  ///< for ssh, or for a command that runs it

  void answer(const QString& secret);

 private:
  void admit();
  void listen();
  void hangUp();

  std::function<void(const Question&)> asked_;
  std::function<void()> gone_;
  ScratchFolder folder_;
  std::unique_ptr<QLocalServer> door_;
  QLocalSocket* asker_ = nullptr;  ///< the door's child
  QByteArray received_;
  std::optional<Question::Kind> kind_;  ///< once the question is complete
};

}  // namespace ks::app
