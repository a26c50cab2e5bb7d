#pragma once

#include <QAction>

#include "app/shell/background.h"
#include "app/shell/file_dialogs.h"
#include "gpu/filter/bank_plotter.h"

namespace ks::app {

/// Of FilesInUse.
inline constexpr const char* kBankUse = "bank";

/// The commands that read and write banks and taps. The files are handled in the background.
class BankFiles : public QObject {
  Q_OBJECT

 public:
  /// `shown` says what the design view has on screen, which is what gets written.
  BankFiles(QWidget* view, std::function<filter::BankPlotter::Request()> shown);

  QList<QAction*> actions() const { return actions_; }  ///< the first opens a bank

 Q_SIGNALS:
  void chosen(const QString& path);  ///< to be opened as a bank, whatever it looks like
  void failed(const QString& why);
  void noted(const QString& message);

 private:
  enum class Part { Bank, Band, Mix, Analyser };

  void add(const char* id, const QString& title, const QKeySequence& keys,
           const std::function<void()>& command);
  void askToRead(const QString& title, const QString& filter);
  void askToSave();
  void askToExport(Part part);

  QWidget* view_;
  std::function<filter::BankPlotter::Request()> shown_;
  QList<QAction*> actions_;
  Background background_;
};

}  // namespace ks::app
