#pragma once

#include <QObject>
#include <memory>

#include "app/session/engines.h"

namespace ks::app {

/// Throws UsageError unless it is [USER@]HOST[:PORT], where HOST is a name, an alias or an address.
void checkHost(const QString& host);

/// What the user must answer, or know, before a connection can go on.
struct Question {
  enum class Kind {
    Secret,   ///< a password, a passphrase or a code: `accept(secret)` or `refuse`
    Confirm,  ///< such as an unknown host key, with its fingerprint: `accept` or `refuse`
    Notice,   ///< such as to touch a security key: it takes no answer, and is withdrawn
    Copy,     ///< the offer to copy the engine, with its size and place: `accept` or `refuse`
  };

  Kind kind = Kind::Secret;
  QString text;  ///< maybe several lines. A server can choose it, so show it as plain text.
};

/// Reaches a server, and puts its engine to use. No call waits.
///
/// Each `start` gives exactly one of `connected`, `failed` and `cancelled`, unless another `start` or the
/// destructor comes first. The server in use stays so until just before `connected`.
class Connector : public QObject {
  Q_OBJECT

 public:
  /// Where ssh asks its own questions. The offer to copy always comes through `asked`.
  enum class Prompts { Asked, OnTerminal };

  enum class Stage { Idle, Connecting, Copying, Waiting };

  explicit Connector(Engines& engines, Prompts prompts = Prompts::Asked, QObject* parent = nullptr);
  ~Connector() override;

  void start(const Server& server);  ///< drops an attempt that is under way
  void cancel();                     ///< `cancelled` has come by the time this returns, if it was active

  // These answer the question that is open, if any. To refuse is to cancel.
  void accept(const QString& secret = {});
  void refuse() { cancel(); }

  bool active() const { return stage_ != Stage::Idle; }
  Stage stage() const { return stage_; }
  int percent() const { return percent_; }          ///< of the copy
  QString progress() const;                         ///< such as "Copying the engine to gpu1: 40%"
  const Server& server() const { return server_; }  ///< of this attempt, or else of the last

 Q_SIGNALS:
  void progressed();
  void asked(const ks::app::Question& question);  ///< one at a time

  /// The open question needs no answer any more. It comes before the next one, and before the end.
  void withdrawn();

  void connected();
  void failed(const QString& why);  ///< "cannot connect to HOST: cause", maybe with ssh's lines below
  void cancelled();

 private:
  class Attempt;

  void advance(Stage stage, int percent = 0);
  void withdraw();
  void drop();

  Engines& engines_;
  Prompts prompts_;
  Server server_;
  Stage stage_ = Stage::Idle;
  int percent_ = 0;
  QString said_;  ///< the latest line of ssh or the command, such as a place in a queue
  std::optional<Question::Kind> open_;
  std::unique_ptr<Attempt> attempt_;
  std::vector<std::unique_ptr<Attempt>> dropped_;  ///< until their processes have gone
};

}  // namespace ks::app
