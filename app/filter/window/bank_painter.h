#pragma once

#include <QObject>
#include <QThreadPool>

#include "gpu/filter/bank_plotter.h"

namespace ks::app {

/// Runs a BankPlotter on a thread of its own. While one picture is being made, only the newest request waits.
class BankPainter : public QObject {
  Q_OBJECT

 public:
  using Request = filter::BankPlotter::Request;

  BankPainter();
  ~BankPainter() override;

  /// Does nothing if this is what was asked for last.
  void request(const Request& request);
  bool busy() const { return running_.has_value(); }

 Q_SIGNALS:
  /// Without a picture, `why` says what is wrong with the bank.
  void painted(const std::shared_ptr<const ks::filter::BankPicture>& picture, const QString& why);

 private:
  void start();

  std::optional<Request> wanted_;
  std::optional<Request> running_;
  filter::BankPlotter plotter_;
  std::stop_source stop_;
  QThreadPool thread_;
};

}  // namespace ks::app
