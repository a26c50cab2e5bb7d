#pragma once

#include <QAction>
#include <QWidget>

#include "gpu/filter/bank_spec.h"
#include "gpu/filter/snapshot.h"

namespace ks::app {

/// Holds the filter workbench's bank with its history, keeps the design view's plots up to date, and reads
/// and writes bank files. Designing and files are on threads of its own, and nothing is plotted while the
/// view is hidden.
class BankDesigner : public QObject {
  Q_OBJECT

 public:
  BankDesigner();
  ~BankDesigner() override;

  QWidget* view() const;  ///< a card with its own controls; the page takes it over

  /// As of the last `bankChanged` or `showBank`.
  const filter::BankSpec& bank() const;

  /// A run has started with this bank, perhaps from the command line. Sends no signal.
  void showBank(const filter::BankSpec& spec);

  /// The user has picked or opened this bank. It can be undone, and sends `bankChanged`.
  void chooseBank(const filter::BankSpec& spec);

  void setSampleRate(int sampleRate);
  void setSpectrum(const filter::Curve& input);  ///< in dBFS; may be empty
  void setGains(const filter::Gains& gains);
  void setBand(int band);  ///< the chosen one, from 0; sends no signal

  /// Whether runs should ask for Snapshot::measured.
  bool wantsMeasured() const;

  /// What a run of the bank `of` made of an impulse; may be null. `venue` is "METHOD on DEVICE".
  void setMeasured(const filter::BankSpec& of, std::shared_ptr<const filter::Bank> measured,
                   const QString& venue);

  // For the menus. Each action's object name is its id.
  QList<QAction*> bankActions() const;  ///< the built-in banks, checkable
  QList<QAction*> fileActions() const;  ///< open and save a bank, import and export taps
  QList<QAction*> editActions() const;  ///< undo, redo, add and remove a band

 Q_SIGNALS:
  void bankChanged();    ///< the hand has come to rest: filter again
  void measureWanted();  ///< the overlay was switched on, and there is no measurement of this bank
  void bandChosen(int band);
  void failed(const QString& why);
  void noted(const QString& message);  ///< a file was written, or read with warnings

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ks::app
