#pragma once

#include <QAction>
#include <QThreadPool>

#include "gpu/filter/bank_plotter.h"

namespace ks::app {

/// The commands that read and write banks and taps. The files are handled on a thread of their own.
class BankFiles : public QObject {
  Q_OBJECT

 public:
  /// `shown` says what the design view has on screen, which is what gets written.
  BankFiles(QWidget* view, std::function<filter::BankPlotter::Request()> shown);
  ~BankFiles() override;  ///< abandons reading, but lets writing end

  QList<QAction*> actions() const { return actions_; }  ///< the first opens a bank

 Q_SIGNALS:
  void opened(const ks::filter::BankSpec& spec);
  void failed(const QString& why);
  void noted(const QString& message);

 private:
  enum class Part { Bank, Band, Mix };

  void add(const char* id, const QString& title, const QKeySequence& keys,
           const std::function<void()>& command);
  void askToRead(const QString& title, const QString& kinds);
  void askToSave();
  void askToExport(Part part);

  /// Runs `work` on the thread, and what it returns back here.
  void inBackground(std::function<std::function<void()>()> work);

  QWidget* view_;
  std::function<filter::BankPlotter::Request()> shown_;
  QList<QAction*> actions_;
  std::stop_source stop_;
  QThreadPool thread_;
};

}  // namespace ks::app
