#pragma once

#include <QObject>
#include <functional>
#include <future>
#include <stop_token>

namespace ks::app {

/// Reads and writes files on threads of their own. The destructor waits for them, so that closing the window
/// loses no file.
class Background : public QObject {
  Q_OBJECT

 public:
  using Sequel = std::function<void()>;

  ~Background() override;

  /// What `work` returns is then called on this thread, unless it is empty. If it throws, `failed` is sent.
  void run(std::function<Sequel(const std::stop_token&)> work);

  /// The work in hand is asked to stop, and its sequels are dropped.
  void cancel();
  void wait() { threads_.clear(); }
  bool busy() const { return pending_ > 0; }

 Q_SIGNALS:
  void failed(const QString& why);
  void changed();

 private:
  std::stop_source stop_;
  std::vector<std::future<void>> threads_;
  int pending_ = 0;
};

}  // namespace ks::app
